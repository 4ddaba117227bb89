"""A text's tokens as arrays, each token tied to its characters."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, fields
from itertools import pairwise
from typing import Any

import numpy as np
import sentencex
import tokenizers
from numpy.typing import NDArray

Array = NDArray[Any]

SHAPES = 5
"""A special token, then: no capitals, Capitalised, CAPITALS, miXed."""

_BLOCK_CHARACTERS = 20_000
_UNSEEN, _SPACE, _PUNCTUATION, _UNSPACED, _MARK, _LETTER, _CAPITAL = range(7)
_UNSPACED_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR")
# A heading or list item has no full stop, and the encoder sees no line breaks.
_UNMARKED_END = re.compile(r"(?<=[^\s.!?:。！？])[ \t]*(?:(?:\r?\n|\r(?!\n))[ \t]*)(?:[\r\n]|(?=[-*•] ))")
_DECIMAL_POINT = re.compile(r"\.(?<=\d\.)(?=\d)")
_SPACED_MARK, _PLAIN_COMMA = re.compile(r" [,.](?!\S)"), re.compile(r", (?<=\S, )")

_kinds = np.zeros(0x110000, np.int8)


@dataclass(frozen=True)
class Tokens:
    """Parallel arrays with a row per token."""

    ids: Array
    shapes: Array
    starts: Array
    ends: Array
    opens_word: Array
    closes_word: Array
    attached: Array
    """In a text that was split into tokens before, whether a word follows the one before with no space between."""
    sentences: Array
    paragraphs: Array

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, rows: slice) -> "Tokens":
        return Tokens(*(getattr(self, column.name)[rows] for column in fields(self)))

    def sentence_span(self, first: int, last: int) -> tuple[int, int]:
        """The characters of the sentences numbered `first` to `last`."""
        start, stop = np.searchsorted(self.sentences, [first, last + 1])
        # A heading's last token is a full stop that the text does not have.
        stop -= self.starts[stop - 1] == self.ends[stop - 1]
        return int(self.starts[start]), int(self.ends[stop - 1])

    def sentence_ranges(self) -> list[tuple[int, int]]:
        return list(pairwise([0, *(np.flatnonzero(np.diff(self.sentences)) + 1).tolist(), len(self)]))


class Tokenizer:
    def __init__(self, definition: str) -> None:
        self.definition = definition
        self._tokenizer = tokenizers.Tokenizer.from_str(definition)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        # A "[SEP]" in a user's text is text.
        self._tokenizer.encode_special_tokens = True
        self.first_id, *_, self.last_id = self._tokenizer.encode("a").ids
        # SentencePiece vocabularies do not name their unknown token, and all call it "<unk>".
        self.unknown_id = self._tokenizer.token_to_id(getattr(self._tokenizer.model, "unk_token", None) or "<unk>")

    def __call__(self, text: str) -> Tokens:
        codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32).copy()
        kinds = _character_kinds(codes)
        # The encoder reads a copy of the same length, so its offsets hold for the original.
        codes[(kinds == _SPACE) & (codes != ord("\n"))] = ord(" ")
        breaks = [match.start() for match in _UNMARKED_END.finditer(text)]
        codes[breaks] = ord(".")
        readable = codes.tobytes().decode("utf-32-le")

        ids, offsets, sentence_starts = [], [], []
        for start, block in _blocks(readable):
            encoding = self._tokenizer.encode(block, add_special_tokens=False)
            ids.append(np.array(encoding.ids, np.int32))
            offsets.append(np.array(encoding.offsets, np.int32).reshape(-1, 2) + start)
            sentence_starts += [start + s["start_index"] for s in sentencex.get_sentence_boundaries("en", block)]
        starts, ends = np.concatenate(offsets).T

        # With one space after the text, position -1 and position len(text) both read as a space.
        kinds = np.append(kinds, np.int8(_SPACE))
        starts = np.minimum(starts + (kinds[starts] == _SPACE), ends)
        if (kinds == _MARK).any():
            # Tokenizers that strip accents leave a word's last combining mark outside its token.
            bases = np.flatnonzero(kinds != _MARK)
            ends = bases[np.searchsorted(bases, ends)]
        in_word = kinds >= _MARK
        # The "83" of "83.5" is no name of its own, and no year.
        in_word[[match.start() for match in _DECIMAL_POINT.finditer(text)]] = True
        solid = starts < ends
        apart = np.append(ends[:-1] <= starts[1:], True)[: len(starts)]
        sentences = np.searchsorted(sentence_starts, starts, "right")
        opens_word = solid & np.roll(apart, 1) & ~(in_word[starts - 1] & in_word[starts])
        return Tokens(
            ids=np.concatenate(ids),
            shapes=_shapes(kinds, starts, ends),
            starts=starts,
            ends=ends,
            opens_word=opens_word,
            closes_word=solid & apart & ~(in_word[ends - 1] & in_word[ends]),
            attached=opens_word & (kinds[starts - 1] != _SPACE) & _is_split(text),
            sentences=np.cumsum(np.diff(sentences, prepend=sentences[:1]) > 0, dtype=np.int32),
            paragraphs=np.searchsorted(breaks, starts).astype(np.int32),
        )


def _is_split(text: str) -> bool:
    """Where all punctuation is attached, as in ordinary text, that says nothing of where a name ends."""
    spaced = len(_SPACED_MARK.findall(text))
    return spaced > 0 and spaced > len(_PLAIN_COMMA.findall(text))


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Pieces small enough to tokenise in little memory, cut after a paragraph or sentence where one is near."""
    start = 0
    while len(text) - start > _BLOCK_CHARACTERS:
        limit = start + _BLOCK_CHARACTERS
        cuts = ((text.rfind(mark, start + _BLOCK_CHARACTERS // 2, limit), mark) for mark in ("\n\n", ". ", "。", " "))
        end = next((at + len(mark.rstrip()) for at, mark in cuts if at > 0), limit)
        yield start, text[start:end]
        start = end
    yield start, text[start:]


def _shapes(kinds: Array, starts: Array, ends: Array) -> Array:
    before = np.concatenate([[0], np.cumsum(kinds == _CAPITAL, dtype=np.int32)])
    capitals = before[ends] - before[starts]
    is_capitalised = (capitals == 1) & (kinds[starts] == _CAPITAL)
    return np.select([capitals == 0, is_capitalised, capitals == ends - starts], [1, 2, 3], 4).astype(np.int8)


def _character_kinds(codes: Array) -> Array:
    for code in set(codes[_kinds[codes] == _UNSEEN].tolist()):
        _kinds[code] = _kind(chr(code))
    return _kinds[codes]


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    name = unicodedata.name(character, "")
    # WordPiece would turn a whole word into "unknown" for an emoji or sign that touches it.
    is_picture = (category in ("So", "Sk") and ord(character) > 0xFF) or character in "®©"
    if category[0] == "Z" or category in ("Cc", "Cs", "Co") or is_picture or name.startswith("VARIATION"):
        return _SPACE
    if category[0] == "M":
        return _MARK
    if category[0] not in "LN":
        return _PUNCTUATION
    if name.startswith(_UNSPACED_SCRIPTS):
        return _UNSPACED
    return _CAPITAL if category == "Lu" else _LETTER
