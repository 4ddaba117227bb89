"""From a network's scores to a document's relation types, each with the passages that state it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document, Span, Triple, TypeEvidence
from ontoloom.methods.coarse.config import CoarseConfig, TypesConfig
from ontoloom.methods.coarse.triples import Attended, Link, followed, links, scenes, with_links
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.compiled import Graph
from ontoloom.runtime.parsing import Parser
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.runtime.windows import Window, cut_windows

GRAPH = "reader"


class Findings(NamedTuple):
    evidence: list[TypeEvidence]
    links: list[Link]


@dataclass(frozen=True)
class CoarseExtractor:
    config: CoarseConfig
    vocabulary: Vocabulary
    graph: Graph
    allowed: Array
    """Per triple, whether it is looked for."""
    parser: Parser | None = None
    """With one, relation types are grounded in triples."""
    keeps_attention: bool = False

    @property
    def batch_tokens(self) -> int:
        # A compiled network is fastest within the CPU's cache; PyTorch, with few calls.
        return 512 if isinstance(self.config, TypesConfig) else 4096

    def windows(self, document: Document, tokens: Tokens) -> Iterable[Window]:
        return cut_windows(tokens, self.config.window, self.config.by_sentence)

    def attend(self, windows: Sequence[Tokens]) -> list[list[Attended]]:
        """The relation types of windows of one length."""
        scores, attention, rows = self.graph(self.vocabulary.encoder_inputs(windows))
        found: list[list[Attended]] = [[] for _ in windows]
        for at, label in np.argwhere((scores > self.config.threshold) & self.allowed).tolist():
            weights = attention[at, :, rows[at, label], 1:-1]
            found[at].append(Attended(self.config.triples[label], round(float(scores[at, label]), 4), weights))
        return found

    def read(self, passages: Sequence[Passage[Window]]) -> list[Findings]:
        windows = [passage.window.tokens for passage in passages]
        found = self.attend(windows)
        findings = [Findings([self._evidence(windows[at], one) for one in types], []) for at, types in enumerate(found)]
        if self.parser and self.config.grounding:
            stating = [at for at, types in enumerate(found) if types]
            for at, scene in zip(
                stating, scenes([(passages[at], found[at]) for at in stating], self.parser), strict=True
            ):
                findings[at].links.extend(links(scene, self.config.grounding))
        return findings

    def _evidence(self, tokens: Tokens, found: Attended) -> TypeEvidence:
        span: Span = int(tokens.starts[0]), int(tokens.ends[-1])
        if not self.keeps_attention:
            return TypeEvidence(found.type, found.score, span)
        weights = followed(found.weights, self.config.grounding).astype(float).round(4)
        attention = zip(tokens.starts.tolist(), tokens.ends.tolist(), weights.tolist(), strict=True)
        return TypeEvidence(found.type, found.score, span, tuple(attention))

    def assemble(self, document: Document, findings: Sequence[Findings]) -> Document:
        evidence = tuple(one for window in findings for one in window.evidence if one.span[0] < one.span[1])
        edges: list[Triple] = sorted({one.type for one in evidence})
        symmetric = tuple(name for name in self.config.symmetric if any(name == edge[1] for edge in edges))
        document = replace(document, relation_types=edges, type_evidence=evidence, symmetric=symmetric)
        return with_links(document, [link for window in findings for link in window.links]) if self.parser else document
