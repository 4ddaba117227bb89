"""Tokenised corpora become text by joining their tokens with one space."""

from collections.abc import Sequence
from itertools import accumulate

from ontoloom.core.document import Span


class TokenisedText:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.text = " ".join(tokens)
        self._starts = [0, *accumulate(len(token) + 1 for token in tokens)]

    def span(self, first: int, stop: int) -> Span:
        """The characters of the tokens from `first` up to, but without, `stop`."""
        if not 0 <= first < stop < len(self._starts):
            raise ValueError(f"tokens {first} to {stop} are not among the text's {len(self._starts) - 1}")
        return self._starts[first], self._starts[stop] - 1
