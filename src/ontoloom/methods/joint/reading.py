"""Runs the two stages of the `joint` network on windows, whether it is to find the entities or is given them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.guide import Guide
from ontoloom.methods.common.calibration import logit
from ontoloom.methods.common.pairs import Mentioned, Pairs, candidate_pairs_of
from ontoloom.methods.common.votes import Vote, answered
from ontoloom.methods.common.windows import InformedWindow, informed_windows
from ontoloom.methods.joint.features import Features
from ontoloom.runtime.batches import bounds_of, same_length_batches
from ontoloom.runtime.compiled import Graph
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens

GRAPHS = ("spans", "pairs")
BATCHES_PER_READ = 8
"""Each stage runs on them all before the next: its weights stay in the CPU's cache, and NumPy is called seldom."""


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
        encoded = {}
        for batch in same_length_batches([window.size for window in windows], self.batch_tokens):
            logits, states, context = self.graphs["spans"](self.features([windows[at] for at in batch]))
            for row, at in enumerate(batch):
                size = len(windows[at].tokens)
                encoded[at] = Encoded(logits[row, :size], states[row, : size + 2], context[row, : size + 2])
        return [encoded[at] for at in range(len(windows))]

    def pair_logits(self, encoded: Encoded, mentions: Array, pairs: Pairs) -> tuple[Array, Array]:
        """Per pair of entities and direction, and per directed pair of mentions."""
        # Pooling is slow, and leaves a lone pair of mentions as it is. The graph needs at least one pair to pool.
        is_pooled = pairs.slots[:, 0, 1] >= 0
        is_pooled[0] = True
        inputs = {"states": encoded.states, "context": encoded.context}
        inputs |= {"mentions": mentions, "rows": pairs.rows, "slots": pairs.slots[is_pooled]}
        pooled, directed = self.graphs["pairs"]({name: array[None] for name, array in inputs.items()})
        logits = directed[0, pairs.slots[:, :, 0]]
        logits[is_pooled] = pooled[0]
        return logits, directed[0]

    def votes(
        self, windows: Sequence[InformedWindow], tables: Sequence[Array], encoded: Sequence[Encoded], least: float
    ) -> list[list[Vote]]:
        """Per window, each relation that scores over `least` or is asked about. `tables` holds their mentions."""
        config = self.features.config
        mentioned = [Mentioned(w.tokens, table, w.asked) for w, table in zip(windows, tables, strict=True)]
        candidates = candidate_pairs_of(mentioned, config, self.allowed, self.askable)
        votes: list[list[Vote]] = [[] for _ in windows]
        scored = []
        for at, pairs in enumerate(candidates):
            if len(pairs.rows):
                pooled, directed = self.pair_logits(encoded[at], tables[at], pairs)
                if config.memory:
                    pooled = config.memory.blended(pooled, windows[at].tokens, tables[at], pairs)
                bar = logit(least) if least and not windows[at].asked else -np.inf
                scored.append(_Scored(at, pairs, pooled, directed, pairs.allowed & (pooled > bar)))
        for at, ends, relation, score in _stated(scored, tables):
            votes[at].append(Vote.of(windows[at], ends, config.relations[relation], score, config))
        return votes


class _Scored(NamedTuple):
    window: int
    pairs: Pairs
    pooled: Array
    directed: Array
    is_found: Array


def _stated(scored: Sequence[_Scored], tables: Sequence[Array]) -> Iterable[tuple[int, Array, int, float]]:
    """Each relation that is found, as its window, the two mentions that speak most for it, its type and its score."""
    if not scored:
        return ()
    windows, pairs, pooled, directed, is_found = zip(*scored, strict=True)
    found = np.concatenate(is_found)
    pair, direction, relation = np.unravel_index(np.flatnonzero(found), found.shape)
    owner = bounds_of(pooled).searchsorted(pair, "right") - 1
    slots = np.concatenate([own.slots for own in pairs])[pair, direction]
    # A pair's first slot is never empty, and may stand in for those that are.
    slots = np.where(slots < 0, slots[:, :1], slots) + bounds_of(directed)[owner, None]
    best = slots[np.arange(len(slots)), np.concatenate(directed)[slots, relation[:, None]].argmax(1)]
    ends = np.concatenate([own.rows for own in pairs])[best[:, None] // 2, (best[:, None] + [0, 1]) % 2]
    window = np.array(windows)[owner]
    mentions = np.concatenate(tables)[ends + bounds_of(tables)[window, None]]
    scores = np.exp(-np.logaddexp(0, -np.concatenate(pooled)[pair, direction, relation].astype(np.float64)))
    return zip(window.tolist(), mentions, relation.tolist(), scores.tolist(), strict=True)


@dataclass(frozen=True)
class JointClassifier(JointReader):
    """Classifies all pairs among the entities that a document comes with, in one pass over its text."""

    def read(self, passages: Sequence[Passage[InformedWindow]]) -> list[list[Vote]]:
        windows = [passage.window for passage in passages]
        config = self.features.config
        least = config.calibration.given.score(config.relation_threshold)
        return self.votes(windows, [window.mentions for window in windows], self.encode(windows), least)

    def assemble(self, document: Document, findings: Sequence[list[Vote]]) -> Document:
        return answered(document, [vote for votes in findings for vote in votes], self.features.config)
