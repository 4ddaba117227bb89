"""A part of a labelled document, as a document of its own."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Negatives, Relation, Span


def is_within(span: Span | None, outer: Span) -> bool:
    return span is not None and outer[0] <= span[0] and span[1] <= outer[1]


def overlap(one: Span | None, other: Span | None) -> bool:
    return one is not None and other is not None and one[0] < other[1] and other[0] < one[1]


def excerpt(document: Document, span: Span) -> Document:
    """With the mentions in the span, and the relations that those state. They no longer name their mentions."""

    def inside(entity: Entity) -> Entity:
        own = (mention for mention in entity.mentions if is_within(mention, span))
        return replace(entity, mentions=tuple((start - span[0], end - span[0]) for start, end in own))

    entities, negatives = document.entities or [], document.negatives or Negatives()
    kept = {number: own for number, own in enumerate(map(inside, entities)) if own.mentions}
    numbers = {old: new for new, old in enumerate(kept)}

    def stated(relations: Iterable[Relation]) -> Iterator[Relation]:
        for r in relations:
            ends = (r.head, r.head_mention), (r.tail, r.tail_mention)
            if all(e in kept and (at is None or is_within(entities[e].mentions[at], span)) for e, at in ends):
                yield Relation(
                    numbers[r.head], numbers[r.tail], r.type, r.score, stance=r.stance, symmetric=r.symmetric
                )

    false = tuple(own for own in map(inside, negatives.entities) if own.mentions)
    return Document(
        document.text[slice(*span)],
        document.id,
        list(kept.values()),
        list(stated(document.relations or ())),
        complete=document.complete,
        negatives=Negatives(false, tuple(stated(negatives.relations))),
    )
