"""Sentence trees as the arrays that an encoder takes."""

from collections.abc import Sequence

import numpy as np

from ontoloom.knowledge.trees import Tree
from ontoloom.runtime.batches import stack
from ontoloom.runtime.tokens import Array


def tree_inputs(trees: Sequence[Tree]) -> dict[str, Array]:
    """No token sees the padding."""
    length = max(map(len, trees))
    visible = np.zeros((len(trees), length, length), np.float32)
    for row, tree in enumerate(trees):
        visible[row, : len(tree), : len(tree)] = tree.visible()
    columns = {name: stack([getattr(tree, name) for tree in trees]) for name in ("ids", "positions", "segments")}
    return columns | {"visible": visible}
