"""SpERT's JSON (Eberts and Ulges 2020): a sentence per record, an entity per mention."""

from collections.abc import Container
from pathlib import Path
from typing import Any

import msgspec

from ontoloom.core.document import Document, Entity, Relation
from ontoloom.formats.annotations.tokenised import TokenisedText
from ontoloom.formats.json_records import read_json

TYPES_FILES = "*_types.json"


class _Mention(msgspec.Struct):
    type: str
    start: int
    end: int


class _Link(msgspec.Struct):
    type: str
    head: int
    tail: int


class _Record(msgspec.Struct):
    tokens: list[str]
    entities: list[_Mention] | None = None
    relations: list[_Link] | None = None
    orig_id: int | str | None = None


class _RelationType(msgspec.Struct):
    symmetric: bool = False


class _Types(msgspec.Struct):
    relations: dict[str, _RelationType] = {}


def symmetric_relations(folder: Path) -> set[str]:
    """The relations marked symmetric in the list of types that such corpora keep beside their files."""
    lists = (read_json(path, _Types).relations for path in folder.glob(TYPES_FILES))
    return {name for types in lists for name, kind in types.items() if kind.symmetric}


def to_document(content: dict[str, Any], symmetric: Container[str]) -> Document:
    record = msgspec.convert(content, _Record)
    tokens = TokenisedText(record.tokens)
    spans = [(mention.type, tokens.span(mention.start, mention.end)) for mention in record.entities or ()]
    entities = [Entity(kind, tokens.text[slice(*span)], (span,)) for kind, span in spans]
    relations = [Relation(r.head, r.tail, r.type, symmetric=r.type in symmetric) for r in record.relations or ()]
    return Document(
        tokens.text,
        None if record.orig_id is None else str(record.orig_id),
        None if record.entities is None else entities,
        None if record.relations is None else relations,
    )
