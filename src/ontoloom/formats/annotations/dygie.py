"""DyGIE++ (Wadden et al. 2019): token offsets count through the whole document, and include their end."""

from collections.abc import Mapping
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.formats.annotations.labels import UNTYPED, End, Labels, other_fields
from ontoloom.formats.annotations.losses import Losses
from ontoloom.formats.annotations.tokenised import TokenisedText

# SciERC gives these two no direction.
_UNDIRECTED = ("COMPARE", "CONJUNCTION")

_Tokens = tuple[int, int]
_Event = Annotated[list[list[int | str]], msgspec.Meta(min_length=1)]


class _Record(msgspec.Struct):
    sentences: list[list[str]]
    doc_key: int | str | None = None
    ner: list[list[tuple[int, int, str]]] | None = None
    relations: list[list[tuple[int, int, int, int, str]]] | None = None
    events: list[list[_Event]] | None = None
    clusters: list[list[_Tokens]] = []


def matches(record: Mapping[str, Any]) -> bool:
    return "sentences" in record and "text" not in record and ("doc_key" in record or "ner" in record)


def to_documents(content: dict[str, Any], losses: Losses) -> list[Document]:
    record = msgspec.convert(content, _Record)
    tokens = TokenisedText([token for sentence in record.sentences for token in sentence])
    labels = Labels(tokens.text)
    clusters = {mention: number for number, cluster in enumerate(record.clusters) for mention in cluster}
    ends: dict[_Tokens, End] = {}

    def mention(first: int, last: int, kind: str) -> End:
        return labels.mention(kind, tokens.span(first, last + 1), clusters.get((first, last)))

    def end(first: int, last: int) -> End:
        return ends.get((first, last)) or mention(first, last, UNTYPED)

    for first, last, kind in (entry for sentence in record.ner or () for entry in sentence):
        ends.setdefault((first, last), mention(first, last, kind))
    for link in (entry for sentence in record.relations or () for entry in sentence):
        labels.link(end(*link[:2]), end(*link[2:4]), link[4], symmetric=link[4] in _UNDIRECTED)
    for event in (entry for sentence in record.events or () for entry in sentence):
        at, kind = msgspec.convert(event[0], tuple[int, str])
        trigger = mention(at, at, kind)
        for first, last, role in msgspec.convert(event[1:], list[tuple[int, int, str]]):
            labels.link(trigger, end(first, last), role)

    losses["coreference clusters divided, as an entity has one type"] += sum(
        len({ends[member].entity for member in cluster if member in ends}) > 1 for cluster in record.clusters
    )
    losses["members of clusters left out, as they have no type"] += len(clusters.keys() - ends.keys())
    document = labels.document(record.doc_key, other_fields(content, *_Record.__struct_fields__))
    if record.relations is None and record.events is None:
        document = replace(document, entities=None if record.ner is None else document.entities, relations=None)
    return [document]
