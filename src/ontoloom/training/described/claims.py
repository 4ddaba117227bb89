"""A relation type as a sentence about two names, for an entailment model to judge."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ontoloom.core.document import Span
from ontoloom.core.schema import RelationType
from ontoloom.knowledge.type_names import TypeNames

_WORD = re.compile(r"[^\W_]+")
_NAME_WORD = re.compile(r"[A-Z]{2,}(?![a-z])|[^\W_][^\W_A-Z]*")
_ARTICLE = re.compile(r"\b(?:(?:an?|the|one|some|another)\s+)?(?:(?:first|second|other|head|tail)\s+)?$", re.IGNORECASE)
_HEAD_WORDS, _TAIL_WORDS = {"head", "subject", "x"}, {"tail", "object", "y", "another"}


class Claim(NamedTuple):
    """The wording before, between and after the two names."""

    parts: tuple[str, str, str]
    head_first: bool = True

    def about(self, head: str, tail: str) -> str:
        one, other = (head, tail) if self.head_first else (tail, head)
        return f"{self.parts[0]}{one}{self.parts[1]}{other}{self.parts[2]}"


def claim_of(kind: RelationType) -> Claim:
    """Its description, if that speaks of both ends, as "A person works for a company" does. Else its name."""
    text = (kind.description or "").strip()
    for head in _places(text, kind.head, _HEAD_WORDS):
        for tail in _places(text, kind.tail, _TAIL_WORDS):
            one, other = sorted((head, tail))
            if one[1] < other[0]:
                return Claim((text[: one[0]], text[one[1] : other[0]], text[other[1] :]), head < tail)
    return Claim(("", f" {' '.join(_NAME_WORD.findall(kind.relation)).lower()} ", "."))


def _places(text: str, entity_type: str, stand_ins: set[str]) -> Iterator[Span]:
    """The phrases that stand for that end: those with the type's name or a synonym first, and the longest first."""
    words, names = list(_WORD.finditer(text)), TypeNames({entity_type: entity_type})
    sizes = range(len(_NAME_WORD.findall(entity_type)), 0, -1)
    spans = [(one.start(), last.end()) for size in sizes for one, last in zip(words, words[size - 1 :], strict=False)]
    named = [span for span in spans if names.own(text[slice(*span)])]
    for start, end in named + [word.span() for word in words if word[0].lower() in stand_ins]:
        article = _ARTICLE.search(text, 0, start)
        yield article.start() if article else start, end
