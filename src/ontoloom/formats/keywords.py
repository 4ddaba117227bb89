"""A YAML list of the keywords that link each pair of entity types."""

from pathlib import Path
from typing import Annotated

import msgspec

from ontoloom.core.errors import InputError
from ontoloom.core.files import read_yaml

Keywords = dict[tuple[str, str], set[str]]
"""By the two types in alphabetical order. The words are in lower case."""


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    types: tuple[str, str]
    keywords: Annotated[list[str], msgspec.Meta(min_length=1)]


def read_keywords(path: Path) -> Keywords:
    try:
        entries = msgspec.convert(read_yaml(path), Annotated[list[_Entry], msgspec.Meta(min_length=1)])
    except msgspec.ValidationError as error:
        example = "- {types: [Chemical, Disease], keywords: [induce, treat]}"
        raise InputError(f"{path}: {error}. Write a line per pair, such as: {example}") from error
    keywords: Keywords = {}
    for number, entry in enumerate(entries, 1):
        if phrases := [word for word in entry.keywords if len(word.split()) != 1]:
            raise InputError(f"{path}, entry {number}: {phrases[0]!r} is not one word. Keep its most telling word.")
        keywords.setdefault((min(entry.types), max(entry.types)), set()).update(
            w.strip().lower() for w in entry.keywords
        )
    return keywords
