"""MEDLINE, which PubMed saves as `.nbib` or as "PubMed format"."""

import re
from collections import defaultdict
from collections.abc import Iterator
from io import StringIO
from pathlib import Path

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats.documents.citations import NO_TEXT, Citation

START = re.compile(r"\s*PMID- *\d")

_FIELD = re.compile(r"(?=[A-Z0-9 ]{4}-)([A-Z][A-Z0-9]*) *-(.*)")


def read(path: Path, text: str) -> Iterator[Document | InputError]:
    for number, fields in _records(text):
        try:
            yield _citation(fields).to_document()
        except ValueError as error:
            yield InputError(f"{path}, line {number}: {error}. Correct that record, or delete it.")


def _records(text: str) -> Iterator[tuple[int, list[tuple[str, list[str]]]]]:
    """Each record's first line, and the tag and lines of each of its fields."""
    start = 0
    fields: list[tuple[str, list[str]]] = []
    for number, line in enumerate(StringIO(text, newline=None), 1):
        if field := _FIELD.match(line if fields else line.lstrip()):
            if field[1] == "PMID" and fields:
                yield start, fields
                fields = []
            start = start if fields else number
            fields.append((field[1], [field[2]]))
        elif fields:
            fields[-1][1].append(line)
    yield start, fields


def _citation(fields: list[tuple[str, list[str]]]) -> Citation:
    values = defaultdict(list)
    for tag, lines in fields:
        values[tag].append(" ".join(" ".join(lines).split()))

    def first(*tags: str) -> str:
        return next((value for tag in tags for value in values[tag] if value not in NO_TEXT), "")

    return Citation(
        pmid=first("PMID"),
        title=first("TI", "TT", "BTI"),
        abstracts=values["AB"] + values["OAB"],
        journal=first("JT"),
        date=first("DP"),
        doi=next((link.removesuffix(" [doi]") for link in values["AID"] + values["LID"] if link.endswith("[doi]")), ""),
        authors=(values["FAU"] or values["AU"]) + values["CN"],
        mesh=[heading.partition("/")[0].lstrip("*") for heading in values["MH"]],
        keywords=[keyword.lstrip("*") for keyword in values["OT"]],
    )
