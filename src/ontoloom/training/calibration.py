"""Scores on dev, and the thresholds that give the best ones."""

from collections.abc import Sequence

import numpy as np

from ontoloom.core.document import Document
from ontoloom.metrics.matching import Comparison, Ledger
from ontoloom.models.model import Model

_MENTION_THRESHOLDS = (0.5, 0.4, 0.3, 0.6)
_RELATION_THRESHOLDS = np.arange(2, 19) / 20
LOWEST_THRESHOLD = float(_RELATION_THRESHOLDS[0])
_DEFAULT = 0.5
# With fewer labels than this, or a smaller gain in F1, a threshold would follow noise.
_MIN_LABELS, _MIN_GAIN = 30, 0.2


def best_dev_score(
    model: Model, dev: Sequence[Document], mention_threshold: float = _DEFAULT, recall_weight: float = 1
) -> tuple[float, float]:
    """The mean of mention and relation F1 at the best relation threshold, and that threshold."""
    comparison = Comparison(dev, with_thresholds(model, mention_threshold, LOWEST_THRESHOLD).stream(dev))
    threshold = best_threshold(comparison.relations, recall_weight)
    scores = [comparison.mentions.score(), comparison.relations.score(threshold)]
    return float(np.mean([score.f1 for score in scores if score.labelled])), threshold


def calibrated(model: Model, dev: Sequence[Document], recall_weight: float) -> Model:
    mentions = sum(len(e.mentions) for d in dev if d.complete and d.complete.entities for e in d.entities or ())
    candidates = _MENTION_THRESHOLDS if mentions >= _MIN_LABELS else (_DEFAULT,)
    results = {threshold: best_dev_score(model, dev, threshold, recall_weight) for threshold in candidates}
    best = max(results, key=lambda threshold: results[threshold][0] + _MIN_GAIN * (threshold == _DEFAULT))
    return with_thresholds(model, best, results[best][1])


def with_thresholds(model: Model, mention: float, relation: float) -> Model:
    return model.configured(mention_threshold=mention, relation_threshold=relation)


def best_threshold(ledger: Ledger, recall_weight: float) -> float:
    """The middle of the highest plateau of F1, which holds up on other data better than its highest point."""
    if ledger.labelled.total() < _MIN_LABELS or all(verdict.right for verdict in ledger.verdicts):
        return _DEFAULT
    f1 = np.array([ledger.score(threshold).f_score(recall_weight) for threshold in _RELATION_THRESHOLDS])
    smooth = np.convolve(np.pad(f1, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
    return float(_RELATION_THRESHOLDS[smooth.argmax()])
