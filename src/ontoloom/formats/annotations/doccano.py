"""Doccano's JSON lines, of projects with relations and without."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.formats.annotations.labels import Labels, other_fields
from ontoloom.formats.annotations.losses import LOOSE_ENDS, Losses
from ontoloom.formats.annotations.offsets import Mark, spans_at

# The key has changed from release to release.
_SPAN_KEYS = ("entities", "label", "labels", "annotations")


class _Span(msgspec.Struct):
    start_offset: int
    end_offset: int
    label: str | int
    id: int | str | None = None


class _Link(msgspec.Struct):
    from_id: int | str
    to_id: int | str
    type: str


class _Record(msgspec.Struct):
    text: str
    id: int | str | None = None
    spans: list[_Span | tuple[int, int, str]] = []
    relations: list[_Link] | None = None


def matches(record: Mapping[str, Any]) -> bool:
    return _span_key(record) is not None and ("text" in record or isinstance(record.get("data"), str))


def _span_key(record: Mapping[str, Any]) -> str | None:
    for key in _SPAN_KEYS:
        match record.get(key):
            case [{"start_offset": _} | [int(), int(), str()], *_]:
                return key
            case [] if "Comments" in record:
                return key
    return None


def to_documents(content: dict[str, Any], losses: Losses) -> list[Document]:
    text_key, span_key = "text" if "text" in content else "data", _span_key(content) or ""
    record = msgspec.convert(content | {"text": content[text_key], "spans": content[span_key]}, _Record, strict=False)
    listed = [_Span(*span) if isinstance(span, tuple) else span for span in record.spans]
    marks = [Mark(f"the span labelled {span.label!r}", [(span.start_offset, span.end_offset)]) for span in listed]
    labels = Labels(record.text)
    placed = zip(listed, spans_at(record.text, marks, losses), strict=True)
    ends = {entry.id: labels.mention(str(entry.label), span) for entry, span in placed if span}
    for link in record.relations or ():
        if link.from_id in ends and link.to_id in ends:
            labels.link(ends[link.from_id], ends[link.to_id], link.type)
        else:
            losses[LOOSE_ENDS] += 1
    document = labels.document(record.id, other_fields(content, "id", "relations", text_key, span_key))
    return [replace(document, relations=None) if record.relations is None else document]
