"""The candidate pairs of a window. Training and prediction both take them from here."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontoloom.methods.common.config import FactsConfig
from ontoloom.runtime.batches import bounds_of
from ontoloom.runtime.tokens import Array, Tokens

_GAP_STEPS = np.array([1, 2, 3, 4, 5, 7, 10, 14, 20, 30, 45, 70, 110, 180])
GAPS = len(_GAP_STEPS) + 1
SENTENCE_GAPS = 5

# Of two entities' mentions, the closest few pairs carry nearly all the evidence.
MENTION_PAIRS = 4
# Bounds the work on a window that is one long list of names.
_MAX_MENTIONS_APART = 64


@dataclass(frozen=True)
class Pairs:
    rows: Array
    """[mention pair, 4]: the earlier mention, the later one, their gap in tokens and in sentences."""
    slots: Array
    """[entity pair, 2 directions, MENTION_PAIRS]: 2 * row, plus 1 if the later mention is the head; or -1."""
    entities: Array
    """[entity pair, 2]: the head of direction 0, and its tail."""
    allowed: Array
    """[entity pair, 2 directions, relation]: what to score. A symmetric relation has direction 0 only."""

    def closest(self) -> Iterator[tuple[tuple[int, int], list[int]]]:
        """Each pair and direction that has something to score, with the head's and the tail's closest mentions."""
        for pair, direction in np.argwhere(self.allowed.any(2)).tolist():
            row, later_is_head = divmod(self.slots[pair, direction, 0], 2)
            yield (pair, direction), self.rows[row, [later_is_head, 1 - later_is_head]].tolist()


class Mentioned(NamedTuple):
    """A window's tokens, its table of mentions, and the heads and tails that are asked about."""

    tokens: Tokens
    mentions: Array
    asked: Collection[tuple[int, int]]


def candidate_pairs(
    tokens: Tokens, mentions: Array, config: FactsConfig, allowed: Array, asked: Collection[tuple[int, int]] = ()
) -> Pairs:
    """If any heads and tails are `asked` about, just those, however far apart."""
    return candidate_pairs_of([Mentioned(tokens, mentions, asked)], config, allowed, allowed)[0]


def candidate_pairs_of(
    windows: Sequence[Mentioned], config: FactsConfig, allowed: Array, askable: Array
) -> list[Pairs]:
    """Each window's own, at little more than the cost of one's. `askable` holds where pairs are asked about."""
    bounds = bounds_of(window.mentions for window in windows)
    owner = np.arange(len(windows)).repeat(np.diff(bounds))
    first, last, kind, entity = np.concatenate([window.mentions for window in windows]).T
    sentence = np.concatenate([window.tokens.sentences for window in windows])
    sentence = sentence[bounds_of(window.tokens for window in windows)[owner] + first]
    asks = np.array([bool(window.asked) for window in windows], int)[owner]
    tables = np.stack([allowed, askable])
    related = np.asarray(tables.any(3))

    def is_asked(heads: Array, tails: Array) -> Array:
        ends = zip(owner[heads].tolist(), entity[heads].tolist(), entity[tails].tolist(), strict=True)
        return np.array([(head, tail) in windows[at].asked for at, head, tail in ends], bool)

    following = bounds[owner + 1] - np.arange(len(owner)) - 1
    earlier, later = _with_following(np.where(asks, following, np.minimum(following, _MAX_MENTIONS_APART)))
    is_near = sentence[later] - sentence[earlier] <= config.reach
    at = np.flatnonzero(asks[earlier])
    is_near[at] = is_asked(earlier[at], later[at]) | is_asked(later[at], earlier[at])
    may_relate = (related | related.swapaxes(1, 2))[asks[earlier], kind[earlier], kind[later]]
    kept = is_near & may_relate & (entity[earlier] != entity[later])
    earlier, later = earlier[kept], later[kept]
    gap = first[later] - last[earlier] - 1
    sentence_gap = sentence[later] - sentence[earlier]

    # Entities are numbered anew, by window, so that no pair spans two.
    entities, number = np.unique(owner * (entity.max(initial=0) + 1) + entity, return_inverse=True)
    is_back = number[earlier] > number[later]
    low, high = np.where(is_back, later, earlier), np.where(is_back, earlier, later)
    key = number[low] * len(entities) + number[high]
    order = np.lexsort((gap, sentence_gap, key))
    opens_pair = np.diff(key[order], prepend=-1) != 0
    pair = np.cumsum(opens_pair) - 1
    rank = np.arange(len(order)) - np.flatnonzero(opens_pair)[pair]
    closest, kept = order[opens_pair], rank < MENTION_PAIRS
    order, pair, rank = order[kept], pair[kept], rank[kept]
    heads, tails = low[closest], high[closest]

    window = owner[earlier[order]]
    row_bounds, pair_bounds = (owners.searchsorted(np.arange(len(bounds))) for owners in (window, owner[heads]))
    ends = earlier[order] - bounds[window], later[order] - bounds[window]
    gaps = _GAP_STEPS.searchsorted(gap[order], "right"), np.minimum(sentence_gap[order], SENTENCE_GAPS - 1)
    rows = np.stack([*ends, *gaps], 1)
    slots = np.full((len(closest), 2, MENTION_PAIRS), -1)
    forward = 2 * (np.arange(len(order)) - row_bounds[window]) + is_back[order]
    slots[pair, 0, rank], slots[pair, 1, rank] = forward, forward ^ 1

    entity_type = np.zeros(len(entities), int)
    entity_type[number] = kind
    one, other, directed = entity_type[number[heads]], entity_type[number[tails]], config.directed()
    cells = np.stack([tables[asks[heads], one, other], tables[asks[heads], other, one] & directed], 1)
    at = np.flatnonzero(asks[heads])
    cells[at] &= np.stack([is_asked(heads[at], tails[at]), is_asked(tails[at], heads[at])], 1)[..., None] | ~directed
    joined = np.stack([entity[heads], entity[tails]], 1)
    return [
        Pairs(rows[own_rows], slots[own], joined[own], cells[own])
        for own_rows, own in zip(_slices(row_bounds), _slices(pair_bounds), strict=True)
    ]


def _with_following(counts: Array) -> tuple[Array, Array]:
    """Each index, paired with each of the next `counts[index]`."""
    earlier = np.arange(len(counts)).repeat(counts)
    return earlier, earlier + 1 + np.arange(len(earlier)) - (counts.cumsum() - counts)[earlier]


def _slices(bounds: Array) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(bounds.tolist())]
