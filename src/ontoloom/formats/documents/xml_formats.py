"""Tells an XML file's format by its root element."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats import labelled
from ontoloom.formats.documents import jats, pubmed
from ontoloom.formats.documents.markup import Element
from ontoloom.formats.documents.xml_files import records, root_name

_Format = tuple[tuple[str, ...], Callable[[Element], Document]]


def read(path: Path, file: BinaryIO) -> Iterator[Document | InputError]:
    annotated = labelled.Records(path)
    names, to_document = _format(path, root_name(path, file), annotated)
    for element in records(path, file, names):
        try:
            yield to_document(element)
        except ValueError as error:
            yield InputError(f"{path}, line {element.sourceline}: {error}. Correct that record, or delete it.")
    annotated.report()


def _format(path: Path, root: str, annotated: labelled.Records) -> _Format:
    """The names of the elements that are documents, and their reader."""
    match root:
        case "PubmedArticleSet" | "PubmedArticle" | "PubmedBookArticleSet" | "MedlineCitationSet":
            return pubmed.RECORDS, pubmed.to_document
        case "article" | "pmc-articleset" | "OAI-PMH":
            return ("article",), jats.to_document
        case "collection":
            return ("document",), annotated.from_bioc
    raise InputError(
        f"{path}: XML that opens with <{root}> is not PubMed XML, JATS or BioC. Save its text as .txt or .jsonl."
    )
