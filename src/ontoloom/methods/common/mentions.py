"""Entities as a table of token spans."""

from collections.abc import Iterable, Sequence

import numpy as np

from ontoloom.core.document import Entity
from ontoloom.runtime.tokens import Array, Tokens

FIRST, LAST, TYPE, ENTITY = range(4)
"""The columns of a table of mentions, which is sorted by FIRST. FIRST and LAST index tokens."""


def mention_table(tokens: Tokens, entities: Iterable[Entity], types: Sequence[str]) -> Array:
    """The mentions as rows of FIRST, LAST, TYPE, ENTITY, each widened to whole words."""
    rows = [(*span, types.index(e.type), at) for at, e in enumerate(entities) if e.type in types for span in e.mentions]
    if not rows:
        return np.zeros((0, 4), np.int64)
    opens, closes = np.flatnonzero(tokens.opens_word), np.flatnonzero(tokens.closes_word)
    if not len(opens) or not len(closes):
        return np.zeros((0, 4), np.int64)
    table = np.array(rows, np.int64)
    first = np.searchsorted(tokens.ends, table[:, FIRST], "right")
    last = np.searchsorted(tokens.starts, table[:, LAST]) - 1
    table[:, FIRST] = opens[np.maximum(np.searchsorted(opens, first, "right") - 1, 0)]
    table[:, LAST] = closes[np.minimum(np.searchsorted(closes, last), len(closes) - 1)]
    table = table[(first <= last) & (table[:, FIRST] <= table[:, LAST])]
    return table[np.lexsort((table[:, LAST], table[:, FIRST]))]


def mentions_within(mentions: Array, offset: int, length: int) -> Array:
    """The rows that lie in a window, by its own token numbers."""
    if not len(mentions):
        return mentions
    near = mentions[slice(*np.searchsorted(mentions[:, FIRST], [offset, offset + length]))]
    return near[near[:, LAST] < offset + length] - [offset, offset, 0, 0]
