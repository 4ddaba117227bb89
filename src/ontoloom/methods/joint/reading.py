"""Runs the two stages of the `joint` network on windows, whether it is to find the entities or is given them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.guide import Guide
from ontoloom.methods.common.calibration import logit
from ontoloom.methods.common.pairs import Pairs, candidate_pairs
from ontoloom.methods.common.votes import Vote, answered
from ontoloom.methods.common.windows import InformedWindow, informed_windows
from ontoloom.methods.joint.features import Features
from ontoloom.runtime.compiled import Graph
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens

GRAPHS = ("spans", "pairs")


class Encoded(NamedTuple):
    span_logits: Array
    states: Array
    context: Array


@dataclass(frozen=True)
class JointReader:
    features: Features
    graphs: Mapping[str, Graph]
    allowed: Array
    askable: Array
    """In its place, for the pairs that a document asks about."""
    guide: Guide | None = None
    batch_tokens: int = 256

    def windows(self, document: Document, tokens: Tokens) -> Iterable[InformedWindow]:
        return informed_windows(document, tokens, self.features.config, self.guide)

    def encode(self, windows: Sequence[InformedWindow]) -> list[Encoded]:
        logits, states, context = self.graphs["spans"](self.features(windows))
        sizes = enumerate(len(window.tokens) for window in windows)
        return [Encoded(logits[row, :size], states[row, : size + 2], context[row, : size + 2]) for row, size in sizes]

    def pair_logits(self, encoded: Encoded, mentions: Array, pairs: Pairs) -> tuple[Array, Array]:
        """Per pair of entities and direction, and per directed pair of mentions."""
        inputs = {"states": encoded.states, "context": encoded.context}
        inputs |= {"mentions": mentions, "rows": pairs.rows, "slots": pairs.slots}
        (pooled,), (directed,) = self.graphs["pairs"]({name: array[None] for name, array in inputs.items()})
        return pooled, directed

    def votes(self, window: InformedWindow, mentions: Array, encoded: Encoded, least: float) -> list[Vote]:
        """Each relation that scores over `least`, on the two mentions that speak most for it."""
        config = self.features.config
        if len(mentions) < 2:
            return []
        pairs = candidate_pairs(
            window.tokens, mentions, config, self.askable if window.asked else self.allowed, window.asked
        )
        if not len(pairs.rows):
            return []
        pooled, directed = self.pair_logits(encoded, mentions, pairs)
        if config.memory:
            pooled = config.memory.blended(pooled, window.tokens, mentions, pairs)
        pair, direction, relation = np.nonzero(pairs.allowed & (pooled > (logit(least) if least else -np.inf)))
        slots = pairs.slots[pair, direction]
        best = slots[np.arange(len(slots)), np.where(slots < 0, -np.inf, directed[slots, relation[:, None]]).argmax(1)]
        heads, tails = pairs.rows[best // 2, best % 2], pairs.rows[best // 2, 1 - best % 2]
        scores = np.exp(-np.logaddexp(0, -pooled[pair, direction, relation].astype(np.float64)))
        return [
            Vote.of(window, mentions[[head, tail]], config.relations[kind], score, config)
            for head, tail, kind, score in zip(heads, tails, relation, scores.tolist(), strict=True)
        ]


@dataclass(frozen=True)
class JointClassifier(JointReader):
    """Classifies all pairs among the entities that a document comes with, in one pass over its text."""

    def read(self, passages: Sequence[Passage[InformedWindow]]) -> list[list[Vote]]:
        windows = [passage.window for passage in passages]
        config = self.features.config
        least = config.calibration.given.score(config.relation_threshold)
        return [
            self.votes(window, window.mentions, encoded, 0 if window.asked else least)
            for window, encoded in zip(windows, self.encode(windows), strict=True)
        ]

    def assemble(self, document: Document, findings: Sequence[list[Vote]]) -> Document:
        return answered(document, [vote for votes in findings for vote in votes], self.features.config)
