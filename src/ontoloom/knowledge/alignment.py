"""Where a text names the ends of a graph's facts. That it names both does not mean that it states the fact."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ontoloom.knowledge.abbreviations import with_abbreviations
from ontoloom.knowledge.end_types import NO_TYPE, end_types
from ontoloom.knowledge.index import Index

# A name that hundreds share would meet some fact in every text.
_MAX_MEANINGS = 8
_FULL_STOP = re.compile(r" ?\.")


class Listed(NamedTuple):
    """One of the graph's facts."""

    head: int
    relation: str
    tail: int


class Named(NamedTuple):
    """A name in a text, and the concepts of one type that it may mean."""

    start: int
    end: int
    type: str
    concepts: tuple[int, ...] = ()


class Aligner:
    def __init__(self, index: Index) -> None:
        self.index = index
        self._type_names, self._types = end_types(index)

    def type_of(self, concept: int) -> str:
        return self._type_names[self._types[concept]]

    def align(self, text: str) -> tuple[list[Named], set[Listed]]:
        """The names, and the facts among them. A name comes once for each of its types, unless a fact picks one."""
        found = [
            (start, end, [concept for concept in concepts if self._types[concept] != NO_TYPE])
            for start, end, concepts in with_abbreviations(text, self.index.names.find(text))
            if len(concepts) <= _MAX_MEANINGS
        ]
        facts = self.facts_among(concepts for _, _, concepts in found)
        ends = {end for fact in facts for end in fact[::2]}
        names = []
        for start, end, concepts in found:
            # Names are matched without their punctuation, but "U.S." ends in its full stop.
            if (stop := _FULL_STOP.match(text, end)) and any(self.index.labels[c].endswith(stop[0]) for c in concepts):
                end = stop.end()
            for kind in sorted({self.type_of(concept) for concept in ends.intersection(concepts) or concepts}):
                names.append(Named(start, end, kind, tuple(c for c in concepts if self.type_of(c) == kind)))
        return names, facts

    def facts_among(self, names: Iterable[Iterable[int]]) -> set[Listed]:
        """`names` gives each name's meanings. Two meanings of one name are not two things named."""
        meanings = set(map(frozenset, names))
        named = frozenset().union(*meanings)
        return {
            Listed(head, predicate.name, tail)
            for head in named
            for tail in self.index.tails_of(head) & named
            if sum(head in own or tail in own for own in meanings) > 1
            for predicate in self.index.between(head, tail)
            if predicate.is_fact
        }
