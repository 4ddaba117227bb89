"""A text's tokens as arrays, each token tied to its characters."""

import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise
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

    def __getitem__(self, rows: slice) -> Tokens:
        return Tokens(*[column[rows] for column in vars(self).values()])

    @classmethod
    def joined(cls, parts: Sequence[Tokens]) -> Tokens:
        """The rows of each in turn. Their characters, sentences and paragraphs keep their own numbers."""
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def span(self, first: int = 0, last: int = -1) -> tuple[int, int]:
        """The characters of the tokens `first` to `last`."""
        return self.starts.item(first), self.ends.item(last)

    def sentence_span(self, first: int, last: int) -> tuple[int, int]:
        """The characters of the sentences numbered `first` to `last`."""
        start, end = bisect_left(self.sentences.data, first), bisect_right(self.sentences.data, last) - 1
        # A heading's last token is a full stop that the text does not have.
        return self.span(start, end - (self.starts.item(end) == self.ends.item(end)))

    def sentence_ranges(self) -> list[tuple[int, int]]:
        sentences, bounds = self.sentences.data, [0]
        while bounds[-1] < len(sentences):
            bounds.append(bisect_right(sentences, sentences[bounds[-1]]))
        return list(pairwise(bounds)) or [(0, 0)]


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
        return self.each([text])[0]

    def each(self, texts: Sequence[str]) -> list[Tokens]:
        """Each text's own tokens. On short texts this is several times faster than a call for each."""
        # With a space after each text, the positions before and after it both read as a space.
        joined = " ".join([*texts, ""])
        origins = [0, *accumulate(len(text) + 1 for text in texts)][:-1]
        codes = np.frombuffer(joined.encode("utf-32-le", "surrogatepass"), np.uint32).copy()
        kinds = _character_kinds(codes)
        # The encoder reads a copy of the same length, so its offsets hold for the original.
        codes[(kinds == _SPACE) & (codes != ord("\n"))] = ord(" ")
        breaks = [origin + at for origin, text in zip(origins, texts, strict=True) for at in _unmarked_ends(text)]
        codes[breaks] = ord(".")
        readable = codes.tobytes().decode("utf-32-le")
        blocks = [
            (origin + start, block)
            for origin, text in zip(origins, texts, strict=True)
            for start, block in _blocks(readable[origin : origin + len(text)])
        ]
        ids, starts, ends = self._encoded(blocks)
        bounds = np.append(starts.searchsorted(origins), len(starts))
        owners = np.repeat(np.arange(len(texts)), np.diff(bounds))

        starts = np.minimum(starts + (kinds[starts] == _SPACE), ends)
        if (kinds == _MARK).any():
            # Tokenizers that strip accents leave a word's last combining mark outside its token.
            bases = np.flatnonzero(kinds != _MARK)
            ends = bases[np.searchsorted(bases, ends)]
        in_word = kinds >= _MARK
        # The "83" of "83.5" is no name of its own, and no year.
        in_word[[match.start() for match in _DECIMAL_POINT.finditer(joined)]] = True
        solid = starts < ends
        apart = np.ones(len(starts) + 1, bool)
        apart[1:-1] = ends[:-1] <= starts[1:]
        opens_word = solid & apart[:-1] & ~(in_word[starts - 1] & in_word[starts])
        sentences = np.searchsorted(_sentence_starts(blocks), starts, "right")
        sentences = np.cumsum(np.diff(sentences, prepend=sentences[:1]) > 0, dtype=np.int32)
        origin = np.array(origins, np.int32)[owners]
        tokens = Tokens(
            ids=ids,
            shapes=_shapes(kinds, starts, ends),
            starts=starts - origin,
            ends=(ends - origin).astype(np.int32),
            opens_word=opens_word,
            closes_word=solid & apart[1:] & ~(in_word[ends - 1] & in_word[ends]),
            attached=opens_word & (kinds[starts - 1] != _SPACE) & np.array(list(map(_is_split, texts)), bool)[owners],
            sentences=sentences - sentences[bounds[owners]],
            paragraphs=(np.searchsorted(breaks, starts) - np.searchsorted(breaks, origin)).astype(np.int32),
        )
        return [tokens[start:stop] for start, stop in pairwise(bounds.tolist())]

    def _encoded(self, blocks: Sequence[tuple[int, str]]) -> tuple[Array, Array, Array]:
        """The id, start and end of each token of the blocks, which come with their own starts."""
        ids, offsets, counts = array("i"), array("i"), []
        for _, block in blocks:
            encoding = self._tokenizer.encode(block, add_special_tokens=False)
            ids.extend(encoding.ids)
            offsets.extend(chain.from_iterable(encoding.offsets))
            counts.append(len(encoding))
        shift = np.array([start for start, _ in blocks], np.int32).repeat(counts)
        return np.array(ids), np.array(offsets)[::2] + shift, np.array(offsets)[1::2] + shift


def _unmarked_ends(text: str) -> list[int]:
    return [match.start() for match in _UNMARKED_END.finditer(text)] if "\n" in text or "\r" in text else []


def _sentence_starts(blocks: Sequence[tuple[int, str]]) -> list[int]:
    return [at + s["start_index"] for at, block in blocks for s in sentencex.get_sentence_boundaries("en", block)]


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
    places = np.flatnonzero(kinds == _CAPITAL)
    capitals = places.searchsorted(ends) - places.searchsorted(starts)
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
