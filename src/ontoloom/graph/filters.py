"""Which part of a graph is exported or queried."""

from collections.abc import Iterable
from typing import TypedDict, Unpack, get_args

from ontoloom.core.document import Record, Status
from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema
from ontoloom.graph.stances import StanceNames, stance_numbers


class Filters(TypedDict, total=False):
    """Each but `min_score` is a name or several. `types` are entity types, which both ends of a fact must have."""

    min_score: float | None
    types: Iterable[str] | None
    relations: Iterable[str] | None
    status: Iterable[str] | None
    stance: StanceNames


class Filter(Record, frozen=True):
    min_score: float | None = None
    types: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    status: tuple[str, ...] = ()
    stances: tuple[int, ...] = (0,)

    @classmethod
    def of(cls, whole: Schema, **filters: Unpack[Filters]) -> Filter:
        """A misspelt name is refused, as it would silently leave out what was wanted."""
        if unknown := filters.keys() - Filters.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        if (score := filters.get("min_score")) is not None and not 0 <= score <= 1:
            raise UsageError(f"No fact has a score of {score}. Give a number from 0 to 1.")
        return cls(
            score or None,
            _chosen(filters.get("types"), whole.type_names(), "entity type"),
            _chosen(filters.get("relations"), whole.relations(), "relation"),
            _chosen(filters.get("status"), list(get_args(Status)), "status"),
            stance_numbers(filters.get("stance")),
        )

    @property
    def is_about_facts(self) -> bool:
        return bool(self.min_score or self.relations or self.status or 0 not in self.stances)

    def narrowed(self, schema: Schema) -> Schema:
        if self.min_score or self.status or any(self.stances):
            raise UsageError("A schema file has no scores, statuses or stances to filter by. Export from the graph.")
        types, relations = set(self.types or schema.type_names()), set(self.relations or schema.relations())
        links = tuple(k for k in schema.relation_types if k.relation in relations and {k.head, k.tail} <= types)
        kept = {end for kind in links for end in (kind.head, kind.tail)} if self.relations else types
        return Schema(tuple(kind for kind in schema.entity_types if kind.name in kept), links)


def _chosen(wanted: Iterable[str] | None, known: list[str], kind: str) -> tuple[str, ...]:
    names = sorted({wanted} if isinstance(wanted, str) else set(wanted or ()))
    for name in names:
        if name not in known:
            from difflib import get_close_matches

            some = ", ".join(map(repr, get_close_matches(name, known, 8, 0))) or "nothing, as there are none"
            raise UsageError(f"There is no {kind} {name!r}. Choose from {some}{', …' * (len(known) > 8)}.")
    return tuple(names)
