import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoloom.runtime.windows import cut_windows


@pytest.fixture(scope="module")
def tokenizer(general):
    return general.vocabulary.tokenizer


def words(tokenizer, text):
    tokens = tokenizer(text)
    spans = zip(tokens.starts[tokens.opens_word], tokens.ends[tokens.closes_word], strict=True)
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Curie's (1867–1934)", ["Curie", "'", "s", "(", "1867", "–", "1934", ")"]),
        ("😀Jose\u0301 Marti\u0301😀\r\nİzmir", ["Jose\u0301", "Marti\u0301", "İzmir"]),
        ("在北京 Aspirin®", ["在", "北", "京", "Aspirin"]),
        ("a [SEP] b", ["a", "[", "SEP", "]", "b"]),
        ("Title\n\nBody", ["Title", "Body"]),
        ("", []),
    ],
)
def test_words(tokenizer, text, expected):
    assert words(tokenizer, text) == expected


def test_a_heading_is_a_sentence_of_its_own_but_a_wrapped_line_is_not(tokenizer):
    tokens = tokenizer("Early life\r\n\r\nShe was\r\nborn")
    assert tokens.sentences.tolist() == [0, 0, 0, 1, 1, 1]
    assert tokens.paragraphs[1] != tokens.paragraphs[3] == tokens.paragraphs[5]


def test_a_long_text_keeps_every_word(tokenizer):
    text = "Many words follow here. " * 3000 + "plain " * 5000
    assert words(tokenizer, text) == text.replace(".", " .").split()


def test_windows_can_keep_to_one_sentence(tokenizer):
    windows = list(cut_windows(tokenizer("It rained. We stayed " + "and stayed " * 10), 16, by_sentence=True))
    assert [len(window.tokens) for window in windows[:2]] == [3, 16]
    assert [window.offset + row for window in windows for row in window.owned] == list(range(25))


@given(
    pieces=st.lists(st.sampled_from(["word ", "Stop. ", "xqzzy" * 9, "\n\n", "long " * 30]), max_size=60),
    size=st.integers(16, 90),
)
def test_windows_overlap_and_own_each_token_once(tokenizer, pieces, size):
    tokens = tokenizer("".join(pieces))
    windows = list(cut_windows(tokens, size))
    assert [window.offset + row for window in windows for row in window.owned] == list(range(len(tokens)))
    assert sum(len(window.tokens) for window in windows) <= 4 * len(tokens)
    for at, window in enumerate(windows):
        assert window.owned.stop <= len(window.tokens) <= size
        assert np.array_equal(window.tokens.ids, tokens.ids[window.offset :][: len(window.tokens)])
        if at:
            assert window.offset <= windows[at - 1].offset + len(windows[at - 1].tokens) - size // 8
