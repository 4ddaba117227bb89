"""CoType's JSON lines (Ren et al. 2017). A mention's `start` is an ordinal, so mentions are found by name."""

from collections.abc import Mapping
from typing import Any

import msgspec

from ontoloom.core.document import Document
from ontoloom.formats.annotations.alignment import Name, aligned
from ontoloom.formats.annotations.labels import UNTYPED, other_fields
from ontoloom.formats.annotations.losses import Losses
from ontoloom.formats.annotations.offsets import letters

_UNRELATED = "None"


class _Mention(msgspec.Struct):
    text: str
    label: str = UNTYPED


class _Link(msgspec.Struct):
    em1Text: str
    em2Text: str
    label: str


class _Record(msgspec.Struct):
    sentText: str
    entityMentions: list[_Mention] = []
    relationMentions: list[_Link] = []


def matches(record: Mapping[str, Any]) -> bool:
    return "sentText" in record and ("relationMentions" in record or "entityMentions" in record)


def to_documents(content: dict[str, Any], losses: Losses) -> list[Document]:
    record = msgspec.convert(content, _Record)
    names = [Name(mention.text, mention.label) for mention in record.entityMentions]
    # A relation may spell a name with the accents that the list of mentions has lost.
    known = {key: name for name in reversed(names) for key in (letters(name.text), name.text)}

    def end(text: str) -> Name:
        return known.get(text) or known.get(letters(text)) or Name(text)

    facts = [(end(r.em1Text), r.label, end(r.em2Text)) for r in record.relationMentions if r.label != _UNRELATED]
    labels = aligned(record.sentText, facts, losses, names)
    return [labels.document(meta=other_fields(content, *_Record.__struct_fields__))]
