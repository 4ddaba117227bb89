"""Which facts a knowledge graph lacks, and which of those may only be its own under other names."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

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
    seen, new = _Seen(), []
    for fact in facts:
        heads, tails = _concepts(fact.head, index), _concepts(fact.tail, index)
        statuses = {statement.status for statement in fact.statements}
        # A status dates from when its text was read, and the graph may have grown since.
        ways = [(heads, tails), (tails, heads)] if fact.symmetric else [(heads, tails)]
        if "known" in statuses or any(_is_listed(one, fact.relation, other, index) for one, other in ways):
            seen.add(_names(fact))
        elif "conflicting" not in statuses:
            new.append((fact, heads))
    for head in {head for _, heads in new for head in heads}:
        for predicate, tail in index.links_of(head):
            if predicate.is_fact:
                seen.add((index.labels[head], predicate.name, index.labels[tail]))

    ranked = []
    for fact, _ in sorted(new, key=lambda pair: (-pair[0].score, -pair[0].documents)):
        ranked.append(NewFact(fact, seen.like(_names(fact))))
        seen.add(_names(fact))
    return sorted(ranked, key=lambda one: one.resembles is not None)


class _Seen:
    def __init__(self) -> None:
        self._facts: dict[Triple, Triple] = {}

    def add(self, fact: Triple) -> None:
        for key in self._keys(fact):
            self._facts.setdefault(key, fact)

    def like(self, fact: Triple) -> Triple | None:
        return min((self._facts[key] for key in self._keys(fact) if key in self._facts), default=None)

    def _keys(self, fact: Triple) -> Iterator[Triple]:
        head, relation, tail = fact
        return ((one, plain(relation), other) for one in _words(head) for other in _words(tail))


def _words(name: str) -> set[str]:
    words = [word for word in stems(name) if word not in MINOR_WORDS]
    short = "".join(words) if is_abbreviation(name) else "".join(word[0] for word in words)
    return {word[:_PREFIX] for word in words if len(word) > 2} | ({short} if len(short) > 1 else set()) or {name}


def _names(fact: Fact) -> Triple:
    return fact.head.name, fact.relation, fact.tail.name


def _concepts(node: Node, index: Index) -> tuple[int, ...]:
    known = index.with_id(node.id) if node.id else None
    return index.names.meanings(index.names.rows(node.name)) if known is None else (known,)


def _is_listed(heads: Iterable[int], relation: str, tails: Iterable[int], index: Index) -> bool:
    return any(plain(own.name) == plain(relation) for h in heads for t in tails for own in index.between(h, t))
