"""How often a model sees an edge that is not there, and whether an edge's support in a corpus is more than that.

docs/schemas.md gives the method.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from ontoloom.core.document import Document, Record, Triple
from ontoloom.metrics.edges import stated_and_claimed

Support = Mapping[Triple, Sequence[float]]
"""Per edge, the score of each prediction of it."""

KEEP = 0.5
"""The confidence from which an edge is part of a schema."""

# Scores are told apart where the errors thin out: a third, a tenth and a thirtieth of them lie above the cuts.
_CUTS = (2 / 3, 0.9, 0.97)
# The edges that a model errs on most are its commonest, so those are also the likeliest to be in a corpus.
_PRIOR_ODDS, _ODDS_PER_ERROR_RATE = 0.1, 100
_PREVALENCES = 32
# Dev shows an edge's error rate only roughly, and a corpus may draw several times as many errors.
_ERROR_FACTORS, _FACTOR_WEIGHTS = np.array([0.3, 1, 3, 10]), np.array([0.4, 0.4, 0.17, 0.03])


class Noise(Record, frozen=True, omit_defaults=False):
    """A model's predictions on dev. One is wrong if its document does not state that edge at all."""

    cuts: tuple[float, ...]
    """The scores that part the bands."""
    right: tuple[int, ...]
    wrong: tuple[int, ...]
    """Predictions per band."""
    edges: tuple[tuple[str, str, str, int, int], ...]
    """Head, relation, tail, predictions, wrong ones."""

    @classmethod
    def measure(cls, labelled: Iterable[Document], predicted: Iterable[Document], symmetric: Collection[str]) -> Noise:
        verdicts: list[tuple[Triple, float, bool]] = []
        for truth, guess in zip(labelled, predicted, strict=True):
            stated, claimed = stated_and_claimed(truth, guess, symmetric)
            verdicts += [(edge, score, edge in stated) for edge, score in claimed]
        right, wrong = ([score for _, score, is_right in verdicts if is_right == side] for side in (True, False))
        cuts = tuple(np.unique(np.quantile(wrong, _CUTS).round(4)).tolist()) if wrong else ()
        counts, errors = Counter(v[0] for v in verdicts), Counter(v[0] for v in verdicts if not v[2])
        edges = tuple((*edge, counts[edge], errors[edge]) for edge in sorted(counts))
        return cls(cuts, _per_band(right, cuts), _per_band(wrong, cuts), edges)

    def confidence(self, support: Support) -> dict[Triple, float]:
        """Per edge, the chance that the corpus states it: errors alone are weighed against errors and true cases.

        A model that predicted nothing on dev has no errors to judge by, and gives no confidence.
        """
        if not self.edges:
            return {}
        near = _Neighbourhood({edge: len(scores) for edge, scores in support.items()})
        near_on_dev = _Neighbourhood({row[:3]: row[3] for row in self.edges})
        errors = {row[:3]: row[4] for row in self.edges}
        # An edge that was never wrong on dev is not safe from errors: each starts with one, at the common rate.
        common_rate = (sum(self.wrong) + 1) / (sum(map(near_on_dev.predictions, errors)) + 1)
        right, wrong = (
            (np.array(counts) + 0.5) / (sum(counts) + len(counts) / 2) for counts in (self.right, self.wrong)
        )
        confidence = {}
        for edge, scores in support.items():
            rate = (errors.get(edge, 0) + 1) / (near_on_dev.predictions(edge) + 1 / common_rate)
            cases = np.append(0, np.geomspace(1, near.predictions(edge), _PREVALENCES))
            strays = rate * near.predictions(edge) * _ERROR_FACTORS
            expected = strays[:, None] * wrong + cases[:, None, None] * right
            # Counts are geometric, not Poisson: errors come in bursts, from texts that are alike.
            counts = np.array(_per_band(scores, self.cuts))
            likelihood = (counts * np.log(expected) - (counts + 1) * np.log1p(expected)).sum(-1)
            likelihood = np.exp(likelihood - likelihood.max()) @ _FACTOR_WEIGHTS
            stated = (_PRIOR_ODDS + _ODDS_PER_ERROR_RATE * rate) * likelihood[1:].mean()
            confidence[edge] = float(stated / (stated + likelihood[0]))
        return confidence


def _per_band(scores: Sequence[float], cuts: Sequence[float]) -> tuple[int, ...]:
    return tuple(np.bincount(np.searchsorted(cuts, scores), minlength=len(cuts) + 1).tolist())


class _Neighbourhood:
    """Errors come from texts on related things, so they are counted per prediction that shares an entity type."""

    def __init__(self, counts: Mapping[Triple, int]) -> None:
        self._touching: Counter[frozenset[str]] = Counter()
        for (head, _, tail), count in counts.items():
            self._touching.update(dict.fromkeys(map(frozenset, ([head], [tail], [head, tail])), count))

    def predictions(self, edge: Triple) -> int:
        head, _, tail = edge
        one, other, both = (self._touching[frozenset(ends)] for ends in ([head], [tail], [head, tail]))
        return one + other - both
