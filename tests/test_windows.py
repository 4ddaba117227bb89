import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ontoloom.methods.common.pairs import Mentioned, candidate_pairs, candidate_pairs_of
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


_PIECES = ["Ada ", "NASA", " , ", ". ", "\n\n", "\n- ", "\r", "8", ".5", "e\u0301", "\u0301", "北", "😀", " ", "x"]


@given(texts=st.lists(st.lists(st.sampled_from(_PIECES), max_size=12).map("".join), min_size=1, max_size=5))
def test_a_text_has_the_same_tokens_among_others(tokenizer, texts):
    for text, tokens in zip(texts, tokenizer.each(texts), strict=True):
        np.testing.assert_equal(vars(tokens), vars(tokenizer(text)))


@given(
    windows=st.lists(
        st.tuples(
            st.lists(st.integers(0, 4), max_size=12),
            st.frozensets(st.tuples(st.integers(0, 4), st.integers(0, 4)), max_size=2),
        ),
        min_size=1,
        max_size=4,
    )
)
def test_a_window_has_the_same_pairs_among_others(general, tokenizer, windows):
    config, tokens = general.manifest.config, tokenizer("Ada met Bob. " * 9)
    tables = config.allowed(), ~config.allowed()
    mentioned = [
        Mentioned(tokens, np.array([(3 * at, 3 * at, e % 3, e) for at, e in enumerate(own)], int).reshape(-1, 4), asked)
        for own, asked in windows
    ]
    for window, pairs in zip(mentioned, candidate_pairs_of(mentioned, config, *tables), strict=True):
        alone = candidate_pairs(tokens, window.mentions, config, tables[bool(window.asked)], window.asked)
        np.testing.assert_equal(vars(pairs), vars(alone))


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


def test_little_of_a_long_text_is_read_twice(tokenizer):
    tokens = tokenizer("The pump ran well for a week. " * 1000)
    assert 1.1 < sum(window.size for window in cut_windows(tokens, 510)) / len(tokens) < 1.16
