"""Fits a model's scores to how often they were right."""

from collections.abc import Sequence

import numpy as np

from ontoloom.methods.common.calibration import Scale, log_odds
from ontoloom.metrics.scores import Verdict

# Holds a scale near the network's own where dev has few predictions, or no wrong one.
_PRIOR = np.array([2.0, 0.5])
_SLOPES = 0.1, 3.0
_THRESHOLDS = np.arange(10, 100) / 100
_MIN_FACTS = 10


def fitted_scale(verdicts: Sequence[Verdict]) -> Scale:
    """Logistic regression by Newton's method, from a flat line, as it overshoots from a steep one."""
    inputs = np.array([(log_odds(verdict.score), 1) for verdict in verdicts]).reshape(-1, 2)
    right, line = np.array([verdict.right for verdict in verdicts], float), np.zeros(2)
    for _ in range(30):
        chances = 1 / (1 + np.exp(-inputs @ line))
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + np.diag(_PRIOR)
        line += np.linalg.solve(curvature, inputs.T @ (right - chances) - _PRIOR * (line - [1, 0]))
        line[0] = np.clip(line[0], *_SLOPES)
    return Scale(*line.round(3).tolist())


def precisions(verdicts: Sequence[Verdict]) -> tuple[tuple[float, float], ...]:
    """For calibrated verdicts. A count of right facts is noisy and scores may flatter, so the lower is taken."""
    scores, right = np.array([(verdict.score, verdict.right) for verdict in verdicts], float).reshape(-1, 2).T
    table = [(0.0, 0.0)]
    for threshold in _THRESHOLDS.tolist():
        if (kept := scores >= threshold).sum() >= _MIN_FACTS:
            precision = int(100 * min(right[kept].mean(), scores[kept].mean())) / 100
            if precision > table[-1][0]:
                table.append((precision, threshold))
    return tuple(table[1:])
