"""Finds out how a tool counted characters, and turns its offsets into spans of code points."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, product
from typing import NamedTuple

from ontoloom.core.document import Span
from ontoloom.core.names import is_whole_words
from ontoloom.formats.annotations.losses import Losses

_WRONG, _NEAR, _EXACT = range(3)
# What an emoji takes in: a skin tone, a joiner with what it joins, a flag's second letter.
_EMOJI_PART = re.compile("[\U0001f1e6-\U0001f1ff]([\U0001f1e6-\U0001f1ff])|([\U0001f3fb-\U0001f3ff]|\u200d\\W?)")

_Position = Callable[[int], int | None]


class Mark(NamedTuple):
    """A stretch of text as a tool recorded it."""

    place: str
    """What an error calls it."""
    pieces: Sequence[Span]
    quote: str | None = None


def letters(text: str) -> str:
    """Its letters and digits, without case and accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def spans_at(text: str, marks: Sequence[Mark], losses: Losses) -> list[Span | None]:
    """A span per mark, without the space around it; None for only space. Raises `ValueError` if one does not fit.

    One way of counting holds for all marks: that under which most show their quotes or, lacking those, whole words.
    """
    best: list[tuple[int, list[Span]]] = []
    for position in _countings(text, any(mark.quote is not None for mark in marks)):
        placed = [_placed(text, mark, position) for mark in marks]
        best = max(best or placed, placed, key=lambda candidate: sum(fit for fit, _ in candidate))
        if all(fit == _EXACT for fit, _ in best):
            break
    for mark, (fit, pieces) in zip(marks, best, strict=True):
        if fit == _WRONG:
            raise ValueError(f"{mark.place}: {_mismatch(text, mark, pieces)}")
    spans: list[Span | None] = []
    for _, pieces in best:
        start, end = min(start for start, _ in pieces), max(end for _, end in pieces)
        covered = text[start:end]
        if len(pieces) > 1 and len(letters(covered)) > sum(len(letters(text[a:b])) for a, b in pieces):
            losses["discontinuous mentions, read from their first word to their last"] += 1
        spans.append((end - len(covered.lstrip()), start + len(covered.rstrip())) if covered.strip() else None)
    losses["blank spans left out"] += spans.count(None)
    return spans


def _mismatch(text: str, mark: Mark, pieces: Sequence[Span]) -> str:
    where = "characters " + " and ".join(f"{start} to {end}" for start, end in mark.pieces)
    if not pieces or mark.quote is None:
        return f"{where} are not a span of the text"
    found = " ".join(text[start:end] for start, end in pieces)
    return f"{where} are {found[:60]!r}, not {mark.quote[:60]!r}"


def _placed(text: str, mark: Mark, position: _Position) -> tuple[int, list[Span]]:
    """How well the mark fits, and its pieces."""
    pieces = []
    for piece in mark.pieces:
        start, end = map(position, piece)
        if start is None or end is None or start > end:
            return _WRONG, []
        pieces.append((start, end))
    found = "".join(text[start:end] for start, end in pieces)
    if mark.quote is None:
        is_clean = found and found == found.strip() and all(is_whole_words(text, *piece) for piece in pieces)
        return _EXACT if is_clean else _NEAR, pieces
    if "".join(found.split()) == "".join(mark.quote.split()):
        return _EXACT, pieces
    return _NEAR if letters(found) == letters(mark.quote) else _WRONG, pieces


def _countings(text: str, has_quotes: bool) -> Iterator[_Position]:
    """Likeliest first. The rarer ways are tried only where quotes can prove them."""
    # Offsets without quotes come from a browser, which counts UTF-16 units.
    in_browser = not has_quotes and max(text, default="") > "\uffff"
    if not in_browser:
        yield lambda offset: offset if 0 <= offset <= len(text) else None
    units = [[1 + (character > "\uffff") for character in text], [1] * len(text), _clusters(text)]
    if has_quotes:
        units.append([len(character.encode()) for character in text])
    # A tool may have read CRLF as one character; or the file had CRLF, or a byte order mark, and has lost it since.
    line_ends: list[dict[str, int]] = [{}, {"\r": 0}, {"\r": 0, "\n": 2}]
    seen = set()
    for first, line_end, unit in product((0, 1)[: 1 + has_quotes], line_ends[: 2 + has_quotes], units):
        widths = (first, *map(line_end.get, text, unit, strict=False))
        if widths not in seen:
            seen.add(widths)
            yield {offset: at for at, offset in enumerate(accumulate(widths))}.get


def _clusters(text: str) -> list[int]:
    """1 for each character that starts what a reader sees as one, and 0 for the others."""
    widths = [int(unicodedata.category(character)[0] != "M") for character in text]
    for part in _EMOJI_PART.finditer(text):
        for at in range(*part.span(1 if part[1] else 2)):
            widths[at] = 0
    return widths
