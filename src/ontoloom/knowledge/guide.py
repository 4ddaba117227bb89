"""What a knowledge graph tells an encoder about a text: the names in it, their types, and their branches."""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain, islice, zip_longest
from typing import NamedTuple

import numpy as np

from ontoloom.core.document import Triple
from ontoloom.knowledge.abbreviations import with_abbreviations
from ontoloom.knowledge.index import Index
from ontoloom.runtime.tokens import Array, Tokenizer, Tokens

_MAX_BRANCH_TOKENS = 16
# A name that a thousand people share says no more than one that a few do.
_MAX_MEANINGS = 8
_LINKS_LOOKED_AT = 64


class Hit(NamedTuple):
    """One of the graph's names, at the tokens `first` to `last`."""

    first: int
    last: int
    concepts: tuple[int, ...]
    types: tuple[str, ...]
    """A concept without a type gives an empty one."""
    type_facts: tuple[Triple, ...]
    offers: tuple[tuple[Array, Triple], ...]
    """The tokens of each of its branches, with the fact."""


@dataclass(frozen=True)
class Guide:
    index: Index
    tokenizer: Tokenizer
    branches: int
    """The most that one mention gets."""
    hidden: Collection[int] = field(default_factory=frozenset)
    """Concepts to treat as absent."""

    def hits(self, text: str, tokens: Tokens) -> list[Hit]:
        """A fact between two things that the text names is never a branch, or a network would learn to copy it."""
        found = with_abbreviations(text, self.index.names.find(text))
        named = {concept for match in found for concept in match.concepts}
        found = [
            match._replace(concepts=concepts[:_MAX_MEANINGS])
            for match in found
            if (concepts := tuple(concept for concept in match.concepts if concept not in self.hidden))
        ]
        told = {concepts: self._told(concepts, named) for concepts in {match.concepts for match in found}}
        firsts = np.searchsorted(tokens.ends, [match.start for match in found], "right").tolist()
        stops = np.searchsorted(tokens.starts, [match.end for match in found]).tolist()
        return [
            Hit(first, stop - 1, match.concepts, *told[match.concepts])
            for match, first, stop in zip(found, firsts, stops, strict=True)
            if first < stop
        ]

    def _told(
        self, concepts: Sequence[int], named: Collection[int]
    ) -> tuple[tuple[str, ...], tuple[Triple, ...], tuple[tuple[Array, Triple], ...]]:
        index = self.index
        types = dict.fromkeys(name for concept in concepts for name in index.types_of(concept) or [""])
        typed = [(index.labels[c], kind.relation, kind.name) for c in concepts for kind in index.kinds_of(c)]
        in_turns = chain.from_iterable(zip_longest(*(self._facts(concept, named) for concept in concepts)))
        offers: dict[tuple[str, str], tuple[Array, Triple]] = {}
        for fact in filter(None, chain(typed, in_turns)):
            if len(offers) == self.branches:
                break
            if 0 < len(ids := _token_ids(self.tokenizer, " ".join(fact[1:]))) <= _MAX_BRANCH_TOKENS:
                offers.setdefault(fact[1:], (ids, fact))
        return tuple(types), tuple(typed), tuple(offers.values())

    def _facts(self, concept: int, named: Collection[int]) -> Iterator[Triple]:
        for predicate, tail in islice(self.index.links_of(concept), _LINKS_LOOKED_AT):
            if not (predicate.is_fact and tail in named):
                yield self.index.labels[concept], predicate.name, self.index.labels[tail]


def hits_within(hits: Sequence[Hit], offset: int, length: int) -> list[Hit]:
    """The hits that lie in a window, by its own token numbers."""
    near = hits[
        bisect_left(hits, offset, key=lambda hit: hit.first) : bisect_left(
            hits, offset + length, key=lambda hit: hit.first
        )
    ]
    return [
        hit._replace(first=hit.first - offset, last=hit.last - offset) for hit in near if hit.last < offset + length
    ]


@lru_cache(maxsize=2**14)
def _token_ids(tokenizer: Tokenizer, text: str) -> Array:
    return tokenizer(text[: 20 * _MAX_BRANCH_TOKENS]).ids
