"""Finds a text's reference lists. Where in doubt it finds none: lost prose is worse than a list that is read."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ontoloom.core.document import Span

YEAR = r"(?:1[5-9]|20)\d\d[a-z]?"

_HEADING = re.compile(
    r"^[ \t#*=_]{0,12}+(?:[\dIVX]{1,4}\.?[ \t]{1,4})?(?:selected |cited )?"
    r"(?:references?(?: list| cited| and notes)?|notes and references|bibliography|(?:works|literature) cited"
    r"|literature|citations|sources|(?:foot|end)?notes|further reading)[ \t#*=_:.\r]*+(?:\n[-=]{3,}+\r?)?$",
    re.IGNORECASE | re.MULTILINE,
)
_BULLET = r"(?:\[\w{1,12}\]:?|\[\^\w{1,12}\]:|\d{1,3}[.)]?(?=\s)|[-*•^↑])"
# Entries are paragraphs, or lines, or are wrapped over several lines with no empty one between them.
_BETWEEN_ENTRIES = re.compile(rf"\n(?=[ \t\r]*+(?:\n|{_BULLET}))|(?<=[.\d/)])[ \t\r]*+\n(?=[ \t]*+[^\s\da-z])")
_INITIALS = r"(?:(?:[A-Z]|Dr|Mrs?|Ms|Prof)\.[ -]?){0,4}+"
_OPENING = re.compile(rf"(?:{_BULLET}\s*+){{0,2}}+(?:[\"“]|{YEAR}\.|{_INITIALS}(?P<names>[^,.;:(\d]++))")
_IN_NAMES = frozenset({"and", "&", "et", "al", "of", "for", "the", "van", "von", "der", "den", "de", "del", "da", "la"})
# A year that is a field of its own, unlike those in "since 1990", "on May 3, 1990" and "Smith (1990) argues".
_DATE = re.compile(
    rf"[( ]{YEAR}\)(?:[.,:]|\s[A-Z\"“‘']|$)|(?<!\s\d)(?<!\s\d\d)[.,]\s{YEAR}(?:[.,;]|\s[A-Z][a-z]{{2}}\b|$)"
)
_LOCATOR = re.compile(
    r"\b(?:pp?\.\s?[\dxvi]|doi\b|DOI\b|ISBN|PMID|arXiv|https?://|Retrieved\s|Accessed\s)|\d\)?:\s?\d+[-–]\d"
)
# "Acme, a maker of pumps, ..." and "Decision: ..." open as an author does, and go on as none does.
_GOES_ON = re.compile(r":|(?:\([^()]*+\))?[,.;]?\s(?!(?:et|and|eds?|van|von|de|pp?)\b)[a-z]")
_QUOTED = re.compile(r'"[^"]*+"|“[^“”]*+”')
# Titles have "of" and "the", but seldom more than one of these.
_OF_SENTENCES = re.compile(
    r"\b(?:is|are|was|were|ha[sd]|have|been|will|would|that|which|who|where|but|also|his|her|their"
    r"|[Ww]e|[Hh]e|[Ss]he|[Tt]hey|[Ii]t|[Tt]his)\b"
)
_MIN_ENTRIES, _MAX_MISSES, _MAX_ENTRY_CHARACTERS = 2, 3, 1000


def reference_lists(text: str) -> list[Span]:
    """The runs of entries under a heading such as "References", in order. Prose between entries is left out."""
    headings = [heading.span() for heading in _HEADING.finditer(text)]
    return [span for heading, (end, _) in pairwise([*headings, (len(text), 0)]) for span in _runs(text, heading, end)]


def _runs(text: str, heading: Span, end: int) -> list[Span]:
    runs: list[Span] = []
    # Where the run began, unless prose has interrupted it.
    opened: int | None = heading[0]
    entries = misses = 0
    for start, stop in _pieces(text, heading[1], end):
        piece = text[start:stop]
        if not _may_be_cited(piece):
            opened, misses = None, misses + 1
        elif _DATE.search(piece) or _LOCATOR.search(piece):
            opened = start if opened is None else opened
            if runs and runs[-1][0] == opened:
                runs.pop()
            runs.append((opened, stop))
            entries, misses = entries + 1, 0
        else:
            # Half an entry, or one without a date: it counts only if a whole one follows.
            misses += 1
        if misses > _MAX_MISSES:
            break
    return runs if entries >= _MIN_ENTRIES else []


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    while start < end:
        border = _BETWEEN_ENTRIES.search(text, start, end)
        piece = text[start : border.start() if border else end]
        if piece.strip():
            yield start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip())
        start = border.end() if border else end


def _may_be_cited(piece: str) -> bool:
    """Whether it opens with names or a quoted title, and does not read as sentences do."""
    if len(piece) > _MAX_ENTRY_CHARACTERS or not (opening := _OPENING.match(piece)):
        return False
    if any(word.islower() and word not in _IN_NAMES for word in (opening["names"] or "").split()):
        return False
    if opening["names"] and _GOES_ON.match(piece, opening.end()):
        return False
    signs = len(_OF_SENTENCES.findall(_QUOTED.sub("", piece)))
    # A title may be a sentence, but then the authors and the journal have their own full stops.
    return signs == 0 or (signs == 1 and piece.count(". ") >= 2)
