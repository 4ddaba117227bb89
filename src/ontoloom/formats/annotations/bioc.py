"""BioC (Comeau et al. 2013), as XML and as JSON."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Document, Span
from ontoloom.formats.annotations.concepts import Concepts
from ontoloom.formats.annotations.labels import UNTYPED, End
from ontoloom.formats.annotations.losses import Losses
from ontoloom.formats.annotations.offsets import Mark, spans_at

_COLLECTIONS = ("documents", "PubTator3")
_ATTRIBUTES = ("id", "offset", "length", "refid", "role")
_ID_KEYS = ("identifier", "mesh", "omim", "ncbi gene", "concept_id", "cui")
_TYPE_KEYS = ("type", "relation", "relation type")
_END_KEYS = (("entity1", "entity2"), ("role1", "role2"))
_HEAD_ROLES = ("arg1", "head", "subject", "source", "from")


class _Location(msgspec.Struct):
    offset: int
    length: int


class _Annotation(msgspec.Struct):
    id: str | int = ""
    infons: dict[str, Any] = {}
    text: str | None = None
    locations: list[_Location] = []


class _Node(msgspec.Struct):
    refid: str | int
    role: str | None = None


class _Relation(msgspec.Struct):
    infons: dict[str, Any] = {}
    nodes: list[_Node] = []


class _Part(msgspec.Struct):
    """A document, a passage or a sentence."""

    id: str | int | None = None
    infons: dict[str, Any] = {}
    offset: int = 0
    text: str | None = None
    passages: list[_Part] = []
    sentences: list[_Part] = []
    annotations: list[_Annotation] = []
    relations: list[_Relation] = []

    def parts(self) -> Iterator[_Part]:
        yield self
        for passage in self.passages:
            yield passage
            yield from passage.sentences


def matches(record: Mapping[str, Any]) -> bool:
    match record:
        case {"passages": [{"offset": _}, *_]}:
            return True
        case {"documents": [{"passages": _}, *_]} | {"PubTator3": [{"passages": _}, *_]}:
            return True
    return False


def to_documents(record: dict[str, Any], losses: Losses) -> list[Document]:
    """Of a collection, or of one document."""
    contents = next((record[key] for key in _COLLECTIONS if key in record), [record])
    return [_to_document(content, losses) for content in msgspec.convert(contents, list[_Part])]


def from_xml(element: Any, losses: Losses) -> Document:
    """Of a `<document>` element."""
    return _to_document(msgspec.convert(_as_json(element), _Part, strict=False), losses)


def _as_json(element: Any) -> dict[str, Any]:
    content: dict[str, Any] = {key: value for key, value in element.items() if key in _ATTRIBUTES} | {"infons": {}}
    for child in element:
        if child.tag == "infon":
            content["infons"][child.get("key", "")] = child.text or ""
        elif child.tag == "text":
            content["text"] = "".join(child.itertext())
        elif child.tag in ("id", "offset"):
            content[child.tag] = (child.text or "").strip()
        elif child.tag in ("passage", "sentence", "annotation", "location", "relation", "node"):
            content.setdefault(f"{child.tag}s", []).append(_as_json(child))
    return content


def _to_document(content: _Part, losses: Losses) -> Document:
    text, starts = _joined(content)
    if not text.strip():
        raise ValueError(f"document {content.id} has no passage with text")
    relations = [relation for part in content.parts() for relation in part.relations]
    concepts = Concepts(text, {concept for relation in relations for concept in _named_ids(relation)})
    by_annotation: dict[str, list[End]] = {}
    for annotation, span in _placed(content, starts, losses):
        kind, ids = _infon(annotation.infons, ["type"]) or UNTYPED, _infon(annotation.infons, _ID_KEYS)
        by_annotation[str(annotation.id)] = concepts.mention(kind, span, ids)
    for relation in relations:
        ends = [[concepts.by_id[concept]] for concept in _named_ids(relation) if concept in concepts.by_id]
        if len(ends) != 2:
            nodes = sorted(relation.nodes, key=lambda node: (node.role or "").lower() not in _HEAD_ROLES)
            ends = [by_annotation.get(str(node.refid), []) for node in nodes]
        if len(ends) != 2 or not all(ends) or not (kind := _infon(relation.infons, _TYPE_KEYS)):
            losses["relations left out, as they lack a type or do not join two annotations"] += 1
            continue
        for head in ends[0]:
            for tail in ends[1]:
                concepts.link(head, tail, kind)
    document = concepts.labels.document(content.id, content.infons)
    return document if by_annotation else replace(document, entities=None, relations=None)


def _joined(content: _Part) -> tuple[str, list[tuple[_Part, int]]]:
    """The text, and where each part that has some starts in it. A title and an abstract are joined as in PubTator."""
    between_passages = " " if len(content.passages) <= 2 else "\n\n"
    text, starts = "", list[tuple[_Part, int]]()
    for passage in content.passages:
        parts = [passage] if passage.text else [sentence for sentence in passage.sentences if sentence.text]
        for part in parts:
            if starts:
                text += between_passages if part is parts[0] else " "
            starts.append((part, len(text)))
            text += part.text or ""
    return text, sorted(starts, key=lambda start: start[0].offset)


def _placed(content: _Part, starts: Sequence[tuple[_Part, int]], losses: Losses) -> Iterator[tuple[_Annotation, Span]]:
    offsets, numbers = [part.offset for part, _ in starts], {id(part): at for at, (part, _) in enumerate(starts)}
    within: list[list[_Annotation]] = [[] for _ in starts]
    for part in content.parts():
        for annotation in part.annotations:
            if not annotation.locations:
                losses["annotations left out, as they have no location"] += 1
            # The composite mention that it is part of has its id too.
            elif annotation.infons.get("CompositeRole") != "IndividualMention":
                by_offset = max(bisect_right(offsets, annotation.locations[0].offset) - 1, 0)
                within[numbers.get(id(part), by_offset)].append(annotation)
    for (part, start), annotations in zip(starts, within, strict=True):
        try:
            spans = _spans(content, part, annotations, part.offset, losses)
        except ValueError:
            # In BC5CDR, a passage's offset counts "&apos;" as six characters, and an annotation's counts it as one.
            spans = _spans(content, part, annotations, start if start < part.offset else part.offset, losses)
        for annotation, span in zip(annotations, spans, strict=True):
            if span:
                yield annotation, (start + span[0], start + span[1])


def _spans(
    content: _Part, part: _Part, annotations: Sequence[_Annotation], origin: int, losses: Losses
) -> list[Span | None]:
    marks = [
        Mark(
            f"annotation {annotation.id} of document {content.id}, counted from {origin}",
            [(at.offset - origin, at.offset - origin + at.length) for at in annotation.locations],
            annotation.text,
        )
        for annotation in annotations
    ]
    return spans_at(part.text or "", marks, losses)


def _infon(infons: Mapping[str, Any], keys: Sequence[str]) -> str:
    values = {key.lower(): value for key, value in infons.items()}
    return next((str(values[key]).strip() for key in keys if values.get(key)), "")


def _named_ids(relation: _Relation) -> list[str]:
    """The values that may be concept ids, the head's first. BC5CDR lists them under their types."""
    infons = relation.infons
    keys = next((pair for pair in _END_KEYS if pair[0] in infons), [k for k in infons if k.lower() not in _TYPE_KEYS])
    ids = []
    for key in keys:
        value = infons.get(key)
        if isinstance(value, dict):
            value = value.get("identifier")
        elif isinstance(value, str) and key.startswith("role"):
            # PubTator 3 puts the type before the id.
            value = value.split("|", 1)[-1]
        ids.append(str(value))
    return ids
