"""The confusion matrix. A type's row adds up to its labels, and its column to its predictions."""

from collections import Counter
from collections.abc import Collection

from ontoloom.metrics.mistakes import Fault, Subject

Heading = str | Fault | None
"""A type, a fault that has no second type, or `None` for the types that are folded together."""

Confusion = Counter[tuple[Heading, Heading]]
"""Counts by what was labelled and what was predicted."""


def confusion(subject: Subject, kept: Collection[str]) -> Confusion:
    """Of the types that are not `kept`, right predictions and mix-ups among each other share one cell."""

    def heading(name: str) -> Heading:
        return name if name in kept else None

    cells: Confusion = Counter((heading(v.type), heading(v.type)) for v in subject.ledger.verdicts if v.right)
    for fault, _, label, claim in subject.mistakes:
        if label and claim and fault is Fault.TYPE:
            cells[heading(label[0]), heading(claim.key[0])] += 1
            continue
        if label:
            cells[heading(label[0]), fault] += 1
        if claim:
            cells[fault, heading(claim.key[0])] += 1
    return cells
