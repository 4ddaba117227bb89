"""Tables of facts or of a vocabulary's entries: what their columns mean."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial

from ontoloom.core.errors import InputError
from ontoloom.formats.knowledge.claims import LISTED, NOTHING, OTHER_ID, PARENT, SYNONYM, UNNAMED, Claim, Keep, Term
from ontoloom.formats.rows import Row, find_header, plain_heading, too_many_cells

log = logging.getLogger(__name__)

_Reader = Callable[[Iterable[Row]], Iterator[Claim]]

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


@dataclass(frozen=True)
class Table:
    """Its body can be gone through once."""

    header: list[str]
    body: Iterable[Row]
    read: _Reader

    @classmethod
    def of(cls, place: str, rows: Iterator[Row]) -> Table:
        found, rows = find_header(rows, partial(_as_header, place))
        if found:
            return cls(found[0], (row for row in rows if row[1] != ["#"]), found[1])
        line = next((number for number, cells in rows if sum(map(bool, cells)) > 1), 1)
        raise InputError(
            f"{place}, line {line}: no header that says what the columns hold. Name them head, relation, tail for "
            "facts; name, id, type, synonyms for a vocabulary; or keep two columns, each under its type."
        )

    @classmethod
    def of_bare_facts(cls, place: str, rows: Iterator[Row]) -> Table:
        return cls([], rows, partial(_facts, place, {"head": 0, "relation": 1, "tail": 2}, 3))

    def claims(self) -> Iterator[Claim]:
        return self.read(self.body)

    def kept_rows(self, keep: Keep) -> Iterator[list[str]]:
        """The header, and each row whose first claim is to be kept."""
        yield from [self.header] if self.header else []
        unjudged: list[list[str]] = []

        def noted() -> Iterator[Row]:
            for row in self.body:
                unjudged[:] = [row[1]]
                yield row

        for claim in self.read(noted()):
            if unjudged and keep(claim):
                yield unjudged[0]
            unjudged.clear()


def _as_header(place: str, first: Sequence[Row], at: int) -> tuple[list[str], _Reader] | None:
    cells = first[at][1]
    # CTD puts its header in a comment.
    header = [cell.lstrip("# ") for cell in cells]
    filled = [column for column, cell in enumerate(header) if cell]
    if {"head", "relation", "tail"} <= (columns := _columns(header, _FACT_COLUMNS)).keys():
        return header, partial(_facts, place, columns, len(header))
    kind = next((name[1] for cell in header if (name := _ENTRY_NAME.fullmatch(cell))), "")
    columns = _columns(header, {role: form.format(plain_heading(kind)) for role, form in _ENTRY_COLUMNS.items()})
    if "name" in columns and (len(columns) > 1 or all(sum(map(bool, row)) <= 1 for _, row in first)):
        return header, partial(_entries, place, columns, len(header), kind)
    if len(filled) == 2 and _is_two_columns(filled, first[at:]) and not cells[0].startswith("#"):
        return header, partial(_pairs, place, header, filled[0], filled[1])
    return None


def _is_two_columns(filled: Sequence[int], rows: Sequence[Row]) -> bool:
    """Most rows, since a stray separator is that row's fault and not the header's."""
    sizes = [sum(map(bool, cells)) for _, cells in rows if any(cells)]
    return 2 * sum(size <= len(filled) for size in sizes) > len(sizes)


def _columns(header: Sequence[str], forms: Mapping[str, str]) -> dict[str, int]:
    headings = list(enumerate(map(plain_heading, header)))[::-1]
    return {role: at for role, form in forms.items() for at, heading in headings if re.fullmatch(form, heading)}


def _checked(place: str, rows: Iterable[Row], width: int, needed: Mapping[str, int]) -> Iterator[list[str]]:
    """The rows that are not empty, each with an empty cell at index -1 for the columns that the table lacks."""
    padding = [""] * (width + 1)
    for number, cells in rows:
        if any(cells[width:]):
            raise too_many_cells(place, (number, cells), width)
        cells = cells + padding
        if all(map(cells.__getitem__, needed.values())):
            yield cells
        elif any(cells):
            missing = next(name for name, column in needed.items() if not cells[column])
            raise InputError(f"{place}, line {number}: the row has no {missing}. Fill it in, or delete the row.")


def _facts(place: str, columns: Mapping[str, int], width: int, rows: Iterable[Row]) -> Iterator[Claim]:
    head, relation, tail, head_type, tail_type, head_id, tail_id = (columns.get(role, -1) for role in _FACT_COLUMNS)
    named = cache(Term)
    for cells in _checked(place, rows, width, {"head": head, "relation": relation, "tail": tail}):
        yield (
            Term(cells[head], cells[head_type], cells[head_id]),
            named(cells[relation]),
            Term(cells[tail], cells[tail_type], cells[tail_id]),
        )


def _pairs(place: str, header: Sequence[str], head: int, tail: int, rows: Iterable[Row]) -> Iterator[Claim]:
    relation = Term(f"has {header[tail].lower()}", UNNAMED)
    # Nothing tells a header from a first fact, so the user is shown which it was taken for.
    log.info("%s: read as facts from the type %r to the type %r.", place, header[head], header[tail])
    for cells in _checked(place, rows, len(header), {header[head]: head, header[tail]: tail}):
        yield Term(cells[head], header[head]), relation, Term(cells[tail], header[tail])


def _entries(place: str, columns: Mapping[str, int], width: int, kind: str, rows: Iterable[Row]) -> Iterator[Claim]:
    name, identifier, own_kind, synonyms, parents, other_ids = (columns.get(role, -1) for role in _ENTRY_COLUMNS)
    for cells in _checked(place, rows, width, {"name": name}):
        entry = Term(cells[name], cells[own_kind] or kind, cells[identifier])
        yield entry, LISTED, NOTHING
        # A parent may be given by its id or by its name.
        for relation, column in ((SYNONYM, synonyms), (PARENT, parents), (OTHER_ID, other_ids)):
            yield from ((entry, relation, Term(value)) for value in _LIST.split(cells[column]) if value)
