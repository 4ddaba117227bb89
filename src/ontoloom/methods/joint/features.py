"""What the `joint` encoder is given, and which spans it scores. Training and prediction both take them from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.knowledge.trees import Tree
from ontoloom.methods.common.trees import tree_inputs
from ontoloom.methods.common.windows import InformedWindow
from ontoloom.methods.joint.config import JointConfig
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import Array, Tokens

HINTS = 3
"""A token opens one of the graph's names, closes one, or lies within one: in the order of the span scores."""
EXTRA_SLOTS = ("another type", "a branch")
"""Hints come in a slot per entity type, and these."""


def is_candidate_span(tokens: Tokens, first: Array, last: Array) -> Array:
    """A mention is whole words within one paragraph."""
    inside = last < len(tokens)
    last = np.minimum(last, len(tokens) - 1)
    same_paragraph = tokens.paragraphs[first] == tokens.paragraphs[last]
    return inside & tokens.opens_word[first] & tokens.closes_word[last] & same_paragraph


@dataclass(frozen=True)
class Features:
    config: JointConfig
    vocabulary: Vocabulary
    slots: Mapping[str, int]
    """Per type of the knowledge graph, the entity type that it stands for, if any."""

    def __call__(self, windows: Sequence[InformedWindow]) -> dict[str, Array]:
        """Branches come after the closing token, so the text is where it would be without them."""
        use = self.config.knowledge
        if not use:
            return self.vocabulary.encoder_inputs([window.tokens for window in windows])
        ids, shapes = self.vocabulary.ids_and_shapes([window.tokens for window in windows])
        inputs = {"shapes": shapes}
        if use.branches:
            trees = [
                Tree.grow(ids[row, : len(window.tokens) + 2], window.branches, np.arange(len(window.tokens)) + 1)
                for row, window in enumerate(windows)
            ]
            inputs = tree_inputs(trees)
            ids = inputs.pop("ids")
            inputs["shapes"] = np.pad(shapes, ((0, 0), (0, ids.shape[1] - shapes.shape[1])))
        hints = np.zeros((*ids.shape, HINTS, len(self.config.entity_types) + len(EXTRA_SLOTS)), np.float32)
        hints[:, :, 0, -1] = inputs.pop("segments", 0)
        for row, window in enumerate(windows if use.names else ()):
            for hit in window.hits:
                for slot in {self.slots.get(name, -2) for name in hit.types}:
                    hints[row, hit.first + 1, 0, slot] = hints[row, hit.last + 1, 1, slot] = 1
                    hints[row, hit.first + 1 : hit.last + 2, 2, slot] = 1
        return inputs | {"vectors": self.vocabulary.table[ids].astype(np.float32, copy=False), "hints": hints}
