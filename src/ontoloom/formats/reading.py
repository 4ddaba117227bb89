"""From paths to documents: walks folders, and tells each file's format by its content."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError, NothingRead
from ontoloom.core.files import PathLike, read_text
from ontoloom.formats import json_records, labelled, lines, markdown
from ontoloom.formats.folders import files_in

Source = PathLike | Iterable[Document]
"""A file, a folder, or documents that are already in memory."""

OnError = Callable[[InputError], None]

# These decode as text, but reading their markup as prose would give nonsense.
_MARKUP = re.compile(r"\s*(?:\{\\rtf|<\?xml|<!doctype|<html)", re.IGNORECASE)


def read(*sources: Source, on_error: OnError | None = None, skip: Collection[PathLike] = ()) -> Iterator[Document]:
    """The documents of files and folders, lazily and in order.

    An unreadable file or record raises `InputError`, unless `on_error` takes it; then reading goes on.
    Within folders, hidden files and those in `skip` are passed over.
    """
    for source in sources:
        for item in _read_path(Path(source), skip) if isinstance(source, str | os.PathLike) else source:
            if not isinstance(item, InputError):
                yield item
            elif on_error:
                on_error(item)
            else:
                raise item


def read_some(sources: Sequence[Source], on_error: OnError | None, skip: Collection[PathLike]) -> Iterator[Document]:
    """`read`, but it fails before anything is loaded or overwritten if there is not one document."""
    documents = read(*sources, on_error=on_error, skip=skip)
    if (first := next(documents, None)) is None:
        raise NothingRead("No document could be read, so nothing was written.")
    return chain([first], documents)


def _read_path(path: Path, skip: Collection[PathLike]) -> Iterator[Document | InputError]:
    for file in files_in(path, skip):
        try:
            yield from [file] if isinstance(file, InputError) else _read_file(Path(file.path))
        except InputError as error:
            yield error


def _read_file(path: Path) -> Iterator[Document | InputError]:
    text, suffix = read_text(path), path.suffix.lower()
    # A file's name need not be valid Unicode, but an id must be.
    name = os.fsencode(path).decode(errors="backslashreplace")
    items: Iterable[Document | InputError]
    if json_records.START.match(text) or suffix in (".json", ".jsonl"):
        items = _read_json(path, name, text)
    elif (annotated := labelled.read_text(path, name, text)) is not None:
        items = annotated
    elif _MARKUP.match(text):
        raise InputError(f"{path}: RTF, HTML and XML are not read. Save its text as .txt or .md.")
    elif suffix in markdown.SUFFIXES or (suffix != ".txt" and markdown.START.match(text)):
        try:
            items = [markdown.to_document(text)]
        except ValueError as error:
            raise InputError(f"{path}: {error}. Save it as .txt to read it with its markup.") from error
    else:
        items = [Document(text)]
    for item in items:
        yield item if isinstance(item, InputError) else replace(item, id=item.id or name, source=name)


def _read_json(path: Path, name: str, text: str) -> Iterator[Document | InputError]:
    annotated = labelled.record_reader(path)

    def to_documents(record: Any) -> list[Document]:
        if isinstance(record, dict) and (documents := annotated(record)) is not None:
            return documents
        if isinstance(record, dict) and "text" in record:
            return [lines.to_document(record)]
        raise ValueError('it has no "text" key, and is neither DocRED nor SpERT JSON')

    number = 0
    for unit, number, record in json_records.records(path, text):
        try:
            items = [record] if isinstance(record, InputError) else to_documents(record)
        except ValueError as error:
            items = [InputError(f"{path}, {unit} {number}: {error}. Correct that {unit}, or delete it.")]
        yield from (i if isinstance(i, InputError) or i.id else replace(i, id=f"{name}:{number}") for i in items)
    if not number:
        raise InputError(f"{path}: the list holds no documents. Add some, or leave the file out.")
