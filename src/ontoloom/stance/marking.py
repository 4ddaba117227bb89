"""Gives each relation of a document its stance."""

import re
from bisect import bisect_right
from functools import cached_property, lru_cache

from msgspec.structs import replace

from ontoloom.core.document import Document, Relation, Span, Stance
from ontoloom.core.sentences import sentence_spans
from ontoloom.stance import words as kinds
from ontoloom.stance.clauses import is_presupposed, outside_brackets
from ontoloom.stance.scope import stance_of
from ontoloom.stance.sentence import Sentence, may_have_cue, read_sentence

_TYPE_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TYPE_CUES = kinds.words_of(
    "not no non never negated denied denies lacks absent without may might possible possibly potential suspected "
    "candidate planned proposed alleged rumoured rumored unrelated ineffective"
)
_LISTING = kinds.words_of(", ; / and or nor versus vs . as well the a an both either with")
_LONGEST_SENTENCE = 1000
"""In characters. A longer one is a table or a list, which states nothing and has too many pairs."""


def with_stance(document: Document) -> Document:
    """Marks the relations that their evidence denies or hedges.

    If another sentence states one plainly, it stays asserted, and that sentence becomes its evidence.
    """
    if not document.relations or document.pairs:
        return document
    reader = _Reader(document)
    relations = [reader.judged(relation) for relation in document.relations]
    # A new document checks all its spans again, which costs more than the look for cues.
    return document if relations == document.relations else replace(document, relations=relations)


@lru_cache(1024)
def _is_own_stance(relation_type: str) -> bool:
    """Whether the type's name, like "does_not_treat" or "may_cause", says what a cue would."""
    return any(word.lower() in _TYPE_CUES for word in _TYPE_WORD.findall(relation_type))


class _Reader:
    def __init__(self, document: Document) -> None:
        self._text, self._entities = document.text, document.entities or []
        self._has_cue: dict[Span, bool] = {}
        self._sentences: dict[Span, Sentence] = {}
        self._homes: dict[int, dict[Span, list[int]]] = {}

    def judged(self, relation: Relation) -> Relation:
        if not relation.evidence or not self._may_have_cue(span := relation.evidence[-1]):
            return relation
        heads, tails = self._entities[relation.head].mentions, self._entities[relation.tail].mentions
        if not heads or not tails or relation.stance != "asserted" or _is_own_stance(relation.type):
            return relation
        one, other = sorted((heads[relation.head_mention or 0], tails[relation.tail_mention or 0]))
        stance = self._stance(span, one, other)
        if stance == "asserted":
            return relation
        return self._restated(relation, stance) or replace(relation, stance=stance)

    def _may_have_cue(self, span: Span) -> bool:
        if (found := self._has_cue.get(span)) is None:
            found = self._has_cue[span] = may_have_cue(self._text[span[0] : span[1]])
        return found

    def _sentence(self, span: Span) -> Sentence:
        if span not in self._sentences:
            self._sentences[span] = read_sentence(self._text[span[0] : span[1]], span[0])
        return self._sentences[span]

    def _stance(self, span: Span, one: Span, other: Span) -> Stance:
        sentence = self._sentence(span)
        if not span[0] <= other[0] < span[1] or not (sentence.cues or "?" in sentence.words):
            return "asserted"
        if one[0] >= span[0]:
            return stance_of(sentence, sentence.place(one), sentence.place(other))
        # The earlier mention is in an earlier sentence. Only a pronoun shows that this one is about it.
        if sentence.words[0] in ("he", "she", "it", "they") and (place := sentence.place(other))[0]:
            return stance_of(sentence, (0, 1), place)
        return "asserted"

    def _restated(self, relation: Relation, stance: Stance) -> Relation | None:
        """The relation with the first sentence that states it plainly."""
        heads, tails = self._entities[relation.head].mentions, self._entities[relation.tail].mentions
        if len(heads) == len(tails) == 1:
            return None
        head_homes, tail_homes = self._homes_of(relation.head), self._homes_of(relation.tail)
        for span in sorted(head_homes.keys() & tail_homes.keys()):
            pairs = ((head, tail) for head in head_homes[span] for tail in tail_homes[span])
            head, tail = min(pairs, key=lambda pair: abs(heads[pair[0]][0] - tails[pair[1]][0]))
            one, other = sorted((heads[head], tails[tail]))
            is_own = span[0] < relation.evidence[-1][1] and relation.evidence[-1][0] < span[1]
            if self._stance(span, one, other) == "asserted" and self._states(span, one, other, stance, is_own):
                return replace(relation, evidence=(span,), head_mention=head, tail_mention=tail)
        return None

    def _states(self, span: Span, one: Span, other: Span, stance: Stance, is_own: bool) -> bool:
        """Whether a sentence that neither denies nor hedges does more than name both.

        Within the marked sentence itself, `is_own`, only a compound or an apposition does.
        """
        sentence = self._sentence(span)
        one, other = sentence.place(one), sentence.place(other)
        link = outside_brackets(sentence.words[one[1] : other[0]])
        if link and _LISTING.issuperset(link) and link != ["with"]:
            return False
        if is_presupposed(sentence, one, other):
            return True
        around = sentence.words[max(one[0] - 4, 0) : other[1] + 4]
        return not is_own and (stance == "hedged" or not kinds.STATING.isdisjoint(around))

    def _homes_of(self, entity: int) -> dict[Span, list[int]]:
        """The numbers of its mentions, by sentence."""
        if entity not in self._homes:
            homes = self._homes[entity] = {}
            for number, (start, _) in enumerate(self._entities[entity].mentions):
                span = self._spans[max(bisect_right(self._spans, (start, len(self._text))) - 1, 0)]
                if span[1] - span[0] <= _LONGEST_SENTENCE:
                    homes.setdefault(span, []).append(number)
        return self._homes[entity]

    @cached_property
    def _spans(self) -> list[Span]:
        return sentence_spans(self._text) or [(0, len(self._text))]
