"""A query's answer on standard output."""

import io
import json
import sys
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from ontoloom.cli.terminal import printable
from ontoloom.formats.exports.csv_table import write_rows
from ontoloom.formats.exports.naming import shortened
from ontoloom.graph.records import Answer, Value

# One long sentence must not push every other row's cells out of sight.
_WIDEST = 60


def show(answer: Answer, format: str) -> None:
    if format == "csv":
        _show_csv(answer)
    else:
        sys.stdout.writelines(f"{line}\n" for line in (_json if format == "json" else _table)(answer))
    sys.stdout.flush()


def _show_csv(answer: Answer) -> None:
    rows: Iterable[Iterable[Value]] = answer.rows
    if sys.stdout.isatty():
        rows = ([printable(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text = io.StringIO()
    write_rows(text, answer.columns, rows)
    sys.stdout.buffer.write(text.getvalue().encode())


def _json(answer: Answer) -> Iterator[str]:
    """In ASCII, so no encoding can spoil it. Of the control characters, JSON leaves only one as it is."""
    yield "["
    for number, row in enumerate(answer, 1):
        yield json.dumps(row).replace("\x7f", "\\u007f") + "," * (number < len(answer))
    yield "]"


def _table(answer: Answer) -> Iterator[str]:
    def shown(value: Value) -> str:
        if isinstance(value, str):
            return printable(shortened(value, answer.prefixes))
        return "" if value is None else json.dumps(value)

    rows = [[shown(value) for value in row] for row in (answer.columns, *answer.rows)]
    widths = [min(max(map(cell_len, column)), _WIDEST) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    for row in rows:
        yield "  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)).rstrip()
