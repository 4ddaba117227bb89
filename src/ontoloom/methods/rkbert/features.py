"""One pair in its sentence as the network's input: typed markers, the sentence tree, and the two names alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.guide import Guide
from ontoloom.knowledge.trees import Tree
from ontoloom.methods.common.mentions import FIRST, LAST, TYPE
from ontoloom.methods.common.pairs import candidate_pairs
from ontoloom.methods.common.trees import tree_inputs
from ontoloom.methods.common.windows import InformedWindow, informed_windows
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.runtime.batches import Vocabulary, stack
from ontoloom.runtime.tokens import Array, Tokens

MARKERS = 4
"""Per entity type: before and after the head, before and after the tail."""


@dataclass(frozen=True)
class Question(InformedWindow):
    ends: Array
    """The head's row of the table of mentions, and the tail's."""
    allowed: Array
    """Per relation, whether it may join them."""

    def name(self, end: int) -> Tokens:
        return self.tokens[self.ends[end, FIRST] : self.ends[end, LAST] + 1]


def questions(
    document: Document, tokens: Tokens, config: RkbertConfig, allowed: Array, guide: Guide | None
) -> Iterator[Question]:
    """Of two entities' mentions, those that lie closest together are marked."""
    for window in informed_windows(document, tokens, config, guide):
        pairs = candidate_pairs(window.tokens, window.mentions, config, allowed, window.asked)
        for cell, ends in pairs.closest():
            yield Question(**vars(window), ends=window.mentions[ends], allowed=pairs.allowed[cell])


def sentence_tree(question: Question, vocabulary: Vocabulary, markers: bool) -> tuple[Tree, Array]:
    """The tree in depth-first order, and where in it the head and the tail open. Marker `m` has the id `-1 - m`."""
    tokens, ends = question.tokens, question.ends
    ids: list[Array] = [np.array([vocabulary.tokenizer.first_id]), tokens.ids]
    places: list[Array] = [np.array([-1.0]), np.arange(len(tokens))]
    if markers:
        ids.append(-1 - (MARKERS * ends[:, [TYPE]] + np.arange(MARKERS).reshape(2, 2)).ravel())
        # The markers of a name that lies within the other stay within the other's.
        margins = 0.4 - 0.1 / (ends[:, LAST] - ends[:, FIRST] + 1)
        places.append(np.stack([ends[:, FIRST] - margins, ends[:, LAST] + margins], 1).ravel())
    order = np.argsort(np.concatenate([*places, [len(tokens)]]), kind="stable")
    moved = np.argsort(order)
    trunk = np.concatenate([*ids, [vocabulary.tokenizer.last_id]])[order]
    tree = Tree.grow(trunk, question.branches, moved[1 : len(tokens) + 1]).depth_first()
    openings = moved[len(tokens) + 1 + np.array([0, 2])] if markers else moved[ends[:, FIRST] + 1]
    return tree, np.flatnonzero(tree.branches == 0)[openings]


def inputs(batch: Sequence[Question], vocabulary: Vocabulary, config: RkbertConfig) -> dict[str, Array]:
    trees, openings = zip(*(sentence_tree(question, vocabulary, config.markers) for question in batch), strict=True)
    arrays = tree_inputs(trees)
    ids, mask = arrays.pop("ids"), stack([np.ones(len(tree), np.float32) for tree in trees])
    if not config.relative_positions:
        arrays["positions"] = np.tile(np.arange(ids.shape[1]), (len(batch), 1))
    if not config.visible_matrix:
        arrays["visible"] = mask[:, :, None] * mask[:, None]
    names = [question.name(end) for question in batch for end in range(2)]
    return arrays | {
        "vectors": (vocabulary.table[ids.clip(0)] * (ids >= 0)[..., None]).astype(np.float32),
        "markers": (-ids).clip(0),
        "mask": mask,
        "openings": np.stack(openings),
        "name_vectors": vocabulary.encoder_inputs(names)["vectors"],
        "name_mask": stack([np.ones(len(name) + 2, np.float32) for name in names]),
    }
