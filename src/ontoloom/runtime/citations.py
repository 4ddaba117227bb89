"""Finds the marks with which prose cites its sources, whose authors, years and numbers are not what it is about."""

import re
from collections.abc import Iterator

from ontoloom.core.document import Span
from ontoloom.runtime.references import YEAR

_NUMBERS = r"[1-9]\d{0,2}(?:(?:, ?|[-–])[1-9]\d{0,2}){0,30}"
# Chemical names go on after the bracket, as "calix[4]arene" does.
_SQUARE = re.compile(rf"\[\^?{_NUMBERS}\](?![\w-])")
_ROUND = re.compile(rf" (\({_NUMBERS}\))(?![\w-])")
_NAME = r"(?:(?:van|von|de|der)\s){0,2}[A-ZÀ-ÖØ-ÞĀ-Ž][\w'’-]{1,30}+"
# A year with a full stop after it opens a whole reference, which is part of its sentence.
_AND_OTHERS = re.compile(rf"\set\sal\.?,?\s(?:\({YEAR}\)|{YEAR}(?![\w.])|(?=\[\d))")
_NAME_BEFORE = re.compile(rf"\b{_NAME}\Z")
_NAME_CHARACTERS = 40
_AUTHOR_YEAR = re.compile(
    rf"[(\[;]\s?(?:see\s(?:also\s)?|e\.g\.,?\s|cf\.\s)?"
    rf"({_NAME}(?:,?\s(?:and\s|&\s)?{_NAME}){{0,3}}(?:\set\sal\.?(?:,?\s{YEAR})?|,?\s{YEAR})"
    rf"(?:,\s{YEAR}){{0,5}}(?:,\spp?\.\s?[\d–-]{{1,9}})?)(?=[;)\]])"
)
_MONTH = re.compile(r"(?:Jan|Febr)uary|March|April|May|June|July|August|(?:Septem|Octo|Novem|Decem)ber")


def citation_marks(text: str, has_references: bool) -> Iterator[Span]:
    """In no order, and they may overlap."""
    yield from (mark.span() for mark in _SQUARE.finditer(text))
    named = list(_and_others(text))
    yield from named
    # Elsewhere, "(12)" is a count and "(Athens, 2004)" a place and a time.
    if has_references:
        yield from (mark.span(1) for mark in _ROUND.finditer(text))
    if has_references or named:
        yield from (mark.span(1) for mark in _AUTHOR_YEAR.finditer(text) if not _MONTH.fullmatch(mark[1].split()[0]))


def _and_others(text: str) -> Iterator[Span]:
    # Looking back from each "et al." is many times faster than looking ahead from each name.
    for mark in _AND_OTHERS.finditer(text):
        if name := _NAME_BEFORE.search(text, max(mark.start() - _NAME_CHARACTERS, 0), mark.start()):
            yield name.start(), mark.end()
