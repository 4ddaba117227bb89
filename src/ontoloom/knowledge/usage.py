"""What a graph's names teach about words: how rare each is, and which can take another's place."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from ontoloom.knowledge.arrays import rows_of
from ontoloom.knowledge.words import text_key, text_keys
from ontoloom.runtime.tokens import Array

_MIN_CONCEPTS, _MAX_SWAPS = 2, 8
# A concept with hundreds of names lists its members, and comparing them all would take quadratic time.
_MAX_NAMES, _MAX_WORDS = 60, 6


@dataclass(frozen=True)
class Usage:
    keys: Array
    rarities: Array
    swaps: dict[str, dict[str, float]]
    """If a concept is called both "renal failure" and "kidney failure", the one word can stand for the other.

    Each has a strength below 1. Standing for the empty word means that it can be left out.
    """

    @classmethod
    def of(cls, concepts: Iterable[Sequence[str]]) -> Usage:
        """Each concept comes as its names, whose words are divided by spaces."""
        counts: Counter[str] = Counter()
        swapped: Counter[tuple[str, str]] = Counter()
        total = 0
        for names in concepts:
            bags = {frozenset(name.split()) - {","} for name in names}
            counts.update(frozenset().union(*bags))
            total += 1
            if 1 < len(bags) <= _MAX_NAMES:
                swapped.update(_swaps(bags))
        swaps: dict[str, dict[str, float]] = {}
        for (word, other), count in sorted(swapped.items(), key=lambda item: (-item[1], item[0])):
            if count >= _MIN_CONCEPTS and word and len(own := swaps.setdefault(word, {})) < _MAX_SWAPS:
                own[other] = round(count / (count + 2 + 0.05 * counts[word]), 3)
        keys = text_keys(counts)
        rarities = 1 - np.log(np.fromiter(counts.values(), np.float32)) / math.log(4 * total + 4)
        order = np.argsort(keys)
        return cls(keys[order], rarities[order], swaps)

    def rarity(self, word: str) -> float:
        """From near 0 for a word in every concept's name to 1 for one in none."""
        return next((float(self.rarities[row]) for row in rows_of(self.keys, text_key(word))), 1.0)

    def swap(self, word: str, other: str) -> float:
        return self.swaps.get(word, {}).get(other, 0.0)


def _swaps(bags: set[frozenset[str]]) -> set[tuple[str, str]]:
    gaps: dict[frozenset[str], list[str]] = {bag: [""] for bag in bags}
    for bag in (bag for bag in bags if 1 < len(bag) <= _MAX_WORDS):
        for word in bag:
            gaps.setdefault(bag - {word}, []).append(word)
    return {pair for words in gaps.values() for pair in permutations(words, 2)}
