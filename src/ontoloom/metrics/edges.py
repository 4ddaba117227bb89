"""Scores for the set of relation types that is predicted for each text."""

from collections.abc import Collection, Iterable, Sequence

from ontoloom.core.document import Complete, Document, Triple
from ontoloom.core.edges import canonical, edges_of
from ontoloom.metrics.matching import Ledger
from ontoloom.metrics.scores import SetScore


def edge_name(edge: Triple) -> str:
    """For display only: a type's name may itself hold dots."""
    return ".".join(f"[{part}]" if "." in part else part for part in edge)


def stated_and_claimed(
    truth: Document, guess: Document, symmetric: Collection[str]
) -> tuple[frozenset[Triple], list[tuple[Triple, float]]]:
    """The labelled edges, and those predictions that the labels can judge."""
    stated, complete = frozenset(edges_of(truth, symmetric)), (truth.complete or Complete()).relations
    return stated, [(edge, score) for edge, score in _claims(guess, symmetric) if edge in stated or edge[1] in complete]


def _claims(predicted: Document, symmetric: Collection[str]) -> list[tuple[Triple, float]]:
    """Each prediction of an edge, with its score."""
    if predicted.type_evidence:
        return [(canonical(evidence.type, symmetric), evidence.score) for evidence in predicted.type_evidence]
    entities = predicted.entities or []
    return [
        (canonical((entities[r.head].type, r.type, entities[r.tail].type), symmetric), r.score or 1.0)
        for r in predicted.asserted()
    ]


class EdgeComparison:
    """Predicted documents held against labelled ones, in the same order. Those have `complete` spelled out."""

    def __init__(self, labelled: Sequence[Document], predicted: Iterable[Document], symmetric: Collection[str]) -> None:
        self.ledger = Ledger()
        self.symmetric = symmetric
        self.stated: list[frozenset[Triple]] = []
        self.claimed: list[list[tuple[Triple, float]]] = []
        self._exact = 0
        for truth, guess in zip(labelled, predicted, strict=True):
            stated, claimed = stated_and_claimed(truth, guess, symmetric)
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
