"""Who an entity is, going by its own document alone. docs/graphs.md gives the rules."""

import re
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from ontoloom.core.abbreviations import defined_in
from ontoloom.core.document import Document, Entity
from ontoloom.core.names import UNSPACED, is_abbreviation, name_key, people
from ontoloom.graph.database import number_of
from ontoloom.graph.rules import Rules, Rulings

_POINTING = r"the|this|that|these|those|our|their|its|his|her|my|your"
_OPENS_POINTING = re.compile(rf"(?:{_POINTING})\s+", re.IGNORECASE)
_AFTER_POINTING = re.compile(rf"\b(?:{_POINTING})\s+\Z", re.IGNORECASE)
_AFTER_ARTICLE = re.compile(r"\ban?\s+\Z", re.IGNORECASE)
# Whichever patient had "the seizures", they are the same disease.
_KINDS = re.compile(
    r"disease|disorder|symptom|effect|phenotyp|chemical|drug|compound|substance|material|gene(?!r)|protein"
    r"|variant|species|organism|taxon|cell|language|metric|task|time|date|number",
    re.IGNORECASE,
)
_TITLES = re.compile(r"(?:(?:mrs?|ms|miss|dr|prof|professor|sir|lord|lady|captain|president|judge|officer) )*(?:\w )?")
_UNSPACED_NAME = re.compile(rf"[{UNSPACED}\uac00-\ud7af]{{2}}")
_TAG = re.compile(r"[A-Z]{1,4}[- ]?\d{2,}[A-Z]?")
_NUMBER = re.compile(r"\d+")
_PLURAL = re.compile(r"(?<=\w\w)(?:(?<=\w[^aeiou])ies|(?<=ch|sh|\w[sxz])es?|(?<=[^sui])s)$")

_key = lru_cache(2**16)(number_of)


class Identity(NamedTuple):
    key: int
    aliases: list[int]
    """The keys by which other documents may know it. Its own among them keeps it from being merged away."""
    short: bool = False


class Identifier:
    def __init__(self, rules: Rules) -> None:
        self._rulings = cache(lambda kind: Rulings(rules, kind))

    def __call__(self, document: Document, digest: int) -> Iterator[Identity]:
        text = _Text(document.text)
        for entity in document.entities or ():
            key, aliases, short = text.natural(entity)
            if ruling := self._rulings(entity.type)(entity.name):
                aliases |= {key} if key and ruling.merges else set()
                key, short = ruling.key, False
            else:
                aliases.discard(key or "")
            if key is None:
                yield Identity(_key(entity.type, name_key(entity.name)) ^ digest, [])
            else:
                own = aliases | {key} if ruling else aliases
                yield Identity(_key(entity.type, key), sorted(_key(entity.type, alias) for alias in own), short)


def other_names(entity: Entity, text: str) -> set[str]:
    """The names by which another document may know this entity. A bare surname is too common."""
    names = {entity.name, *(text[start:end] for start, end in entity.mentions)}
    return {name for name in names if " " in name_key(name) or is_abbreviation(name)}


class _Text:
    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _long_forms(self) -> dict[str, str]:
        return {short: self._text[slice(*span)] for short, span in defined_in(self._text).items()}

    def natural(self, entity: Entity) -> tuple[str | None, set[str], bool]:
        """The key, or None for what only this document can mean; the aliases; and whether the key is short."""
        name, names = entity.name, other_names(entity, self._text)
        is_person, is_kind = _nature(entity.type)
        if entity.sure_id:
            return f"id:{entity.id}", {key for own in (name, *names) for key in _forms(own)}, False
        if is_person and _is_partial(name):
            return None, set(), False
        if not _NUMBER.search(name):
            name = min(filter(_TAG.fullmatch, (self._text[slice(*span)] for span in entity.mentions)), default=name)
        # "Heat exchanger" is no other name for HX-101, or HX-102 would have it too.
        if numbers := _NUMBER.findall(name):
            names = {own for own in names if _NUMBER.findall(own) == numbers}
        if is_abbreviation(name) and not _TAG.fullmatch(name):
            spelled_out = sorted(own for own in names if not is_abbreviation(own))
            name = max(spelled_out, key=len, default=None) or self._long_forms.get(name, name)
        elif not (is_kind or numbers or any(map(is_abbreviation, names))) and self._is_pointed_at(entity):
            return None, set(), False
        key, *spellings = _forms(name)
        return key, {*spellings, *(key for own in names for key in _forms(own))}, is_abbreviation(name)

    def _is_pointed_at(self, entity: Entity) -> bool:
        """Whether it is a common noun that stands more often as "the pump" than as "pump". "A pump" tells nothing."""
        opening = _OPENS_POINTING.match(entity.name)
        noun = entity.name[opening.end() :] if opening else entity.name
        if not noun.islower():
            return False
        pointed = bare = 0
        for start, _ in entity.mentions:
            before = self._text, max(start - 10, 0), start
            if _AFTER_POINTING.search(*before) or _OPENS_POINTING.match(self._text, start):
                pointed += 1
            else:
                bare += not _AFTER_ARTICLE.search(*before)
        return bool(opening) or pointed >= max(bare, 1)


@cache
def _nature(kind: str) -> tuple[bool, bool]:
    return bool(people([kind])), bool(_KINDS.search(kind))


def _is_partial(name: str) -> bool:
    """Whether a person's name is one word, after a title or an initial at most."""
    return " " not in _TITLES.sub("", name_key(name), 1) and not _UNSPACED_NAME.search(name)


@lru_cache(2**16)
def _forms(name: str) -> tuple[str, ...]:
    """A name's key, then the keys that it would have at the start of a sentence, where it looks like a proper name."""
    key = name_key(name)
    if len(key) == 2 and is_abbreviation(name):
        # "CO" is not "Co".
        return (key.upper(),)
    if len(key) <= 3 or not name.rpartition(" ")[2].islower():
        return (key,)
    # The "e" goes from "headache" as it does from "headaches" and "rashes": a key need not be a word.
    singular = _PLURAL.sub(lambda ending: "y" * (ending[0] == "ies"), key)
    return singular, key, key if key.endswith("s") else key + "s"
