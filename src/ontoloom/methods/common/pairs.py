"""The candidate pairs of a window. Training and prediction both take them from here."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import numpy as np

from ontoloom.methods.common.config import FactsConfig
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


def candidate_pairs(
    tokens: Tokens, mentions: Array, config: FactsConfig, allowed: Array, asked: Collection[tuple[int, int]] = ()
) -> Pairs:
    """If any heads and tails are `asked` about, just those, however far apart."""
    first, last, kind, entity = mentions.T
    related = np.asarray(allowed.any(2))
    order = np.arange(len(mentions))
    apart = order - order[:, None]
    sentence = tokens.sentences[first]
    is_near = (apart <= _MAX_MENTIONS_APART) & (sentence - sentence[:, None] <= config.reach)
    if asked:
        is_asked = np.array([[(head, tail) in asked for tail in entity.tolist()] for head in entity.tolist()], bool)
        is_asked = is_asked.reshape(apart.shape)
        is_near = is_asked | is_asked.T
    earlier, later = np.nonzero(
        (apart > 0) & is_near & (entity != entity[:, None]) & (related | related.T)[kind[:, None], kind]
    )
    gap = first[later] - last[earlier] - 1
    sentence_gap = sentence[later] - sentence[earlier]
    low, high = np.minimum(entity[earlier], entity[later]), np.maximum(entity[earlier], entity[later])

    order = np.lexsort((gap, sentence_gap, high, low))
    opens_pair = (np.diff(low[order], prepend=-1) != 0) | (np.diff(high[order], prepend=-1) != 0)
    pair = np.cumsum(opens_pair) - 1
    rank = np.arange(len(order)) - np.flatnonzero(opens_pair)[pair]
    closest, kept = order[opens_pair], rank < MENTION_PAIRS
    order, pair, rank = order[kept], pair[kept], rank[kept]

    slots = np.full((len(closest), 2, MENTION_PAIRS), -1)
    forward = 2 * np.arange(len(order)) + (entity[earlier] != low)[order]
    slots[pair, 0, rank], slots[pair, 1, rank] = forward, forward ^ 1
    entity_type = np.zeros(entity.max(initial=0) + 1, int)
    entity_type[entity] = kind
    heads, tails = entity_type[low[closest]], entity_type[high[closest]]
    rows = [
        earlier,
        later,
        np.searchsorted(_GAP_STEPS, gap, "right"),
        np.minimum(sentence_gap, SENTENCE_GAPS - 1),
    ]
    cells = np.stack([allowed[heads, tails], allowed[tails, heads] & config.directed()], 1)
    if asked:
        ahead, back = is_asked[earlier[closest], later[closest]], is_asked[later[closest], earlier[closest]]
        directions = np.where(entity[earlier[closest]] == low[closest], [ahead, back], [back, ahead])
        cells &= directions.T[..., None] | ~config.directed()
    return Pairs(
        rows=np.stack(rows, 1)[order],
        slots=slots,
        entities=np.stack([low[closest], high[closest]], 1),
        allowed=cells,
    )
