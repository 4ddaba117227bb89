"""The rows of CSV, TSV, `.spo` and spreadsheet files: read, and written again."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path

from ontoloom.core.errors import InputError
from ontoloom.formats.knowledge.claims import Claim, Keep
from ontoloom.formats.knowledge.tables import HEADER_WITHIN, Row, Table

_SEPARATORS = "\t,;"
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


def read_text(path: Path, lines: Iterator[str]) -> Iterator[Claim]:
    return _text_table(path, lines)[0].claims()


def copy_text(path: Path, text: TextIOWrapper, output: Path, keep: Keep) -> None:
    table, separator = _text_table(path, text)
    with output.open("w", encoding=text.encoding, newline="") as file:
        if separator == "\t":
            file.writelines("\t".join(cells).rstrip("\t") + "\n" for cells in table.kept_rows(keep))
        else:
            csv.writer(file, delimiter=separator, lineterminator="\n").writerows(table.kept_rows(keep))


def read_workbook(path: Path) -> Iterator[Claim]:
    return chain.from_iterable(table.claims() for _, table in _sheets(path))


def copy_workbook(path: Path, output: Path, keep: Keep) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(output, options) as book:
        for name, table in _sheets(path):
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(table.kept_rows(keep)):
                for column, cell in enumerate(cells):
                    sheet.write_string(number, column, cell)


def _text_table(path: Path, lines: Iterator[str]) -> tuple[Table, str]:
    if path.suffix.lower() == ".spo":
        return Table.of_bare_facts(str(path), _tab_rows(lines)), "\t"
    first = list(islice(lines, HEADER_WITHIN))
    # Names are full of commas, so a tab or semicolon that divides the lines as evenly is the better guess.
    separator = max(_SEPARATORS, key=lambda separator: _evenly_divided(first, separator))
    lines = chain(first, lines)
    rows = _tab_rows(lines) if separator == "\t" else _csv_rows(path, lines, separator)
    return Table.of(str(path), rows), separator


def _sheets(path: Path) -> Iterator[tuple[str, Table]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                for name in book.sheet_names
            }
    except CalamineError as error:
        raise InputError(f"{path}: not a readable spreadsheet ({error}). Save it again, as xlsx or CSV.") from error
    for name, cells in sheets.items():
        rows = [(number, [_cell_text(cell) for cell in row]) for number, row in enumerate(cells, 1)]
        if any(any(row) for _, row in rows):
            yield name, Table.of(f"{path}, sheet {name!r}", iter(rows))


def _cell_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()


def _evenly_divided(lines: Sequence[str], separator: str) -> int:
    counts = Counter(_QUOTED.sub("", line).count(separator) for line in lines)
    return max((lines for separators, lines in counts.items() if separators), default=0)


def _tab_rows(lines: Iterable[str]) -> Iterator[Row]:
    """In such files a quotation mark is mostly just text, which a CSV parser would run on from."""
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if '"' in line:
            cells = [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(cell.strip())) else cell for cell in cells]
        yield number, [cell.strip() for cell in cells]


def _csv_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {number}: {error}. Check the quotation marks from there on.") from error
