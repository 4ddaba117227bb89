"""Prodigy's JSON lines, as `db-out` writes them."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity, Negatives, Span
from ontoloom.formats.annotations.labels import UNTYPED, End, Labels, other_fields
from ontoloom.formats.annotations.losses import LOOSE_ENDS, Losses
from ontoloom.formats.annotations.offsets import Mark, spans_at

# These ask yes or no about one suggestion, and say nothing of the rest of the text.
_BINARY_VIEWS = ("ner", "spans")

_Answer = Literal["accept", "reject", "ignore"]


class _Token(msgspec.Struct):
    text: str
    start: int
    end: int


class _Span(msgspec.Struct, frozen=True):
    start: int | None = None
    end: int | None = None
    token_start: int | None = None
    token_end: int | None = None
    label: str | None = None
    text: str | None = None
    answer: _Answer | None = None


class _Link(msgspec.Struct):
    label: str
    head: int | None = None
    child: int | None = None
    head_span: _Span | None = None
    child_span: _Span | None = None


class _Record(msgspec.Struct):
    text: str
    id: int | str | None = None
    tokens: list[_Token] = []
    spans: list[_Span] | None = None
    relations: list[_Link] | None = None
    answer: _Answer = "accept"
    view: str | None = msgspec.field(name="_view_id", default=None)
    meta: dict[str, Any] = {}


def matches(record: Mapping[str, Any]) -> bool:
    if "text" not in record or "entities" in record:
        return False
    match record.get("spans") or record.get("relations"):
        case [{"label": _, "start": _} | {"token_start": _} | {"child": _} | {"child_span": _}, *_]:
            return True
    return "_task_hash" in record or ("spans" in record and record.get("answer") in ("accept", "reject", "ignore"))


def to_documents(content: dict[str, Any], losses: Losses) -> list[Document]:
    record = msgspec.convert(content, _Record, strict=False)
    labels, is_binary = Labels(record.text), record.view in _BINARY_VIEWS
    meta = other_fields(content, *_Record.__struct_encode_fields__) | record.meta
    if record.answer == "ignore" or (record.answer == "reject" and not is_binary):
        losses["rejected or ignored answers, read without labels"] += 1
        return [labels.document(record.id, meta).unlabelled()]
    # A manual view leaves `spans` out where none was marked; other views, such as those for classes, never have it.
    if record.spans is None and record.relations is None and record.view not in ("ner_manual", "spans_manual"):
        return [labels.document(record.id, meta).unlabelled()]

    links = [(r.head_span or _token(r.head), r.child_span or _token(r.child), r.label) for r in record.relations or ()]
    listed = list(dict.fromkeys([*(record.spans or ()), *(end for link in links for end in link[:2])]))
    marks = [_mark(entry, record.tokens) for entry in listed]
    placed = zip(listed, spans_at(record.text, marks, losses), strict=True)
    spans = {entry: span for entry, span in placed if span}
    ends: dict[Span | int | None, End] = {}
    false = []
    for entry in filter(spans.__contains__, record.spans or ()):
        span, kind, answer = spans[entry], entry.label or UNTYPED, entry.answer or record.answer
        if answer == "accept":
            ends[span] = ends[entry.token_end] = labels.mention(kind, span)
        elif answer == "reject":
            false.append(Entity(kind, record.text[slice(*span)], (span,)))
        else:
            losses["ignored spans left out"] += 1

    def end(entry: _Span) -> End:
        # A relation that names only a token means the span that ends with it.
        known = ends.get(spans[entry]) or (entry == _token(entry.token_end) and ends.get(entry.token_end))
        return known or labels.mention(entry.label or UNTYPED, spans[entry])

    for head, child, kind in links:
        if head in spans and child in spans:
            labels.link(end(head), end(child), kind)
        else:
            losses[LOOSE_ENDS] += 1
    document = labels.document(record.id, meta)
    return [
        replace(
            document,
            relations=None if record.relations is None else document.relations,
            complete=Complete() if is_binary else None,
            negatives=Negatives(tuple(false)) if false else None,
        )
    ]


def _token(number: int | None) -> _Span:
    return _Span(token_start=number, token_end=number)


def _mark(span: _Span, tokens: Sequence[_Token]) -> Mark:
    place, first, last = f"the span labelled {span.label!r}", span.token_start, span.token_end
    own = tokens[first : last + 1] if first is not None and last is not None and first >= 0 else []
    if span.start is not None and span.end is not None:
        # Other tools write an exclusive `token_end`, so only the tokens within the characters count.
        inside = [token for token in own if token.start < span.end]
        is_covered = inside and (inside[0].start, inside[-1].end) == (span.start, span.end)
        quote = " ".join(token.text for token in inside) if is_covered else None
        return Mark(place, [(span.start, span.end)], span.text or quote)
    if not own or last is None or last >= len(tokens):
        raise ValueError(f"{place} has neither `start` and `end`, nor tokens among the text's {len(tokens)}")
    return Mark(place, [(own[0].start, own[-1].end)], " ".join(token.text for token in own))
