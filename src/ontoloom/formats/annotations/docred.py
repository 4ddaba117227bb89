"""DocRED and Re-DocRED (Yao et al. 2019; Tan et al. 2022)."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ontoloom.core.document import Document, Entity, Relation
from ontoloom.formats.annotations.tokenised import TokenisedText
from ontoloom.formats.json_records import read_json

NAMES_FILE = "rel_info.json"

_Index = Annotated[int, msgspec.Meta(ge=0)]


class _Mention(msgspec.Struct):
    type: str
    sent_id: _Index
    pos: tuple[_Index, _Index]


class _Label(msgspec.Struct):
    h: int
    t: int
    r: str
    evidence: list[_Index] = []


class _Record(msgspec.Struct):
    sents: list[list[str]]
    vertexSet: list[Annotated[list[_Mention], msgspec.Meta(min_length=1)]]
    title: str | None = None
    labels: list[_Label] | None = None


def relation_names(folder: Path) -> dict[str, str]:
    """Readable names for Wikidata's property ids, from the list that the corpus keeps beside its files."""
    path = folder / NAMES_FILE
    return read_json(path, dict[str, str]) if path.is_file() else {}


def to_document(content: dict[str, Any], names: Mapping[str, str]) -> Document:
    record = msgspec.convert(content, _Record)
    tokens = TokenisedText([token for sentence in record.sents for token in sentence])
    firsts = [0, *accumulate(map(len, record.sents))]

    def first_token(sentence: int) -> int:
        if sentence >= len(firsts):
            raise ValueError(f"a label points past the last of {len(record.sents)} sentences")
        return firsts[sentence]

    entities = []
    for mentions in record.vertexSet:
        spans = sorted({tokens.span(*(first_token(m.sent_id) + at for at in m.pos)) for m in mentions})
        ((kind, _),) = Counter(mention.type for mention in mentions).most_common(1)
        entities.append(Entity(kind, tokens.text[slice(*spans[0])], tuple(spans)))
    relations = [
        Relation(
            label.h,
            label.t,
            names.get(label.r, label.r),
            evidence=tuple(tokens.span(first_token(at), first_token(at + 1)) for at in label.evidence),
        )
        for label in record.labels or ()
    ]
    return Document(tokens.text, record.title, entities, None if record.labels is None else relations)
