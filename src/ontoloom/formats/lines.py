"""Document lines: a JSON object per line, as `Document.to_json` writes it."""

from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Document

_KEYS = frozenset(Document.__struct_fields__)


def to_document(record: dict[str, Any]) -> Document:
    """Keys that the format does not know move to `meta`, and an entity without a name gets one."""
    known = {key: value for key, value in record.items() if key in _KEYS}
    if isinstance(known.get("id"), int):
        known["id"] = str(known["id"])
    document = msgspec.convert(known, Document)
    if others := {key: value for key, value in record.items() if key not in _KEYS}:
        document = replace(document, meta=others | (document.meta or {}))
    if not document.entities:
        return document
    entities = [
        replace(entity, name=document.text[slice(*entity.mentions[0])])
        if entity.mentions and not entity.name
        else entity
        for entity in document.entities
    ]
    return replace(document, entities=entities)
