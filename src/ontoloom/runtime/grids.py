"""Finds a text's tables, and keeps each row's facts to itself. To the encoder, a table is one run of words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from msgspec.structs import replace

from ontoloom.core.document import Document, Relation, Span

BAR = " | "

_LINE = re.compile(r"\S[^\n]*")
_RULE = re.compile(r"[-=:+| \t\r]+")
_MAX_MENU_CHARACTERS = 200


class Row(NamedTuple):
    start: int
    end: int
    lead: int
    """Where the line above its table starts: a heading, a caption, or the words that introduce it."""


def table_rows(text: str) -> list[Row]:
    """Lines with bars between their cells: two or more in a row, or one that is a menu."""
    if BAR not in text:
        return []
    rows = []
    for lead, lines in _barred_lines(text):
        first = text[slice(*lines[0])]
        if len(lines) > 1 or (first.count(BAR) > 1 and len(first) <= _MAX_MENU_CHARACTERS and "." not in first):
            rows += [Row(*line, lead) for line in lines]
    return rows


def _barred_lines(text: str) -> Iterator[tuple[int, list[Span]]]:
    lead = -1
    lines: list[Span] = []
    for line in _LINE.finditer(text):
        if BAR in line[0]:
            lines.append(line.span())
        elif not _RULE.fullmatch(line[0]):
            if lines:
                yield lead, lines
            lead, lines = line.start(), []
    if lines:
        yield lead, lines


def without_facts_across(rows: Sequence[Row], document: Document) -> Document:
    """Drops each fact that ties a row to anything outside it but its table's lead."""
    if not rows or not document.relations:
        return document
    entities = document.entities or []
    lines = [line.start() for line in _LINE.finditer(document.text)]
    row_at = {row.start: row for row in rows}

    def line_of(mention: Span) -> int:
        return lines[bisect_right(lines, mention[0]) - 1]

    @cache
    def lines_of(entity: int) -> set[int]:
        return set(map(line_of, entities[entity].mentions))

    def holds(relation: Relation) -> bool:
        if relation.head_mention is None or relation.tail_mention is None:
            return True
        ends = (relation.head, relation.head_mention), (relation.tail, relation.tail_mention)
        earlier, later = sorted(line_of(entities[entity].mentions[mention]) for entity, mention in ends)
        if earlier not in row_at and (later not in row_at or row_at[later].lead == earlier):
            return True
        # A fact keeps only its surest statement, so it may also have been stated where its ends stand together.
        return not lines_of(relation.head).isdisjoint(lines_of(relation.tail))

    return replace(document, relations=list(filter(holds, document.relations)))
