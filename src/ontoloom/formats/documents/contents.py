"""Tells a file's format by its content. A reader that needs a library is imported when its format is met."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.core.files import check_not_empty, decoded, first_bytes, suffix_of
from ontoloom.formats import json_records, labelled, markdown
from ontoloom.formats.documents import json_files, medline, tables
from ontoloom.formats.rows import OLD_OFFICE, ZIP

Item = Document | InputError
Numbered = Iterable[tuple[str, Item]]
"""Each with what its default id has after the file's name: nothing, if it is the whole file."""

_FORMATS = "text, Markdown, HTML, PDF, DOCX, XML, JSON, CSV, xlsx or Parquet"
_TELLING_CHARACTERS = 2000
_PROLOGUE = r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)*+"
_HTML = re.compile(_PROLOGUE + r"<(?:!doctype\s+html|html|head|body)[\s>]", re.IGNORECASE | re.DOTALL)
_XML = re.compile(r"\s*+<(?:\?xml|!DOCTYPE|(?:PubmedArticle(?:Set)?|pmc-articleset|collection)[\s>]|article\s+xmlns)")


def contents(path: Path, name: str, file: BinaryIO) -> Numbered:
    start, suffix = first_bytes(file, 1024), suffix_of(path)
    if start.startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in start):
        from ontoloom.formats.documents.pdf import reading as pdf

        return _whole(pdf.read(path, file))
    if start.startswith(ZIP):
        return _of_archive(path, file)
    if start.startswith(OLD_OFFICE):
        if suffix in (".doc", ".docx", ".ppt", ".pptx", ".msg"):
            raise InputError(f"{path}: an old Office format, or locked. Save it as .docx or PDF, without a password.")
        return _numbered(tables.read_workbook(path, file))
    if start.startswith(b"PAR1\x15"):
        from ontoloom.formats.documents import parquet

        return _numbered(parquet.read(path, file))
    return _of_text(path, name, suffix, file)


def _whole(items: Iterable[Item]) -> Numbered:
    return (("", item) for item in items)


def _numbered(items: Iterable[Item]) -> Numbered:
    return ((str(number), item) for number, item in enumerate(items, 1))


def _of_archive(path: Path, file: BinaryIO) -> Numbered:
    from ontoloom.formats.archives import opened_archive
    from ontoloom.formats.documents import docx

    with opened_archive(path, file) as archive:
        if main := docx.main_part(archive):
            return _whole([docx.read(path, archive, main)])
        if suffix_of(path) != ".ods" and not any(part.startswith("xl/") for part in archive.namelist()):
            raise InputError(f"{path}: an archive, but no Word or Excel file. Unpack it, or save it as .docx or PDF.")
    return _numbered(tables.read_workbook(path, file))


def _of_text(path: Path, name: str, suffix: str, file: BinaryIO) -> Iterator[tuple[str, Item]]:
    with decoded(path, file, formats=_FORMATS) as stream:
        start = stream.read(_TELLING_CHARACTERS)
        if json_records.START.match(start) or (suffix in json_files.SUFFIXES and start.strip()):
            stream.seek(0)
            yield from json_files.read(path, stream)
            return
        is_html = _HTML.match(start) or suffix in (".html", ".htm", ".xhtml")
        if not is_html and (_XML.match(start) or (suffix in (".xml", ".nxml") and start.lstrip().startswith("<"))):
            from ontoloom.formats.documents import xml_formats

            file.seek(0)
            yield from _numbered(xml_formats.read(path, file))
            return
        text = start + stream.read()
    check_not_empty(path, text)
    if is_html:
        from ontoloom.formats.documents import html

        yield "", _converted(path, text, html.to_document, "Save its text as .txt, or print it to PDF.")
    elif (annotated := labelled.read_text(path, name, text)) is not None:
        yield from _whole(annotated)
    elif medline.START.match(text):
        yield from _numbered(medline.read(path, text))
    elif suffix in tables.SUFFIXES or (suffix not in markdown.SUFFIXES and tables.opens_with_header(text)):
        yield from _numbered(tables.read_text(path, text))
    elif start.lstrip().startswith("{\\rtf"):
        raise InputError(f"{path}: RTF is not read. Save it as .docx or .txt.")
    elif suffix in (".pdf", ".docx", ".xlsx", ".parquet"):
        raise InputError(f"{path}: plain text, not what its name says. Download it again, or rename it to .txt.")
    elif suffix in markdown.SUFFIXES or (suffix != ".txt" and markdown.START.match(text)):
        yield "", _converted(path, text, markdown.to_document, "Save it as .txt to read it with its markup.")
    else:
        yield "", Document(text)


def _converted(path: Path, text: str, to_document: Callable[[str], Document], fix: str) -> Item:
    try:
        return to_document(text)
    except ValueError as error:
        return InputError(f"{path}: {error}. {fix}")
