"""Which of a table's columns, or of a record's keys, hold the text and the id."""

import logging
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from ontoloom.core.document import Document
from ontoloom.formats.rows import plain_heading

log = logging.getLogger(__name__)

_TITLES = ("title", "articletitle", "documenttitle", "headline", "标题", "题名")
_ABSTRACTS = ("abstract", "abstracttext", "abstractnote", "摘要")
_BODIES = (
    *("fulltext", "body", "bodytext", "content", "contents", "pagecontent", "article", "document", "passage"),
    *("paragraph", "sentence", "文本", "正文", "内容"),
)
# As often a remark on a text as the text itself, so they count only where nothing else does.
_REMARKS = (
    "narrative",
    "description",
    "summary",
    "message",
    "review",
    "report",
    "comment",
    "comments",
    "note",
    "notes",
)
_IDS = ("id", "docid", "documentid", "articleid", "paperid", "recordid", "pmid", "pubmedid", "pmcid", "uid", "doi")
_KNOWN = frozenset(("text", *_TITLES, *_ABSTRACTS, *_BODIES, *_REMARKS))
# One missing id makes a data frame write all the others with a decimal point.
_WHOLE_NUMBER = re.compile(r"\A(\d+)\.0\Z")
_PROSE_BYTES = 40
_NAMES_SHOWN = 30

Record = Mapping[str, Any]


def names_text(heading: str) -> bool:
    return len(heading) < 40 and plain_heading(heading) in _KNOWN


@lru_cache(maxsize=1000)
def names_main_text(heading: str) -> bool:
    return plain_heading(heading) in ("text", *_ABSTRACTS, *_BODIES)


class Columns(NamedTuple):
    texts: tuple[str, ...]
    id: str | None


def choose_columns(place: str, names: Sequence[str], sample: Sequence[Record]) -> Columns:
    """Raises `ValueError` if none is named as a text, and not just one holds prose."""
    by_heading = {plain_heading(name): name for name in reversed(names)}

    def first(headings: Sequence[str]) -> list[str]:
        named = [by_heading[heading] for heading in headings if heading in by_heading]
        return sorted(named, key=lambda name: name not in prose)[:1]

    prose = [name for name in names if _is_prose([record.get(name) for record in sample])]
    title = first(_TITLES)
    # A short `document` or `article` beside an abstract is a file's name or a number.
    parts = first(_ABSTRACTS) + [name for name in first(_BODIES) if name in prose or not first(_ABSTRACTS)]
    others = [name for name in prose if name not in title]
    if "text" in by_heading:
        texts = [by_heading["text"]]
    elif parts and (first(_ABSTRACTS) or parts[0] in prose or not others):
        texts = title + parts
    elif (remark := first(_REMARKS)) and (remark[0] in prose or not others):
        texts = title + remark
    elif len(others) == 1 or (title and not others):
        texts = title + others
    else:
        listed = ", ".join(repr(name[:40]) for name in (others or names)[:_NAMES_SHOWN]) or "nothing"
        raise ValueError(f"{listed} could each be the text" if others else f"there is no text among {listed}")
    if unread := [name for name in others if name not in texts]:
        log.info("%s: the text is %s. Only kept as metadata: %s.", place, _listed(texts), _listed(unread))
    elif not all(map(names_text, texts)):
        log.info("%s: the text is %s, as nothing else holds prose.", place, _listed(texts))
    return Columns(tuple(texts), next((by_heading[heading] for heading in _IDS if heading in by_heading), None))


def _listed(names: Sequence[str]) -> str:
    return " and ".join(map(repr, names))


def _is_prose(values: Sequence[object]) -> bool:
    """Long enough, and in words: a link or a checksum is not."""
    texts = [text for value in values if (text := _text(value))]
    worded = sum(len(text.encode()) for text in texts if text.count(" ") >= 2 or not text.isascii())
    return worded >= _PROSE_BYTES * len(texts) > 0


def _text(value: object) -> str | None:
    """A list of texts is a text's paragraphs."""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        return "\n\n".join(filter(None, map(str.strip, value)))
    return value.strip() if isinstance(value, str) else None


class RecordReader:
    """For the records of one file, whose ids it keeps apart: passages often carry the id of their article."""

    def __init__(self) -> None:
        self._ids: Counter[str] = Counter()

    def __call__(self, columns: Columns, record: Record) -> Document:
        """Raises `ValueError` for a record without text."""
        meta = {name: value for name, value in record.items() if value is not None and value != ""}
        texts = [text for name in columns.texts if (text := _text(meta.get(name)))]
        for name in columns.texts:
            if name in meta and _text(meta.pop(name)) is None:
                raise ValueError(f"{name!r} holds something other than text")
        if not texts:
            raise ValueError(f"there is no text under {' or '.join(map(repr, columns.texts))}")
        own_id = None
        if isinstance(value := meta.get(columns.id or ""), str | int | float):
            del meta[columns.id or ""]
            own_id = _WHOLE_NUMBER.sub(r"\1", str(value))
            self._ids[own_id] += 1
            if self._ids[own_id] > 1:
                own_id += f"#{self._ids[own_id]}"
        return Document("\n\n".join(texts), own_id, meta=meta or None)
