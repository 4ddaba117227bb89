"""Reading a text file."""

import os
from pathlib import Path
from typing import Any

import chardet
import yaml

from ontoloom.core.errors import InputError

PathLike = str | os.PathLike[str]

MAX_FILE_BYTES = 512 * 2**20
MAX_YAML_CHARACTERS = 5_000_000


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path}: larger than {MAX_FILE_BYTES >> 20} MB. Split it into smaller files.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path and its permissions.") from error


def encoding_of(content: bytes) -> str | None:
    """None for what is not text."""
    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(content, max_bytes=len(content) + 1, prefer_superset=True, encoding_era=era)["encoding"]


def read_text(path: Path) -> str:
    """The file's text in whatever encoding it was saved, with its line ends untouched."""
    content = read_bytes(path)
    if (encoding := encoding_of(content)) is None:
        raise InputError(f"{path}: a binary file, not text. Save its text as .txt, .md or .jsonl.")
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}, byte {error.start}: not valid {encoding}. Save the file as UTF-8.") from error
    if not text.strip():
        raise InputError(f"{path}: the file is empty. Add text to it, or leave it out.")
    return text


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
