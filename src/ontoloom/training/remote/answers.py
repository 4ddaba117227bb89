"""A teacher's answer as labels: only what stands in the text and fits the schema."""

import re
from collections import Counter

import msgspec

from ontoloom.core.document import Document, Entity, Record, Relation, Span
from ontoloom.core.names import is_abbreviation, is_whole_words
from ontoloom.core.schema import Schema


class Unusable(Exception):
    """A reply that says nothing about its passage. The message gives the reason."""


class _Named(Record, frozen=True):
    name: str
    type: str


class _Linked(Record, frozen=True):
    head: str
    type: str
    tail: str


class _Answer(Record, frozen=True):
    entities: list[_Named]
    relations: list[_Linked] | None = None


def labels_in(answer: str, passage: str, schema: Schema, dropped: Counter[str]) -> Document:
    """Counts each label that it leaves out in `dropped`, under the reason. Raises `Unusable`."""
    # A server that ignores the response format may pass on the model's reasoning, or a code fence.
    answer = answer.rpartition("</think>")[2]
    try:
        claims = msgspec.json.decode(answer[answer.find("{") : answer.rfind("}") + 1], type=_Answer)
    except msgspec.DecodeError, RecursionError:
        raise Unusable("not the JSON that was asked for") from None
    if claims.relations is None and schema.relation_types:
        raise Unusable("not the JSON that was asked for")
    entities = _entities(claims.entities, passage, schema, dropped)
    relations = _relations(claims.relations or [], entities, passage, schema, dropped)
    if not entities and (claims.entities or claims.relations):
        raise Unusable("no name that is in the text and fits the schema")
    return Document(passage, entities=entities, relations=relations)


def _mentions(name: str, text: str) -> tuple[Span, ...]:
    if not any(map(str.isalnum, name)) or len(name) > len(text):
        return ()
    # "WHO" is not "who", nor is "As" "as".
    flags = re.NOFLAG if is_abbreviation(name.strip()) or len(name.strip()) <= 2 else re.IGNORECASE
    matches = re.finditer(r"\s+".join(map(re.escape, name.split())), text, flags)
    return tuple(match.span() for match in matches if is_whole_words(text, *match.span()))


def _entities(claims: list[_Named], text: str, schema: Schema, dropped: Counter[str]) -> list[Entity]:
    types = schema.type_names()
    found: dict[tuple[Span, ...], Entity] = {}
    for claim in claims:
        if claim.type not in types:
            dropped["entity of a type that the schema lacks"] += 1
        elif not (mentions := _mentions(claim.name, text)):
            dropped["entity that is not whole words of the text"] += 1
        elif found.setdefault(mentions, Entity(claim.type, text[slice(*mentions[0])], mentions)).type != claim.type:
            dropped["second type for one name"] += 1
    return list(found.values())


def _relations(
    claims: list[_Linked], entities: list[Entity], text: str, schema: Schema, dropped: Counter[str]
) -> list[Relation]:
    places = {entity.mentions: index for index, entity in enumerate(entities)}
    kinds = {kind.triple[::-1]: kind for kind in schema.relation_types if kind.symmetric}
    kinds |= {kind.triple: kind for kind in schema.relation_types}
    found = []
    for claim in claims:
        head, tail = (places.get(_mentions(name, text)) for name in (claim.head, claim.tail))
        if head is None or tail is None or head == tail:
            dropped["relation whose ends are not two of the entities"] += 1
        elif not (kind := kinds.get((entities[head].type, claim.type, entities[tail].type))):
            dropped["relation that fits no type in the schema"] += 1
        else:
            if kind.symmetric:
                head, tail = sorted((head, tail), key=lambda end: (entities[end].type != kind.head, end))
            found.append(Relation(head, tail, claim.type, symmetric=kind.symmetric))
    return list(dict.fromkeys(found))
