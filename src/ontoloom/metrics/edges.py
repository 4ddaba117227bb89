"""Scores for the set of relation types that is predicted for each text."""

from collections.abc import Collection, Iterable, Sequence

from ontoloom.core.document import Complete, Document, Triple
from ontoloom.core.edges import edges_of
from ontoloom.metrics.matching import Ledger
from ontoloom.metrics.noise import claims
from ontoloom.metrics.scores import SetScore


def edge_name(edge: Triple) -> str:
    """For display only: a type's name may itself hold dots."""
    return ".".join(f"[{part}]" if "." in part else part for part in edge)


class EdgeComparison:
    """Predicted documents held against labelled ones, in the same order. Those have `complete` spelled out."""

    def __init__(self, labelled: Sequence[Document], predicted: Iterable[Document], symmetric: Collection[str]) -> None:
        self.ledger = Ledger()
        self.stated: list[frozenset[Triple]] = []
        self.claimed: list[list[tuple[Triple, float]]] = []
        self._exact = 0
        for truth, guess in zip(labelled, predicted, strict=True):
            stated, complete = frozenset(edges_of(truth, symmetric)), (truth.complete or Complete()).relations
            claimed = [claim for claim in claims(guess, symmetric) if claim[0] in stated or claim[0][1] in complete]
            best = dict(sorted(claimed))
            self.ledger.add(
                {(edge_name(edge), edge) for edge in stated},
                (((edge_name(edge), edge), score, True) for edge, score in best.items()),
            )
            self._exact += best.keys() == stated
            self.stated.append(stated)
            self.claimed.append(claimed)

    def score(self) -> SetScore:
        score = self.ledger.score()
        accuracy = 100 * self._exact / max(len(self.stated), 1)
        return SetScore(score.right, score.predicted, score.labelled, score.per_type, accuracy)
