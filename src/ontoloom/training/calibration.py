"""Scores on dev, and the scales and thresholds that come from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.graph import KnowledgeGraph
from ontoloom.methods.common.calibration import Calibration
from ontoloom.methods.common.config import FactsConfig
from ontoloom.metrics.matching import Comparison, Ledger
from ontoloom.metrics.scores import Score
from ontoloom.models.model import Model
from ontoloom.training.precision import Trial
from ontoloom.training.scales import fitted_scale, precisions

_OTHER_MENTION_THRESHOLDS = (0.4, 0.3, 0.6)
_RELATION_THRESHOLDS = np.arange(2, 19) / 20
LOWEST_THRESHOLD = float(_RELATION_THRESHOLDS[0])
_DEFAULT = 0.5
# A network is too sure of itself: what it scores this low is still right about one time in ten.
_LOWEST_SCORE = 0.02
# Three facts in four, with a margin for dev's noise. A weak model would give next to nothing at that precision.
_GRAPH_PRECISION, _HIGHEST_FOR_GRAPHS = 0.78, 0.65
# Trained on chances, a network gives chances, and F1 peaks where those are half of it (Lipton et al. 2014).
_DEFAULT_IF_UNSURE, _PRIOR_LABELS = 0.3, 200
_LEAST_PREDICTED = 0.8
# With fewer labels than this, or a smaller gain in F1, a threshold would follow noise.
_MIN_LABELS, _MIN_GAIN = 30, 0.2


@dataclass(frozen=True)
class Dev:
    """The labelled documents that a model of facts is judged by, and what it may use for them."""

    documents: Sequence[Document]
    kg: KnowledgeGraph | None = None
    given_entities: bool = False
    completeness: float = 1
    """The share of their true relations that the documents list."""
    is_weak: bool = False
    """Whether its labels were guessed, so that they cannot show how likely a fact is to be true."""

    def predict(self, model: Model) -> list[Document]:
        return list(model.stream(self.documents, kg=self.kg, given_entities=self.given_entities))

    def trial(self, model: Model) -> Trial:
        predicted = self.predict(model)
        scores = Comparison(self.documents, predicted, self.given_entities).scores()
        named = ({} if self.given_entities else {"mention F1": scores.mentions}) | {"relation F1": scores.relations}
        f1 = {name: round(s.f1 if s is scores.mentions else self._relation_f1(s), 2) for name, s in named.items()}
        return Trial(predicted, f1, {name: score.labelled for name, score in named.items()})

    def best_score(self, model: Model, recall_weight: float = 1) -> tuple[float, float]:
        """The mean of mention and relation F1 at the best relation threshold, and that threshold."""
        comparison = self._compared(model)
        if self._needs_no_threshold(model):
            return comparison.relations.score().f1, _DEFAULT
        if self.completeness == 1:
            threshold = best_threshold(comparison.relations, recall_weight)
        else:
            threshold = threshold_if_unsure(comparison.relations, recall_weight, self.completeness)
        mentions, relations = comparison.mentions.score(), comparison.relations.score(threshold)
        f1 = [mentions.f1] * bool(mentions.labelled) + [self._relation_f1(relations)] * bool(relations.labelled)
        return float(np.mean(f1 or [0])), threshold

    def _compared(self, model: Model) -> Comparison:
        predicted = self.predict(model.configured(relation_threshold=_LOWEST_SCORE))
        return Comparison(self.documents, predicted, self.given_entities)

    def _relation_f1(self, score: Score) -> float:
        """As it would be if the documents listed all their relations."""
        return min(200 * score.right / (self.completeness * score.predicted + score.labelled or 1), 100)

    def calibrated(self, model: Model, recall_weight: float) -> Model:
        """With its thresholds, and with scores that are chances, if dev can tell."""
        complete = (d for d in self.documents if d.complete and d.complete.entities)
        models = [model]
        if not self.given_entities and sum(len(e.mentions) for d in complete for e in d.entities or ()) >= _MIN_LABELS:
            models += [model.configured(mention_threshold=threshold) for threshold in _OTHER_MENTION_THRESHOLDS]
        results = [self.best_score(own, recall_weight) for own in models]
        best = max(range(len(models)), key=lambda at: results[at][0] + _MIN_GAIN * (at == 0))
        model = models[best].configured(relation_threshold=results[best][1])
        return model if self.is_weak else self._scaled(model, recall_weight)

    def _scaled(self, model: Model, recall_weight: float) -> Model:
        comparison = self._compared(model)
        ledger = comparison.relations
        if ledger.labelled.total() < _MIN_LABELS or len(ledger.verdicts) < _MIN_LABELS:
            return model
        scale = given = fitted_scale(ledger.verdicts)
        if not self.given_entities:
            given = fitted_scale(replace(self, given_entities=True)._compared(model).relations.verdicts)
        entities = fitted_scale(comparison.mentions.verdicts)
        if self._needs_no_threshold(model):
            return model.configured(calibration=Calibration(given=given))
        ledger = replace(ledger, verdicts=[v._replace(score=scale.chance(v.score)) for v in ledger.verdicts])
        calibration = Calibration(entities, scale, given, precisions(ledger.verdicts))
        # With true chances, F-beta peaks at this share of itself (Lipton et al. 2014), and dev's peak is noisy.
        peak = max(ledger.score(threshold).f_score(recall_weight) for threshold in _RELATION_THRESHOLDS) / 100
        return model.configured(
            calibration=calibration,
            relation_threshold=round(max(peak / (1 + recall_weight**2), scale.chance(_LOWEST_SCORE)), 2),
            graph_threshold=graph_threshold(calibration),
        )

    def as_eager_as(self, parent: Model, model: Model) -> Model:
        """With the threshold at which it finds as many facts as its parent would, if that followed these labels.

        The labels are a review's decisions. Those are on the cases in doubt, so F1 on them is no guide.
        """
        before = self.predict(parent)
        judged = Comparison(self.documents, before).relations.score()
        wanted = sum(len(document.asserted()) for document in before) - judged.predicted + judged.labelled
        after = self.predict(model.configured(relation_threshold=LOWEST_THRESHOLD))
        scores = sorted((r.score or 0 for document in after for r in document.asserted()), reverse=True)
        if not _MIN_LABELS <= wanted < len(scores):
            return model
        return model.configured(relation_threshold=round(min(scores[wanted], _RELATION_THRESHOLDS[-1].item()), 2))

    def _needs_no_threshold(self, model: Model) -> bool:
        config = model.manifest.config
        return self.given_entities and isinstance(config, FactsConfig) and config.always_related


def graph_threshold(calibration: Calibration) -> float:
    """Each fact in a graph is to be likelier true than false, and where that costs little, most by far are to be."""
    wanted = calibration.threshold_for(_GRAPH_PRECISION)
    return wanted if wanted and _DEFAULT < wanted <= _HIGHEST_FOR_GRAPHS else _DEFAULT


def best_threshold(ledger: Ledger, recall_weight: float, fallback: float = _DEFAULT) -> float:
    """The middle of the highest plateau of F1, which holds up on other data better than its highest point."""
    if ledger.labelled.total() < _MIN_LABELS or all(verdict.right for verdict in ledger.verdicts):
        return fallback
    f1 = np.array([ledger.score(threshold).f_score(recall_weight) for threshold in _RELATION_THRESHOLDS])
    smooth = np.convolve(np.pad(f1, 2, "edge"), np.array([1, 2, 3, 2, 1]) / 9, "valid")
    return float(_RELATION_THRESHOLDS[smooth.argmax()])


def threshold_if_unsure(ledger: Ledger, recall_weight: float, completeness: float) -> float:
    """For labels that are a graph's held-out facts. They are few and noisy, and trusted only as far as they go."""
    labels = ledger.labelled.total()
    best = best_threshold(ledger, recall_weight / completeness**0.5, _DEFAULT_IF_UNSURE)
    best = (labels * best + _PRIOR_LABELS * _DEFAULT_IF_UNSURE) / (labels + _PRIOR_LABELS)
    # A network that had few facts to learn from is shy. It is to give nearly as many as dev is thought to state.
    scores = sorted((verdict.score for verdict in ledger.verdicts), reverse=True)
    wanted = int(_LEAST_PREDICTED * recall_weight * labels / completeness)
    return round(min(best, scores[wanted] if wanted < len(scores) else _LOWEST_SCORE), 2)
