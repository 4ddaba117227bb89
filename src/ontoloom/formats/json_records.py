"""The objects of a JSON file, be they an array, one per line, or a single one."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from ontoloom.core.errors import InputError

T = TypeVar("T")

START = re.compile(r'\s*(?:\[\s*)?\{\s*"')

# str.splitlines would also break at characters that JSON allows inside a string, such as U+2028.
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_OBJECT_ON_A_LINE = re.compile(r"(?:\A|[\r\n])\{[^\r\n]*\}[ \t]*(?:[\r\n]|\Z)")


def read_json(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}. Restore the file, or remove it.") from error


def records(path: Path, text: str) -> Iterator[tuple[str, int, Any]]:
    """Each value with its place, as ("line" or "record", number). A broken line's value is an error."""
    if not text.lstrip().startswith("[") and _OBJECT_ON_A_LINE.search(text):
        for number, line in enumerate(_LINE.finditer(text), 1):
            if line[1].strip():
                yield "line", number, _parse(path, line[1], number)
    else:
        content = _parse(path, text, 1)
        for number, record in enumerate(content if isinstance(content, list) else [content], 1):
            yield "record", number, record


def _parse(path: Path, text: str, first_line: int) -> Any:
    try:
        content = json.loads(text)
        # Half of a surrogate pair is valid to Python's parser, but can be neither tokenised nor stored.
        msgspec.json.encode(content)
    except json.JSONDecodeError as error:
        place = f"line {first_line + error.lineno - 1}, column {error.colno}"
        return InputError(f"{path}, {place}: not valid JSON ({error.msg}). Correct it there.")
    except RecursionError:
        return InputError(f"{path}, line {first_line}: nested too deeply. Flatten the record.")
    except ValueError as error:
        return InputError(f"{path}, line {first_line}: {error}. Correct that value.")
    return content
