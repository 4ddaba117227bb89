"""Which predictions are right. docs/benchmarks.md states the rules."""

from collections import Counter
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from ontoloom.core.document import Complete, Document, Entity, Negatives, Relation, Span, with_complete
from ontoloom.metrics.scores import Score, Scores, Verdict

Key = tuple[str, Any]
"""What a label and a prediction must share to match: the type to count it under, and its span, ends or edge."""
_NO_CLAIM: Key = ("", None)


class End(NamedTuple):
    """A labelled entity, with its mention where that matters. An end that matches none has a negative number."""

    entity: int
    mention: int | None = None


class Claim(NamedTuple):
    """A prediction that was judged. `position` is its place among the document's predictions."""

    key: Key
    score: float
    position: int


class Sheet(NamedTuple):
    """How one document fared. The surest claims come first."""

    right: list[Claim]
    wrong: list[Claim]
    missed: set[Key]


@dataclass
class Ledger:
    """The verdicts on one kind of prediction, the number of labels per type, and a sheet per document."""

    verdicts: list[Verdict] = field(default_factory=list)
    labelled: Counter[str] = field(default_factory=Counter)
    sheets: list[Sheet] = field(default_factory=list)

    def add(self, labels: Set[Key], predictions: Iterable[tuple[Key, float | None, bool]]) -> None:
        """Each label is claimed once. An unlabelled prediction counts only if its flag says it is false."""
        self.labelled.update(kind for kind, _ in labels)
        sheet = Sheet([], [], set(labels))
        surest_first = sorted(enumerate(predictions), key=lambda item: -(item[1][1] or 0))
        for position, (key, score, is_false_if_unlisted) in surest_first:
            if key in labels or is_false_if_unlisted:
                claim, is_right = Claim(key, 1.0 if score is None else score, position), key in sheet.missed
                self.verdicts.append(Verdict(key[0], claim.score, is_right))
                (sheet.right if is_right else sheet.wrong).append(claim)
                sheet.missed.discard(key)
        self.sheets.append(sheet)

    def score(self, threshold: float = 0.0) -> Score:
        return Score.of((v for v in self.verdicts if v.score >= threshold), self.labelled)


class Comparison:
    """Predicted documents held against labelled ones, in the same order. With `given`, both have the same entities."""

    def __init__(self, labelled: Sequence[Document], predicted: Iterable[Document], given: bool = False) -> None:
        self._given = given
        self._answers: list[bool] = []
        self.mentions, self.relations, self._pairs = Ledger(), Ledger(), Ledger()
        self._documents = len(labelled)
        self._by_entity = given or relates_entities(labelled)
        pairs = list(zip(with_complete(labelled), predicted, strict=True))
        self.symmetric = {r.type for pair in pairs for side in pair for r in side.relations or () if r.symmetric}
        for truth, guess in pairs:
            if not given:
                self._compare_mentions(truth, guess)
            self._compare_relations(truth, guess)

    def scores(self) -> Scores:
        pairs = self._pairs.score()
        return Scores(
            self._documents,
            "given" if self._given else "entities" if self._by_entity else "mentions",
            self.mentions.score(),
            self.relations.score(),
            Score(pairs.right, pairs.predicted, pairs.labelled),
            accuracy=100 * sum(self._answers) / len(self._answers) if self._answers else None,
        )

    def _compare_mentions(self, truth: Document, guess: Document) -> None:
        complete = (truth.complete or Complete()).entities
        false = _mention_keys((truth.negatives or Negatives()).entities)
        self.mentions.add(
            _mention_keys(truth.entities or ()),
            (
                ((entity.type, span), entity.score, entity.type in complete or (entity.type, span) in false)
                for entity in guess.entities or ()
                for span in entity.mentions
            ),
        )

    def _compare_relations(self, truth: Document, guess: Document) -> None:
        complete = (truth.complete or Complete()).relations
        owners: dict[tuple[str, Span], list[End]] = {}
        for index, entity in enumerate(truth.entities or ()):
            for number, span in enumerate(entity.mentions):
                owners.setdefault((entity.type, span), []).append(self._end(index, number))

        def match(end: End) -> End:
            """The labelled end that a predicted one stands for, or a negative one of its own."""
            if self._given:
                return end
            entity = (guess.entities or [])[end.entity]
            spans = entity.mentions if end.mention is None else entity.mentions[end.mention :][:1]
            votes = Counter(owner for span in spans for owner in owners.get((entity.type, span), ()))
            own = End(-1 - end.entity, end.mention)
            return next((owner for owner, count in votes.most_common(1) if 2 * count >= len(spans)), own)

        def denied(index: int, mention: int | None) -> set[End]:
            """What is false of an entity is false of each of its mentions."""
            numbers = range(len((truth.entities or [])[index].mentions)) if mention is None else [mention]
            return {self._end(index, number) for number in numbers or [0]}

        labels = {self._key(r, *self._ends(r)) for r in truth.asserted()}
        false = {
            self._key(r, *ends)
            for r in (truth.negatives or Negatives()).relations
            for ends in product(denied(r.head, r.head_mention), denied(r.tail, r.tail_mention))
        }
        asked = set(truth.pairs if truth.relations is not None else ())
        labels = {key for key in labels if not asked or {_entities(key), _entities(key)[::-1]} & asked}
        relations: list[tuple[Key, float | None, bool]] = []
        pairs = {}
        for r in guess.relations or ():
            if r.stance != "asserted":
                # It claims no fact, but keeps its place, as claims are known by their position.
                relations.append((_NO_CLAIM, r.score, False))
                continue
            key = self._key(r, *map(match, self._ends(r)))
            is_asked = _entities(key) in asked or (r.symmetric and _entities(key)[::-1] in asked)
            is_false_if_unlisted = r.type in complete or key in false or is_asked
            relations.append((key, r.score, is_false_if_unlisted))
            if is_false_if_unlisted or key in labels:
                pairs[self._key(r, *self._ends(r))[1]] = (("", key[1]), r.score, True)
        if self._given:
            wrong = {frozenset(_entities(key)) for key in labels ^ {key for key, _, _ in relations} - {_NO_CLAIM}}
            self._answers += [pair not in wrong for pair in set(map(frozenset, asked))]
        self.relations.add(labels, relations)
        self._pairs.add({("", pair) for _, pair in labels}, pairs.values())

    def _end(self, entity: int, mention: int | None) -> End:
        return End(entity) if self._by_entity else End(entity, mention or 0)

    def _ends(self, relation: Relation) -> tuple[End, End]:
        return self._end(relation.head, relation.head_mention), self._end(relation.tail, relation.tail_mention)

    def _key(self, relation: Relation, head: End, tail: End) -> Key:
        return relation.type, (tail, head) if relation.type in self.symmetric and tail < head else (head, tail)


def relates_entities(labelled: Sequence[Document]) -> bool:
    """Whether the relations hold between whole entities, and not between the mentions that they name."""
    ends = [
        (len((document.entities or [])[entity].mentions), mention)
        for document in labelled
        for r in document.relations or ()
        for entity, mention in ((r.head, r.head_mention), (r.tail, r.tail_mention))
    ]
    # Readers name no mention of an entity that has just one.
    if any(mention is not None for _, mention in ends) and all(m is not None or count <= 1 for count, m in ends):
        return False
    return any(len(entity.mentions) > 1 for document in labelled for entity in document.entities or ())


def _entities(key: Key) -> tuple[int, int]:
    head, tail = key[1]
    return head.entity, tail.entity


def _mention_keys(entities: Iterable[Entity]) -> set[Key]:
    return {(entity.type, span) for entity in entities for span in entity.mentions}
