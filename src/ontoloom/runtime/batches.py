"""Windows as the padded arrays that an encoder takes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.runtime.tokens import Array, Tokenizer, Tokens

_LENGTH_STEP = 4
_BATCH_TOKENS = 256


@dataclass(frozen=True)
class Vocabulary:
    """The tokenizer and its frozen word table. The table stays outside the network, so it can be shared."""

    tokenizer: Tokenizer
    table: Array

    def encoder_inputs(self, windows: Sequence[Tokens], length: int) -> dict[str, Array]:
        """Token `i` of a window sits at position `i + 1`, after the encoder's opening token."""
        ids = np.full((len(windows), length), self.tokenizer.last_id)
        ids[:, 0] = self.tokenizer.first_id
        shapes = np.zeros_like(ids)
        mask = np.zeros(ids.shape, np.float32)
        for row, tokens in enumerate(windows):
            ids[row, 1 : len(tokens) + 1] = tokens.ids
            shapes[row, 1 : len(tokens) + 1] = tokens.shapes
            mask[row, : len(tokens) + 2] = 1
        return {"vectors": self.table[ids].astype(np.float32, copy=False), "shapes": shapes, "mask": mask}


def padded_length(tokens: Tokens) -> int:
    """It depends on the window alone, so that its arithmetic, and hence its result, is the same in any batch."""
    return -(-(len(tokens) + 2) // _LENGTH_STEP) * _LENGTH_STEP


def same_length_batches(windows: Sequence[Tokens]) -> Iterator[list[int]]:
    """The windows' indices in batches of one padded length, the longest first."""
    by_length: dict[int, list[int]] = {}
    for index, tokens in enumerate(windows):
        by_length.setdefault(padded_length(tokens), []).append(index)
    for length, indices in sorted(by_length.items(), reverse=True):
        size = max(1, _BATCH_TOKENS // length)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def stack(arrays: Sequence[Array], fill: float = 0) -> Array:
    """Arrays that differ in their first dimension, padded to the longest and to at least one row."""
    rows = max(1, *map(len, arrays))
    stacked = np.full((len(arrays), rows, *arrays[0].shape[1:]), fill, arrays[0].dtype)
    for row, array in enumerate(arrays):
        stacked[row, : len(array)] = array
    return stacked
