"""Tells the formats of annotated corpora by their content."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats.annotations import (
    bioc,
    brat,
    cotype,
    doccano,
    docred,
    dygie,
    label_studio,
    pair_rows,
    prodigy,
    pubtator,
    semeval,
    spert,
    triples,
)
from ontoloom.formats.annotations.losses import Losses

Items = Iterable[Document | InputError]

_JSON_FORMATS = [
    (module.matches, module.to_documents) for module in (triples, cotype, dygie, bioc, label_studio, doccano, prodigy)
]


def is_companion(path: str) -> bool:
    """Whether a file in a folder only serves the reading of another."""
    return path.endswith((docred.NAMES_FILE, spert.TYPES_FILES.removeprefix("*"))) or brat.is_companion(path)


def read_text(path: Path, name: str, text: str) -> Items | None:
    """None for a text that has no annotations."""
    if brat.matches(path):
        return brat.read(path, text)
    if "|t|" in text and pubtator.START.search(text[:20_000]):
        return pubtator.read(path, text)
    if "<e1>" in text and semeval.START.search(text[:20_000]):
        return semeval.read(path, name, text)
    if pair_rows.START.match(text):
        return pair_rows.read(path, name, text)
    return None


class Records:
    """Reads the records of one JSON or XML file, and raises `ValueError` for a damaged one."""

    def __init__(self, path: Path) -> None:
        self._path, self._losses = path, Losses()

    @cached_property
    def _names(self) -> Any:
        return docred.relation_names(self._path.parent)

    @cached_property
    def _symmetric(self) -> Any:
        return spert.symmetric_relations(self._path.parent)

    def from_json(self, record: dict[str, Any]) -> list[Document] | None:
        """None for an object of no such format."""
        for matches, to_documents in _JSON_FORMATS:
            if matches(record):
                return to_documents(record, self._losses)
        if "vertexSet" in record:
            return [docred.to_document(record, self._names)]
        if "tokens" in record and "text" not in record:
            return [spert.to_document(record, self._symmetric)]
        return None

    def from_bioc(self, element: Any) -> Document:
        return bioc.from_xml(element, self._losses)

    def report(self) -> None:
        """At the file's end, logs what could not be carried over."""
        self._losses.report(self._path)
