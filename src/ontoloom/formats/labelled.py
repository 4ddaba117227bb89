"""Tells the formats of annotated corpora by their content."""

import weakref
from collections.abc import Callable, Iterable
from functools import cache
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
    if pubtator.START.search(text[:20_000]):
        return pubtator.read(path, text)
    if semeval.START.search(text[:20_000]):
        return semeval.read(path, name, text)
    if pair_rows.START.match(text):
        return pair_rows.read(path, name, text)
    return None


def record_reader(path: Path) -> Callable[[dict[str, Any]], list[Document] | None]:
    """For the objects of one JSON file. It gives None for one of no such format, and raises `ValueError`.

    What it could not carry over is logged once, when the caller lets go of it at the file's end.
    """
    names = cache(lambda: docred.relation_names(path.parent))
    symmetric = cache(lambda: spert.symmetric_relations(path.parent))
    losses = Losses()

    def read(record: dict[str, Any]) -> list[Document] | None:
        for matches, to_documents in _JSON_FORMATS:
            if matches(record):
                return to_documents(record, losses)
        if "vertexSet" in record:
            return [docred.to_document(record, names())]
        if "tokens" in record and "text" not in record:
            return [spert.to_document(record, symmetric())]
        return None

    weakref.finalize(read, losses.report, path)
    return read


def from_bioc(element: Any) -> Document:
    """The document of a `<document>` element of BioC XML. Raises `ValueError`."""
    losses = Losses()
    document = bioc.from_xml(element, losses)
    losses.report(f"BioC document {document.id}")
    return document
