"""Finds the names that are spelled most like a given one, by the cosine of their weighted character trigrams."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.knowledge.arrays import Lists, distinct
from ontoloom.runtime.tokens import Array

_BITS = 18
_NAMES_AT_ONCE = 100_000
# Past this many entries, the trigrams that are left are common ones, which say little and cost most.
_MAX_POSTINGS = 60_000


@dataclass(frozen=True)
class Grams:
    postings: Lists
    """Per hashed trigram, the names that have it."""
    norms: Array

    @classmethod
    def of(cls, names: Sequence[str]) -> Grams:
        starts = range(0, len(names), _NAMES_AT_ONCE)
        keys = np.concatenate([_keys(names[start : start + _NAMES_AT_ONCE]) + start for start in starts])
        keys.sort()
        postings = Lists(keys.astype(np.int32), keys.searchsorted(np.arange(2**_BITS + 1) << 32))
        del keys
        counts = np.diff(postings.offsets)
        squares = np.bincount(postings.values, np.repeat(_weights(counts, len(names)) ** 2, counts), len(names))
        return cls(postings, np.sqrt(squares + 1e-9).astype(np.float32))

    def nearest(self, name: str, count: int) -> tuple[Array, Array]:
        """The names' numbers, and their cosines: a little too low where common trigrams were passed over."""
        grams = _keys([name]) >> 32
        sizes = self.postings.offsets[grams + 1] - self.postings.offsets[grams]
        weights = _weights(sizes, len(self.norms))
        used = np.argsort(sizes, kind="stable")
        used = used[sizes[used].cumsum() <= _MAX_POSTINGS]
        rows = np.concatenate([self.postings.values[:0], *(self.postings[gram] for gram in grams[used].tolist())])
        products = np.bincount(rows, np.repeat(weights[used] ** 2, sizes[used]))
        rows = np.flatnonzero(products > 0.2 * products.max(initial=0))
        cosines = products[rows] / (self.norms[rows] * np.linalg.norm(weights))
        best = np.argsort(-cosines, kind="stable")[:count]
        return rows[best], cosines[best]


def _weights(counts: Array, names: int) -> Array:
    return np.log((names + 1) / (counts + 1)) + 1


def _keys(names: Sequence[str]) -> Array:
    """Each trigram of each name once, as its hash in the upper half of a number and the name's place in the lower."""
    codes = np.frombuffer("".join(f" {name} " for name in names).encode("utf-32-le"), np.uint32).astype(np.uint64)
    owners = np.repeat(np.arange(len(names)), [len(name) + 2 for name in names])
    mixed = (codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:]) * np.uint64(0x9E3779B97F4A7C15)
    return distinct(((mixed >> 64 - _BITS).astype(np.int64) << 32 | owners[2:])[owners[2:] == owners[:-2]])
