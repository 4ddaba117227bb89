"""The chance that a text states a relation between two entities, when only some true pairs are listed.

A linear model learns to tell listed pairs from the rest. It is too simple to learn them by heart, and each pair is
scored by a fit that never saw its names. Even its surest pairs are listed only some of the time: that share is how
complete the graph is (Elkan and Noto 2008).
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, sparse, special
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from ontoloom.runtime.tokens import Array
from ontoloom.training.weak.clues import Candidate

_FOLDS = 5
_SLACK = 0.15
_OPINION, _AXES = 0.5, 48
_MAX_UNLISTED = 30_000


class Chances(NamedTuple):
    if_listed: Array
    if_unlisted: Array
    completeness: float
    """The share of the stated pairs that the graph lists."""


def feature_matrix(candidates: Sequence[Candidate]) -> Any:
    counts = Counter(clue for candidate in candidates for clue in candidate.clues)
    rows = ({clue: 1 for clue in candidate.clues if counts[clue] > 2} | {"": 1} for candidate in candidates)
    opinions = sparse.csr_array(_OPINION * _main_axes(np.array([candidate.opinion for candidate in candidates])))
    return sparse.hstack([DictVectorizer(dtype=np.float32).fit_transform(rows), opinions], "csr")


def _main_axes(values: Array) -> Array:
    """Half whitened, and of about unit size."""
    if not values.size:
        return values
    centred = values - values.mean(0)
    spread, axes = np.linalg.eigh(centred.T @ centred / len(values))
    spread = np.maximum(spread[-_AXES:], 1e-6)
    return centred @ axes[:, -_AXES:] / (spread * spread.mean()) ** 0.25


def chances(features: Any, listed: Array, names: Sequence[Hashable], seed: int) -> Chances:
    """`names` is the same for the rows that put one pair of things side by side."""
    random = np.random.default_rng(seed)
    numbers: dict[Hashable, int] = {}
    pair = np.array([numbers.setdefault(name, len(numbers)) for name in names])
    is_listed = np.bincount(pair, listed) > 0
    if min(is_listed.sum(), (~is_listed).sum()) < _FOLDS:
        return Chances(np.ones(len(listed)), np.zeros(len(listed)), 1.0)
    # Listed pairs are dealt out evenly, as there may be few.
    fold = np.lexsort((random.random(len(numbers)), is_listed)).argsort()[pair] % _FOLDS
    # The graph lists a fact or not, however many texts state it.
    weights = np.bincount(pair)[pair] ** -0.5
    share = min(_MAX_UNLISTED / max((~listed).sum(), 1), 1)
    drawn = listed | (random.random(len(listed)) < share)

    scores = np.zeros(len(listed))
    for number in range(_FOLDS):
        rows = drawn & (fold != number)
        model = LogisticRegression(C=_SLACK, solver="liblinear", intercept_scaling=10, random_state=0)
        model.fit(features[rows], listed[rows], (weights / np.where(listed, 1, share))[rows])
        scores[fold == number] = model.decision_function(features[fold == number])
    stated, complete, stray = _calibrated(scores, listed, weights)
    return Chances(
        stated * complete / (stated * complete + (1 - stated) * stray),
        stated * (1 - complete) / (stated * (1 - complete) + (1 - stated) * (1 - stray)),
        float(complete),
    )


def _calibrated(scores: Array, listed: Array, weights: Array) -> tuple[Array, float, float]:
    """The chance of being stated, and the shares of stated and of other pairs that are listed."""
    centre = np.median(scores[listed])

    def parts(values: Array) -> tuple[Array, float, float]:
        slope, shift, complete, stray = values
        return special.expit(slope * (scores - centre) + shift), special.expit(complete), special.expit(stray)

    def loss(values: Array) -> float:
        stated, complete, stray = parts(values)
        chance = stated * complete + (1 - stated) * stray
        return -weights @ np.log(np.where(listed, chance, 1 - chance))

    return parts(optimize.minimize(loss, [2, 0, 0, -5], bounds=[(0.5, 6), (-3, 5), (-5, 4), (-9, -2)]).x)
