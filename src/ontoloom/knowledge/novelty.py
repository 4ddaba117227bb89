"""Which facts a knowledge graph lacks, and which of those may only be its own under other names."""

from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ontoloom.core.document import Triple
from ontoloom.core.names import is_abbreviation
from ontoloom.graph.records import Fact, Node
from ontoloom.knowledge.index import Index
from ontoloom.knowledge.type_names import plain
from ontoloom.knowledge.words import MINOR_WORDS, stems

# "Thrombosis" and "thrombotic" begin alike.
_PREFIX = 6


class NewFact(NamedTuple):
    fact: Fact
    resembles: Triple | None
    """A known fact, or a surer new one, whose ends both share a word with its own."""


def new_facts(facts: Iterable[Fact], index: Index) -> list[NewFact]:
    """The surest first, and those that resemble another after all the rest."""
    known, new = list[Triple](), list[Fact]()
    for fact in facts:
        if _is_known(fact, index):
            known.append(_names(fact))
        elif fact.status != "conflicting":
            new.append(fact)
    seen: dict[Triple, Triple | None] = {key: None for fact in new for key in _keys(_names(fact))}

    def note(names: Triple) -> None:
        seen.update((key, names) for key in _keys(names) if seen.get(key, names) is None)

    for names in chain(_listed_near(seen.keys(), index), known):
        note(names)
    ranked = []
    for fact in sorted(new, key=lambda fact: (-fact.score, -fact.documents)):
        ranked.append(NewFact(fact, min(filter(None, map(seen.get, _keys(_names(fact)))), default=None)))
        note(_names(fact))
    return sorted(ranked, key=lambda one: one.resembles is not None)


def _is_known(fact: Fact, index: Index) -> bool:
    """A status dates from when its text was read, and the graph may have grown since."""
    heads, tails = _concepts(fact.head, index), _concepts(fact.tail, index)
    pairs = [(head, tail) for head in heads for tail in tails]
    pairs += [(tail, head) for head, tail in pairs if fact.symmetric]
    listed = {plain(own.name) for pair in pairs for own in index.between(*pair)}
    return plain(fact.relation) in listed or fact.status == "known"


def _concepts(node: Node, index: Index) -> Sequence[int]:
    known = index.with_id(node.id) if node.id else None
    return index.names.meanings(index.names.rows(node.name)) if known is None else (known,)


def _listed_near(keys: Set[Triple], index: Index) -> Iterator[Triple]:
    """The graph's facts that could have one of these keys."""
    facts, relations = index.facts(), {relation for _, relation, _ in keys}
    facts = facts[np.array([plain(own.name) in relations for own in index.predicates], bool)[facts[:, 1]]]
    for column in (0, 2):
        words = {key[column] for key in keys}
        ends = [end for end in np.unique(facts[:, column]).tolist() if words & _words(index.labels[end])]
        facts = facts[np.isin(facts[:, column], ends)]
    return ((index.labels[head], index.predicates[own].name, index.labels[tail]) for head, own, tail in facts.tolist())


def _names(fact: Fact) -> Triple:
    return fact.head.name, fact.relation, fact.tail.name


def _keys(names: Triple) -> list[Triple]:
    head, relation, tail = names
    return [(one, plain(relation), other) for one in _words(head) for other in _words(tail)]


@lru_cache(2**16)
def _words(name: str) -> frozenset[str]:
    """With its initials, so that "U.S." meets "United States"."""
    words = [word for word in stems(name) if word not in MINOR_WORDS]
    short = "".join(words) if is_abbreviation(name) else "".join(word[0] for word in words)
    return frozenset([word[:_PREFIX] for word in words if len(word) > 2] + [short] * (len(short) > 1) or [name])
