"""The prose of a tree of elements: paragraphs apart, and each table row on a line."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import Any

from ontoloom.formats.documents.raised import before_raised

Element = Any
"""An element of lxml's."""

# A cell with more than this, in several paragraphs, lays out a page and is no entry of a table.
_MAX_CELL_CHARACTERS = 500
_SPACES = re.compile(r"[ \t\r\n\f]+")
_BREAKS = re.compile(r" ?\0[ \0]*")


class Role(Enum):
    INLINE = auto()
    BLOCK = auto()
    ROW = auto()
    """Its children are its cells."""
    ASIDE = auto()
    """It stands within a sentence, and is read after that paragraph."""
    LABEL = auto()
    """It opens the next paragraph, as "Figure 1" does."""
    RAISED = auto()
    VERBATIM = auto()
    BREAK = auto()
    UNSEEN = auto()


RoleOf = Callable[[Element], Role | str]
"""A text stands in for the element."""


def prose(element: Element, role_of: RoleOf) -> str:
    return "\n\n".join(paragraphs(element, role_of))


def paragraphs(element: Element, role_of: RoleOf) -> list[str]:
    writer = _Writer(role_of)
    writer.add(element)
    return writer.finish()


class _Writer:
    def __init__(self, role_of: RoleOf) -> None:
        self._role_of = role_of
        self._pieces: list[str] = []
        self._asides: list[str] = []
        self._label = ""
        self._done: list[str] = []

    def add(self, element: Element) -> None:
        # Comments and processing instructions have a function for a tag.
        match role := self._role_of(element) if isinstance(element.tag, str) else Role.UNSEEN:
            case str():
                self._pieces.append(role)
            case Role.BREAK:
                # No XML or HTML text holds a NUL.
                self._pieces.append("\0")
            case Role.VERBATIM:
                self.end_paragraph()
                self._done += filter(None, ["".join(element.itertext()).strip()])
            case Role.ROW:
                self.end_paragraph()
                cells = [_bare(element.text)]
                for cell in element:
                    cells += [paragraphs(cell, self._role_of), _bare(cell.tail)]
                self._done += _row(cells)
            case Role.LABEL:
                self.end_paragraph()
                self._label += "".join(element.itertext()).strip() + " "
            case Role.ASIDE:
                aside = _Writer(self._role_of)
                aside.add_content(element)
                self._asides += aside.finish()
            case Role.BLOCK:
                self.end_paragraph()
                self.add_content(element)
                self.end_paragraph()
            case Role.RAISED:
                self._pieces.append(before_raised("".join(self._pieces[-8:]), "".join(element.itertext())))
                self.add_content(element)
            case Role.INLINE:
                self.add_content(element)

    def add_content(self, element: Element) -> None:
        self._pieces.append(element.text or "")
        for child in element:
            self.add(child)
            self._pieces.append(child.tail or "")

    def end_paragraph(self) -> None:
        text = _SPACES.sub(" ", "".join(self._pieces))
        if text := _BREAKS.sub(lambda run: "\n" * min(run[0].count("\0"), 2), text).strip():
            self._done.append(self._label.lstrip() + text)
            self._label = ""
        self._done += self._asides
        self._pieces, self._asides = [], []

    def finish(self) -> list[str]:
        self.end_paragraph()
        return self._done + ([self._label.strip()] if self._label.strip() else [])


def _bare(text: str | None) -> list[str]:
    """Text that stands in a row outside its cells."""
    return [" ".join(text.split())] if text and text.strip() else []


def _row(cells: list[list[str]]) -> list[str]:
    cells = [[part for paragraph in cell for part in filter(None, paragraph.split("\n\n"))] for cell in cells if cell]
    if any(len(cell) > 1 and (sum(map(len, cell)) > _MAX_CELL_CHARACTERS or " | " in "".join(cell)) for cell in cells):
        return [paragraph for cell in cells for paragraph in cell]
    return [" | ".join(map(_cell, cells))] if cells else []


def _cell(parts: list[str]) -> str:
    ended = [part if part[-1] in ".,:;!?。" else f"{part};" for part in parts[:-1]]
    return " ".join([*ended, parts[-1]]).replace("\n", " ")
