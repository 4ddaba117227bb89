"""One table as an Excel workbook, in which no cell is a formula or a link."""

import logging
import zipfile
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ontoloom.formats.exports.cells import flat, write_text
from ontoloom.formats.exports.content import COLUMNS, MARK, Content, Table

log = logging.getLogger(__name__)

SHEET_ROWS, CELL_CHARACTERS = 2**20 - 1, 2**15 - 1
_PROPERTIES = "docProps/core.xml"


def write(content: Content, table: Table, path: Path) -> None:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    columns, cut = COLUMNS[table], 0
    # The rows wait in files, which a failure must not leave behind.
    with TemporaryDirectory() as folder:
        book = xlsxwriter.Workbook(path, {"constant_memory": True, "use_zip64": True, "tmpdir": folder})
        # The date would otherwise be today's, and two exports of one graph would differ.
        book.set_properties({"comments": MARK, "created": datetime(1980, 1, 1)})
        sheet = _sheet(book, table, table)
        for number, row in enumerate(content.rows(table, columns)):
            full, line = divmod(number, SHEET_ROWS)
            if full and not line:
                sheet = _sheet(book, f"{table} {full + 1}", table)
            for column, cell in enumerate(map(flat, row)):
                if isinstance(cell, str):
                    cut += len(cell) > CELL_CHARACTERS
                    write_text(sheet, line + 1, column, cell[:CELL_CHARACTERS])
                elif cell is not None:
                    sheet.write(line + 1, column, cell)
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from error
    if cut:
        log.warning("Cells cut to Excel's %s characters: %d. CSV and Parquet keep them whole.", CELL_CHARACTERS, cut)


def _sheet(book: Any, name: str, table: Table) -> Any:
    sheet = book.add_worksheet(name)
    sheet.write_row(0, 0, COLUMNS[table], book.add_format({"bold": True}))
    sheet.freeze_panes(1, 0)
    return sheet


def is_own(path: Path) -> bool:
    """A workbook that was saved again has another date, and may hold someone's review."""
    try:
        with zipfile.ZipFile(path) as book, book.open(_PROPERTIES) as file:
            properties = file.read(10_000)
    except zipfile.BadZipFile, KeyError:
        return False
    return MARK.encode() in properties and properties.count(b">1980-01-01T") == 2
