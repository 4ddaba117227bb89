"""The entries of a vocabulary that come closest to a name which it does not list."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice, product, takewhile
from typing import NamedTuple

from ontoloom.knowledge.arrays import rows_of
from ontoloom.knowledge.index import Index
from ontoloom.knowledge.words import stems, words_key

# Each part's share in a score. They were chosen on the diseases of BC5CDR's dev set.
_NAME_COVERED, _ENTRY_COVERED, _SPELLING, _PREFERRED, _BREADTH = 0.36, 0.32, 0.28, 0.05, 0.045
_LAST_WORD = 0.5
_SWAP = 0.8
_NEIGHBOURS, _VARIANTS, _MAX_WORDS = 40, 200, 12
_MIN_STEM = 4
_BRITISH = re.compile(r"[ao](?=e\w)|(?<=\w{3}o)u(?=r)")
_NEGATIONS = frozenset({"no", "non", "not", "without"})
_NUMBER = re.compile(r"\d+|[a-z]|[ivx]{2,4}")


class Likeness(NamedTuple):
    concept: int
    score: float
    """About 1 for the same words in another order or spelling."""
    name_covered: float
    """The share of the name's words, by weight, that the entry's name accounts for."""
    entry_covered: float


class Nearest:
    def __init__(self, index: Index) -> None:
        self._index, self._usage = index, index.names.usage
        # Each linker has its own caches, which go when it does.
        self._weight = lru_cache(2**16)(self._weight_of)
        self._alike = lru_cache(2**18)(self._alikeness)
        self._words = lru_cache(2**16)(lambda row: _plain_words(index.names.spellings[row]))

    def __call__(self, name: str) -> list[Likeness]:
        """The best first."""
        words, names = _plain_words(name), self._index.names
        if not 0 < len(words) <= _MAX_WORDS:
            return []
        rows, cosines = names.grams.nearest(" ".join(words), _NEIGHBOURS)
        spelling = dict(zip(rows.tolist(), cosines.tolist(), strict=True))
        for variant, strength in islice(self._variants(words), _VARIANTS):
            for row in rows_of(names.keys, words_key(variant)):
                spelling[row] = max(spelling.get(row, 0), strength)
        words = [part for word in words for part in self._parts(word)]
        best: dict[int, Likeness] = {}
        numbers = _numbers(words)
        for row, cosine in spelling.items():
            entry, concept = self._words(row), int(names.concepts[row])
            # Type 1 is not type 2, and an abbreviation that is nearly the same is another.
            if names.needs_capitals[row] or not entry or _numbers(entry) - numbers:
                continue
            if _NEGATIONS.isdisjoint(entry) != _NEGATIONS.isdisjoint(words):
                continue
            alike = [[self._alike(word, other) for other in entry] for word in words]
            own = self._covered(words, list(map(max, alike)), _LAST_WORD)
            other = self._covered(entry, list(map(max, zip(*alike, strict=True))), 1)
            score = _NAME_COVERED * own + _ENTRY_COVERED * other + _SPELLING * cosine
            score += _PREFERRED * names.is_preferred[row] + _BREADTH * math.log1p(
                min(self._index.breadths[concept], 50)
            )
            if concept not in best or score > best[concept].score:
                best[concept] = Likeness(concept, float(score), own, other)
        return sorted(best.values(), key=lambda likeness: (-likeness.score, likeness.concept))

    def _parts(self, word: str) -> list[str]:
        """A word that the graph lacks may end in one that it has, as "hepatotoxicity" does."""
        cuts = range(_MIN_STEM, len(word) - _MIN_STEM) if self._weight(word)[0] == 1 else ()
        return next(([word[:cut], word[cut:]] for cut in cuts if self._weight(word[cut:])[0] < 1), [word])

    def _variants(self, words: Sequence[str]) -> Iterator[tuple[list[str], float]]:
        """The name, and its last two or three words, with others in the place of words; and how sure that is."""
        for start in sorted({0, *range(max(len(words) - 3, 0), len(words))}):
            kept = words[start:]
            options = [
                [(word, 1.0), *islice(self._usage.swaps.get(word, {}).items(), 4 * (len(kept) < 4))] for word in kept
            ]
            for choice in product(*options):
                if variant := [word for word, _ in choice if word]:
                    sureness = sum(1 if strength == 1 else _SWAP * strength for _, strength in choice)
                    yield variant, sureness / len(kept) * math.sqrt(len(kept) / len(words))

    def _covered(self, words: Sequence[str], matches: Sequence[float], last: float) -> float:
        found = missing = 0.0
        for at, (word, match) in enumerate(zip(words, matches, strict=True), 1):
            rarity, need = self._weight(word)
            rarity *= last if at == len(words) else 1
            found += rarity * match
            missing += rarity * need * (1 - match)
        return found / (found + missing)

    def _weight_of(self, word: str) -> tuple[float, float]:
        """How rare a word is, and how much it is missed when it is left out."""
        return self._usage.rarity(word), 1 - 0.5 * self._usage.swap(word, "")

    def _alikeness(self, word: str, other: str) -> float:
        if word == other:
            return 1
        shared = len(list(takewhile(bool, map(str.__eq__, word, other, strict=False))))
        by_stem = min(2.2 * shared / (len(word) + len(other)), 0.95) if shared >= _MIN_STEM else 0
        return max(by_stem, _SWAP * self._usage.swap(word, other), _SWAP * self._usage.swap(other, word))


def _numbers(words: Sequence[str]) -> set[str]:
    return {word for word in words if _NUMBER.fullmatch(word)}


def _plain_words(name: str) -> list[str]:
    return [_BRITISH.sub("", word) for word in stems(name) if word != ","]
