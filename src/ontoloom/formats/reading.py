"""From paths to documents, each with its id and source."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError, NothingRead
from ontoloom.core.files import STANDARD_INPUT, PathLike, opened
from ontoloom.formats.documents.contents import contents
from ontoloom.formats.folders import File, files_in

Source = PathLike | Iterable[Document]
"""A file, a folder, `-` for standard input, or documents that are already in memory."""

OnError = Callable[[InputError], None]


def read(*sources: Source, on_error: OnError | None = None, skip: Collection[PathLike] = ()) -> Iterator[Document]:
    """The documents of files and folders, lazily and in order.

    An unreadable file or record raises `InputError`, unless `on_error` takes it; then reading goes on.
    Within folders, hidden files and those in `skip` are passed over.
    """
    named = {os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)}
    for source in sources:
        # A shell's `folder/*` names both files of a brat document.
        if isinstance(source, str | Path) and str(source).endswith(".ann") and f"{str(source)[:-3]}txt" in named:
            continue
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
    for file in [File(STANDARD_INPUT, "")] if str(path) == STANDARD_INPUT else files_in(path, skip):
        try:
            yield from [file] if isinstance(file, InputError) else _read_file(Path(file.path))
        except InputError as error:
            yield error


def _read_file(path: Path) -> Iterator[Document | InputError]:
    # A file's name need not be valid Unicode, but an id must be.
    name = os.fsencode(path).decode(errors="backslashreplace")
    item = None
    with opened(path) as file:
        for number, item in contents(path, name, file):
            if isinstance(item, InputError):
                yield item
            elif name == STANDARD_INPUT:
                # Readers of annotations number their documents under the name that they are given.
                yield replace(item, id=None if (item.id or "").startswith(f"{name}:") else item.id, source=None)
            else:
                yield replace(item, id=item.id or (f"{name}:{number}" if number else name), source=name)
    if item is None:
        raise InputError(f"{path}: it holds no documents. Add some, or leave the file out.")
