"""One table as CSV that is safe to open in a spreadsheet."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TextIO

from ontoloom.formats.exports.cells import flat, spreadsheet_safe
from ontoloom.formats.exports.content import COLUMNS, Content, Table

# Without the mark, Excel takes UTF-8 for the system's code page.
ENCODING = "utf-8-sig"


def write(content: Content, table: Table, path: Path) -> None:
    with path.open("w", encoding=ENCODING, newline="") as file:
        write_rows(file, list(COLUMNS[table]), content.rows(table, COLUMNS[table]))


def write_rows(file: TextIO, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows([spreadsheet_safe(flat(cell)) for cell in row] for row in rows)


def is_own(path: Path) -> bool:
    with path.open("rb") as file:
        header = file.readline(1000)
    return any(header == f"{','.join(columns)}\r\n".encode(ENCODING) for columns in COLUMNS.values())
