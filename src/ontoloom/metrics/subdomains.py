"""Draws small corpora on one subject from labelled texts, and scores the schemas that are found for them."""

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np

from ontoloom.core.document import Triple
from ontoloom.metrics.edges import EdgeComparison
from ontoloom.metrics.graphs import Closeness, adjacency, closeness, nodes
from ontoloom.metrics.noise import KEEP, Noise
from ontoloom.metrics.scores import SchemaScores

SIZES = (10, 100, 1000)
_DOMAINS, _ATTEMPTS, _GROWN_EDGES = 100, 2000, 15

_Edges = frozenset[Triple]


class Subdomains:
    """Each sub-domain is a list of the texts' indices, without repeats, and its schema is connected."""

    def __init__(self, stated: Sequence[_Edges]) -> None:
        self._stated = stated
        self._by_set: dict[_Edges, list[int]] = {}
        self._by_edge: dict[Triple, list[int]] = {}
        for index, edges in enumerate(stated):
            for edge in sorted(edges):
                self._by_edge.setdefault(edge, []).append(index)
            if edges:
                self._by_set.setdefault(edges, []).append(index)
        self._stating = [index for index, edges in enumerate(stated) if edges]

    def draw(self, size: int, seed: int = 0) -> Iterator[list[int]]:
        """As many as turn up in a fixed number of attempts, which may be none."""
        chance = random.Random(seed)
        attempt: Callable[[int, random.Random], list[int]] = self._repeating if size <= SIZES[0] else self._grown
        for _ in range(_ATTEMPTS if len(self._stating) >= size else 0):
            if len(texts := attempt(size, chance)) == size:
                yield texts

    def edges(self, texts: Sequence[int]) -> _Edges:
        return frozenset().union(*(self._stated[text] for text in texts))

    def _repeating(self, size: int, chance: random.Random) -> list[int]:
        """The paper's kind, where each edge is stated at least twice."""
        texts = [chance.choice(self._stating)]
        counts = Counter(self._stated[texts[0]])
        for _ in range(10 * size):
            lone = sorted(edge for edge, count in counts.items() if count == 1)
            if len(texts) == size:
                return texts if not lone and _is_connected(frozenset(counts)) else []
            text = chance.choice(self._by_edge[chance.choice(lone)] if lone else self._stating)
            if text not in texts and nodes(self._stated[text]) & nodes(counts):
                texts.append(text)
                counts.update(self._stated[text])
        return []

    def _grown(self, size: int, chance: random.Random) -> list[int]:
        """A schema is grown text by text; then texts are sampled among those that state nothing outside it."""
        schema = self._stated[chance.choice(self._stating)]
        for text in chance.choices(self._stating, k=20 * _GROWN_EDGES):
            if len(schema) >= _GROWN_EDGES:
                break
            if nodes(self._stated[text]) & nodes(schema):
                schema |= self._stated[text]
        inside = [text for edges, texts in self._by_set.items() if edges <= schema for text in texts]
        sample = chance.sample(inside, size) if len(inside) >= size else []
        return sample if sample and _is_connected(self.edges(sample)) else []


def _is_connected(edges: _Edges) -> bool:
    links = adjacency(edges)
    reached = np.arange(len(links)) == 0
    while (wider := reached | (reached @ links > 0)).sum() > reached.sum():
        reached = wider
    return bool(reached.all())


def schema_scores(comparison: EdgeComparison, noise: Noise | None) -> tuple[SchemaScores, ...]:
    """The means over sub-domains of each size that the data allows."""
    subdomains, scores = Subdomains(comparison.stated), []
    for size in SIZES:
        kept, united = [], []
        for texts in islice(subdomains.draw(size), _DOMAINS):
            support: dict[Triple, list[float]] = {}
            for edge, score in (claim for text in texts for claim in comparison.claimed[text]):
                support.setdefault(edge, []).append(score)
            confidence = noise.confidence(support) if noise else {}
            stated = subdomains.edges(texts)
            kept.append(closeness(stated, {edge for edge in support if confidence.get(edge, 1) >= KEEP}))
            united.append(closeness(stated, support.keys()))
        if kept:
            scores.append(
                SchemaScores(size, len(kept), *(Closeness(*np.mean(rows, 0).tolist()) for rows in (kept, united)))
            )
    return tuple(scores)
