"""ZIP archives, which is what Word and Excel files are."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from ontoloom.core.errors import InputError

MAX_UNPACKED_BYTES = 512 * 2**20

_BLOCK_BYTES = 2**20


@contextmanager
def opened_archive(path: Path, file: BinaryIO) -> Iterator[ZipFile]:
    try:
        with ZipFile(file) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise InputError(
                    f"{path}: larger than {MAX_UNPACKED_BYTES >> 20} MB when unpacked. Split it into smaller files."
                )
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
