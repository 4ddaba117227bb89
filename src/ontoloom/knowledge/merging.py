"""Makes one entity of those in a document that were linked to one concept."""

from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Relation


def with_one_entity_per_id(document: Document) -> Document:
    """Two entities that a relation joins are two things, whatever the graph says; they stay apart."""
    found, relations = document.entities or [], document.relations or []
    keys = [(entity.type, entity.sure_id or at) for at, entity in enumerate(found)]
    related = {keys[r.head] for r in relations if keys[r.head] == keys[r.tail]}
    groups: dict[object, list[int]] = {}
    for at, key in enumerate(keys):
        groups.setdefault(at if key in related else key, []).append(at)
    if len(groups) == len(found):
        return document
    entities = [_joined([found[at] for at in members]) for members in groups.values()]
    places = {at: place for place, members in enumerate(groups.values()) for at in members}

    def mention(entity: int, number: int | None) -> int | None:
        return number if number is None else entities[places[entity]].mentions.index(found[entity].mentions[number])

    kept: dict[tuple[int, int, str], Relation] = {}
    for r in sorted(relations, key=lambda relation: (relation.stance != "asserted", -(relation.score or 0))):
        head, tail = places[r.head], places[r.tail]
        mentions = {"head_mention": mention(r.head, r.head_mention), "tail_mention": mention(r.tail, r.tail_mention)}
        fact = (min(head, tail), max(head, tail), r.type) if r.symmetric else (head, tail, r.type)
        kept.setdefault(fact, replace(r, head=head, tail=tail, **mentions))
    return replace(document, entities=entities, relations=document.relations and [kept[key] for key in sorted(kept)])


def _joined(members: list[Entity]) -> Entity:
    return replace(
        max(members, key=lambda entity: entity.score or 0),
        mentions=tuple(sorted({span for entity in members for span in entity.mentions})),
        link_score=min((entity.link_score for entity in members if entity.link_score), default=None),
    )
