"""Label Studio's exports: JSON, JSON-MIN, and the files that it writes to cloud storage."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.formats.annotations.labels import UNTYPED, End, Labels, other_fields
from ontoloom.formats.annotations.losses import LOOSE_ENDS, Losses
from ontoloom.formats.annotations.offsets import Mark, spans_at

_UNNAMED_RELATION = "related to"
_BOOKKEEPING = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")


class _Region(msgspec.Struct):
    start: int
    end: int
    text: str | None = None
    labels: list[str] = []


class _Result(msgspec.Struct):
    type: str
    id: str | int = ""
    to_name: str = ""
    value: dict[str, Any] = {}
    from_id: str | int = ""
    to_id: str | int = ""
    direction: str = "right"
    labels: list[str] | None = None


class _Annotation(msgspec.Struct):
    result: list[_Result] = []
    was_cancelled: bool = False
    ground_truth: bool = False
    updated_at: str | None = None


class _Task(msgspec.Struct):
    data: dict[str, Any]
    id: int | str | None = None
    annotations: list[_Annotation] = []
    completions: list[_Annotation] = []
    """The name before release 1.0."""


def matches(record: Mapping[str, Any]) -> bool:
    if isinstance(record.get("data"), dict):
        return "text" not in record and not record.keys().isdisjoint(("annotations", "completions", "predictions"))
    if "result" in record:
        return isinstance(record.get("task"), dict) and "data" in record["task"]
    return "annotation_id" in record and "annotator" in record


def to_documents(content: dict[str, Any], losses: Losses) -> list[Document]:
    task = msgspec.convert(_as_task(content), _Task, strict=False)
    done = [annotation for annotation in (*task.annotations, *task.completions) if not annotation.was_cancelled]
    losses["tasks read without labels, as they were skipped or not annotated"] += not done
    losses["further annotations of a task left out, for its ground truth or its latest"] += len(done[1:])
    results = max(reversed(done), key=lambda a: (a.ground_truth, a.updated_at or "")).result if done else []
    marked = [result for result in results if result.type == "labels"]
    regions = [msgspec.convert(result.value, _Region, strict=False) for result in marked]
    links = [result for result in results if result.type == "relation"]
    losses["results left out, as they are neither spans of text nor relations"] += len(results) - len(marked + links)

    marks = [
        # The editor writes a line break in a quote as a backslash and an n.
        Mark(f"region {result.id!r}", [(region.start, region.end)], region.text and region.text.replace("\\n", "\n"))
        for result, region in zip(marked, regions, strict=True)
    ]
    key = _text_key(task.data, marks, {result.to_name for result in marked})
    labels = Labels(task.data[key])
    ends: dict[str | int, End] = {}
    for result, region, span in zip(marked, regions, spans_at(labels.text, marks, losses), strict=True):
        if span:
            mentions = [labels.mention(kind, span) for kind in region.labels or [UNTYPED]]
            ends.setdefault(result.id, mentions[0])
    for link in links:
        if link.from_id not in ends or link.to_id not in ends:
            losses[LOOSE_ENDS] += 1
            continue
        head, tail = (link.to_id, link.from_id) if link.direction == "left" else (link.from_id, link.to_id)
        for kind in link.labels or [_UNNAMED_RELATION]:
            labels.link(ends[head], ends[tail], kind, symmetric=link.direction == "bi")
    document = labels.document(task.id, other_fields(task.data, key))
    if not done:
        return [document.unlabelled()]
    # JSON-MIN has no relations, even where the project does.
    return [replace(document, relations=None) if "annotation_id" in content else document]


def _as_task(content: dict[str, Any]) -> dict[str, Any]:
    if isinstance(content.get("data"), dict):
        return content
    if "result" in content:
        return content["task"] | {"annotations": [content]}
    data: dict[str, Any] = {}
    results = []
    for key, value in other_fields(content, *_BOOKKEEPING).items():
        match value:
            case [{"start": _, "labels": _}, *_]:
                results += [{"type": "labels", "id": key, "value": region} for region in value]
            case _:
                data[key] = value
    return {"id": content.get("id"), "data": data, "annotations": [{"result": results}] if results else []}


def _text_key(data: Mapping[str, Any], marks: Sequence[Mark], targets: set[str]) -> str:
    """The project's settings name the field that was shown, but an export does not hold them."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    if not texts:
        raise ValueError("the task's data has no text")

    def likelihood(key: str) -> tuple[int, bool, bool, int]:
        quoted = sum(mark.quote in texts[key] for mark in marks if mark.quote)
        return quoted, key in targets, key == "text", len(texts[key])

    return max(texts, key=likelihood)
