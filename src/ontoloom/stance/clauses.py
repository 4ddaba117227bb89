"""Where a clause ends, and what a phrase takes for granted, as far as words and commas show."""

import re
from collections.abc import Sequence
from itertools import pairwise

from ontoloom.core.document import Span
from ontoloom.stance import words as kinds
from ontoloom.stance.sentence import Cue, Sentence

_OPENERS = kinds.CONNECTIVES | {",", ":", "—", "and", "yet"}
_STOPS = kinds.CONNECTIVES | {":", ")", "]", "—", "if"}
_TIMES = kinds.words_of("after before when since")
_CAUSES = kinds.words_of("mechanism+ reason+ why")
_PLACED = kinds.words_of("born based located headquartered situated due secondary")
_COMPOUNDS = kinds.words_of(
    "induced associated related mediated dependent linked based born owned led evoked stimulated treated deficient "
    "resistant positive mutant mutated driven elicited triggered provoked injected infused exposed"
)
_EVENTS = kinds.LINKS | kinds.words_of("birth death burial residence stay membership part casting")
"""After these, "of X in Y" is no fixed phrase, but the very thing that is in question."""
_UNFINISHED = kinds.COPULAS | kinds.AUXILIARIES | kinds.ADVERBS | {"to", "that"}
_QUANTIFIERS = kinds.words_of("no none neither whether if")
_NOTABLE = _OPENERS | _STOPS | _TIMES | _CAUSES | kinds.RELATIVES | {"(", "[", "during"}
_SPEAKERS = kinds.words_of("i we my our")
_STAND_INS = kinds.PRONOUNS | kinds.ROLES | {"company", "group"}
_OBJECT_TAKERS = kinds.STATING | {"on", "against"}
_PROPER = re.compile(r"[A-Z][a-z.]|\d+(?:st|nd|rd|th)")
"""The start of a proper name. Symbols in capitals are left out, as "IL6 in HCC" is a finding."""
_CLAUSE_WORDS = 14
"""Further on, a word is more often in another clause, whose start was missed, than in the cue's."""


def outside_brackets(words: Sequence[str]) -> list[str]:
    """A bracket that is not both opened and closed among the words stays."""
    kept, opened = list[str](), list[int]()
    for word in words:
        if word in ")]" and opened:
            del kept[opened.pop() :]
            continue
        if word in "([":
            opened.append(len(kept))
        kept.append(word)
    return kept


def clause_start(words: Sequence[str], earliest: int, at: int) -> int:
    return next((before + 1 for before in range(at - 1, earliest - 1, -1) if words[before] in _OPENERS), earliest)


def runs_on(words: Sequence[str], first: int, stop: int, target: int) -> bool:
    """Whether the clause of the cue from `first` to `stop` still holds the word at `target`."""
    between = words[stop:target]
    is_relative = not kinds.RELATIVES.isdisjoint(words[max(first - 2, 0) : first])
    if is_relative and "that" not in between and any(map(kinds.is_verb, between[2:])):
        return False
    if _NOTABLE.isdisjoint(between):
        return len(between) <= _CLAUSE_WORDS
    between = outside_brackets(between)
    if between[:1] in ([","], [":"]) and first == 0:
        del between[0]
    elif between.count(",") > 1 and not _is_aside(words, first):
        opening = between.index(",")
        # An aside before the cue has found its object: "has not been, and is not now, a member".
        if _UNFINISHED.issuperset(between[:opening]):
            del between[: between.index(",", opening + 1) + 1]
    for at, word in enumerate(between):
        following = between[at + 1 :]
        if word in _STOPS or (word in _CAUSES and following[:1] in (["by"], ["of"], ["underlying"], ["through"])):
            return False
        # "No patient who took it" denies of them all, but "did not see the place where" leaves the place be.
        if word in kinds.RELATIVES and at > 1 and between[at - 1] != "," and words[first] not in _QUANTIFIERS:
            return False
        if word in ("and", "yet") and at and _opens_clause(following):
            return False
        if word == "and" and between[at - 1] == "," and _has_own_subject(following):
            return False
        if (word in _TIMES or word == "during") and following[:1] in (["his"], ["her"]):
            return False
        if word in _TIMES and (not kinds.PRONOUNS.isdisjoint(following[:1]) or any(map(kinds.is_verb, following))):
            return False
    if "," not in between:
        return len(between) <= _CLAUSE_WORDS
    return not _is_aside(words, first) and _resumes(between)


def _opens_clause(words: Sequence[str]) -> bool:
    """For what follows an "and", which may join nouns as well."""
    first = next((word for word in words if not kinds.is_adverb(word)), "")
    return first in kinds.PRONOUNS or kinds.is_verb(first) or not kinds.AUXILIARIES.isdisjoint(words[:5])


def _has_own_subject(words: Sequence[str]) -> bool:
    return not kinds.ARTICLES.isdisjoint(words[:1]) and "-" not in words[:5] and any(map(kinds.is_verb, words[2:5]))


def _is_aside(words: Sequence[str], at: int) -> bool:
    """Whether the word is in a part that the next comma closes."""
    earliest = max(at - 20, 0)
    start = next((before + 1 for before in range(at - 1, earliest - 1, -1) if words[before] in ",;:"), earliest)
    opener = words[start]
    if opener in kinds.FRONTED or opener in kinds.RELATIVES:
        return opener != "if"
    return start > 0 and words[start - 1] == "," and (opener in kinds.ARTICLES or start == at)


def _resumes(between: Sequence[str]) -> bool:
    """Whether the commas among these words only part the items of a list, or enclose an aside."""
    commas = [at for at, word in enumerate(between) if word == ","]
    lead = between[commas[-1] + 1 :]
    if commas[0] + len(lead) > _CLAUSE_WORDS or "said" in lead:
        return False
    is_list = len(commas) > 1 and commas[-1] - commas[-2] <= 4
    if not lead:
        return is_list
    if lead[0] in ("or", "nor", "including", "such", "let"):
        return True
    if lead[0] in kinds.RELATIVES or lead[0] in kinds.PRONOUNS or lead[0].endswith("ing") or lead[0] in _TIMES:
        return False
    if lead[0] == "and":
        return is_list and len(lead) <= 3
    if lead[0] in kinds.ARTICLES:
        return False
    return is_list or len(commas) == 2 or (len(lead) <= 2 and not any(map(kinds.is_verb, lead)))


def is_subject(words: Sequence[str], one: Span, other: Span, predicate: int) -> bool:
    """Whether the later mention is in the subject of the predicate at that word, and no mere premise of it."""
    opening = words[max(one[0] - 10, 0) : one[0]]
    if not _CAUSES.isdisjoint(opening):
        return False
    rest = outside_brackets(words[other[1] : predicate])
    if rest.count(",") == 2:
        del rest[rest.index(",") : len(rest) - rest[::-1].index(",")]
    while rest and (
        rest[-1] in kinds.AUXILIARIES
        or rest[-1] in kinds.COPULAS
        or rest[-1] in kinds.DEGREES
        or kinds.is_adverb(rest[-1])
    ):
        rest.pop()
    is_named = not (kinds.LINKS.isdisjoint(opening) and kinds.CLAIMS.isdisjoint(opening))
    breaks = {word for word in rest if word in _NOTABLE or word == "that" or word in kinds.AUXILIARIES}
    if rest[-1:] == ["and"] or (breaks and not (is_named and breaks == {"and"})):
        return False
    link = words[clause_start(words, one[1], other[0]) : other[0]]
    return is_named or "that" in opening or not any(map(kinds.is_verb, link))


def leaves_out(sentence: Sentence, one: Span, other: Span, cue: Cue) -> bool:
    """Whether a cue before the later mention is in a clause that is not about one of the two."""
    words = sentence.words
    if _ends_quotation(words, cue, other):
        return True
    if cue.first < one[1]:
        return False
    if words[max(cue.first - 2, 0) : cue.first] in (["where", "he"], ["where", "she"]):
        return one[0] > 0 and words[one[0] - 1] in ("in", "to", "for", "at")
    # In "Bo, who founded Acme, never saw Oslo", the denial is about Bo.
    start = clause_start(words, 0, one[0])
    if start < one[0] and words[start] == "who" and words[one[1]] == ",":
        return kinds.RELATIVES.isdisjoint(words[one[1] : cue.first]) and words[one[1] : other[0]].count(",") == 1
    return _is_reported_of_another(sentence, one, cue)


def _ends_quotation(words: Sequence[str], cue: Cue, mention: Span) -> bool:
    """Whether the mention only tells who spoke. One who says "we" speaks of themselves, though."""
    tail = words[cue.stop : mention[1] + 1]
    if kinds.REPORTING.isdisjoint(tail) or tail[0] == ",":
        return False
    if not _SPEAKERS.isdisjoint(words[max(cue.first - _CLAUSE_WORDS, 0) : mention[0]]):
        return False
    if tail[-1] in kinds.REPORTING and words[mention[0] - 1] in ',"”':
        return True
    return "," in tail and any(word in kinds.REPORTING and before in ",\"”'" for before, word in pairwise(tail))


def _is_reported_of_another(sentence: Sentence, one: Span, cue: Cue) -> bool:
    """In "Ann said that Acme may move to Oslo", the hedge is about Acme."""
    words = sentence.words
    verb = next((at for at in range(cue.first - 1, one[1] - 1, -1) if words[at] in kinds.REPORTING), cue.first)
    name = next((at for at in range(verb + 1, cue.first) if words[at] not in ("that", "the")), None)
    if name is None or not sentence.written[name].istitle() or sentence.written[name] in kinds.TITLES:
        return False
    return _STAND_INS.union(words[one[0] : one[1]]).isdisjoint(words[name : cue.first])


def is_presupposed(sentence: Sentence, one: Span, other: Span) -> bool:
    """Whether a compound or an apposition joins the mentions. What is said of it as a whole leaves it standing."""
    words = sentence.words
    link = outside_brackets(words[one[1] : other[0]])
    # "Was Homer born on Chios" only looks like a phrase.
    if one[0] and words[one[0] - 1] in kinds.AUXILIARIES and (one[0] == 1 or words[one[0] - 2] in ("nor", "neither")):
        return link[:1] == [","] and link.count(",") == 1
    if not link or "(" in link:
        return True
    if link[0] in (",", "who", "whose", "which"):
        is_closed = link.count(",") > (link[0] == ",")
        return not is_closed and (len(link) == 1 or link[1] not in _OPENERS) and not _ends_fronted(words, one, link)
    if _is_compound(link, words[max(one[0] - 1, 0) : one[0]], words[other[1] : other[1] + 1]):
        return True
    is_participle = link[0] in _PLACED or (link[0].endswith("ed") and link[-1] == "by")
    if is_participle and len(link) == 2 and link[1] in kinds.PREPOSITIONS:
        return True
    first = one[1] + 2 * (link[:2] == ["'", "s"])
    titles = (word for word in sentence.written[first : other[0]] if word not in '"“,.')
    if len(link) <= 6 and all(word.lower() in kinds.ROLES or word in kinds.TITLES for word in titles):
        return True
    # As in "Oslo native and mother of two, singer Ann Reed".
    if len(link) <= 8 and {link[0], link[-1]} <= kinds.ROLES and not any(map(kinds.is_verb, link)):
        return link.count(",") == 1
    return _is_located(sentence, one, other)


def _is_located(sentence: Sentence, one: Span, other: Span) -> bool:
    """As in "Ann Reed of Acme", and in "Bergen or Oslo in Norway"."""
    words, written = sentence.words, sentence.written
    link = words[one[1] : other[0]]
    if len(link) > 2 and link[0] in ("and", "or") and written[one[1] + 1].istitle():
        del link[:2]
    if link[0] not in ("of", "in", "at", "near") or link[1:] not in ([], ["the"]):
        return False
    name = "".join(written[other[0] + (words[other[0]] == "the") : other[1]][:2])
    is_named = not _EVENTS.isdisjoint(words[max(one[0] - 3, 0) : one[0]])
    return written[one[0]][0].isupper() and bool(_PROPER.match(name)) and not is_named


def _is_compound(link: Sequence[str], previous: Sequence[str], following: Sequence[str]) -> bool:
    """Without its hyphen, "X induced Y" is a clause, unless it is an object or a verb follows."""
    if len(link) > 4 or not kinds.PREPOSITIONS.isdisjoint(link) or any(map(kinds.is_verb, link[2:])):
        return False
    if link[0] in "-–":
        return len(link) > 1 and link[1] in _COMPOUNDS
    return link[0] in _COMPOUNDS and not (
        kinds.AUXILIARIES.isdisjoint(following) and _OBJECT_TAKERS.isdisjoint(previous)
    )


def _ends_fronted(words: Sequence[str], one: Span, link: Sequence[str]) -> bool:
    """Whether the comma after the mention closes an opening phrase, as in "Unlike aspirin, ..."."""
    opens = one[0] > 0 and (words[0] in kinds.FRONTED or words[0] in ("among", "far") or kinds.is_adverb(words[0]))
    return opens and link[0] == "," and kinds.RELATIVES.isdisjoint(link) and "," not in words[: one[0]]
