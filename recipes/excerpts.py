"""Makes lone sentences and mixed texts out of labelled articles.

Every DocRED text opens an encyclopedia article on one subject. A model that saw nothing else misses facts in a lone
sentence, and ties every date and place in a text to the first person named.
"""

import random
from collections.abc import Iterator

from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Relation, Span


def mixed_excerpts(documents: list[Document], chance: random.Random) -> Iterator[Document]:
    """A sentence from each document, alone or among unrelated ones."""
    excerpts = []
    for document in documents:
        sentences = sorted({r.evidence[0] for r in document.relations or () if len(r.evidence) == 1})
        if sentences:
            excerpts.append(_excerpt(document, chance.choice(sentences)))
    return strung(excerpts, chance)


def strung(sentences: list[Document], chance: random.Random) -> Iterator[Document]:
    """Some stand alone, and some are strung together."""
    chance.shuffle(sentences)
    while sentences:
        size = chance.choice((1, 1, 1, 2, 3, 5))
        yield _joined(sentences[-size:], chance.choice((" ", "\n\n")))
        del sentences[-size:]


def in_pairs(documents: list[Document], chance: random.Random) -> Iterator[Document]:
    """Each document next to an unrelated one, as when a long text changes its subject."""
    shuffled = chance.sample(documents, len(documents))
    for at in range(0, len(shuffled), 2):
        yield _joined(shuffled[at : at + 2], "\n\n")


def _moved(entity: Entity, by: int, within: Span) -> Entity:
    inside = ((start, end) for start, end in entity.mentions if within[0] <= start and end <= within[1])
    return replace(entity, mentions=tuple((start + by, end + by) for start, end in inside))


def _excerpt(document: Document, sentence: Span) -> Document:
    entities = [_moved(entity, -sentence[0], sentence) for entity in document.entities or ()]
    places = {old: new for new, old in enumerate(at for at, entity in enumerate(entities) if entity.mentions)}
    relations = [
        Relation(places[r.head], places[r.tail], r.type)
        for r in document.relations or ()
        if r.head in places and r.tail in places and (not r.evidence or sentence in r.evidence)
    ]
    text = document.text[slice(*sentence)]
    return replace(document, text=text, entities=[entities[at] for at in places], relations=relations)


def _shifted(relation: Relation, by: int) -> Relation:
    return Relation(relation.head + by, relation.tail + by, relation.type, symmetric=relation.symmetric)


def _joined(parts: list[Document], separator: str) -> Document:
    entities: list[Entity] = []
    relations: list[Relation] = []
    offset = 0
    for part in parts:
        relations += [_shifted(relation, len(entities)) for relation in part.relations or ()]
        entities += [_moved(entity, offset, (0, len(part.text))) for entity in part.entities or ()]
        offset += len(part.text) + len(separator)
    return replace(parts[0], text=separator.join(part.text for part in parts), entities=entities, relations=relations)
