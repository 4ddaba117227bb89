"""A review's decisions, cut into the passages that a model can learn from."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ontoloom.core.document import Document, Span
from ontoloom.core.excerpts import excerpt, is_within, overlap
from ontoloom.core.sentences import sentence_spans
from ontoloom.graph.decisions import marks_of
from ontoloom.graph.marks import Finished, Mark, Marked, MentionMark
from ontoloom.graph.writing import decode_line

# An abstract stays whole.
_MAX_WHOLE, _PASSAGE_CHARACTERS = 3000, 1200


class Lesson(NamedTuple):
    decided: Document
    """The passage, with just what the user said of it."""
    is_finished: bool
    text: str
    """Of the whole document, which `span` and `marks` point into."""
    span: Span
    marks: Sequence[Mark]


def lessons(database: sqlite3.Connection) -> Iterator[Lesson]:
    for digest, line in database.execute(_REVIEWED):
        document, marks = decode_line(line), marks_of(database, [digest])[digest]
        marked = Marked(document, marks)
        decided = marked.decided()
        for span in dict.fromkeys(marked.finished):
            yield Lesson(excerpt(decided, span), True, document.text, span, marks)
        loose = [m for m in marks if (own := _extent(m)) and not any(is_within(own, done) for done in marked.finished)]
        if loose:
            decided = Marked(document, loose).decided()
            for span in _passages(document.text, sorted(filter(None, map(_extent, loose)))):
                yield Lesson(excerpt(decided, span), False, document.text, span, marks)


def unreviewed(database: sqlite3.Connection, count: int) -> Iterator[str]:
    """Passages that no one has decided on, from as many documents as possible. Their order is as good as random."""
    rests = []
    for (line,) in database.execute(_UNREVIEWED, (count,)):
        text = decode_line(line).text
        starts = range(0, len(text), _MAX_WHOLE)
        spans = _passages(text, [(start, start + _PASSAGE_CHARACTERS) for start in starts[:: len(starts) // count + 1]])
        rests += [(turn, text[slice(*span)]) for turn, span in enumerate(spans)]
    return (text for _, text in sorted(rests, key=lambda rest: rest[0])[:count])


def _extent(mark: Mark) -> Span | None:
    if isinstance(mark, Finished):
        return None
    ends = [mark.mention] if isinstance(mark, MentionMark) else [mark.head, mark.tail]
    offsets = [offset for end in ends for offset in end.span or ()]
    return (min(offsets), max(offsets)) if offsets else None


def _passages(text: str, extents: Sequence[Span]) -> list[Span]:
    """The whole sentences of each extent, joined where they meet. The extents come in order."""
    if len(text) <= _MAX_WHOLE:
        return [(0, len(text))]
    sentences, passages = sentence_spans(text), list[Span]()
    for extent in extents:
        if own := [span for span in sentences if overlap(span, extent)]:
            start, end = own[0][0], own[-1][1]
            if passages and start < passages[-1][1]:
                start, end = passages[-1][0], max(end, passages.pop()[1])
            passages.append((start, end))
    return passages


_REVIEWED = """
SELECT digest, min(line) FROM documents WHERE digest IN (SELECT digest FROM marks) GROUP BY digest ORDER BY digest
"""
_UNREVIEWED = "SELECT line FROM documents WHERE digest NOT IN (SELECT digest FROM marks) ORDER BY document LIMIT ?"
