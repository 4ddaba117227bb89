"""Which predictions are right. docs/benchmarks.md states the rules."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass, field

from ontoloom.core.document import Complete, Document, Entity, Negatives, Relation, Span, with_complete
from ontoloom.metrics.scores import Score, Scores, Verdict

_Key = tuple[str, Hashable]
"""What a label and a prediction must share to match; the first part is the type to count it under."""


@dataclass
class Ledger:
    """The verdicts on one kind of prediction, and the number of labels per type."""

    verdicts: list[Verdict] = field(default_factory=list)
    labelled: Counter[str] = field(default_factory=Counter)

    def add(self, labels: Set[_Key], predictions: Iterable[tuple[_Key, float | None, bool]]) -> None:
        """Each label is claimed once. An unlabelled prediction counts only if its flag says it is false."""
        self.labelled.update(kind for kind, _ in labels)
        unclaimed = set(labels)
        for key, score, is_false_if_unlisted in sorted(predictions, key=lambda item: -(item[1] or 0)):
            if key in labels or is_false_if_unlisted:
                self.verdicts.append(Verdict(key[0], 1.0 if score is None else score, key in unclaimed))
                unclaimed.discard(key)

    def score(self, threshold: float = 0.0) -> Score:
        return Score.of((v for v in self.verdicts if v.score >= threshold), self.labelled)


class Comparison:
    """Predicted documents held against labelled ones, in the same order. With `given`, both have the same entities."""

    def __init__(self, labelled: Sequence[Document], predicted: Iterable[Document], given: bool = False) -> None:
        self._given = given
        self._answers: list[bool] = []
        self.mentions, self.relations, self._pairs = Ledger(), Ledger(), Ledger()
        self._documents = len(labelled)
        self._by_entity = any(len(e.mentions) > 1 for document in labelled for e in document.entities or ())
        pairs = list(zip(with_complete(labelled), predicted, strict=True))
        symmetric = {r.type for pair in pairs for side in pair for r in side.relations or () if r.symmetric}
        for truth, guess in pairs:
            if not given:
                self._compare_mentions(truth, guess)
            self._compare_relations(truth, guess, symmetric)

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

    def _compare_relations(self, truth: Document, guess: Document, symmetric: Collection[str]) -> None:
        complete = (truth.complete or Complete()).relations
        owners: dict[tuple[str, Span], list[int]] = {}
        for index, entity in enumerate(truth.entities or ()):
            for span in entity.mentions:
                owners.setdefault((entity.type, span), []).append(index)

        def match(index: int, mention: int | None) -> int:
            """The labelled entity that a relation's end stands for, or a negative number of its own."""
            if self._given:
                return index
            entity = (guess.entities or [])[index]
            spans = entity.mentions if self._by_entity else entity.mentions[mention or 0 :][:1]
            votes = Counter(owner for span in spans for owner in owners.get((entity.type, span), ()))
            return next((owner for owner, count in votes.most_common(1) if 2 * count >= len(spans)), -1 - index)

        def ends(relation: Relation, head: int, tail: int) -> tuple[int, int]:
            return (tail, head) if relation.type in symmetric and tail < head else (head, tail)

        def keys(relations: Iterable[Relation]) -> set[tuple[str, tuple[int, int]]]:
            return {(r.type, ends(r, r.head, r.tail)) for r in relations}

        labels, false = keys(truth.relations or ()), keys((truth.negatives or Negatives()).relations)
        asked = set(truth.pairs if truth.relations is not None else ())
        labels = {key for key in labels if not asked or {key[1], key[1][::-1]} & asked}
        relations, pairs = [], {}
        for r in guess.relations or ():
            key = (r.type, ends(r, match(r.head, r.head_mention), match(r.tail, r.tail_mention)))
            is_false_if_unlisted = (
                r.type in complete or key in false or key[1] in asked or (r.symmetric and key[1][::-1] in asked)
            )
            relations.append((key, r.score, is_false_if_unlisted))
            if is_false_if_unlisted or key in labels:
                pairs[ends(r, r.head, r.tail)] = (("", key[1]), r.score, True)
        if self._given:
            wrong = {frozenset(pair) for _, pair in labels ^ {key for key, _, _ in relations}}
            self._answers += [pair not in wrong for pair in set(map(frozenset, asked))]
        self.relations.add(labels, relations)
        self._pairs.add({("", pair) for _, pair in labels}, pairs.values())


def _mention_keys(entities: Iterable[Entity]) -> set[_Key]:
    return {(entity.type, span) for entity in entities for span in entity.mentions}
