"""Lays a schema out in three columns: head types, relations, tail types.

Each relation has a row of its own, so no label can cover another, however many types there are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ontoloom.core.schema import RelationType

WIDTH, BOX_WIDTH, LABEL_WIDTH = 960, 140, 390
_ROW, _BOX_GAP = 25, 44


@dataclass(frozen=True)
class Row:
    kind: RelationType
    y: float
    head_y: float
    tail_y: float
    stroke: float


@dataclass(frozen=True)
class Drawing:
    height: float
    rows: list[Row]
    heads: dict[str, float]
    tails: dict[str, float]


def draw(relation_types: Sequence[RelationType]) -> Drawing:
    """The types come most frequent first. Rows that share their ends are kept together."""
    heads = list(dict.fromkeys(kind.head for kind in relation_types))
    tails = list(dict.fromkeys(kind.tail for kind in relation_types))
    ordered = sorted(relation_types, key=lambda kind: (heads.index(kind.head), tails.index(kind.tail)))
    height = max(_ROW * len(ordered), _BOX_GAP * len(heads), _BOX_GAP * len(tails))
    head_y, tail_y = _spread(heads, height), _spread(tails, height)
    most = max((kind.count or 1 for kind in ordered), default=1)
    rows = [
        Row(
            kind,
            height * (at + 0.5) / len(ordered),
            head_y[kind.head],
            tail_y[kind.tail],
            1 + 4 * math.sqrt((kind.count or 1) / most),
        )
        for at, kind in enumerate(ordered)
    ]
    return Drawing(height, rows, head_y, tail_y)


def _spread(names: Sequence[str], height: float) -> dict[str, float]:
    return {name: height * (at + 0.5) / len(names) for at, name in enumerate(names)}
