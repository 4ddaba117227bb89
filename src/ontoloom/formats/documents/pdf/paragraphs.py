"""Lines joined into paragraphs, across columns and pages and past the notes and tables in between."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from ontoloom.formats.documents.pdf.layout import BULLET, Line

Paragraph = list[Line]

_ENDED = re.compile(r"[.!?:。！？][\"'”’)\]]*(?: [\d,–-]+)?\Z")
_CAPTION = re.compile(r"(?:Table|Tab\.|Figure|Fig\.) ?[\dIVX]+")
_MAX_IN_BETWEEN = 80
_TELLING_CHARACTERS = 30


def paragraphs(columns: Sequence[Sequence[Line]]) -> list[Paragraph]:
    steps: defaultdict[int, Counter[float]] = defaultdict(Counter)
    for a, b in (pair for column in columns for pair in pairwise(column)):
        if _same_size(a.size, b.size) and not a.is_row and b.y - a.y < 2.6 * a.size and not _ENDED.search(a.text):
            steps[round(a.size)][round((b.y - a.y) / a.size, 1)] += len(a.text)
    leadings = {
        size: counts.most_common(1)[0][0] for size, counts in steps.items() if counts.total() > _TELLING_CHARACTERS
    }
    done: list[Paragraph] = []
    # The last lines of paragraphs that stop in mid-sentence, and of those that another may go on around.
    unfinished: set[Line] = set()
    floating: set[Line] = set()
    for column in columns:
        for number, paragraph in enumerate(_of_column(column, leadings)):
            first, last = paragraph[0], paragraph[-1]
            at = None if first.is_row or _CAPTION.match(first.text) else _previous(done, floating, first)
            if at is not None and done[at][-1] in unfinished and _goes_on(done[at:], first, opens_column=not number):
                _resume(done, at, paragraph)
            else:
                done.append(paragraph)
                # A short line may be a label within a figure.
                is_label = first is last and not _is_full(first, column) and not _ENDED.search(first.text)
                if first.is_row or _CAPTION.match(first.text) or is_label:
                    floating.add(last)
            if _is_full(last, column) and not _ENDED.search(last.text):
                unfinished.add(last)
    return done


def _previous(done: Sequence[Paragraph], floating: Collection[Line], line: Line) -> int | None:
    """The index of the last paragraph in the line's size, unless a larger one has come since."""
    for at in reversed(range(max(len(done) - _MAX_IN_BETWEEN, 0), len(done))):
        last = done[at][-1]
        if _same_size(last.size, line.size):
            if last not in floating:
                return at
        elif last.size > line.size and not last.is_row:
            break
    return None


def _same_size(a: float, b: float) -> bool:
    return abs(a - b) < 0.06 * max(a, b)


def _is_full(line: Line, column: Iterable[Line]) -> bool:
    width = max(other.right for other in column) - line.left
    return line.right - line.left > max(0.75 * width, 9 * line.size)


def _goes_on(since: Sequence[Paragraph], line: Line, *, opens_column: bool) -> bool:
    """Whether the line continues the first of these paragraphs."""
    stopped = since[0][-1]
    is_elsewhere = line.page != stopped.page or line.y < stopped.y or len(since) > 1
    if line.page > stopped.page + 1 or _opens_item(line):
        return False
    # Its page's notes must go before it, which they cannot if it began on the page before.
    if since[0][0].page < stopped.page < line.page and any(other[0].page == stopped.page for other in since[1:]):
        return False
    is_next = opens_column and all(other[0].size < line.size for other in since[1:])
    return line.text[0].islower() or (is_elsewhere and is_next and line.right - line.left > 9 * line.size)


def _resume(done: list[Paragraph], at: int, rest: Paragraph) -> None:
    """What stood in between keeps its page, and so goes before or after the whole."""
    start, *between = done[at:]
    earlier = [other for other in between if other[0].page < rest[0].page]
    done[at:] = [*earlier, start + rest, *between[len(earlier) :]]


def _opens_item(line: Line) -> bool:
    return bool(BULLET.fullmatch(line.text.partition(" ")[0]))


def _of_column(column: Sequence[Line], leadings: Mapping[int, float]) -> Iterator[Paragraph]:
    start = 0
    for at in range(1, len(column)):
        if _is_break(column, at, leadings.get(round(column[at].size), 1.2)):
            yield list(column[start:at])
            start = at
    yield list(column[start:])


def _is_break(column: Sequence[Line], at: int, leading: float) -> bool:
    above, line = column[at - 1], column[at]
    size = max(above.size, line.size)
    if above.is_row or line.is_row or line.y - above.y > (max(leading, 1.2) + 0.25) * size:
        return True
    is_ended = _ENDED.search(above.text)
    near = [other for other in column[max(at - 6, 0) : at + 6] if not other.is_row]
    runs_on = line.text[0].islower() and not is_ended and not _opens_item(line)
    # A line of mostly smaller type, such as code, is still part of its sentence; a heading is short.
    if above.text.endswith("-") or (runs_on and (above.size < 1.15 * line.size or _is_full(above, near))):
        return False
    if not _same_size(above.size, line.size) or (_opens_item(line) and (is_ended or not line.text[0].isalnum())):
        return True
    near = [other for other in near if _same_size(other.size, line.size)]
    # The next word would have fitted on the line above, with room to spare.
    word = (line.right - line.left) * (len(line.text.partition(" ")[0]) + 1) / len(line.text)
    is_centred = abs(above.left + above.right - line.left - line.right) < line.size < line.left - above.left
    if max(other.right for other in near) - above.right > word + (1 if is_ended else 3) * line.size:
        return True
    is_indented = line.left - above.left > 0.7 * line.size and not is_centred and not _opens_item(above)
    # With a hanging indent, the line after the indented one does not come back.
    is_indented &= at + 1 == len(column) or column[at + 1].left < line.left - 1 or bool(_ENDED.search(line.text))
    is_outdented = above.left - line.left > 0.7 * line.size and at > 1 and abs(column[at - 2].left - above.left) < 1
    return bool(is_ended and (is_indented or is_outdented))
