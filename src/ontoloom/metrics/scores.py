"""Micro precision, recall and F1, overall and per type."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Verdict(NamedTuple):
    """One prediction, and whether it claimed a label."""

    type: str
    score: float
    right: bool


@dataclass(frozen=True)
class Score:
    right: int
    predicted: int
    labelled: int
    per_type: Mapping[str, "Score"] = field(default_factory=dict)

    @classmethod
    def of(cls, verdicts: Iterable[Verdict], labelled: Counter[str]) -> "Score":
        right: Counter[str] = Counter()
        predicted: Counter[str] = Counter()
        for verdict in verdicts:
            predicted[verdict.type] += 1
            right[verdict.type] += verdict.right
        per_type = {kind: cls(right[kind], predicted[kind], labelled[kind]) for kind in sorted(predicted | labelled)}
        return cls(right.total(), predicted.total(), labelled.total(), per_type)

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.labelled, 1)

    @property
    def f1(self) -> float:
        return self.f_score(1)

    def f_score(self, recall_weight: float) -> float:
        """F-beta: recall counts `recall_weight` times as much as precision."""
        weight = recall_weight**2
        return 100 * (1 + weight) * self.right / (self.predicted + weight * self.labelled or 1)

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {name: round(getattr(self, name), 2) for name in ("precision", "recall", "f1")}
        content |= {"right": self.right, "predicted": self.predicted, "labelled": self.labelled}
        if self.per_type:
            content["per_type"] = {kind: score.to_dict() for kind, score in self.per_type.items()}
        return content


@dataclass(frozen=True)
class Scores:
    """`pairs` ignores the relation's type. `matching` says how relations' ends were compared."""

    mentions: Score
    relations: Score
    pairs: Score
    matching: str
    documents: int

    def to_dict(self) -> dict[str, Any]:
        scores = {name: getattr(self, name).to_dict() for name in ("mentions", "relations", "pairs")}
        return {"documents": self.documents, "matching": self.matching} | scores
