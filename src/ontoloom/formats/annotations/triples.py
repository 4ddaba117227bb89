"""A text with a list of triples of names: CasRel's `triple_list`, the `spo_list` of DuIE and CMeIE, Text2KGBench."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec

from ontoloom.core.document import Document
from ontoloom.formats.annotations.alignment import Fact, Name, aligned
from ontoloom.formats.annotations.labels import UNTYPED, other_fields
from ontoloom.formats.annotations.losses import Losses

_VALUE = "@value"
# A knowledge base tells namesakes apart in ways that a sentence does not: "Twilight (band)", "Austin, Texas", "83.0".
_QUALIFIERS = (re.compile(r"\s*\([^()]*\)$"), re.compile(r"(?<=\d)\.0$|,\s.*"))

_Row = tuple[str, str, str]


class _Statement(msgspec.Struct):
    subject: str
    predicate: str
    object: str | dict[str, str]
    subject_type: str = UNTYPED
    object_type: str | dict[str, str] = UNTYPED


class _Triple(msgspec.Struct):
    sub: str
    rel: str
    obj: str


class _Record(msgspec.Struct):
    text: str = ""
    sent: str = ""
    id: int | str | None = None
    triple_list: list[_Row] = []
    spo_list: list[_Statement | _Row] = []
    triples: list[_Triple | _Row] = []


def matches(record: Mapping[str, Any]) -> bool:
    if "text" in record:
        return "triple_list" in record or "spo_list" in record
    return "sent" in record and "triples" in record


def to_documents(content: dict[str, Any], losses: Losses) -> list[Document]:
    record = msgspec.convert(content, _Record)
    facts = [fact for statement in (*record.triple_list, *record.spo_list) for fact in _facts(statement)]
    for triple in record.triples:
        head, kind, tail = triple if isinstance(triple, tuple) else (triple.sub, triple.rel, triple.obj)
        facts.append((_resource(head), kind, _resource(tail)))
    labels = aligned(record.text or record.sent, facts, losses)
    return [labels.document(record.id, other_fields(content, *_Record.__struct_fields__))]


def _facts(statement: _Statement | _Row) -> Iterator[Fact]:
    """An object with several slots, as in DuIE 2, gives a relation for each."""
    if isinstance(statement, tuple):
        statement = _Statement(*statement)
    types = _slots(statement.object_type)
    for slot, name in _slots(statement.object).items():
        kind = statement.predicate if slot == _VALUE else f"{statement.predicate}_{slot}"
        yield Name(statement.subject, statement.subject_type), kind, Name(name, types.get(slot, UNTYPED))


def _slots(value: str | dict[str, str]) -> dict[str, str]:
    return {_VALUE: value} if isinstance(value, str) else value


def _resource(name: str) -> Name:
    """DBpedia's spelling: underscores for spaces, and quotation marks around a literal."""
    forms = [name.replace("_", " ").strip('" ') or name]
    for qualifier in _QUALIFIERS:
        forms.append(qualifier.sub("", forms[-1]))
    full, *short = dict.fromkeys(forms)
    return Name(full, short_forms=tuple(short))
