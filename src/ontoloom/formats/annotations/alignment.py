"""Finds the mentions for formats that give names and no offsets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ontoloom.core.document import Span
from ontoloom.core.names import is_whole_words, spans_of
from ontoloom.formats.annotations.labels import UNTYPED, Labels
from ontoloom.formats.annotations.losses import Losses
from ontoloom.formats.annotations.offsets import letters

_INSIDE_NUMBER = re.compile(r"(?<=\d)[.,]?\d|(?<=\d[.,])\d")


class Name(NamedTuple):
    text: str
    type: str = UNTYPED
    short_forms: tuple[str, ...] = ()
    """Looked for in turn, if the text does not hold the name."""


Fact = tuple[Name, str, Name]


def aligned(text: str, facts: Sequence[Fact], losses: Losses, names: Iterable[Name] = ()) -> Labels:
    """An entity per name, with every occurrence as a mention. One that is not found keeps its relations."""
    distinct = list(dict.fromkeys([*names, *(end for head, _, tail in facts for end in (head, tail))]))
    if not all(name.text.strip() for name in distinct):
        raise ValueError("a name is empty")
    finder, labels = _Finder(text), Labels(text)
    found = dict(zip(distinct, outermost(list(map(finder.find, distinct))), strict=True))
    ends = {name: labels.entity(name.type, name.text, spans, name.text) for name, spans in found.items()}
    for head, kind, tail in facts:
        labels.link(ends[head], ends[tail], kind)
    losses["names not found in their text, kept without mentions"] += sum(not spans for spans in found.values())
    losses["relations with such a name"] += sum(not (found[head] and found[tail]) for head, _, tail in set(facts))
    return labels


def outermost(occurrences: Sequence[tuple[Span, ...]]) -> list[tuple[Span, ...]]:
    """Where one name is part of another, that is no mention of it, unless it has no other."""
    inner, reach = set(), 0
    for span in sorted({span for spans in occurrences for span in spans}, key=lambda span: (span[0], -span[1])):
        if span[1] <= reach:
            inner.add(span)
        reach = max(reach, span[1])
    return [tuple(span for span in spans if span not in inner) or spans for spans in occurrences]


class _Finder:
    def __init__(self, text: str) -> None:
        self._text = text

    def find(self, name: Name) -> tuple[Span, ...]:
        return next(filter(None, self._candidates(name)), ())

    def _candidates(self, name: Name) -> Iterator[tuple[Span, ...]]:
        """Surest first."""
        text, parts = self._text, []
        for spelling in (name.text, *name.short_forms):
            spans = self._outside_numbers(spans_of(spelling, text))
            words = tuple(span for span in spans if is_whole_words(text, *span))
            # "US" is not "us", but a name may open a sentence with a capital that it otherwise lacks.
            yield tuple(span for span in words if text[span[0] + 1 : span[1]] == spelling[1:])
            yield words
            yield self._outside_numbers(span for span in self._loosely(spelling) if is_whole_words(text, *span))
            parts.append(tuple(span for span in spans if text[slice(*span)] == spelling))
        yield parts[0]

    def _outside_numbers(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        return tuple(span for span in spans if not any(_INSIDE_NUMBER.match(self._text, at) for at in span))

    def _loosely(self, spelling: str) -> Iterator[Span]:
        """With other accents, punctuation or spacing."""
        plain, origins = self._letters
        wanted = letters(spelling)
        for match in re.finditer(f"(?={re.escape(wanted)})", plain) if wanted else ():
            yield origins[match.start()], origins[match.start() + len(wanted) - 1] + 1

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        own = list(map(letters, self._text))
        return "".join(own), [at for at, plain in enumerate(own) for _ in plain]
