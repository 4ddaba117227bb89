"""A page's pieces in reading order: down each column, and across each row of a table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from ontoloom.formats.documents.pdf.pieces import Piece

BULLET = re.compile(r"[•◦▪■●○‣∗*†‡–\ue000-\uf8ff-]|\(?(?:\d{1,3}(?:\.\d+)*|[A-Za-z])[.)]|\[\d+\]")

_PROSE_WIDTH = 9
_COLUMN_LINES = 2
_MAX_CUTS = 6
_NUMBERING = re.compile(rf"{BULLET.pattern}|\d{{1,2}}(?:\.\d+)*")


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    left: float
    right: float
    y: float
    size: float
    is_row: bool
    page: int


def baselines(pieces: Iterable[Piece]) -> list[list[Piece]]:
    """From the top down, each from left to right."""
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.y):
        if lines and piece.y - lines[-1][0].y < 0.5 * min(piece.size, lines[-1][0].size):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda piece: piece.left) for line in lines]


def columns(pieces: Sequence[Piece], page: int) -> list[list[Line]]:
    """Whatever spans the columns, such as a title or a wide table, is a column of its own."""
    return [sorted(_lines(column, page), key=lambda line: line.y) for column in _cut(pieces, _MAX_CUTS) if column]


def _is_prose(piece: Piece) -> bool:
    return piece.right - piece.left > _PROSE_WIDTH * piece.size


def _cut(pieces: Sequence[Piece], cuts: int) -> Iterator[Sequence[Piece]]:
    if not cuts or (gutter := _gutter(pieces)) is None:
        yield pieces
        return
    across: list[Piece] = []
    for spans, lines in groupby(baselines(pieces), lambda line: _spans(line, gutter)):
        band = [piece for line in lines for piece in line]
        left, right = [p for p in band if p.left < gutter], [p for p in band if p.left >= gutter]
        if spans or not _are_columns(left, right):
            across += band
            continue
        yield from _cut(across, cuts - 1)
        across = []
        yield from _cut(left, cuts - 1)
        yield from _cut(right, cuts - 1)
    yield from _cut(across, cuts - 1) if len(across) < len(pieces) else [across]


def _gutter(pieces: Sequence[Piece]) -> float | None:
    """Just left of where most lines start that have other lines wholly to their left."""
    prose = list(filter(_is_prose, pieces))
    starts = Counter(round(piece.left) for piece in prose)

    def support(x: float) -> int:
        return min(sum(piece.right <= x for piece in prose), sum(piece.left >= x for piece in prose))

    best = max((x - 2 for x, _ in starts.most_common(12)), key=lambda x: (support(x), -x), default=None)
    if best is None or not support(best):
        return None
    edge = max(piece.right for piece in prose if piece.right <= best)
    return (edge + best) / 2


def _spans(line: Sequence[Piece], gutter: float) -> bool:
    """A row of a wide table does too, though the gutter may pass between its cells."""
    if any(piece.left < gutter < piece.right for piece in line):
        return True
    return len(line) > 2 and any(
        a.right <= gutter <= b.left and b.drawn == a.drawn + 1 and not (_is_prose(a) or _is_prose(b))
        for a, b in pairwise(line)
    )


def _are_columns(left: Sequence[Piece], right: Sequence[Piece]) -> bool:
    """As against a table with wide cells, which is drawn row by row."""
    sides = [list(filter(_is_prose, side)) for side in (left, right)]
    if len(sides[0]) < _COLUMN_LINES or not right or min(piece.y for piece in right) > max(piece.y for piece in left):
        return False
    on_left = {piece.drawn for piece in left}
    drawn = sorted([*left, *right], key=lambda piece: piece.drawn)
    runs = [list(run) for _, run in groupby(drawn, lambda piece: piece.drawn in on_left)]
    rows = [(a, b) for a, b in pairwise(runs) if a[0].drawn in on_left and abs(a[0].y - b[0].y) < a[0].size]
    if len(rows) < 2:
        return bool(sides[1])
    # Some programs draw columns line by line as well. Then sentences run on from each line to the next.
    is_line_by_line = 3 * len(rows) > 2 * min(len(baselines(left)), len(baselines(right)))
    return is_line_by_line and all(side and 3 * sum(map(_runs_on, side)) >= len(side) for side in sides)


def _runs_on(piece: Piece) -> bool:
    return piece.text[0].isalpha() and not piece.text[0].isupper()


def _lines(pieces: Sequence[Piece], page: int) -> Iterator[Line]:
    def line(cells: Sequence[Sequence[Piece]], is_row: bool) -> Line:
        text = (" | " if is_row else " ").join("\n".join(piece.text for piece in cell) for cell in cells)
        main = max((cell[0] for cell in cells), key=lambda piece: len(piece.text))
        right = max(piece.right for cell in cells for piece in cell)
        return Line(text, cells[0][0].left, right, main.y, main.size, is_row, page)

    wrapped = list(_wrapped_rows(pieces))
    yield from (line(cells, True) for cells in wrapped)
    taken = {piece.drawn for cells in wrapped for cell in cells for piece in cell}
    rows = baselines(pieces)
    for at, row in enumerate(rows):
        if rest := [piece for piece in row if piece.drawn not in taken]:
            yield line([[piece] for piece in rest], _is_row(rest, [*rows[max(at - 1, 0) : at], *rows[at + 1 : at + 2]]))


def _is_row(line: Sequence[Piece], neighbours: Sequence[Sequence[Piece]]) -> bool:
    """Justified text has wide gaps too, but not one above another."""
    if len(line) < 2 or (len(line) == 2 and _is_item(line)):
        return False
    gaps = [(a.right, b.left) for a, b in pairwise(line)]
    others = [(a.right, b.left) for other in neighbours if not _is_item(other) for a, b in pairwise(other)]
    lined_up = sum(any(min(end, to) - max(start, at) > 0.5 * line[0].size for at, to in others) for start, end in gaps)
    wide = sum(end - start > 2.5 * line[0].size for start, end in gaps)
    is_justified = len(line) == 2 and all(map(_is_prose, line)) and not wide
    return wide > 0 or (2 * lined_up > len(gaps) and not is_justified and not all(map(_runs_on, line[1:])))


def _is_item(line: Sequence[Piece]) -> bool:
    """Of a list, or a numbered heading."""
    return (
        len(line) == 2 and bool(_NUMBERING.fullmatch(line[0].text)) and line[1].left - line[0].left < 4 * line[1].size
    )


def _wrapped_rows(pieces: Sequence[Piece]) -> Iterator[list[list[Piece]]]:
    """Rows with a cell of several lines. Each cell is drawn whole, and then the one to its right."""
    stacks: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.drawn):
        if stacks and _is_just_below(stacks[-1][-1], piece):
            stacks[-1].append(piece)
        else:
            stacks.append([piece])
    rows: list[list[list[Piece]]] = []
    for stack in stacks:
        if rows and _is_beside(rows[-1][-1], stack):
            rows[-1].append(stack)
        else:
            rows.append([stack])
    for cells in rows:
        later_lines = [piece for cell in cells for piece in cell[1:]]
        # A table that is drawn column by column also gives stacks side by side.
        are_columns = min(map(len, cells)) > 2 and 2 * sum(map(_runs_on, later_lines)) < len(later_lines)
        if len(cells) > 1 and later_lines and not are_columns and not _is_item([cell[0] for cell in cells]):
            yield cells


def _is_just_below(upper: Piece, lower: Piece) -> bool:
    return 0.5 < (lower.y - upper.y) / lower.size < 1.5 and upper.left < lower.right and lower.left < upper.right


def _is_beside(left: Sequence[Piece], right: Sequence[Piece]) -> bool:
    is_level = left[0].y - left[0].size < right[-1].y and right[0].y - right[0].size < left[-1].y
    return is_level and max(piece.right for piece in left) < min(piece.left for piece in right)
