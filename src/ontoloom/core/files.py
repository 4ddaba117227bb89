"""Opening a file: packed or not, in any encoding, and within the limits on size."""

import gzip
import logging
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import Any, BinaryIO, cast

import chardet
import platformdirs
import yaml

from ontoloom.core.errors import InputError

log = logging.getLogger(__name__)

PathLike = str | os.PathLike[str]

STANDARD_INPUT = "-"
MAX_FILE_BYTES = 512 * 2**20
# Triples pack to about a thirtieth of their size; a file made to exhaust memory, to a thousandth.
MAX_PACKING_RATIO = 100
MAX_YAML_CHARACTERS = 5_000_000

_BLOCK_BYTES = 2**20
_GZIP = b"\x1f\x8b"
_SURE_ENCODING = 0.3


@contextmanager
def opened(path: Path, *, any_size: bool = False) -> Iterator[BinaryIO]:
    """The content of a file, a pipe or `-`, unpacked if it is gzip. It can be gone through more than once."""
    is_standard = str(path) == STANDARD_INPUT
    with ExitStack() as stack:
        try:
            file: BinaryIO = sys.stdin.buffer if is_standard else stack.enter_context(path.open("rb"))
            # Standard input may be a file that another program has begun to read.
            if is_stream := is_standard or not file.seekable():
                file = _in_memory(file)
            size = file.seek(0, os.SEEK_END)
            is_packed = first_bytes(file, 2) == _GZIP
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from error
        if size > MAX_FILE_BYTES and (is_stream or not any_size):
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES >> 20} MB. Split it into smaller files.")
        limit = max(MAX_FILE_BYTES, size * MAX_PACKING_RATIO if any_size else 0)
        yield _unpacked(path, file, limit) if is_packed else file


def _in_memory(stream: BinaryIO) -> BinaryIO:
    """Stops just past the limit, since a stream may never end."""
    copy = BytesIO()
    while copy.tell() <= MAX_FILE_BYTES and (block := stream.read(_BLOCK_BYTES)):
        copy.write(block)
    return copy


def _unpacked(path: Path, file: BinaryIO, limit: int) -> BinaryIO:
    """A first pass keeps nothing, so a file that is too large or damaged is refused before any of it is used."""
    unpacked = gzip.GzipFile(fileobj=file, mode="rb")
    try:
        while unpacked.read(_BLOCK_BYTES):
            if unpacked.tell() > limit:
                raise InputError(f"{path}: larger than {limit >> 20} MB when unpacked. Split it into smaller files.")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(f"{path}: a damaged gzip file ({error}). Download or pack it again.") from error
    unpacked.seek(0)
    return cast(BinaryIO, unpacked)


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("ONTOLOOM_CACHE") or platformdirs.user_cache_dir("ontoloom")) / name


def first_bytes(file: BinaryIO, count: int) -> bytes:
    file.seek(0)
    start = file.read(count)
    file.seek(0)
    return start


def suffix_of(path: Path) -> str:
    """In lower case, and `.csv` for `.csv.gz` too."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122 (a new Path per file is slow)


@contextmanager
def decoded(path: Path, file: BinaryIO, *, formats: str, newline: str | None = "") -> Iterator[TextIOWrapper]:
    """The file's text in whatever encoding it was saved. `formats` is what to offer if it is not text."""
    # The file may be larger than memory, and what is plain ASCII tells nothing of its encoding.
    blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
    telling = next((block + file.readline(_BLOCK_BYTES) for block in blocks if not block.isascii()), None)
    guess = chardet.detect(
        telling or first_bytes(file, _BLOCK_BYTES),
        max_bytes=3 * _BLOCK_BYTES,
        prefer_superset=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        # On a text with few accents the Baltic code page ties with the Western one, which is far more common.
        exclude_encodings=["cp1257"],
    )
    if (encoding := guess["encoding"]) is None:
        raise InputError(f"{path}: a binary or packed file, in no format that is read. Give {formats}.")
    if telling and guess["confidence"] < _SURE_ENCODING:
        log.warning("%s: not UTF-8, and taken for %s. If letters come out wrong, save it as UTF-8.", path, encoding)
    file.seek(0)
    text = TextIOWrapper(file, encoding, newline=newline)
    try:
        yield text
    except UnicodeDecodeError as error:
        byte = file.tell() - len(error.object) + error.start
        raise InputError(f"{path}, byte {byte}: not valid {encoding}. Save the file as UTF-8.") from error
    finally:
        text.detach()


def read_text(path: Path) -> str:
    """The file's whole text, with its line ends untouched."""
    with opened(path) as file, decoded(path, file, formats="a text file") as stream:
        text = stream.read()
    check_not_empty(path, text)
    return text


def check_not_empty(path: Path, text: str) -> None:
    if not text or text.isspace():
        raise InputError(f"{path}: the file is empty. Add text to it, or leave it out.")


def read_yaml(path: Path) -> Any:
    """Every scalar is read as text, or a type named "No" or "1990" would stop being a name."""
    text = read_text(path)
    if len(text) > MAX_YAML_CHARACTERS:
        raise InputError(f"{path}: over {MAX_YAML_CHARACTERS:,} characters, too long. Check that it is the right file.")
    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", "it cannot be parsed")
        raise InputError(f"{path}{place}: not valid YAML ({problem}). Check indents and quotes.") from error
