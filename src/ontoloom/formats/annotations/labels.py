"""Collects a text's mentions and links, and makes entities and relations of them."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Relation, Span

UNTYPED = "Entity"
"""The type of an entity to which its format gives none."""


class End(NamedTuple):
    """What a link points at: an entity, and one of its mentions if the format says which."""

    entity: int
    span: Span | None = None


@dataclass
class _Draft:
    type: str
    name: str
    spans: set[Span] = field(default_factory=set)
    ids: dict[str, None] = field(default_factory=dict)


class Labels:
    def __init__(self, text: str) -> None:
        self.text = text
        self._drafts: list[_Draft] = []
        self._numbers: dict[tuple[str, Hashable], int] = {}
        self._links: dict[tuple[Relation, Span | None, Span | None], None] = {}

    def entity(self, kind: str, key: Hashable, spans: Iterable[Span], name: str = "", ids: Iterable[str] = ()) -> End:
        """Calls with one type and key add to one entity. Without a name, it takes that of its first mention."""
        number = self._numbers.setdefault((kind.strip(), key), len(self._drafts))
        if number == len(self._drafts):
            self._drafts.append(_Draft(kind.strip(), name))
        self._drafts[number].spans.update(spans)
        self._drafts[number].ids.update(dict.fromkeys(ids))
        return End(number)

    def mention(self, kind: str, span: Span, group: Hashable = None, ids: Iterable[str] = ()) -> End:
        """The mentions of one type and group are one entity."""
        return End(self.entity(kind, span if group is None else group, [span], ids=ids).entity, span)

    def link(self, head: End, tail: End, kind: str, **qualities: Any) -> None:
        self._links[Relation(head.entity, tail.entity, kind.strip(), **qualities), head.span, tail.span] = None

    def document(self, identifier: int | str | None = None, meta: Mapping[str, Any] | None = None) -> Document:
        entities = list(map(self._entity, self._drafts))
        # Where an entity has one mention, there is nothing to choose from.
        places = [{s: at for at, s in enumerate(e.mentions)} if len(e.mentions) > 1 else {} for e in entities]
        relations = [
            replace(
                relation,
                head_mention=places[relation.head].get(head) if head else None,
                tail_mention=places[relation.tail].get(tail) if tail else None,
            )
            for relation, head, tail in self._links
        ]
        name = None if identifier is None else str(identifier)
        return Document(self.text, name, entities, relations, meta=dict(meta) if meta else None)

    def _entity(self, draft: _Draft) -> Entity:
        spans, ids = tuple(sorted(draft.spans)), tuple(draft.ids)
        name = draft.name or self.text[slice(*spans[0])]
        return Entity(draft.type, name, spans, ids[0] if ids else None, other_ids=ids[1:])


def other_fields(record: Mapping[str, Any], *used: str) -> dict[str, Any]:
    """What travels along as `meta`."""
    return {key: value for key, value in record.items() if key not in used and value not in (None, [], {})}
