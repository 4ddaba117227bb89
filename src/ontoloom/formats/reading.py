"""From paths to documents: walks folders, and tells each file's format by its content."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError, NothingRead
from ontoloom.core.files import PathLike, read_text
from ontoloom.formats import docred, json_records, lines, markdown, pair_rows, pubtator, semeval, spert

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
    skipped = {Path(path).resolve() for path in skip}
    for source in sources:
        for item in _read_path(Path(source), skipped) if isinstance(source, str | os.PathLike) else source:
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


def _read_path(path: Path, skipped: set[Path]) -> Iterator[Document | InputError]:
    found = False
    for file in _walk(path, skipped, set()) if os.path.isdir(path) else [path]:  # noqa: PTH112 (never raises)
        found = True
        try:
            yield from [file] if isinstance(file, InputError) else _read_file(file)
        except InputError as error:
            yield error
    if not found:
        yield InputError(f"{path}: the folder holds no documents. Add some, or name another folder.")


def _walk(folder: Path, skipped: set[Path], seen: set[Path]) -> Iterator[Path | InputError]:
    seen.add(folder.resolve())
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield InputError(f"{folder}: {error.strerror}. Check the folder's permissions.")
        return
    for path in paths:
        real = Path(os.path.realpath(path))
        is_companion = path.name == docred.NAMES_FILE or path.match(spert.TYPES_FILES)
        if path.name.startswith(".") or is_companion or real in skipped or real in seen:
            continue
        if path.is_dir():
            yield from _walk(path, skipped, seen)
        elif path.is_file():
            yield path
        else:
            yield InputError(f"{path}: a broken link or a special file. Remove it from the folder.")


def _read_file(path: Path) -> Iterator[Document | InputError]:
    text, suffix = read_text(path), path.suffix.lower()
    # A file's name need not be valid Unicode, but an id must be.
    name = os.fsencode(path).decode(errors="backslashreplace")
    items: Iterable[Document | InputError]
    if json_records.START.match(text) or suffix in (".json", ".jsonl"):
        items = _read_json(path, name, text)
    elif pubtator.START.search(text[:20_000]):
        items = pubtator.read(path, text)
    elif semeval.START.search(text[:20_000]):
        items = semeval.read(path, name, text)
    elif pair_rows.START.match(text):
        items = pair_rows.read(path, name, text)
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
    names = cache(lambda: docred.relation_names(path.parent))
    symmetric = cache(lambda: spert.symmetric_relations(path.parent))

    def to_document(record: Any) -> Document:
        keys = record if isinstance(record, dict) else ()
        if "vertexSet" in keys:
            return docred.to_document(record, names())
        if "text" in keys:
            return lines.to_document(record)
        if "tokens" in keys:
            return spert.to_document(record, symmetric())
        raise ValueError('it has no "text" key, and is neither DocRED nor SpERT JSON')

    number = 0
    for unit, number, record in json_records.records(path, text):
        try:
            item = record if isinstance(record, InputError) else to_document(record)
        except ValueError as error:
            item = InputError(f"{path}, {unit} {number}: {error}. Correct that {unit}, or delete it.")
        yield item if isinstance(item, InputError) or item.id else replace(item, id=f"{name}:{number}")
    if not number:
        raise InputError(f"{path}: the list holds no documents. Add some, or leave the file out.")
