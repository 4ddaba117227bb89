"""Windows as the arrays that an encoder takes."""

from collections.abc import Iterable, Iterator, Sequence, Sized
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ontoloom.runtime.tokens import Array, Tokenizer, Tokens


@dataclass(frozen=True)
class Vocabulary:
    """The tokenizer and its frozen word table. The table stays outside the network, so it can be shared."""

    tokenizer: Tokenizer
    table: Array

    def ids_and_shapes(self, windows: Sequence[Tokens]) -> tuple[Array, Array]:
        """Token `i` of a window sits at position `i + 1`, after the encoder's opening token."""
        ids = np.full((len(windows), max(map(len, windows)) + 2), self.tokenizer.last_id)
        ids[:, 0] = self.tokenizer.first_id
        shapes = np.zeros_like(ids)
        for row, tokens in enumerate(windows):
            ids[row, 1 : len(tokens) + 1] = tokens.ids
            shapes[row, 1 : len(tokens) + 1] = tokens.shapes
        return ids, shapes

    def encoder_inputs(self, windows: Sequence[Tokens]) -> dict[str, Array]:
        ids, shapes = self.ids_and_shapes(windows)
        return {"vectors": self.table[ids].astype(np.float32, copy=False), "shapes": shapes}


def same_length_batches(lengths: Sequence[int], batch_tokens: int) -> Iterator[list[int]]:
    """The windows' indices in batches, the longest first.

    With no padding, a window's arithmetic, and hence its result, is the same in any batch.
    """
    by_length: dict[int, list[int]] = {}
    for index, length in enumerate(lengths):
        by_length.setdefault(length, []).append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(1, batch_tokens // length)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def bounds_of(parts: Iterable[Sized]) -> Array:
    """Where each part starts once they are joined, and then where the last one ends."""
    return np.array([0, *accumulate(map(len, parts))])


def stack(arrays: Sequence[Array], fill: float = 0) -> Array:
    """Arrays that differ in their first dimension, padded to the longest and to at least one row."""
    rows = max(1, *map(len, arrays))
    stacked = np.full((len(arrays), rows, *arrays[0].shape[1:]), fill, arrays[0].dtype)
    for row, array in enumerate(arrays):
        stacked[row, : len(array)] = array
    return stacked
