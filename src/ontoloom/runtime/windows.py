"""Overlapping windows that cover a text of any length."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.runtime.tokens import Array, Tokens

_MIN_WINDOW = 62
# About two sentences. In a long text few facts reach further, and the overlap is read twice.
_LONG_TEXT_OVERLAP = 64


@dataclass(frozen=True)
class Window:
    """The text's tokens from `offset` on. `owned` holds the rows that it answers for; each has one owner."""

    tokens: Tokens
    offset: int
    owned: range

    @property
    def size(self) -> int:
        """The tokens that the encoder is given for it."""
        return len(self.tokens)


def window_size(training_texts: Sequence[Tokens], limit: int) -> int:
    """A window much longer than any training text would be read at positions that were never trained."""
    return min(max(int(np.quantile([len(tokens) for tokens in training_texts], 0.999)), _MIN_WINDOW), limit)


def are_lone_sentences(training_texts: Sequence[Tokens]) -> bool:
    """A model that has only seen lone sentences loses a third of its F1 when it is shown several at once."""
    return bool(np.mean([len(tokens.sentence_ranges()) == 1 for tokens in training_texts]) >= 0.8)


def cut_windows(tokens: Tokens, size: int, by_sentence: bool = False) -> Iterator[Window]:
    """With `by_sentence`, no window holds more than one sentence."""
    for start, stop in tokens.sentence_ranges() if by_sentence else [(0, len(tokens))]:
        if stop - start > size:
            yield from _overlapping(tokens[start:stop], size, start)
        elif stop > start:
            yield Window(tokens[start:stop], start, range(stop - start))


def _overlapping(tokens: Tokens, size: int, offset: int) -> Iterator[Window]:
    """Overlapping windows of at most `size` tokens, in whole sentences where they fit."""
    overlap = size // 4 if len(tokens) <= 2 * size else min(size // 4, _LONG_TEXT_OVERLAP)
    sentences = np.flatnonzero(np.diff(tokens.sentences)) + 1
    words = np.flatnonzero(tokens.opens_word)

    def cut(low: int, wanted: int, high: int) -> int:
        """The best place to cut within low..high: before a sentence, else before a word, else anywhere."""
        for places in (sentences, words):
            near: Array = places[np.searchsorted(places, low) : np.searchsorted(places, high, "right")]
            if len(near):
                return int(near[np.abs(near - wanted).argmin()])
        return wanted

    start = owned_from = 0
    while len(tokens) - start > size:
        end = cut(start + 2 * size // 3, start + size, start + size)
        following = cut(max(owned_from, start + 1, end - 2 * overlap), end - overlap, end - overlap // 2)
        middle, margin = (following + end) // 2, (end - following) // 4
        owned_to = cut(following + margin, middle, end - margin)
        yield Window(tokens[start:end], offset + start, range(owned_from - start, owned_to - start))
        start, owned_from = following, owned_to
    yield Window(tokens[start:], offset + start, range(owned_from - start, len(tokens) - start))
