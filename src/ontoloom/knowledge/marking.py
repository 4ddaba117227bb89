"""How a fact stands to a knowledge graph: known, new, or at odds with its types."""

from collections import Counter
from collections.abc import Set
from typing import NamedTuple

from ontoloom.core.document import Relation, Status, Triple
from ontoloom.knowledge.index import Index
from ontoloom.knowledge.type_names import Fit, TypeNames, plain


class Placed(NamedTuple):
    """An entity's type, and its concept if it has one."""

    type: str
    concept: int | None
    clashes: bool


class Marker:
    def __init__(self, index: Index, names: TypeNames, triples: Set[Triple]) -> None:
        self._index, self._names = index, names
        self._relations = {own.name: names.own(own.name) for own in index.predicates if own.is_named}
        self._signatures: dict[str | None, list[tuple[str, str]]] = {}
        for head, relation, tail in index.signatures:
            self._signatures.setdefault(self._relations.get(relation), []).append((head, tail))
        self._choices = Counter((head, tail) for head, _, tail in triples)

    def status(self, head: Placed, relation: Relation, tail: Placed) -> Status:
        ways = [(head, tail), (tail, head)] if relation.symmetric else [(head, tail)]
        if any(self._is_known(one, relation.type, other) for one, other in ways):
            return "known"
        signatures = self._signatures.get(relation.type, ())
        is_usual = any(self._is_of(a, one) and self._is_of(b, other) for a, b in ways for one, other in signatures)
        return "conflicting" if head.clashes or tail.clashes or (signatures and not is_usual) else "new"

    def _is_known(self, head: Placed, relation: str, tail: Placed) -> bool:
        if head.concept is None or tail.concept is None:
            return False
        # Two columns do not say which relation they hold, so it is the model's only one between those types, or none.
        return any(
            self._relations[own.name] == relation if own.is_named else self._choices[head.type, tail.type] == 1
            for own in self._index.between(head.concept, tail.concept)
        )

    def _is_of(self, end: Placed, graph_type: str) -> bool:
        """Unless something tells against it."""
        if graph_type and end.concept is not None and (types := self._index.types_of(end.concept)):
            return plain(graph_type) in map(plain, types)
        return self._names.fit(end.type, [graph_type]) is not Fit.CLASHES
