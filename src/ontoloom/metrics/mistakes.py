"""What kind of mistake each wrong prediction and missed label is. Which ones are wrong is for `matching` to say."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Literal, NamedTuple

from ontoloom.core.document import Document, Span
from ontoloom.core.excerpts import overlap
from ontoloom.metrics.edges import EdgeComparison
from ontoloom.metrics.matching import Claim, Comparison, End, Key, Ledger, Sheet


class Fault(Enum):
    TYPE = "wrong type"
    REVERSED = "reversed"
    BOUNDS = "wrong bounds"
    REPEATED = "repeated"
    SPURIOUS = "spurious"
    MISSED = "missed"


class Mistake(NamedTuple):
    """A wrong prediction, a missed label, or one of each where the prediction was an attempt at the label."""

    fault: Fault
    document: int
    label: Key | None
    claim: Claim | None


_Rule = tuple[Fault, Callable[[Key, Claim], bool]]


@dataclass(frozen=True)
class Subject:
    """One kind of prediction, with its mistakes. `eager` has the verdicts on a reading at a low threshold."""

    name: Literal["mentions", "relations", "relation types"]
    labelled: Sequence[Document]
    predicted: Sequence[Document]
    ledger: Ledger
    mistakes: Sequence[Mistake]
    eager: Ledger | None = None
    symmetric: Collection[str] = ()

    @classmethod
    def of_mentions(
        cls, comparison: Comparison, labelled: Sequence[Document], predicted: Sequence[Document]
    ) -> Subject:
        rules: list[_Rule] = [
            (Fault.TYPE, lambda label, claim: label[1] == claim.key[1]),
            (Fault.BOUNDS, lambda label, claim: label[0] == claim.key[0] and _overlap([label[1]], [claim.key[1]])),
            (Fault.BOUNDS, lambda label, claim: _overlap([label[1]], [claim.key[1]])),
        ]
        ledger = comparison.mentions
        mistakes = [mistake for row, sheet in enumerate(ledger.sheets) for mistake in _diagnose(row, sheet, rules)]
        return cls("mentions", labelled, predicted, ledger, mistakes)

    @classmethod
    def of_relations(
        cls, comparison: Comparison, labelled: Sequence[Document], predicted: Sequence[Document], eager: Comparison
    ) -> Subject:
        ledger, symmetric = comparison.relations, comparison.symmetric
        mistakes = [
            mistake
            for row, sheet in enumerate(ledger.sheets)
            for mistake in _diagnose(row, sheet, _relation_rules(labelled[row], predicted[row], symmetric))
        ]
        return cls("relations", labelled, predicted, ledger, mistakes, eager.relations, symmetric)

    @classmethod
    def of_edges(
        cls,
        comparison: EdgeComparison,
        labelled: Sequence[Document],
        predicted: Sequence[Document],
        eager: EdgeComparison,
    ) -> Subject:
        rules: list[_Rule] = [
            (Fault.REVERSED, lambda label, claim: label[1] == claim.key[1][::-1]),
            (Fault.TYPE, lambda label, claim: sum(a == b for a, b in zip(label[1], claim.key[1], strict=True)) == 2),
        ]
        ledger = comparison.ledger
        mistakes = [mistake for row, sheet in enumerate(ledger.sheets) for mistake in _diagnose(row, sheet, rules)]
        return cls("relation types", labelled, predicted, ledger, mistakes, eager.ledger, comparison.symmetric)


def spans_of_end(document: Document, end: End) -> Sequence[Span]:
    mentions = (document.entities or [])[end.entity].mentions
    return mentions if end.mention is None else mentions[end.mention :][:1]


def _relation_rules(truth: Document, guess: Document, symmetric: Collection[str]) -> list[_Rule]:
    def touches(label: Key, claim: Claim) -> bool:
        relation = (guess.relations or [])[claim.position]
        head = spans_of_end(guess, End(relation.head, relation.head_mention))
        tail = spans_of_end(guess, End(relation.tail, relation.tail_mention))
        first, second = (spans_of_end(truth, end) for end in label[1])
        orders = [(head, tail), (tail, head)] if label[0] in symmetric else [(head, tail)]
        return any(_overlap(first, one) and _overlap(second, other) for one, other in orders)

    return [
        (Fault.REVERSED, lambda label, claim: label == (claim.key[0], claim.key[1][::-1])),
        (Fault.TYPE, lambda label, claim: label[1] == claim.key[1]),
        (Fault.TYPE, lambda label, claim: label[1] == claim.key[1][::-1]),
        (Fault.BOUNDS, lambda label, claim: label[0] == claim.key[0] and touches(label, claim)),
    ]


def _diagnose(document: int, sheet: Sheet, rules: Iterable[_Rule]) -> Iterator[Mistake]:
    """Each wrong prediction and each missed label is in exactly one mistake, so that the counts add up."""
    found = {claim.key for claim in sheet.right}
    yield from (Mistake(Fault.REPEATED, document, None, claim) for claim in sheet.wrong if claim.key in found)
    claims, labels = [claim for claim in sheet.wrong if claim.key not in found], sorted(sheet.missed)
    for fault, fits in rules:
        unexplained = []
        for claim in claims:
            if label := next((label for label in labels if fits(label, claim)), None):
                labels.remove(label)
                yield Mistake(fault, document, label, claim)
            else:
                unexplained.append(claim)
        claims = unexplained
    yield from (Mistake(Fault.SPURIOUS, document, None, claim) for claim in claims)
    yield from (Mistake(Fault.MISSED, document, label, None) for label in labels)


def _overlap(ones: Sequence[Span], others: Sequence[Span]) -> bool:
    return any(overlap(one, other) for one in ones for other in others)
