"""The index of names: which concepts a name may mean, and the longest names in a text."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontoloom.core.names import is_whole_words
from ontoloom.knowledge import words
from ontoloom.knowledge.arrays import Strings, contains, distinct, rows_of
from ontoloom.knowledge.concepts import Concept
from ontoloom.knowledge.grams import Grams
from ontoloom.knowledge.usage import Usage
from ontoloom.runtime.tokens import Array

# A longer one is a definition in the wrong column, and each word of it would cost a pass over the text.
MAX_WORDS = 64


class Found(NamedTuple):
    start: int
    end: int
    concepts: tuple[int, ...]


@dataclass(frozen=True)
class Names:
    """Parallel arrays with a row per name, sorted by key."""

    keys: Array
    spellings: Strings
    concepts: Array
    is_preferred: Array
    needs_capitals: Array
    grams: Grams
    usage: Usage
    beginnings: Array
    """The keys of the first words of longer names: a search that is at none of these can stop."""

    @classmethod
    def of(cls, concepts: Sequence[Concept]) -> Names:
        spellings, plain, ends = [], [], []
        owners, sizes, word_keys = array("i"), array("i"), array("Q")
        for number, concept in enumerate(concepts):
            seen = set()
            for rank, name in enumerate(_spellings(concept)):
                own = words.stems(name)
                if 0 < len(own) <= MAX_WORDS and (key := (" ".join(own), words.needs_capitals(name))) not in seen:
                    seen.add(key)
                    spellings.append(name)
                    plain.append(key[0])
                    owners.extend((number, rank < 2, key[1]))
                    sizes.append(len(own))
                    word_keys.extend(map(words.text_key, own))
            ends.append(len(plain))
        keys, beginnings = _chained(np.array(word_keys, np.uint64), np.array(sizes, np.int64))
        order = np.argsort(keys, kind="stable")
        owner, is_preferred, needs_capitals = np.array(owners, np.int32).reshape(-1, 3)[order].T
        # In a graph that is written in capitals, they mark no abbreviation.
        is_shouted = sum(name.isupper() for name in spellings if len(name) > 8) > sum(len(n) > 8 for n in spellings) / 2
        return cls(
            keys[order],
            Strings.of([spellings[row] for row in order.tolist()]),
            owner.copy(),
            is_preferred > 0,
            (needs_capitals > 0) & (not is_shouted),
            Grams.of([plain[row] for row in order.tolist()] or [""]),
            Usage.of(plain[start:stop] for start, stop in pairwise([0, *ends])),
            beginnings,
        )

    def rows(self, name: str) -> list[int]:
        return self._rows(words.words_key(words.stems(name)), name)

    def _rows(self, key: int, written: str) -> list[int]:
        has_capitals = sum(map(str.isupper, written)) > 1
        return [row for row in rows_of(self.keys, key) if has_capitals or not self.needs_capitals[row]]

    def meanings(self, rows: Sequence[int]) -> tuple[int, ...]:
        return tuple(dict.fromkeys(int(self.concepts[row]) for row in rows))

    def find(self, text: str) -> list[Found]:
        """From left to right, the longest name at each word. For Chinese this is forward maximum matching."""
        matches = list(words.WORD.finditer(text))
        word_keys = words.text_keys(words.stem(match[0]) for match in matches)
        firsts, keys, length = np.arange(len(matches)), word_keys, 1
        candidates: list[tuple[int, int, int]] = []
        while len(firsts):
            whole = contains(self.keys, keys)
            candidates += (
                (at, -length, key) for at, key in zip(firsts[whole].tolist(), keys[whole].tolist(), strict=True)
            )
            going = contains(self.beginnings, keys) & (firsts + length < len(matches))
            firsts = firsts[going]
            keys = keys[going] * words.STEP + word_keys[firsts + length]
            length += 1

        found: list[Found] = []
        for first, shortness, key in sorted(candidates):
            start, end = matches[first].start(), matches[first - shortness - 1].end()
            is_free = not found or found[-1].end <= start
            if is_free and is_whole_words(text, start, end) and (rows := self._rows(key, text[start:end])):
                found.append(Found(start, end, self.meanings(rows)))
        return found


def _spellings(concept: Concept) -> Iterator[str]:
    """Two for each name, as it is written and the right way round; the preferred name comes first."""
    for name in (concept.name, *sorted(concept.synonyms or ())):
        yield name
        yield words.uninverted(name) or ""


def _chained(word_keys: Array, sizes: Array) -> tuple[Array, Array]:
    """The key of each name, whose words lie end to end in `word_keys`; and the keys of the names' beginnings."""
    starts = sizes.cumsum() - sizes
    keys, beginnings = word_keys[starts], [word_keys[:0]]
    rows = np.arange(len(sizes))
    for length in range(1, sizes.max(initial=0)):
        rows = rows[sizes[rows] > length]
        beginnings.append(distinct(keys[rows]))
        keys[rows] = keys[rows] * words.STEP + word_keys[starts[rows] + length]
    return keys, distinct(np.concatenate(beginnings))
