"""Brings a knowledge graph into training without letting it give the answers away."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.graph import KnowledgeGraph
from ontoloom.knowledge.guide import Guide
from ontoloom.methods.common.config import KnowledgeUse
from ontoloom.runtime.tokens import Tokenizer

_MIN_MATCHES, _MIN_AGREEMENT = 5, 0.8


def knowledge_use(
    kg: KnowledgeGraph | None, documents: Sequence[Document], *, names: bool, branches: int
) -> KnowledgeUse | None:
    """With the labelled type that each of the graph's types nearly always coincides with."""
    if kg is None or not (names or branches):
        return None
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for kind, name in {
        (e.type, d.text[slice(*span)]) for d in documents for e in d.entities or () for span in e.mentions
    }:
        for own in {own for concept in kg.meanings(name) for own in kg.index.types_of(concept) or [""]}:
            seen[own][kind] += 1
    types = {
        own: kind
        for own, counts in sorted(seen.items())
        for kind, count in counts.most_common(1)
        if count >= max(_MIN_MATCHES, _MIN_AGREEMENT * counts.total())
    }
    return KnowledgeUse(names, branches, types)


class Fairness:
    """A graph made from the training facts holds every name that takes part in one, as it will not for new texts.

    So a thing is hidden from the documents that state all its facts: without them, the graph would not have had it.
    """

    def __init__(self, kg: KnowledgeGraph) -> None:
        self._kg = kg
        links = kg.index.links
        ends = np.unique(np.sort(np.stack([links.rows(), links.values[:, 1]], 1), 1) @ [len(links), 1])
        self._partners = np.bincount(np.concatenate(np.divmod(ends, len(links))), minlength=len(links))

    def without_own_facts(self, documents: Sequence[Document]) -> KnowledgeGraph:
        kg, stated = self._kg, defaultdict(set)
        for document in documents:
            meanings = [
                {concept for span in entity.mentions for concept in kg.meanings(document.text[slice(*span)])}
                for entity in document.entities or ()
            ]
            for relation in document.relations or ():
                for head, tail in product(meanings[relation.head], meanings[relation.tail]):
                    if kg.index.between(head, tail) or kg.index.between(tail, head):
                        stated[head].add(tail)
                        stated[tail].add(head)
        return kg.without(
            {c for c, partners in stated.items() if len(partners) == self._partners[c] and not kg.index.is_listed[c]}
        )


def fair_guides(
    kg: KnowledgeGraph | None,
    use: KnowledgeUse | None,
    tokenizer: Tokenizer,
    train: Sequence[Document],
    dev: Sequence[Document],
) -> tuple[list[Guide | None], KnowledgeGraph | None]:
    """A guide for each training document, and the graph for dev."""
    if kg is None or use is None:
        return [None] * len(train), kg
    fairness = Fairness(kg)
    guides: list[Guide | None] = [fairness.without_own_facts([d]).guide(tokenizer, use.branches) for d in train]
    return guides, fairness.without_own_facts(dev)
