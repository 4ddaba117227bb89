"""A sentence as words, with the cues among them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from string import ascii_lowercase
from typing import NamedTuple

from ontoloom.core.document import Span, Stance
from ontoloom.stance import words as kinds
from ontoloom.stance.cues import PHRASES, Reach

_TOKEN = re.compile(r"(\w+(?:'t\b|(?:[.,]\d+)+)?|\S)")
_GAP = frozenset("~")
_GAP_WORDS = 3
_HEADING_WORDS = 20
_ENDS_GAP = frozenset(",;:()") | kinds.CONNECTIVES | {"and", "who", "which", "that"}
# A phrase is looked up by its first word that is none of these, so that few sentences need a second look.
_COMMON = kinds.PREPOSITIONS | kinds.ARTICLES | kinds.PRONOUNS | kinds.RELATIVES | {"is", "be", "has", "and"}
_COMMON |= kinds.words_of(
    "are was were been have had or than more made even action paper some second few same one other study results data "
    "further early show+ compared identified"
)
_LETTERS = bytes(ord(low) if (low := chr(code).lower()) in f"{ascii_lowercase}'" else 32 for code in range(256))

Places = tuple[frozenset[str], ...]


class _Phrase(NamedTuple):
    before: Places
    """The places before the word that it is looked up by, the nearest first."""
    after: Places
    size: int
    stance: Stance
    reach: Reach


class Cue(NamedTuple):
    """`first` and `stop` count words."""

    first: int
    stop: int
    stance: Stance
    reach: Reach


class Sentence(NamedTuple):
    words: list[str]
    """In lower case, with punctuation."""
    written: list[str]
    starts: list[int]
    cues: list[Cue]

    def place(self, mention: Span) -> Span:
        """The first word of a mention, and the one after its last."""
        return max(bisect_right(self.starts, mention[0]) - 1, 0), bisect_left(self.starts, mention[1])


def may_have_cue(text: str) -> bool:
    """The only work that most sentences cause, so it is a look-up of words and not a search for each phrase."""
    words = set(text.replace("’", "'").encode("ascii", "replace").translate(_LETTERS).split())
    for partners in filter(None, map(_partners().get, words)):
        if not partners.isdisjoint(words):
            return True
    return "?" in text


def read_sentence(text: str, start: int) -> Sentence:
    """`start` is where the sentence begins in its document."""
    parts = _TOKEN.split(text.replace("’", "'"))
    written = parts[1::2]
    words = " ".join(written).lower().split(" ")
    starts = list(accumulate(map(len, parts), initial=start))[1:-1:2]
    return Sentence(words, written, starts, _cues(words, written))


def _cues(words: list[str], written: list[str]) -> list[Cue]:
    phrases, cues, done = _phrases(), [], 0
    for at in [at for at, word in enumerate(words) if word in phrases]:
        if at < done or (written[at] != words[at] and _is_name(written, at)):
            continue
        best = 0
        for phrase in phrases[words[at]]:
            if phrase.size < best:
                break
            first = _matched(words, at - 1, phrase.before, -1) if phrase.before else at - 1
            stop = _matched(words, at + 1, phrase.after, 1) if phrase.after and first is not None else at + 1
            if first is not None and stop is not None:
                best, done = phrase.size, stop
                if phrase.stance == "asserted":
                    break
                cues.append(Cue(first + 1, stop, phrase.stance, phrase.reach))
    return cues


def _matched(words: Sequence[str], at: int, places: Places, step: int) -> int | None:
    """The position past the words that fill the places, if they do."""
    spare = 0
    for place in places:
        if place is _GAP:
            spare = _GAP_WORDS
            continue
        while 0 <= at < len(words) and words[at] not in place:
            if not spare or words[at] in _ENDS_GAP:
                return None
            at, spare = at + step, spare - 1
        if not 0 <= at < len(words):
            return None
        at, spare = at + step, 0
    return at


def _is_name(written: Sequence[str], at: int) -> bool:
    """Whether its capitals make a word part of a name, as in "Theresa May", and not of a heading."""
    word, previous = written[at], written[at - 1] if at else "."
    if word in ("NO", "IF") or (word == "May" and previous.lower() in (".", "in")):
        return True
    if previous in ".:":
        return False
    near = written[max(at - _HEADING_WORDS, 0) : at + _HEADING_WORDS]
    is_heading = len(near) > 4 and not any(own.islower() and (len(own) > 4 or kinds.is_verb(own)) for own in near)
    return not is_heading or (written[-1] == "." and previous.lower() not in kinds.AUXILIARIES)


@cache
def _phrases() -> dict[str, list[_Phrase]]:
    """By the word that they are looked up by, the longest first."""
    phrases: dict[str, list[_Phrase]] = {}
    words_of = cache(kinds.words_of)
    for (stance, reach), listed in PHRASES.items():
        for text in re.sub(r"/\s+", "/", listed).split(","):
            places = tuple(_GAP if place == "~" else words_of(place) for place in text.split())
            filled = [at for at, place in enumerate(places) if place is not _GAP]
            key = next((at for at in filled if places[at].isdisjoint(_COMMON)), filled[0])
            size = 2 * len(places) - 3 * places.count(_GAP)
            for word in places[key]:
                phrases.setdefault(word, []).append(_Phrase(places[:key][::-1], places[key + 1 :], size, stance, reach))
    return {word: sorted(own, key=lambda phrase: -phrase.size) for word, own in phrases.items()}


@cache
def _partners() -> dict[bytes, set[bytes]]:
    """For each word that a cue is looked up by, words of which the sentence must hold one too."""
    partners: dict[bytes, set[bytes]] = {}
    for word, own in _phrases().items():
        for phrase in (phrase for phrase in own if phrase.stance != "asserted"):
            places = [place for place in phrase.after + phrase.before if all(map(str.islower, place))]
            rarest = min(places, key=lambda place: len(place & _COMMON), default={word})
            partners.setdefault(word.encode(), set()).update(map(str.encode, rarest))
    return partners
