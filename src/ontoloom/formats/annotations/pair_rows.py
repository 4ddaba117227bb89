"""A labelled pair per row, as Chen and Yuan 2024 publish theirs: `label⇥sentence|head|head type|tail|tail type`."""

import re
from collections.abc import Iterator
from pathlib import Path

from ontoloom.core.document import Complete, Document, Entity, Relation
from ontoloom.core.errors import InputError
from ontoloom.core.names import spans_of
from ontoloom.formats.annotations.alignment import outermost

# A title of a few lines may stand above the rows.
START = re.compile(
    r"\s*+(?:[^\r\n]*+\s++){0,3}?(?=[^\s|]++\t[^\t\r\n|][^\t\r\n]{0,5000}?(?:\|[^\t\r\n|]++){4}(?:[\r\n]|\Z))"
)

_LINE_END = re.compile(r"\r\n|\r|\n")
_FORM = "label, a tab, then sentence|head|head type|tail|tail type"


def read(path: Path, name: str, text: str) -> Iterator[Document | InputError]:
    title = _LINE_END.split(start[0] if (start := START.match(text)) else "")[:-1]
    for number, line in enumerate(_LINE_END.split(text), 1):
        if not line.strip() or (number <= len(title) and "\t" not in line):
            continue
        try:
            yield _to_document(line, f"{name}:{number}")
        except ValueError as error:
            yield InputError(f"{path}, line {number}: {error}. Correct that line, or delete it.")


def _to_document(line: str, identifier: str) -> Document:
    label, _, rest = line.strip().partition("\t")
    fields = [field.strip() for field in rest.rsplit("|", 4)]
    if len(fields) != 5 or not all(fields):
        raise ValueError(f"not of the form: {_FORM}")
    text, head, head_type, tail, tail_type = fields
    heads, tails = spans_of(head, text), spans_of(tail, text)
    if not heads or not tails:
        raise ValueError(f"the sentence does not hold {tail if heads else head!r}")
    heads, tails = outermost([heads, tails])
    entities = [Entity(head_type, head, heads), Entity(tail_type, tail, tails)]
    return Document(text, identifier, entities, [Relation(0, 1, label.strip())], complete=Complete(), pairs=((0, 1),))
