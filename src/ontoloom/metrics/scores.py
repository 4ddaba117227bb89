"""Micro precision, recall and F1, overall and per type."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from ontoloom.metrics.graphs import Closeness


class Verdict(NamedTuple):
    """One prediction, and whether it claimed a label."""

    type: str
    score: float
    right: bool


@dataclass(frozen=True)
class Score:
    right: int = 0
    predicted: int = 0
    labelled: int = 0
    per_type: Mapping[str, Score] = field(default_factory=dict)

    @classmethod
    def of(cls, verdicts: Iterable[Verdict], labelled: Counter[str]) -> Score:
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

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the types that have labels."""
        return fmean([score.f1 for score in self.per_type.values() if score.labelled] or [0])

    def f_score(self, recall_weight: float) -> float:
        """F-beta: recall counts `recall_weight` times as much as precision."""
        weight = recall_weight**2
        return 100 * (1 + weight) * self.right / (self.predicted + weight * self.labelled or 1)

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {name: round(getattr(self, name), 2) for name in ("precision", "recall", "f1")}
        content |= {"right": self.right, "predicted": self.predicted, "labelled": self.labelled}
        if self.per_type:
            content["macro_f1"] = round(self.macro_f1, 2)
            content["per_type"] = {kind: score.to_dict() for kind, score in self.per_type.items()}
        return content


@dataclass(frozen=True)
class SetScore(Score):
    accuracy: float = 0.0
    """The percentage of texts whose whole set of relation types is right."""

    def to_dict(self) -> dict[str, Any]:
        return {"accuracy": round(self.accuracy, 2)} | super().to_dict()


@dataclass(frozen=True)
class OverlapScores:
    """Of the `predicted` triples, the percentage of ends that are right, and of whole triples."""

    entities: float
    triples: float
    predicted: int


@dataclass(frozen=True)
class SchemaScores:
    """Means over `domains` sub-domains of `texts` texts: of the schema that is kept, and of all predicted edges."""

    texts: int
    domains: int
    kept: Closeness
    union: Closeness

    def to_dict(self) -> dict[str, Any]:
        sides = {"kept": self.kept, "union": self.union}
        rounded = {side: {k: round(v, 4) for k, v in own._asdict().items()} for side, own in sides.items()}
        return {"texts": self.texts, "domains": self.domains} | rounded


@dataclass(frozen=True)
class Scores:
    """What the model or the data has no part in stays empty.

    `pairs` ignores the relation's type. `matching` says how relations' ends were compared, if they were.
    """

    documents: int
    matching: str = ""
    mentions: Score = field(default_factory=Score)
    relations: Score = field(default_factory=Score)
    pairs: Score = field(default_factory=Score)
    relation_types: SetScore = field(default_factory=SetScore)
    schemas: tuple[SchemaScores, ...] = ()
    triples: OverlapScores | None = None
    accuracy: float | None = None
    """The percentage of the pairs asked about whose relation, or lack of one, is right."""

    def to_dict(self) -> dict[str, Any]:
        content: dict[str, Any] = {"documents": self.documents}
        if self.matching:
            content["matching"] = self.matching
            content |= {name: getattr(self, name).to_dict() for name in ("mentions", "relations", "pairs")}
        if self.accuracy is not None:
            content["accuracy"] = round(self.accuracy, 2)
        if self.relation_types.labelled:
            content["relation_types"] = self.relation_types.to_dict()
            content["schemas"] = [scores.to_dict() for scores in self.schemas]
        if self.triples:
            content["triples"] = {name: round(value, 2) for name, value in asdict(self.triples).items()}
        return content
