"""Whether a sentence's cues bear on the relation between two of its mentions."""

from collections.abc import Sequence
from itertools import pairwise

from ontoloom.core.document import Span, Stance
from ontoloom.stance import words as kinds
from ontoloom.stance.clauses import clause_start, is_presupposed, is_subject, leaves_out, outside_brackets, runs_on
from ontoloom.stance.cues import STUDIED, Reach
from ontoloom.stance.sentence import Cue, Sentence

_PHRASE_WORDS = 6
_SUBJECT_WORDS = 20
_FARTHEST = 60
"""No cue reaches over more words. This also bounds the work in a text without full stops."""
_QUALIFIERS = kinds.words_of("possible probable suspected presumed alleged putative rumoured rumored supposed")
_ANAPHORS = kinds.CLAIMS | {"this", "that", "these", "so"}
_UNTOUCHED = kinds.words_of("unchanged unaffected unaltered")
_SHOWING = kinds.words_of("show+ shown found demonstrate+ reveal+ confirm+ observe+ indicated")
_PROOFS = kinds.words_of("evidence proof record+ source+ confirmation document+")
_CONFIRMING = kinds.words_of("confirm+ verify+ replicate+ reproduce+ support+ substantiate+ prove+ corroborate+")
_FULFILLING = kinds.words_of("win won receive+ join+ get got marry married go went graduate+ sign+ enrol enrolled")
_DEEDS = kinds.words_of("assassination murder killing slaying shooting founding discovery invention")
_DATING = kinds.words_of("after before since during following")
_ORIGINS = kinds.words_of("native hometown birthplace homeland")
_CONDITIONS = kinds.words_of("if unless provided providing assuming pending")


def stance_of(sentence: Sentence, one: Span, other: Span) -> Stance:
    """The mentions are given in words, the earlier first."""
    words = sentence.words
    if other[0] < one[1]:
        return "asserted"
    # In '"We will not buy Zenith," Acme said', the "we" stands for the speaker.
    if "we" in words[: one[0]] and _is_speaker(words, one, other):
        at = words.index("we")
        one, other = (at, at + 1), one
    cues = [c for c in sentence.cues if not (_is_within(c, one) or _is_within(c, other))]
    is_open = _is_question(words, other) or _is_inverted_condition(words, one)
    if not cues and not is_open:
        return "asserted"
    is_given = is_presupposed(sentence, one, other)
    stance: Stance = "hedged" if is_open and not is_given else "asserted"
    for cue in cues:
        if cue.stop <= other[0]:
            is_outside = cue.stop <= one[0]
            if stance != "asserted" or other[0] - cue.stop > _FARTHEST:
                continue
            if leaves_out(sentence, one, other, cue) or _is_taken_as_known(words, cue, one, other):
                continue
            # The outermost cue decides: "denied that it might" is a denial.
            is_bound = is_given and is_outside and not _is_set_apart(words, cue, one)
            if _qualifies(words, cue, one) if is_bound else _leads_to(words, cue, one, other):
                stance = cue.stance
        elif is_given or cue.first - one[0] > _FARTHEST:
            continue
        elif _looks_back(words, cue, one, other) and stance != "negated":
            stance = cue.stance
    return stance if stance == "asserted" or _is_english(sentence, one, other) else "asserted"


def _is_speaker(words: Sequence[str], one: Span, other: Span) -> bool:
    is_after_quotation = not {'"', "”"}.isdisjoint(words[max(one[1], other[0] - 3) : other[0]])
    return is_after_quotation and not kinds.REPORTING.isdisjoint(words[other[0] - 1 : other[1] + 1])


def _is_within(cue: Cue, mention: Span) -> bool:
    return mention[0] < cue.stop <= mention[1] or mention[0] <= cue.first < mention[1] - 1


def _is_taken_as_known(words: Sequence[str], cue: Cue, one: Span, other: Span) -> bool:
    """As in "her native Oslo" and "after the murder of X by Y", unless the cue may be about just that."""
    before = words[max(other[0] - 3, 0) : other[0]]
    if any(word in kinds.POSSESSIVES and then in _ORIGINS for word, then in pairwise(before)):
        return other[0] - cue.stop > _PHRASE_WORDS
    link, opening = words[one[1] : other[0]], words[max(one[0] - 4, cue.stop) : one[0]]
    is_deed = (link == ["by"] and not _DEEDS.isdisjoint(opening[-2:])) or (
        link[:2] == ["'", "s"] and len(link) == 4 and link[2] in _DEEDS
    )
    # It then dates another event, or is the subject of what is doubted.
    is_premise = not _DATING.isdisjoint(opening) or any(map(kinds.is_verb, words[other[1] : other[1] + 1]))
    return is_deed and is_premise and cue.stop <= one[0] and words[cue.first] not in _QUALIFIERS


def _is_english(sentence: Sentence, one: Span, other: Span) -> bool:
    """Names do not count, as they stand in any language."""
    words = sentence.words
    own = words[max(one[0] - _FARTHEST, 0) : one[0]] + words[one[1] : other[0]] + words[other[1] : other[1] + _FARTHEST]
    if not kinds.ENGLISH.isdisjoint(own):
        return True
    return kinds.FOREIGN.isdisjoint(own) and (
        not kinds.SHARED.isdisjoint(own)
        or any(cue.stop - cue.first > 1 or words[cue.first] not in kinds.LOOKALIKES for cue in sentence.cues)
        or any(len(word) > 5 and word.endswith(("ed", "ly", "ness", "ship")) for word in own)
        or ("in" in own and "will" not in own)
    )


def _is_question(words: Sequence[str], other: Span) -> bool:
    """Who asks why or when takes the fact for granted."""
    if words[0] in ("why", "when") and words[1] in ("did", "was", "were"):
        return False
    return "?" in words[max(len(words) - 2, other[1]) :] or (
        words[0] in kinds.AUXILIARIES and "?" in words[other[1] : other[1] + _FARTHEST]
    )


def _is_inverted_condition(words: Sequence[str], one: Span) -> bool:
    """As in "Had Smith joined Apple, ..."."""
    return one[0] > 0 and words[0] in ("had", "were", "should")


def _is_set_apart(words: Sequence[str], cue: Cue, one: Span) -> bool:
    """In "X, but not Y, treats Z" the commas around Y open no apposition."""
    is_contrast = cue.reach is Reach.CONTRAST or words[max(cue.first - 1, 0) : cue.stop] == [",", "not"]
    return is_contrast and cue.stop == one[0] and words[one[1]] == ","


def _qualifies(words: Sequence[str], cue: Cue, one: Span) -> bool:
    """Whether it is said of the very phrase that holds both mentions: "no case of cisplatin-induced deafness"."""
    between = words[cue.stop : one[0]]
    if words[cue.first] == "no":
        return len(between) == 2 and between[0] in ("evidence", "case", "cases", "sign", "signs") and between[1] == "of"
    return not between and words[cue.first] in _QUALIFIERS and words[one[1]] == "-"


def _leads_to(words: Sequence[str], cue: Cue, one: Span, other: Span) -> bool:
    """For a cue before the later mention."""
    reach, is_outside = cue.reach, cue.stop <= one[0]
    if words[cue.first] == "not" and cue.first and words[cue.first - 1] in (",", "(", "—", "–"):
        reach = Reach.CONTRAST
    if reach is Reach.CONTRAST:
        if is_outside and _is_in_phrase(words, cue, one):
            return other[0] - one[1] > 1 or not _is_in_phrase(words, cue, other)
        return _is_in_phrase(words, cue, other)
    if reach is Reach.PHRASE:
        return not is_outside and _is_in_phrase(words, cue, other)
    is_condition = words[cue.first] in _CONDITIONS and (cue.first == 0 or words[cue.first - 1] == ",")
    if reach is Reach.SENTENCE or (is_condition and words[cue.stop] not in ("any", "anything", "ever")):
        return kinds.CONNECTIVES.isdisjoint(words[cue.stop : other[0]]) and (
            reach is Reach.SENTENCE or other[0] - cue.stop <= _SUBJECT_WORDS
        )
    if _is_inference(words, cue):
        return False
    if reach is Reach.FAILURE or _is_background(words, other) or _is_ability(words, cue):
        return False
    # In "Smith's allegedly corrupt union", the doubt is about the adjective.
    if cue.first and words[cue.first].endswith("ly") and words[cue.first - 1] in ("s", "his", "her", "its", "their"):
        return False
    if reach is Reach.NOUN and any(map(kinds.is_verb, words[cue.stop + 1 : other[0]])):
        return False
    if not is_outside and cue.first - one[1] > _SUBJECT_WORDS:
        return False
    if reach is Reach.PREDICATE and not _is_predicate(words, cue):
        return False
    if reach is Reach.PREDICATE and words[cue.first] in STUDIED:
        return _names_link(words, other)
    if words[cue.first] in kinds.NOT and "until" in words[other[1] : other[1] + 4]:
        return False
    if runs_on(words, cue.first, cue.stop, other[0]):
        return True
    # "Wrongly credited to Vermeer, The Concert ...": the phrase has its subject after it.
    if not is_outside or cue.first > 2 or words[cue.first] in ("unable", "no"):
        return False
    is_fronted = all(word in kinds.FRONTED or kinds.is_adverb(word) for word in words[: cue.first])
    return is_fronted and words[other[0] - 1] == "," and runs_on(words, cue.first, cue.stop, other[0] - 1)


def _names_link(words: Sequence[str], other: Span) -> bool:
    return not kinds.LINKS.isdisjoint(words[max(other[0] - _SUBJECT_WORDS, 0) : other[0]])


def _is_background(words: Sequence[str], mention: Span) -> bool:
    """As in "in morphine-treated rats", which says who was studied and not what was found."""
    ending = words[mention[1] : mention[1] + 2]
    return words[mention[0] - 1] == "in" and len(ending) == 2 and ending[0] == "-" and ending[1].endswith("ed")


def _is_ability(words: Sequence[str], cue: Cue) -> bool:
    """In "we showed that X could block Y", it did."""
    before = words[max(cue.first - 20, 0) : cue.first]
    return words[cue.stop - 1] == "could" and any(
        word in _SHOWING and then == "that" for word, then in pairwise(before)
    )


def _is_inference(words: Sequence[str], cue: Cue) -> bool:
    """A paper draws its conclusion with ", suggesting that"."""
    return words[max(cue.first - 1, 0) : cue.stop + 1] == [",", "suggesting", "that"]


def _is_in_phrase(words: Sequence[str], cue: Cue, mention: Span) -> bool:
    between = words[cue.stop : mention[0]]
    return len(between) <= _PHRASE_WORDS and not any(
        word in ",)—–" or word in kinds.CONNECTIVES or (at and kinds.is_verb(word)) for at, word in enumerate(between)
    )


def _is_predicate(words: Sequence[str], cue: Cue) -> bool:
    for word in reversed(words[max(cue.first - 4, 0) : cue.first]):
        if word in kinds.COPULAS:
            return True
        if not (kinds.is_adverb(word) or word in kinds.DEGREES):
            return False
    return False


def _looks_back(words: Sequence[str], cue: Cue, one: Span, other: Span) -> bool:
    """For a cue after both mentions."""
    start, word = clause_start(words, other[1], cue.first), words[cue.stop - 1]
    before = words[start : cue.first]
    is_verdict = cue.reach is Reach.BOTH or (cue.reach is Reach.PREDICATE and _is_predicate(words, cue))
    if cue.reach is Reach.FAILURE:
        if start > other[1]:
            return not kinds.CLAIMS.isdisjoint(before[:3])
        return not kinds.CLAIMS.isdisjoint(words[max(one[0] - 4, 0) : other[0]]) and is_subject(
            words, one, other, cue.first
        )
    if cue.reach is Reach.SENTENCE or (word in _CONDITIONS and cue.first == start):
        return ";" not in words[other[1] : cue.first]
    if word in kinds.NOT and _ends_clause(words, cue):
        # In "X causes Y, but Z does not", the denial is about Z.
        subject = [w for w in before if w not in kinds.AUXILIARIES and not kinds.is_adverb(w)]
        return start == other[1] or (len(subject) == 1 and subject[0] in kinds.PRONOUNS | _ANAPHORS)
    if word in STUDIED and cue.reach is Reach.PREDICATE:
        return is_verdict and _names_link(words, other) and is_subject(words, one, other, cue.first)
    if is_verdict and is_subject(words, one, other, cue.first):
        return True
    if word in _UNTOUCHED and start == other[1]:
        return not {"left", "leaves", "leaving"}.isdisjoint(words[one[1] : other[0]])
    if cue.reach in (Reach.PHRASE, Reach.CONTRAST):
        return False
    if start == other[1]:
        return _is_said_of_both(words, cue, one, other)
    return _is_afterthought(words, cue, before, is_verdict)


def _is_afterthought(words: Sequence[str], cue: Cue, before: Sequence[str], is_verdict: bool) -> bool:
    """Whether a later clause, which opens with `before`, takes the statement back: "a claim that she denies"."""
    ends_clause = _ends_clause(words, cue)
    if is_verdict:
        # In "but how it does so is unknown" and "and found that Z is unknown", the doubt is about something else.
        if before[:1] == ["how"] or (before[1:2] == ["that"] and kinds.is_verb(before[0])):
            return False
        return not _ANAPHORS.isdisjoint(before[:3]) or (before[:1] == ["it"] and ends_clause)
    if cue.reach is Reach.PREDICATE:
        return False
    if cue.stance == "hedged":
        return ends_clause and len(before) <= 2
    return not kinds.CLAIMS.isdisjoint(before[:3]) or _takes_back(words, cue)


def _ends_clause(words: Sequence[str], cue: Cue) -> bool:
    return cue.stop == len(words) or words[cue.stop] in ".,;)!"


def _takes_back(words: Sequence[str], cue: Cue) -> bool:
    """As in "but she denies it", and in "though there is no proof"."""
    after = words[cue.stop : cue.stop + 4]
    if words[cue.first] == "no":
        return not _PROOFS.isdisjoint(after[:2]) and ("this" in after or "." in after or "it" in after)
    if words[cue.first] in kinds.NOT and not _FULFILLING.isdisjoint(after[:2]):
        return after[1:2] in (["."], ["it"], ["one"], ["there"], ["them"], ["up"])
    is_refuting = words[cue.first] not in kinds.NOT or not _CONFIRMING.isdisjoint(after[:2])
    return (
        is_refuting and "that" not in after[:-2] and (not _ANAPHORS.isdisjoint(after[:3]) or after[:2] == ["it", "."])
    )


def _is_said_of_both(words: Sequence[str], cue: Cue, one: Span, other: Span) -> bool:
    """As in "X and Y never married"."""
    if cue.reach is not Reach.AHEAD:
        return False
    rest = outside_brackets(words[other[1] : cue.first])
    if words[one[1] : other[0]] == ["and"] and all(w in kinds.AUXILIARIES or kinds.is_adverb(w) for w in rest):
        return not kinds.RECIPROCAL.isdisjoint(words[cue.stop : cue.stop + 5])
    return False
