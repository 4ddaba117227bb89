"""How good a model is that learned from a knowledge graph, as far as the graph's held-out facts can tell."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ontoloom.core.document import Document
from ontoloom.metrics.matching import Comparison

log = logging.getLogger(__name__)

_ENOUGH_FACTS, _ENOUGH_HELD_OUT = 30, 5
_NAMED = 8


class Support(NamedTuple):
    """What there was of one relation to learn from."""

    in_graph: int
    in_texts: int
    passages: int
    held_out: int
    completeness: float | None
    """The share of its stated facts that the graph lists; None if it was not learned."""


@dataclass(frozen=True)
class Teaching:
    support: Mapping[str, Support]
    dev_completeness: float
    """The share of dev's true relations that it lists."""
    is_dev: bool
    """Whether dev has the same weak labels, such as a graph's held-out facts, and is not labelled documents."""
    budget: float
    source: str
    """What made the labels."""

    def report(self, dev: Sequence[Document], predicted: Sequence[Document]) -> dict[str, dict[str, Any]]:
        """A row per relation for the card. Of the right predictions, only the listed share can be seen to be right."""
        # Labels that come of a schema have no graph to be measured against.
        if not self.support:
            return {}
        scores = Comparison(dev, predicted).relations.score().per_type if any(d.relations for d in predicted) else {}
        overall = self._overall_completeness()
        rows: dict[str, dict[str, Any]] = {}
        for name, own in self.support.items():
            verdict = "enough" if own.in_texts >= _ENOUGH_FACTS else "too little"
            rows[name] = dict(zip(own._fields[:-1], own, strict=False))
            rows[name]["support"] = verdict if own.completeness else "too little: not learned"
            if own.completeness and (score := scores.get(name)) and score.labelled >= _ENOUGH_HELD_OUT:
                listed = min(self.dev_completeness * own.completeness / overall, 1) if self.is_dev else 1
                rows[name] |= {"precision": round(min(score.precision / listed, 100)), "recall": round(score.recall)}
        if weak := [f"{name} ({row['in_texts']})" for name, row in rows.items() if row["support"] != "enough"]:
            more = f", and {len(weak) - _NAMED} more" if len(weak) > _NAMED else ""
            log.warning("The texts hold too few facts to learn these well: %s%s.", ", ".join(weak[:_NAMED]), more)
        return rows

    def _overall_completeness(self) -> float:
        learned = [(own.passages, own.completeness) for own in self.support.values() if own.completeness]
        return sum(count for count, _ in learned) / sum(count / share for count, share in learned)
