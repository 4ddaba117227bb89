"""A knowledge graph as arrays. A concept is its row number."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontoloom.core.document import Triple
from ontoloom.knowledge.arrays import Lists, Strings, rows_of
from ontoloom.knowledge.concepts import Concepts, Kind, Predicate
from ontoloom.knowledge.names import Names
from ontoloom.knowledge.words import text_key, text_keys
from ontoloom.runtime.tokens import Array


@dataclass(frozen=True)
class Index:
    names: Names
    labels: Strings
    ids: Strings
    """The concept's own, then its others, a line each."""
    id_keys: Array
    id_owners: Array
    sources: Array
    is_listed: Array
    breadths: Array
    """How many links lead to a concept: the more, the likelier a text means it."""
    kind_numbers: Lists
    links: Lists
    """Rows of predicate and tail: one of each predicate, then a second of each, and so on."""
    kinds: list[Kind]
    predicates: list[Predicate]
    signatures: list[Triple]
    """The types between which each relation occurs; that of an end without one is empty."""

    @classmethod
    def of(cls, gathered: Concepts) -> Index:
        concepts = gathered.concepts
        kinds = {kind: at for at, kind in enumerate(sorted({kind for c in concepts for kind in c.kinds}))}
        typed = np.array([(at, kinds[k]) for at, c in enumerate(concepts) for k in c.kinds], np.int32).reshape(-1, 2)
        # A concept's own id comes before the same id as another's alternative.
        ids = [(at, c.id) for at, c in enumerate(concepts) if c.id]
        ids += [(at, other) for at, c in enumerate(concepts) for other in c.other_ids]
        id_keys = text_keys(identifier for _, identifier in ids)
        order = np.argsort(id_keys, kind="stable")
        id_owners = np.array([at for at, _ in ids], np.int32)[order]
        del ids
        return cls(
            Names.of(concepts),
            Strings.of([concept.name for concept in concepts]),
            Strings.of(["\n".join([concept.id, *sorted(set(concept.other_ids))]) for concept in concepts]),
            id_keys[order],
            id_owners,
            np.array([concept.source for concept in concepts], np.int32),
            np.array([concept.listed for concept in concepts], bool),
            np.bincount(gathered.links[:, 2], minlength=len(concepts)),
            Lists.of(typed[:, 0], typed[:, 1].copy(), len(concepts)),
            _in_turns(gathered.links, len(concepts)),
            list(kinds),
            gathered.predicates,
            _signatures(gathered),
        )

    def identifiers(self, concept: int) -> list[str]:
        """Its own comes first. In a table without ids, that is its name."""
        own, *others = self.ids[concept].split("\n")
        return [own or self.labels[concept], *others]

    def with_id(self, identifier: str) -> int | None:
        return next((int(self.id_owners[row]) for row in rows_of(self.id_keys, text_key(identifier))), None)

    def kinds_of(self, concept: int) -> list[Kind]:
        return [self.kinds[number] for number in self.kind_numbers[concept].tolist()]

    def types_of(self, concept: int) -> list[str]:
        return [kind.name for kind in self.kinds_of(concept)]

    def links_of(self, concept: int) -> Iterator[tuple[Predicate, int]]:
        return ((self.predicates[predicate], int(tail)) for predicate, tail in self.links[concept])

    def facts(self) -> Array:
        """Rows of head, predicate and tail."""
        is_fact = np.array([predicate.is_fact for predicate in self.predicates], bool)[self.links.values[:, 0]]
        return np.column_stack([self.links.rows()[is_fact], self.links.values[is_fact]])

    def tails_of(self, concept: int) -> set[int]:
        return set(self.links[concept][:, 1].tolist())

    def between(self, head: int, tail: int) -> list[Predicate]:
        links = self.links[head]
        return [self.predicates[predicate] for predicate in links[links[:, 1] == tail, 0].tolist()]


def _in_turns(links: Array, count: int) -> Lists:
    links = links[np.lexsort(links.T[::-1])]
    links = links[np.append(True, (links[1:] != links[:-1]).any(1))[: len(links)]]
    opens = np.append(True, (links[1:, :2] != links[:-1, :2]).any(1))[: len(links)]
    turns = np.arange(len(links)) - np.flatnonzero(opens)[opens.cumsum() - 1]
    links = links[np.lexsort((turns, links[:, 0]))]
    return Lists.of(links[:, 0], links[:, 1:].copy(), count)


def _signatures(gathered: Concepts) -> list[Triple]:
    groups: dict[tuple[Kind, ...], int] = {}
    group = np.array([groups.setdefault(concept.kinds, len(groups)) for concept in gathered.concepts], np.int64)
    types = [[kind.name for kind in kinds] or [""] for kinds in groups]
    heads, predicates, tails = gathered.links.T
    shape = len(groups), len(gathered.predicates) or 1, len(groups)
    seen = np.unravel_index(np.unique(np.ravel_multi_index((group[heads], predicates, group[tails]), shape)), shape)
    return sorted(
        {
            (head_type, gathered.predicates[predicate].name, tail_type)
            for head, predicate, tail in zip(*seen, strict=True)
            if gathered.predicates[predicate].is_fact
            for head_type in types[head]
            for tail_type in types[tail]
        }
    )
