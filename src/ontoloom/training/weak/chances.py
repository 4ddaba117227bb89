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

_FOLDS, _DEALS = 5, 3
_SLOPE, _SLOPE_SPREAD, _SHIFT_SPREAD, _COMPLETENESS_SPREAD = 1.5, 0.4, 0.1, 0.3
_SLACK = 0.15
_OPINION, _AXES = 0.5, 48
_MAX_UNLISTED = 30_000


class Scored(NamedTuple):
    scores: Array | None
    """None if too few pairs are listed, or unlisted, to tell the two apart."""
    listed: Array
    weights: Array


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


def scored(features: Any, listed: Array, names: Sequence[Hashable], seed: int) -> Scored:
    """One relation's rows. `names` is the same for those that put one pair of things side by side."""
    random = np.random.default_rng(seed)
    numbers: dict[Hashable, int] = {}
    pair = np.array([numbers.setdefault(name, len(numbers)) for name in names], int)
    is_listed = np.bincount(pair, listed) > 0
    # The graph lists a fact or not, however many texts state it.
    weights = np.bincount(pair)[pair] ** -0.5
    if min(is_listed.sum(), (~is_listed).sum()) < _FOLDS:
        return Scored(None, listed, weights)
    share = min(_MAX_UNLISTED / (~listed).sum(), 1)
    scores = np.zeros(len(listed))
    for _ in range(_DEALS):
        # Listed pairs are dealt out evenly, as there may be few.
        fold = np.lexsort((random.random(len(numbers)), is_listed)).argsort()[pair] % _FOLDS
        drawn = listed | (random.random(len(listed)) < share)
        for number in range(_FOLDS):
            rows = drawn & (fold != number)
            model = LogisticRegression(alpha=1 / _SLACK, solver="newton-cg", tol=1e-6)
            model.fit(features[rows], listed[rows], (weights / np.where(listed, 1, share))[rows])
            scores[fold == number] += model.decision_function(features[fold == number]) / _DEALS
    return Scored(scores - np.median(scores[listed]), listed, weights)


def chances(relations: Sequence[Scored]) -> list[Chances]:
    """A few hundred pairs say little of a relation's completeness, so each is drawn towards that of them all."""
    usable = [own for own in relations if own.scores is not None]
    overall = _fitted(Scored(*map(np.concatenate, zip(*usable, strict=True))), 0, 3)[2] if usable else 0
    found = []
    for own in relations:
        if own.scores is None:
            found.append(Chances(np.ones(len(own.listed)), np.zeros(len(own.listed)), 1.0))
            continue
        stated, complete, stray = _parts(own.scores, _fitted(own, overall, _COMPLETENESS_SPREAD))
        if_listed = stated * complete / (stated * complete + (1 - stated) * stray)
        if_unlisted = stated * (1 - complete) / (stated * (1 - complete) + (1 - stated) * (1 - stray))
        found.append(Chances(if_listed, if_unlisted, complete))
    return found


def _parts(scores: Any, values: Array) -> tuple[Array, float, float]:
    """The chance of being stated, and the shares of stated and of other pairs that are listed."""
    slope, shift, complete, stray = values
    return special.expit(slope * scores + shift), float(special.expit(complete)), float(special.expit(stray))


def _fitted(rows: Scored, expected: float, spread: float) -> Array:
    """`expected` and `spread` are the prior of the completeness, in log odds."""

    def loss(values: Array) -> float:
        stated, complete, stray = _parts(rows.scores, values)
        chance = stated * complete + (1 - stated) * stray
        # A steep slope would take every likely pair for certain, and blame the graph for all that it lacks.
        doubt = ((values[0] - _SLOPE) / _SLOPE_SPREAD) ** 2 + ((values[2] - expected) / spread) ** 2
        # Few listed pairs fit a full graph of rarely stated facts as well as a sparse one. But they are mostly stated.
        doubt += (min(values[1], 0) / _SHIFT_SPREAD) ** 2
        return doubt / 2 - rows.weights @ np.log(np.where(rows.listed, chance, 1 - chance))

    return optimize.minimize(loss, [_SLOPE, 0, expected, -5], bounds=[(0.5, 6), (-3, 5), (-5, 4), (-9, -2)]).x
