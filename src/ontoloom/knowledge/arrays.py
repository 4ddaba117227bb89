"""Ragged data as flat arrays, which load at the speed of the disk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.runtime.tokens import Array


@dataclass(frozen=True)
class Lists:
    """Row `i` is `values[offsets[i]:offsets[i + 1]]`."""

    values: Array
    offsets: Array

    @classmethod
    def of(cls, rows: Array, values: Array, count: int) -> Lists:
        """`rows`, which is sorted, says where each value belongs."""
        return cls(values, np.searchsorted(rows, np.arange(count + 1)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Array:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    def rows(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.offsets))


@dataclass(frozen=True)
class Strings:
    values: Array
    offsets: Array

    @classmethod
    def of(cls, strings: Sequence[str]) -> Strings:
        sizes = np.fromiter((len(string.encode()) for string in strings), np.int64, len(strings))
        return cls(np.frombuffer("".join(strings).encode(), np.uint8), np.append(0, sizes.cumsum()))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> str:
        return self.values[self.offsets[row] : self.offsets[row + 1]].tobytes().decode()


def contains(keys: Array, wanted: Array) -> Array:
    """Which of `wanted` are among the sorted `keys`."""
    return keys[np.minimum(keys.searchsorted(wanted), len(keys) - 1)] == wanted if len(keys) else wanted != wanted


def rows_of(keys: Array, key: int) -> range:
    """Where a key stands among the sorted 64-bit `keys`."""
    return range(keys.searchsorted(np.uint64(key)), keys.searchsorted(np.uint64(key), "right"))


def distinct(keys: Array) -> Array:
    """Sorts `keys` in place: for millions of them, several times faster than `np.unique`."""
    keys.sort()
    return keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
