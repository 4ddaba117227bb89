"""The objects of a JSON file, be they an array, one per line, or a single one."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from ontoloom.core.errors import InputError

START = re.compile(r'\s*(?:\[\s*)?\{\s*"')
MAX_DEPTH = 100
# An empty object is 3 characters in a file and about 70 bytes in memory.
MAX_CONTAINERS = 10_000_000

_OBJECT_ON_A_LINE = re.compile(r"(?:\A|[\r\n])\{[^\r\n]*\}[ \t]*(?:[\r\n]|\Z)")
_TELLING_CHARACTERS = 2**18


def read_json[T](path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}. Restore the file, or remove it.") from error


def records(path: Path, text: TextIO) -> Iterator[tuple[str, int, Any]]:
    """Each value with its place, as ("line" or "record", number). A broken line's value is an error."""
    start = text.read(_TELLING_CHARACTERS)
    has_lines = not start.lstrip().startswith("[") and _OBJECT_ON_A_LINE.search(start + text.readline())
    text.seek(0)
    if has_lines:
        for number, line in enumerate(text, 1):
            if not line.isspace():
                yield "line", number, _parse(path, line.rstrip("\r\n"), number)
    else:
        content = _parse(path, text.read(), 1)
        for number, record in enumerate(content if isinstance(content, list) else [content], 1):
            yield "record", number, record


def _parse(path: Path, text: str, first_line: int) -> Any:
    containers = text.count("[") + text.count("{")
    if containers > MAX_CONTAINERS:
        return InputError(
            f"{path}, line {first_line}: over {MAX_CONTAINERS:,} lists and objects in one value. Save it as JSON Lines."
        )
    try:
        content = _loads(text)
        if containers > MAX_DEPTH and _is_too_deep(content):
            raise RecursionError
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        return InputError(f"{path}, {place}: not valid JSON ({error.msg}). Correct it there.")
    except RecursionError:
        return InputError(f"{path}, line {first_line}: nested too deeply, over {MAX_DEPTH} levels. Flatten the record.")
    except ValueError as error:
        return InputError(f"{path}, line {first_line}: {error}. Correct that value.")
    return content


def _loads(text: str) -> Any:
    try:
        return msgspec.json.decode(text)
    except msgspec.DecodeError:
        # Python's parser is slower, but tells the line and column, and takes the NaN that it writes itself.
        # Encoding turns that into null, and fails on half of a surrogate pair, which could not be stored.
        return msgspec.json.decode(msgspec.json.encode(json.loads(text)))


def _is_too_deep(content: Any) -> bool:
    level = [content]
    for _ in range(MAX_DEPTH):
        inner = (
            outer.values() if isinstance(outer, dict) else outer for outer in level if isinstance(outer, dict | list)
        )
        level = [value for values in inner for value in values if isinstance(value, dict | list)]
    return bool(level)
