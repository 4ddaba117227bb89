"""Which mentions in a text name one entity: the same name, an abbreviation, or a short form."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from ontoloom.core.names import is_abbreviation, name_key

_OPENING = re.compile(r"\s*[(\[（]\s*[\"“]?")
_CLOSING = re.compile(r"[\"”]?\s*[)\]）,;]")
# In a directory of Smiths, no short form is safe, and comparing them all would take quadratic time.
_MAX_NAMESAKES = 50
_MINOR_WORDS = frozenset({"of", "the", "and", "for", "in", "on", "de"})


class Mention(NamedTuple):
    start: int
    end: int
    type: str
    score: float


def group_mentions(text: str, mentions: Sequence[Mention], short_forms: Collection[str]) -> list[int]:
    """An entity number for each mention, counted in order of appearance. Mentions come in text order."""
    names = [text[mention.start : mention.end] for mention in mentions]
    keys = [(mention.type, name_key(name)) for mention, name in zip(mentions, names, strict=True)]
    firsts: dict[tuple[str, str], int] = {}
    by_initials, by_last_word = defaultdict(list), defaultdict(list)
    # Once a second Bohr has been named in full, "Bohr" is no longer the name that it was before.
    surnames: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
    parents = []
    for index, (kind, name) in enumerate(keys):
        words = name.split()
        if firsts.setdefault((kind, name), index) == index and len(words) > 1:
            by_initials[kind, "".join(word[0] for word in words if word not in _MINOR_WORDS)].append(index)
            by_last_word[kind, words[-1]].append(index)
        if kind in short_forms and len(words) == 1:
            uses = surnames[kind, name, len(by_last_word[kind, name]) > 1]
            uses.append(index)
            parents.append(uses[0])
        else:
            parents.append(firsts[kind, name])

    def root(index: int) -> int:
        while parents[index] != index:
            index = parents[index]
        return index

    def join(one: int, other: int) -> None:
        low, high = sorted((root(one), root(other)))
        parents[high] = low

    defined = set()
    for index in range(1, len(mentions)):
        before, after = mentions[index - 1], mentions[index]
        in_brackets = _OPENING.fullmatch(text, before.end, after.start) and _CLOSING.match(text, after.end)
        if before.type == after.type and in_brackets:
            short, long = sorted((index - 1, index), key=lambda at: len(names[at]))
            if _abbreviates(names[short], names[long]) and keys[short] not in defined:
                join(short, long)
                defined.add(keys[short])

    def join_if_unambiguous(index: int, candidates: list[int]) -> None:
        if len({root(candidate) for candidate in candidates}) == 1:
            join(index, candidates[0])

    # Longer names first, so that "Curie" sees "Marie Curie" and "Marie Salomea Curie" as one already.
    for (kind, name), index in sorted(firsts.items(), key=lambda item: -len(item[0][1])):
        if is_abbreviation(names[index]) and keys[index] not in defined:
            join_if_unambiguous(index, by_initials[kind, name])
        if kind not in short_forms and len(name) > 3 and (kind, name + "s") in firsts:
            join(index, firsts[kind, name + "s"])
        if kind in short_forms and " " in name:
            namesakes = by_last_word[kind, name.rpartition(" ")[2]]
            if len(namesakes) <= _MAX_NAMESAKES:
                join_if_unambiguous(index, [other for other in namesakes if _shortens(name, keys[other][1])])
    for (kind, name, is_shared), uses in surnames.items():
        namesakes = by_last_word[kind, name][: None if is_shared else 1]
        # In "Curie's husband, Pierre Curie", the surname is someone else's: a short form follows the full name.
        join_if_unambiguous(uses[0], [other for other in namesakes if other < uses[-1]])

    numbers: dict[int, int] = {}
    return [numbers.setdefault(root(index), len(numbers)) for index in range(len(mentions))]


def _abbreviates(short: str, long: str) -> bool:
    """Whether the short form's letters run through the long one, from a word's start (Schwartz and Hearst 2003)."""
    letters = "".join(filter(str.isalpha, short.lower()))
    if not letters or len(short) > 12 or short.count(" ") > 1:
        return False
    start = re.search(rf"\b{re.escape(letters[0])}", long.lower())
    remaining = iter(long.lower()[start.start() :] if start else "")
    return all(letter in remaining for letter in letters)


def _shortens(short: str, long: str) -> bool:
    """Whether a name is a longer one with given names left out or cut to initials. Both end alike."""
    given, full = short.split()[:-1], long.split()[:-1]
    remaining = iter(full)
    return len(short) < len(long) and all(any(word in (name, name[0]) for name in remaining) for word in given)
