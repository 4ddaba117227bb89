"""What the `joint` encoder is given, and which spans it scores. Training and prediction both take them from here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.knowledge.trees import Tree
from ontoloom.methods.common.trees import tree_inputs
from ontoloom.methods.common.windows import InformedWindow
from ontoloom.methods.joint.config import JointConfig
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import SHAPES, Array, Tokens

HINTS = 3
"""A token opens one of the graph's names, closes one, or lies within one: in the order of the span scores."""
EXTRA_SLOTS = ("another type", "a branch")
"""Hints come in a slot per entity type, and these."""
ATTACHED, BEFORE_ATTACHED, IN_FIRST_END, IN_OTHER_END = range(4)
MARKS = 4 + 3 * SHAPES
"""What a token's word vector does not tell: those four, then the shapes of the word before, its own and the next."""
_NEAR = np.arange(3)[:, None]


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
            inputs = self.vocabulary.encoder_inputs([window.tokens for window in windows])
            return inputs | {"marks": self._marks(windows, inputs["shapes"])}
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
        vectors = self.vocabulary.table[ids].astype(np.float32, copy=False)
        return inputs | {"vectors": vectors, "hints": hints, "marks": self._marks(windows, inputs["shapes"])}

    def _marks(self, windows: Sequence[InformedWindow], shapes: Array) -> Array:
        marks = np.zeros((*shapes.shape, MARKS), np.float32)
        opens_word = np.zeros(shapes.shape, bool)
        for row, window in enumerate(windows):
            tokens = window.tokens
            opens_word[row, 1 : len(tokens) + 1] = tokens.opens_word
            marks[row, 1 : len(tokens) + 1, ATTACHED] = tokens.attached
            if self.config.marks_ends and window.asked:
                for number, (first, last) in enumerate(window.mentions[:, :2].tolist()):
                    marks[row, first + 1 : last + 2, IN_OTHER_END if number else IN_FIRST_END] = 1
        marks[:, :-1, BEFORE_ATTACHED] = marks[:, 1:, ATTACHED]
        # The words of all windows are numbered in one run, with two of no shape before each window's.
        words = opens_word.cumsum().reshape(shapes.shape) + 2 * np.arange(len(windows))[:, None]
        word_shapes = np.zeros(words[-1, -1] + 3, int)
        word_shapes[words[opens_word] + 1] = shapes[opens_word]
        rows, places = shapes.nonzero()
        marks[rows, places, 4 + _NEAR * SHAPES + word_shapes[words[rows, places] + _NEAR]] = 1
        return marks
