"""The claims of CSV, TSV, `.spo` and spreadsheet files: read, and written again."""

import csv
from collections.abc import Iterator
from io import TextIOWrapper
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from ontoloom.core.files import suffix_of
from ontoloom.formats.exports.cells import write_text
from ontoloom.formats.knowledge.claims import Claim, Keep
from ontoloom.formats.knowledge.tables import Table
from ontoloom.formats.rows import sheets, tab_rows, text_rows


def read_text(path: Path, lines: Iterator[str]) -> Iterator[Claim]:
    return _text_table(path, lines)[0].claims()


def copy_text(path: Path, text: TextIOWrapper, output: Path, keep: Keep) -> None:
    table, separator = _text_table(path, text)
    with output.open("w", encoding=text.encoding, newline="") as file:
        if separator == "\t":
            file.writelines("\t".join(map(_tab_cell, cells)).rstrip("\t") + "\n" for cells in table.kept_rows(keep))
        else:
            csv.writer(file, delimiter=separator, lineterminator="\n").writerows(table.kept_rows(keep))


def read_workbook(path: Path, file: BinaryIO) -> Iterator[Claim]:
    return chain.from_iterable(Table.of(sheet.place, sheet.rows).claims() for sheet in sheets(path, file))


def copy_workbook(path: Path, file: BinaryIO, output: Path, keep: Keep) -> None:
    import xlsxwriter

    options = {"constant_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(output, options) as book:
        for name, place, rows in sheets(path, file):
            sheet = book.add_worksheet(name)
            for number, cells in enumerate(Table.of(place, rows).kept_rows(keep)):
                for column, cell in enumerate(cells):
                    write_text(sheet, number, column, cell)


def _text_table(path: Path, lines: Iterator[str]) -> tuple[Table, str]:
    if suffix_of(path) == ".spo":
        return Table.of_bare_facts(str(path), tab_rows(lines)), "\t"
    rows, separator = text_rows(path, lines)
    return Table.of(str(path), rows), separator


def _tab_cell(cell: str) -> str:
    """Quoted only where it must be, as most readers of such files take quotation marks for text."""
    return '"' + cell.replace('"', '""') + '"' if "\t" in cell or "\n" in cell else cell
