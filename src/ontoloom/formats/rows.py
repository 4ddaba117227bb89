"""The rows of CSV, TSV and spreadsheet files, and which of them is the header."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ontoloom.core.errors import InputError
from ontoloom.core.files import MAX_FILE_BYTES, first_bytes

Row = tuple[int, list[str]]
"""A line's number, and its cells without the space around them."""

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
HEADER_WITHIN = 200

_SEPARATORS = "\t,;"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_QUOTED_CELL = re.compile(r'(?<![^\t,;|\r\n]) *"(?:[^"]++|"")*+" *(?![^\t,;|\r\n])')
_TAB_CELL = re.compile(r'(?:\A|\t)(?: *"((?:[^"]++|"")*+)" *(?![^\t\r\n])|([^\t]*))')
_OPEN_CELL = re.compile(r'(?:\A|\t)"(?:[^"]++|"")*+\Z')
_REST_OF_CELL = re.compile(r'(?:[^"]++|"")*+(?:(")(?![^\t\r\n])|\Z)')
_MAX_LINES_IN_CELL = 10_000
_TITLE_LINES = 5


class Sheet(NamedTuple):
    name: str
    place: str
    rows: Iterator[Row]


def find_header[T](
    rows: Iterator[Row], judge: Callable[[Sequence[Row], int], T | None]
) -> tuple[T | None, Iterator[Row]]:
    """What `judge` makes of the first row that it takes for a header, and the rows below; or None, and all rows.

    It is given the opening rows, and the index of the one in question.
    """
    first = list(islice(rows, HEADER_WITHIN))
    for at, (_, cells) in enumerate(first):
        if any(cells) and (verdict := judge(first, at)) is not None:
            return verdict, chain(first[at + 1 :], rows)
    return None, chain(first, rows)


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def too_many_cells(place: str, row: Row, width: int) -> InputError:
    return InputError(
        f"{place}, line {row[0]}: {len(row[1])} cells, where the table has {width} columns. "
        "Put quotation marks around a cell that holds the separator."
    )


def text_rows(
    path: Path, lines: Iterator[str], is_heading: Callable[[str], bool] = lambda _: False
) -> tuple[Iterator[Row], str]:
    """The rows and their separator, which is empty for a single column.

    Prose is full of commas, so a line with a cell that `is_heading` knows tells the separator best.
    """
    first = list(islice(lines, HEADER_WITHIN))
    if first and (declared := _DECLARED.fullmatch(first[0])):
        first[0], separator = "\n", declared[1]
    else:
        separator = _separator(first, is_heading)
    lines = chain(first, lines)
    if separator in ("\t", ""):
        return tab_rows(lines, divided=bool(separator)), separator
    return _csv_rows(path, lines, separator), separator


def _separator(lines: Sequence[str], is_heading: Callable[[str], bool]) -> str:
    bare = re.split(r"\r\n?|\n", _QUOTED_CELL.sub("", "".join(lines)))
    # Names are full of commas too, so a tab or semicolon that divides the lines as evenly is the better guess.
    likeliest = sorted(_SEPARATORS, key=lambda separator: -_evenly_divided(bare, separator))
    is_alone = False
    for line in islice(filter(str.strip, lines), _TITLE_LINES):
        for separator in (*likeliest, "|"):
            # A lone "Notes" is a title if a header follows, and else the heading of prose.
            is_prose = is_alone and f"{separator} " in line
            if separator in line and not is_prose and any(map(is_heading, line.split(separator))):
                return separator
        is_alone |= is_heading(line)
    return "" if is_alone else likeliest[0]


def _evenly_divided(lines: Sequence[str], separator: str) -> int:
    counts = Counter(line.count(separator) for line in lines)
    return max((lines for separators, lines in counts.items() if separators), default=0)


def tab_rows(lines: Iterable[str], *, divided: bool = True) -> Iterator[Row]:
    """In such files a quotation mark is mostly just text, which a CSV parser would run on from."""
    numbered: Iterator[tuple[int, str]] = enumerate(lines, 1)
    unread: list[tuple[int, str]] = []
    width = 0
    while entry := unread.pop() if unread else next(numbered, None):
        number, line = entry
        if '"' not in line:
            cells = line.split("\t") if divided else [line]
        else:
            while _OPEN_CELL.search(line) and (rest := _rest_of_cell(line, width, unread, numbered)):
                line += rest
            cells = line.split("\t") if divided else [line]
            if divided and len(cells) != width:
                cells = [bare or quoted.replace('""', '"') for quoted, bare in _TAB_CELL.findall(line)]
            else:
                cells = [m[1].replace('""', '"') if (m := _QUOTED.fullmatch(c.strip())) else c for c in cells]
        width = max(width, len(cells))
        yield number, [cell.strip() for cell in cells]


def _rest_of_cell(line: str, width: int, unread: list[tuple[int, str]], numbered: Iterator[tuple[int, str]]) -> str:
    """The lines up to the one that closes the open cell. If it is no quoted cell, they are put back on `unread`."""
    taken: list[tuple[int, str]] = []
    while len(taken) < _MAX_LINES_IN_CELL and (entry := unread.pop() if unread else next(numbered, None)):
        taken.append(entry)
        are_rows = 0 < width - 1 == entry[1].count("\t") == line.count("\t")
        if are_rows or not (rest := _REST_OF_CELL.match(entry[1])):
            break
        if rest[1]:
            return "".join(text for _, text in taken)
    unread += reversed(taken)
    return ""


def _csv_rows(path: Path, lines: Iterable[str], separator: str) -> Iterator[Row]:
    # The module's own limit is shorter than an article, and can only be set for the whole process.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    reader, number = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True), 1
    try:
        for cells in reader:
            yield number, [cell.strip() for cell in cells]
            number = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {number}: {error}. Check the quotation marks from there on.") from error


def sheets(path: Path, file: BinaryIO) -> Iterator[Sheet]:
    """Those that are not empty."""
    from python_calamine import CalamineError, CalamineWorkbook

    from ontoloom.formats.archives import check_sheets, opened_archive

    if first_bytes(file, 4) == ZIP:
        with opened_archive(path, file) as archive:
            check_sheets(path, archive)
        file.seek(0)
    try:
        with CalamineWorkbook.from_filelike(file) as book:
            for name in book.sheet_names:
                cells = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
                if any(cell_text(cell) for row in cells for cell in row):
                    rows = ((number, list(map(cell_text, row))) for number, row in enumerate(cells, 1))
                    yield Sheet(name, f"{path}, sheet {name!r}", rows)
    except CalamineError as error:
        raise InputError(f"{path}: not a readable spreadsheet ({error}). Save it again, as xlsx or CSV.") from error


def cell_text(cell: object) -> str:
    if isinstance(cell, date):
        return cell.isoformat()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()
