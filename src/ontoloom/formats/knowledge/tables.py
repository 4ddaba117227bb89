"""Tables of facts or of a vocabulary's entries: CSV, TSV, spreadsheets, and K-BERT's `.spo`."""

import csv
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

from ontoloom.core.errors import InputError
from ontoloom.formats.knowledge.claims import LISTED, NOTHING, OTHER_ID, PARENT, SYNONYM, UNNAMED, Claim, Term

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]
"""A line's number, and its cells without the space around them."""

_HEADER_WITHIN = 200
_SEPARATORS = "\t,;"
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')
_FACT_COLUMNS = {
    "head": "(?:head|subject)(?:name|label)?",
    "relation": "(?:relation|predicate)(?:name|label|type)?",
    "tail": "(?:tail|object)(?:name|label)?",
    "head_type": "(?:head|subject)type",
    "tail_type": "(?:tail|object)type",
    "head_id": "(?:head|subject)id",
    "tail_id": "(?:tail|object)id",
}
# `{0}` is what the table calls its entries, as in DiseaseName and DiseaseID.
_ENTRY_COLUMNS = {
    "name": "{0}(?:pref|preferred)?(?:name|label|term)",
    "id": "(?:{0}|class|concept)?(?:id|identifier|code|iri|uri)",
    "type": "(?:{0}|entity|semantic)?(?:types?|category)",
    "synonyms": "(?:{0})?(?:synonyms?|alias(?:es)?|altlabels?|othernames)",
    "parents": "parent(?:{0})?(?:id)?s?",
    "other_ids": "(?:alt|other)(?:{0})?ids?",
}
_ENTRY_NAME = re.compile(r"(.*?)[\W_]*(?:(?:pref|preferred)[\W_]*)?(?:name|label|term)", re.IGNORECASE)
_LIST = re.compile(r"\s*[|\n]\s*|;\s+")


def read_text_table(path: Path, lines: Iterator[str]) -> Iterator[Claim]:
    if path.suffix.lower() == ".spo":
        return _facts(str(path), _tab_rows(lines), {"head": 0, "relation": 1, "tail": 2}, 3)
    first = list(islice(lines, _HEADER_WITHIN))
    # Names are full of commas, so a tab or semicolon that divides the lines as evenly is the better guess.
    separator = max(_SEPARATORS, key=lambda separator: _evenly_divided(first, separator))
    lines = chain(first, lines)
    return _table(str(path), _tab_rows(lines) if separator == "\t" else _csv_rows(path, lines, separator))


def read_workbook(path: Path) -> Iterator[Claim]:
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
            yield from _table(f"{path}, sheet {name!r}", iter(rows))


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


def _table(place: str, rows: Iterator[Row]) -> Iterator[Claim]:
    first = list(islice(rows, _HEADER_WITHIN))
    used = {column for _, cells in first if sum(map(bool, cells)) > 1 for column, cell in enumerate(cells) if cell}
    for at, (_, cells) in enumerate(first):
        # CTD puts its header in a comment.
        header = [cell.lstrip("# ") for cell in cells]
        body = (row for row in chain(first[at + 1 :], rows) if row[1] != ["#"])
        filled = [column for column, cell in enumerate(header) if cell]
        if {"head", "relation", "tail"} <= (columns := _columns(header, _FACT_COLUMNS)).keys():
            return _facts(place, body, columns, len(header))
        kind = next((name[1] for cell in header if (name := _ENTRY_NAME.fullmatch(cell))), "")
        columns = _columns(header, {role: form.format(_plain(kind)) for role, form in _ENTRY_COLUMNS.items()})
        if "name" in columns and (len(columns) > 1 or not used):
            return _entries(place, body, columns, len(header), kind)
        if len(filled) == 2 and _is_two_columns(filled, first[at:]) and not cells[0].startswith("#"):
            return _pairs(place, body, header, *filled)
    line = next((number for number, cells in first if sum(map(bool, cells)) > 1), 1)
    raise InputError(
        f"{place}, line {line}: no header that says what the columns hold. Name them head, relation, tail for facts; "
        "name, id, type, synonyms for a vocabulary; or keep two columns, each under its type."
    )


def _is_two_columns(filled: Sequence[int], rows: Sequence[Row]) -> bool:
    """Most rows, since a stray separator is that row's fault and not the header's."""
    sizes = [sum(map(bool, cells)) for _, cells in rows if any(cells)]
    return 2 * sum(size <= len(filled) for size in sizes) > len(sizes)


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()


def _columns(header: Sequence[str], forms: Mapping[str, str]) -> dict[str, int]:
    headings = list(enumerate(map(_plain, header)))[::-1]
    return {role: at for role, form in forms.items() for at, heading in headings if re.fullmatch(form, heading)}


def _checked(place: str, rows: Iterable[Row], width: int, needed: Mapping[str, int]) -> Iterator[list[str]]:
    """The rows that are not empty, each with an empty cell at index -1 for the columns that the table lacks."""
    padding = [""] * (width + 1)
    for number, cells in rows:
        if any(cells[width:]):
            raise InputError(
                f"{place}, line {number}: {len(cells)} cells, where the table has {width} columns. "
                "Put quotation marks around a name that holds the separator."
            )
        cells = cells + padding
        if all(map(cells.__getitem__, needed.values())):
            yield cells
        elif any(cells):
            missing = next(name for name, column in needed.items() if not cells[column])
            raise InputError(f"{place}, line {number}: the row has no {missing}. Fill it in, or delete the row.")


def _facts(place: str, rows: Iterable[Row], columns: Mapping[str, int], width: int) -> Iterator[Claim]:
    head, relation, tail, head_type, tail_type, head_id, tail_id = (columns.get(role, -1) for role in _FACT_COLUMNS)
    named = cache(Term)
    for cells in _checked(place, rows, width, {"head": head, "relation": relation, "tail": tail}):
        yield (
            Term(cells[head], cells[head_type], cells[head_id]),
            named(cells[relation]),
            Term(cells[tail], cells[tail_type], cells[tail_id]),
        )


def _pairs(place: str, rows: Iterable[Row], header: Sequence[str], head: int, tail: int) -> Iterator[Claim]:
    relation = Term(f"has {header[tail].lower()}", UNNAMED)
    # Nothing tells a header from a first fact, so the user is shown which it was taken for.
    log.info("%s: read as facts from the type %r to the type %r.", place, header[head], header[tail])
    for cells in _checked(place, rows, len(header), {header[head]: head, header[tail]: tail}):
        yield Term(cells[head], header[head]), relation, Term(cells[tail], header[tail])


def _entries(place: str, rows: Iterable[Row], columns: Mapping[str, int], width: int, kind: str) -> Iterator[Claim]:
    name, identifier, own_kind, synonyms, parents, other_ids = (columns.get(role, -1) for role in _ENTRY_COLUMNS)
    for cells in _checked(place, rows, width, {"name": name}):
        entry = Term(cells[name], cells[own_kind] or kind, cells[identifier])
        yield entry, LISTED, NOTHING
        # A parent may be given by its id or by its name.
        for relation, column in ((SYNONYM, synonyms), (PARENT, parents), (OTHER_ID, other_ids)):
            yield from ((entry, relation, Term(value)) for value in _LIST.split(cells[column]) if value)
