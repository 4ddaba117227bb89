"""The shortest chains of facts between two entities, whichever way the facts point."""

import sqlite3
from collections.abc import Iterator, Sequence

from ontoloom.graph.database import LISTED, listed

Step = tuple[int, str, int]
"""A fact's head, relation and tail."""

_Reached = dict[int, list[tuple[Step, int]]]
"""Per entity, each step that leads one closer to where the search began, and the entity there."""


def shortest_paths(
    database: sqlite3.Connection, start: int, end: int, max_length: int, min_score: float, stances: Sequence[int]
) -> Iterator[list[Step]]:
    """The search grows from both ends, and each time from the one with fewer entities at its rim."""
    reached: list[_Reached] = [{start: []}, {end: []}]
    rims = [{start}, {end}]
    for _ in range(max_length):
        if rims[0] & rims[1] or not all(rims):
            break
        side = len(rims[0]) > len(rims[1])
        new: _Reached = {}
        for head, relation, tail in database.execute(_STEPS, (*listed(rims[side]) * 2, min_score, *listed(stances))):
            near, far = (head, tail) if head in rims[side] else (tail, head)
            if far not in reached[side]:
                new.setdefault(far, []).append(((head, relation, tail), near))
        reached[side] |= new
        rims[side] = set(new)
    for middle in sorted(rims[0] & rims[1]):
        for first in _ways_back(middle, reached[0]):
            yield from (first[::-1] + second for second in _ways_back(middle, reached[1]))


def _ways_back(entity: int, reached: _Reached) -> Iterator[list[Step]]:
    if not reached[entity]:
        yield []
    for step, closer in reached[entity]:
        yield from ([step, *rest] for rest in _ways_back(closer, reached))


_STEPS = f"""
SELECT head, relation, tail FROM facts
WHERE (head IN {LISTED} OR tail IN {LISTED}) AND score >= ? AND +stance IN {LISTED}
ORDER BY documents DESC, score DESC, head, relation, tail
"""
