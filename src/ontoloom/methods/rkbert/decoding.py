"""Asks the `rkbert` network about each pair of a document's entities."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.guide import Guide
from ontoloom.methods.common.votes import Vote, answered
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.methods.rkbert.features import Question, inputs, questions
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.compiled import Graph
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens


@dataclass(frozen=True)
class RkbertClassifier:
    config: RkbertConfig
    vocabulary: Vocabulary
    graph: Graph
    allowed: Array
    askable: Array
    """In its place, for the pairs that a document asks about."""
    guide: Guide | None = None
    batch_tokens: int = 2048

    def windows(self, document: Document, tokens: Tokens) -> Iterable[Question]:
        return questions(document, tokens, self.config, self.askable if document.pairs else self.allowed, self.guide)

    def read(self, passages: Sequence[Passage[Question]]) -> list[Vote]:
        batch = [passage.window for passage in passages]
        (logits,) = self.graph(inputs(batch, self.vocabulary, self.config))
        votes = []
        for question, own in zip(batch, logits.astype(np.float64), strict=True):
            own[np.flatnonzero(~question.allowed)] = -np.inf
            odds = np.exp(own - own.max())
            best = int(own[: len(self.config.relations)].argmax())
            score = float(odds[best] / odds.sum())
            votes.append(Vote.of(question, question.ends, self.config.relations[best], score, self.config))
        return votes

    def assemble(self, document: Document, findings: Sequence[Vote]) -> Document:
        return answered(document, findings, self.config)
