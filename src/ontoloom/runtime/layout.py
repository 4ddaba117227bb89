"""What in a text is not running prose, told from the text alone, so that it holds for every format."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from operator import itemgetter

from ontoloom.core.document import Span
from ontoloom.runtime.citations import citation_marks
from ontoloom.runtime.grids import BAR, Row, table_rows
from ontoloom.runtime.references import reference_lists

_EMPTY_LINE = re.compile(r"\n[ \t\r]*+\n")
_NOTE_MARK = re.compile(r"[†‡∗]")
_BAR = re.compile(re.escape(BAR))
# A paper's authors share one address: {ada,charles}@example.org.
_MAILBOXES = re.compile(r"\{[^{}]{1,300}+\}@[\w.-]+")


@dataclass(frozen=True)
class Layout:
    """Each of its sequences is in text order, without overlaps."""

    references: Sequence[Span] = ()
    rows: Sequence[Row] = ()
    nameless: Sequence[Span] = ()
    """What no name lies in or runs across: reference lists, citation marks, the borders of paragraphs and cells."""


def layout_of(text: str) -> Layout:
    references, rows = reference_lists(text), table_rows(text)
    nameless = [*references, *citation_marks(text, bool(references))]
    nameless += (found.span() for pattern in (_EMPTY_LINE, _NOTE_MARK, _MAILBOXES) for found in pattern.finditer(text))
    nameless += (bar.span() for row in rows for bar in _BAR.finditer(text, row.start, row.end))
    return Layout(references, rows, _merged(nameless))


def touching(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """Those of a layout's spans that overlap the given one."""
    return spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]


def _merged(spans: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
