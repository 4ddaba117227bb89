"""The files of a folder that are to be read."""

import os
from collections.abc import Collection, Iterator
from typing import NamedTuple

from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.formats.labelled import is_companion


class File(NamedTuple):
    """Texts, not `Path` objects, which would take most of the time in a folder of 100,000 unchanged files."""

    path: str
    real: str
    """Absolute, and with no link in it."""


def files_in(source: PathLike, skip: Collection[PathLike] = ()) -> Iterator[File | InputError]:
    """A folder's files in name order, but for hidden ones and those in `skip`. Anything else stands for itself."""
    top = File(os.fspath(source), os.path.realpath(source))
    if not os.path.isdir(source):  # noqa: PTH112 (never raises)
        yield top
        return
    files = _walk(top, set(map(os.path.realpath, skip)))
    yield next(files, InputError(f"{source}: the folder holds no documents. Add some, or name another folder."))
    yield from files


def _walk(folder: File, passed: set[str]) -> Iterator[File | InputError]:
    passed.add(folder.real)
    try:
        entries = sorted(os.scandir(folder.path), key=lambda entry: entry.name)
    except OSError as error:
        yield InputError(f"{folder.path}: {error.strerror}. Check the folder's permissions.")
        return
    inside = folder.real.rstrip(os.sep) + os.sep
    for entry in entries:
        is_link = entry.is_symlink()
        file = File(entry.path, os.path.realpath(entry) if is_link else inside + entry.name)
        if entry.name.startswith(".") or file.real in passed or is_companion(entry.path):
            continue
        if is_link and not os.path.exists(entry):  # noqa: PTH110
            yield InputError(f"{entry.path}: a broken link. Remove it from the folder.")
        elif entry.is_dir():
            yield from _walk(file, passed)
        elif entry.is_file():
            yield file
        else:
            yield InputError(f"{entry.path}: a special file. Remove it from the folder.")
