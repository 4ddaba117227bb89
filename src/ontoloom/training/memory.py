"""Fits the memory of names, and gives it its share by dev."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ontoloom.methods.joint.examples import Example
from ontoloom.methods.joint.memory import Memory, cues
from ontoloom.models.model import Model
from ontoloom.training.calibration import Dev

_SHARES = (0.8, 0.5)
_DECAY = 0.02
_LEAST_LOGIT = 0.02


def with_memory(model: Model, examples: Sequence[Example], dev: Dev) -> Model:
    """Dev sets are small. Of shares that it cannot tell apart, that with most of the simpler model is taken."""
    logits = _fit(examples)
    models = [model.configured(memory=Memory(share, logits)) for share in _SHARES]
    scores = [dev.best_score(own)[0] for own in models]
    if (best := max(scores)) <= dev.best_score(model)[0]:
        return model
    noise = math.sqrt(best * (100 - best) / len(dev.documents)) / 2
    return next(own for own, score in zip(models, scores, strict=True) if score >= best - noise)


def _fit(examples: Sequence[Example]) -> dict[str, dict[int, float]]:
    """A logistic regression per relation."""
    numbers: dict[str, int] = {}
    rows, labels, scored = [], [], []
    for example in examples:
        listed = example.listed_cells()
        for cell, keys in cues(example.tokens, example.mentions, example.pairs):
            rows.append([numbers.setdefault(key, len(numbers)) for key in keys])
            labels.append(listed[cell])
            scored.append(example.pairs.allowed[cell] & (example.relations_missed == 0))
    if not rows:
        return {}
    index, targets, counted = torch.tensor(rows), *(torch.tensor(np.array(a, np.float32)) for a in (labels, scored))
    weights = torch.zeros(len(numbers), targets.shape[1], requires_grad=True)
    optimizer = torch.optim.LBFGS([weights], max_iter=200, history_size=10, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        logits = functional.embedding_bag(index, weights, mode="sum")
        total = functional.binary_cross_entropy_with_logits(logits, targets, counted, reduction="sum")
        (total := total + _DECAY * weights.square().sum()).backward()
        return total

    optimizer.step(loss)
    return {
        key: {relation: round(logit, 2) for relation, logit in enumerate(own) if abs(logit) >= _LEAST_LOGIT}
        for key, own in zip(numbers, weights.tolist(), strict=True)
    }
