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

Item = Document | InputError

Part = File | InputError | Iterable[Document]
"""What sources consist of, once their folders are listed."""

Reader = Callable[[Iterable[Part]], Iterator[tuple[Part, Iterable[Item]]]]
"""Gives each part with what it holds, which is to be used up before the next part is asked for."""


def read(*sources: Source, on_error: OnError | None = None, skip: Collection[PathLike] = ()) -> Iterator[Document]:
    """The documents of files and folders, lazily and in order.

    An unreadable file or record raises `InputError`, unless `on_error` takes it; then reading goes on.
    Within folders, hidden files and those in `skip` are passed over.
    """
    return documents_among(chain.from_iterable(map(items_of, parts_of(sources, skip))), on_error)


def in_turn(parts: Iterable[Part]) -> Iterator[tuple[Part, Iterable[Item]]]:
    return ((part, items_of(part)) for part in parts)


def read_some(
    sources: Sequence[Source], on_error: OnError | None, skip: Collection[PathLike], reader: Reader = in_turn
) -> Iterator[Document]:
    """`read`, but it fails before anything is loaded or overwritten if there is not one document."""
    documents = documents_among((item for _, items in reader(parts_of(sources, skip)) for item in items), on_error)
    if (first := next(documents, None)) is None:
        raise NothingRead("No document could be read, so nothing was written.")
    return chain([first], documents)


def parts_of(sources: Sequence[Source], skip: Collection[PathLike]) -> Iterator[Part]:
    named = {os.fspath(source) for source in sources if isinstance(source, str | os.PathLike)}
    for source in sources:
        if not isinstance(source, str | os.PathLike):
            yield source
        elif (name := os.fspath(source)) == STANDARD_INPUT:
            yield File(STANDARD_INPUT, "")
        # A shell's `folder/*` names both files of a brat document.
        elif not (name.endswith(".ann") and f"{name[:-3]}txt" in named):
            yield from files_in(Path(source), skip)


def items_of(part: Part) -> Iterator[Item]:
    if not isinstance(part, File):
        yield from [part] if isinstance(part, InputError) else part
        return
    try:
        yield from _read_file(Path(part.path))
    except InputError as error:
        yield error


def documents_among(items: Iterable[Item], on_error: OnError | None) -> Iterator[Document]:
    for item in items:
        if not isinstance(item, InputError):
            yield item
        elif on_error:
            on_error(item)
        else:
            raise item


def _read_file(path: Path) -> Iterator[Item]:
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
