"""Where the points, ticks and labels of the evaluation page's line charts go."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from ontoloom.metrics.matching import Ledger
from ontoloom.metrics.scores import Score

THRESHOLDS = (*(step / 20 for step in range(1, 20)), 0.98, 0.99)


class Axis(NamedTuple):
    title: str
    ticks: Sequence[float]

    def share(self, value: float) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


class Point(NamedTuple):
    x: float
    y: float
    note: str


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    points: Sequence[Point]
    marked: Point | None = None


class Epoch(msgspec.Struct):
    epoch: int
    loss: float
    dev_score: float | None = None


def by_threshold(eager: Ledger, own: Score, threshold: float) -> dict[float, Score]:
    """The scores at rising thresholds, for as long as anything is predicted. The model's own is among them."""
    scores = {step: eager.score(step) for step in THRESHOLDS} | {threshold: own}
    return {step: score for step, score in sorted(scores.items()) if score.predicted or step == threshold}


def threshold_charts(scores: Mapping[float, Score], threshold: float) -> list[Chart]:
    own, label = scores[threshold], f"threshold {threshold:g}" if threshold else "no threshold"
    notes = {
        step: f"Threshold {step:g}: precision {score.precision:.1f}, recall {score.recall:.1f}, F1 {score.f1:.1f}"
        for step, score in scores.items()
    }
    percent = _ticks(0, 100)
    return [
        Chart(
            "Precision against recall",
            Axis("Recall", percent),
            Axis("Precision", percent),
            [Point(score.recall, score.precision, notes[step]) for step, score in scores.items() if score.predicted],
            Point(own.recall, own.precision, label) if own.predicted else None,
        ),
        Chart(
            "F1 by threshold",
            Axis("Threshold", _ticks(0, 1)),
            Axis("F1", percent),
            [Point(step, score.f1, notes[step]) for step, score in scores.items()],
            Point(threshold, own.f1, label),
        ),
    ]


def learning_charts(training: Mapping[str, Any]) -> list[Chart]:
    """There are none for a model whose manifest has no curve that can be read."""
    try:
        epochs = msgspec.convert(training.get("curve", []), list[Epoch])
    except msgspec.ValidationError:
        return []
    losses = {e.epoch: e.loss for e in epochs}
    scores = {e.epoch: e.dev_score for e in epochs if e.dev_score is not None}
    charts = []
    for title, values, from_zero in (("Training loss", losses, True), ("Dev score", scores, False)):
        if values:
            points = [Point(epoch, value, f"Epoch {epoch}: {value:g}") for epoch, value in values.items()]
            kept = next(
                (p._replace(note=f"kept: epoch {p.x}") for p in points if p.x == training.get("best_epoch")), None
            )
            y = Axis(title, _ticks(0 if from_zero else min(values.values()), max(values.values())))
            charts.append(Chart(title, Axis("Epoch", _ticks(0, max(losses), least_step=1)), y, points, kept))
    return charts


def _ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """Round numbers that span the range in about five steps."""
    if high <= low:
        low, high = (high - 1, high) if high >= 1 else (high, high + 1)
    rough = max((high - low) / 5, least_step)
    unit = 10 ** math.floor(math.log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough * 0.999)
    return [round(number * step, 10) for number in range(math.floor(low / step), math.ceil(high / step) + 1)]
