"""SemEval-2010 Task 8: a numbered sentence with `<e1>` and `<e2>`, then its label, then a comment."""

import re
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity, Relation
from ontoloom.core.errors import InputError
from ontoloom.formats.annotations.labels import UNTYPED

START = re.compile(r'(?:\A|[\r\n])\d+[ \t]+"[^\r\n]*<e1>')

_SENTENCE = re.compile(r'(\d+)[ \t]+"(.*)"')
_TAG = re.compile(r"<(/?e[12])>")
_LABEL = re.compile(r"([^()]+)\(\s*(?:e1\s*,\s*(e2)|e2\s*,\s*e1)\s*\)|Other")


def read(path: Path, name: str, text: str) -> Iterator[Document | InputError]:
    for lines in _records(text):
        number, line = lines[0]
        # Only a title above the first sentence is a record without one.
        if not _SENTENCE.match(line) and not _TAG.search(line):
            continue
        try:
            document = _sentence(line, name)
            for number, line in lines[1:]:  # noqa: B007 (an error names the line)
                document = _labelled(document, line)
            yield document
        except ValueError as error:
            yield InputError(f"{path}, line {number}: {error}. Correct that line, or delete its record.")


def _records(text: str) -> Iterator[list[tuple[int, str]]]:
    lines: list[tuple[int, str]] = []
    for number, line in enumerate(map(str.strip, re.split(r"\r\n|\r|\n", text)), 1):
        if line.startswith("Comment") or not line:
            continue
        if lines and (_SENTENCE.match(line) or _TAG.search(line)):
            yield lines
            lines = []
        lines.append((number, line))
    yield lines


def _sentence(line: str, name: str) -> Document:
    sentence = _SENTENCE.fullmatch(line)
    parts = _TAG.split(sentence[2]) if sentence else []
    if not sentence or sorted(parts[1::2]) != ["/e1", "/e2", "e1", "e2"]:
        raise ValueError("not a number, a tab and a quoted sentence with one <e1>…</e1> and one <e2>…</e2>")
    text = "".join(parts[::2])
    offsets = {tag: len("".join(parts[: 2 * at + 1 : 2])) for at, tag in enumerate(parts[1::2])}
    spans = [(offsets[tag], offsets[f"/{tag}"]) for tag in ("e1", "e2")]
    entities = [Entity(UNTYPED, text[slice(*span)], (span,)) for span in spans]
    return Document(text, f"{name}:{sentence[1]}", entities, complete=Complete(), pairs=((0, 1), (1, 0)))


def _labelled(document: Document, line: str) -> Document:
    if document.relations is not None or not (label := _LABEL.fullmatch(line)):
        raise ValueError("a sentence takes one label, such as Cause-Effect(e1,e2) or Other")
    ends = (0, 1) if label[2] else (1, 0)
    return replace(document, relations=[Relation(*ends, label[1].strip())] if label[1] else [])
