"""Scores for triples whose ends need only overlap the labelled ones, in either direction."""

from collections.abc import Iterable, Sequence

from ontoloom.core.document import Document, Entity
from ontoloom.metrics.scores import OverlapScores


def _overlap(one: Entity, other: Entity) -> bool:
    return any(a[0] < b[1] and b[0] < a[1] for a in one.mentions for b in other.mentions)


def _ends(document: Document) -> list[tuple[str, Entity, Entity]]:
    entities = document.entities or []
    return [(r.type, entities[r.head], entities[r.tail]) for r in document.asserted()]


def overlap_scores(labelled: Sequence[Document], predicted: Iterable[Document]) -> OverlapScores:
    """Each predicted triple is held against the labelled one of its relation that shares the most ends with it."""
    shared = []
    for truth, guess in zip(labelled, predicted, strict=True):
        labels = _ends(truth)
        for relation, head, tail in _ends(guess):
            matches = (
                _overlap(head, one) + _overlap(tail, other)
                for name, *ends in labels
                if name == relation
                for one, other in (ends, ends[::-1])
            )
            shared.append(max(matches, default=0))
    count = max(len(shared), 1)
    return OverlapScores(50 * sum(shared) / count, 100 * shared.count(2) / count, len(shared))
