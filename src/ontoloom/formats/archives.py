"""ZIP archives, which is what Word and Excel files are."""

import re
import zlib
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import chain, pairwise
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from ontoloom.core.errors import InputError

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_CELLS = 20_000_000

_BLOCK_BYTES = 2**20
_SHEET = re.compile(r"xl/worksheets/[^/]*\.xml")
_SHARED_TEXTS = "xl/sharedStrings.xml"
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ />]")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*+>')
_SHARING_CELL = re.compile(rb' t="s"[^<>]*+>\s*+<(?:\w+:)?v>(\d{1,9})<')


@contextmanager
def opened_archive(path: Path, file: BinaryIO) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise _too_large(path)
            # A part that understates its size fails its checksum here, and never reaches a reader that trusts it.
            for part in archive.infolist():
                with archive.open(part) as content:
                    while content.read(_BLOCK_BYTES):
                        pass
            yield archive
    # The last three are how `zipfile` reports a password, an unknown compression and a damaged offset or name.
    except (BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise InputError(
            f"{path}: not a readable spreadsheet or Word file ({error}). Save it again, without a password."
        ) from error


def check_sheets(path: Path, archive: ZipFile) -> None:
    """The library makes room for every cell up to the last, and copies a shared text into each cell that uses it."""
    shared = archive.read(_SHARED_TEXTS) if _SHARED_TEXTS in archive.namelist() else b""
    starts = chain((text.start() for text in _SHARED_TEXT.finditer(shared)), [len(shared)])
    sizes = array("I", (end - start for start, end in pairwise(starts)))
    for name in filter(_SHEET.fullmatch, archive.namelist()):
        height = width = copied = 0
        with archive.open(name) as sheet:
            while block := sheet.read(_BLOCK_BYTES):
                places = _FILLED_CELL.findall(block)
                height = max([height, *(int(row) for _, row in places)])
                width = max([width, *map(_column_number, {letters for letters, _ in places})])
                copied += sum(sizes[at] for at in map(int, _SHARING_CELL.findall(block)) if at < len(sizes))
        if copied > MAX_UNPACKED_BYTES:
            raise _too_large(path)
        if height * width > MAX_CELLS:
            raise InputError(
                f"{path}: a sheet spans {height:,} rows and {width:,} columns, over {MAX_CELLS:,} cells. "
                "Delete stray cells far from the table, or save it as CSV."
            )


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - ord("A") + 1, letters, 0)


def _too_large(path: Path) -> InputError:
    return InputError(f"{path}: larger than {MAX_UNPACKED_BYTES >> 20} MB when unpacked. Split it into smaller files.")
