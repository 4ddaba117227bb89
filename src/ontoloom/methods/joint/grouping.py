"""Which mentions in a text name one entity: the same name, an abbreviation, or a short form."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ontoloom.core.names import is_abbreviation, name_key

_OPENING = re.compile(r"\s*[(\[（]\s*[\"“]?")
_CLOSING = re.compile(r"[\"”]?\s*[)\]）,;]")
# A noun and its adjective, as in "hypertension" and "hypertensive".
_DERIVED = re.compile(r"(.{6,}?)(?:icity|tic|sis|ory|ion|ive|ic|ia)")
# In a directory of Smiths, no short form is safe, and comparing them all would take quadratic time.
_MAX_NAMESAKES = 50
_MINOR_WORDS = frozenset({"of", "the", "and", "for", "in", "on", "de"})


class Mention(NamedTuple):
    start: int
    end: int
    type: str
    score: float


def with_one_type_per_name(text: str, mentions: Sequence[Mention], short_forms: Collection[str]) -> list[Mention]:
    """Within a passage a spelling means one thing, and an abbreviation is of the type of what it stands for.

    People are exempt, as places and firms are named after them.
    """
    names = [text[mention.start : mention.end] for mention in mentions]
    votes: dict[str, dict[str, float]] = {}
    for name, mention in zip(names, mentions, strict=True):
        if mention.type not in short_forms:
            scores = votes.setdefault(name, {})
            scores[mention.type] = scores.get(mention.type, 0) + mention.score
    types = {name: max(scores, key=scores.__getitem__) for name, scores in votes.items()}
    types |= {names[short]: types[names[long]] for short, long in _definitions(text, mentions) if names[long] in types}
    return [
        mention if mention.type in short_forms or mention.type == types[name] else mention._replace(type=types[name])
        for name, mention in zip(names, mentions, strict=True)
    ]


def group_mentions(
    text: str, mentions: Sequence[Mention], short_forms: Collection[str], glossed: Collection[str] = ()
) -> list[int]:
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
    for short, long in _definitions(text, mentions):
        if mentions[short].type == mentions[long].type and keys[short] not in defined:
            join(short, long)
            defined.add(keys[short])
    for index in bracketed(text, mentions):
        if mentions[index].type == mentions[index + 1].type and mentions[index].type in glossed:
            join(index, index + 1)

    def join_if_unambiguous(index: int, candidates: list[int]) -> None:
        if len({root(candidate) for candidate in candidates}) == 1:
            join(index, candidates[0])

    stems: dict[tuple[str, str], int] = {}
    for (kind, name), index in firsts.items():
        if (derived := _DERIVED.fullmatch(name)) and names[index].islower():
            join(index, stems.setdefault((kind, derived[1]), index))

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


def bracketed(text: str, mentions: Sequence[Mention]) -> Iterator[int]:
    """The index of each mention that is followed by another in brackets."""
    for index, (before, after) in enumerate(pairwise(mentions)):
        if _OPENING.fullmatch(text, before.end, after.start) and _CLOSING.match(text, after.end):
            yield index


def _definitions(text: str, mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    """The indices of each abbreviation and its long form."""
    for index in bracketed(text, mentions):
        names = {at: text[mentions[at].start : mentions[at].end] for at in (index, index + 1)}
        short, long = sorted(names, key=lambda at: len(names[at]))
        if _abbreviates(names[short], names[long]):
            yield short, long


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
