"""Sentence trees (Liu et al. 2020; Chen and Yuan 2024): a text with facts hung on the names in it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np

from ontoloom.core.document import Triple
from ontoloom.runtime.tokens import Array

TEXT, KNOWLEDGE = range(2)
"""The segments."""

_MIN_ROOM = 48


class Branch(NamedTuple):
    """The tokens of a fact's relation and tail, which hang on the text's tokens `first` to `last`."""

    first: int
    last: int
    ids: Array
    fact: Triple


@dataclass(frozen=True)
class Tree:
    """Parallel arrays with a row per token, in any order. `grow` puts the trunk first."""

    ids: Array
    positions: Array
    """The relative index: a token's distance from the root."""
    branches: Array
    """Which branch a token is on, counted from 1; the trunk is 0."""
    firsts: Array
    lasts: Array
    """On a branch, the positions between which its name lies; on the trunk, the token's own position."""

    @classmethod
    def grow(cls, trunk: Array, branches: Sequence[Branch], places: Array) -> Tree:
        """The trunk has special tokens among the text's; `places` says where in it each of the text's stands."""
        own = np.arange(len(trunk))
        sizes = [len(branch.ids) for branch in branches]
        marks = [(at, places[branch.first], places[branch.last]) for at, branch in enumerate(branches, 1)]
        numbers, firsts, lasts = np.repeat(np.array(marks, np.int64).reshape(-1, 3), sizes, 0).T
        return cls(
            np.concatenate([trunk, *(branch.ids for branch in branches)]).astype(np.int64),
            np.concatenate([own, *(places[branch.last] + 1 + np.arange(len(branch.ids)) for branch in branches)]),
            np.append(0 * own, numbers),
            np.append(own, firsts),
            np.append(own, lasts),
        )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def segments(self) -> Array:
        return np.where(self.branches > 0, KNOWLEDGE, TEXT)

    def depth_first(self) -> Tree:
        """In the order of the absolute index: each branch straight after its name."""
        order = np.lexsort((self.branches, self.lasts))
        return Tree(*(getattr(self, column.name)[order] for column in fields(self)))

    def visible(self) -> Array:
        """[i, j]: whether two tokens are on one branch, or one is on a branch and the other in its name."""
        hangs_on = (
            (self.branches == 0) & (self.firsts[:, None] <= self.positions) & (self.positions <= self.lasts[:, None])
        )
        return (self.branches[:, None] == self.branches) | hangs_on | hangs_on.T


def fitting(offers: Sequence[Sequence[Branch]], text_tokens: int) -> list[Branch]:
    """Of each mention's branches, those that fit: every mention's first, then every mention's second, and so on.

    They are added to a window and take no place in it. They may double its length, which bounds its cost.
    """
    room, kept = max(text_tokens, _MIN_ROOM), []
    for turn in range(max(map(len, offers), default=0)):
        for branch in (own[turn] for own in offers if turn < len(own)):
            if len(branch.ids) <= room:
                room -= len(branch.ids)
                kept.append(branch)
    return kept
