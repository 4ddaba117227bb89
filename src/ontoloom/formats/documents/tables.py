"""Tables with a text column: a document per row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats.documents.columns import RecordReader, choose_columns, names_text
from ontoloom.formats.rows import HEADER_WITHIN, Row, find_header, sheets, text_rows, too_many_cells

SUFFIXES = (".csv", ".tsv", ".tab")

# In prose a space follows each comma and semicolon.
_HEADER = re.compile(r'\s*+((?:[\w" .#()-]{0,40}+(?:\t|[,;](?! )))+[\w" .#()-]{0,40}+)[\r\n]')
_MAX_HEADING_CHARACTERS = 80


def opens_with_header(text: str) -> bool:
    """For a table that its file's name does not give away."""
    header = _HEADER.match(text, 0, 20_000)
    return header is not None and any(map(names_text, (cells := re.split("[\t,;]", header[1])))) and bool(cells[-1])


def read_text(path: Path, text: str) -> Iterator[Document | InputError]:
    return _documents(str(path), text_rows(path, StringIO(text, newline=None), names_text)[0], RecordReader())


def read_workbook(path: Path, file: BinaryIO) -> Iterator[Document | InputError]:
    to_document = RecordReader()
    for sheet in sheets(path, file):
        try:
            yield from _documents(sheet.place, sheet.rows, to_document)
        except InputError as error:
            yield error


def _documents(place: str, rows: Iterator[Row], to_document: RecordReader) -> Iterator[Document | InputError]:
    header, rows = find_header(rows, _as_header)
    if header is None:
        raise InputError(f"{place}: no header. Add a first row that names the columns, one of them text.")
    names = _names(header)
    rows = (row for row in rows if any(row[1]))
    first = list(islice(rows, HEADER_WITHIN))
    try:
        columns = choose_columns(place, names, [dict(zip(names, cells, strict=False)) for _, cells in first])
    except ValueError as error:
        raise InputError(f"{place}: {error}. Name the column that is to be read text.") from error
    for number, cells in chain(first, rows):
        if any(cells[len(names) :]):
            yield too_many_cells(place, (number, cells), len(names))
            continue
        try:
            yield to_document(columns, dict(zip(names, cells, strict=False)))
        except ValueError as error:
            yield InputError(f"{place}, line {number}: {error}. Fill it in, or delete the row.")


def _as_header(first: Sequence[Row], at: int) -> list[str] | None:
    """The first row that is as full as most, since a title above the table is not; or a fuller one just below."""
    sizes = [sum(map(bool, cells)) for _, cells in first]
    filled = [size for size in sizes if size]
    usual = max(Counter(filled).items(), key=lambda entry: entry[::-1])[0]
    cells, is_named = first[at][1], any(map(names_text, first[at][1]))
    if max(sizes[:at], default=0) >= max(usual, 2) or max(map(len, cells)) > _MAX_HEADING_CHARACTERS:
        return None
    if is_named and sizes[at] > 1:
        return cells
    below = (row for row in range(at + 1, min(at + 10, len(first))) if sizes[row] > sizes[at] or sizes[at] == 1)
    if not is_named and any(names_text(cell) for row in below for cell in first[row][1]):
        return None
    # An index column often has no heading.
    is_full = sizes[at] >= usual or (sizes[at] == usual - 1 and not cells[0] and len(cells) > 1)
    is_sentence = not is_named and any(cell.endswith((".", "。")) and len(cell) > 20 for cell in cells)
    return cells if is_full and not is_sentence else None


def _names(header: Sequence[str]) -> list[str]:
    """A name for each column, and no name twice."""
    names: dict[str, None] = {}
    for number, heading in enumerate(header, 1):
        name = heading or f"column {number}"
        while name in names:
            name += f" ({number})"
        names[name] = None
    return list(names)
