"""What a model of entities and their relations knows and how it reads: all of it derived from its training data."""

from functools import lru_cache

import msgspec
import numpy as np

from ontoloom.core.document import Record, Triple
from ontoloom.methods.common.calibration import Calibration
from ontoloom.runtime.tokens import Array


class KnowledgeUse(Record, frozen=True, omit_defaults=False):
    """What a network was trained to take from a knowledge graph. The graph itself is no part of a model."""

    names: bool
    """Whether it is told where the graph's names stand, and their types."""
    branches: int
    """The most facts that are hung on one name."""
    types: dict[str, str] = msgspec.field(default_factory=dict)
    """The model's type that each of the graph's types turned out to stand for."""


class FactsConfig(Record, frozen=True, kw_only=True, omit_defaults=False, tag_field="method"):
    entity_types: tuple[str, ...]
    relations: tuple[str, ...]
    symmetric: tuple[str, ...]
    triples: tuple[Triple, ...]
    """The type pairs that each relation may join."""
    window: int
    """Tokens read at once."""
    reach: int
    """How many sentences apart a relation's ends may be."""
    by_sentence: bool = False
    """Whether each sentence is read alone."""
    single_label: bool = False
    """Whether the data asked about pairs, and gave none of them two relations."""
    always_related: bool = False
    """Whether it gave each of them one, so that a pair that is asked about gets its likeliest whatever the score."""
    knowledge: KnowledgeUse | None = None
    calibration: Calibration = Calibration()
    relation_threshold: float = 0.5
    """The least calibrated score of a relation."""
    graph_threshold: float = 0.0
    """That of one which `build` stores, if it is higher."""

    def allowed(self, triples: tuple[Triple, ...] | None = None) -> Array:
        """A boolean table [head type, tail type, relation]; a symmetric relation is allowed both ways."""
        triples = self.triples if triples is None else triples
        return _table(self.entity_types, self.relations, self.symmetric, triples).copy()

    def askable(self) -> Array:
        """`allowed`, for a pair that must get an answer: types that never met may take the relations of either."""
        table = self.allowed()
        if not self.always_related:
            return table
        of_head, of_tail = table.any(1, keepdims=True), table.any(0, keepdims=True)
        for wider in (of_head & of_tail, of_head | of_tail):
            table = np.where(table.any(2, keepdims=True), table, wider)
        return table

    def directed(self) -> Array:
        """Per relation, whether its two directions differ."""
        return np.array([relation not in self.symmetric for relation in self.relations] or [True])


# Each call of `extract` needs it, and making a starter's takes as long as reading a sentence.
@lru_cache(16)
def _table(
    types: tuple[str, ...], relations: tuple[str, ...], symmetric: tuple[str, ...], triples: tuple[Triple, ...]
) -> Array:
    table = np.zeros((len(types), len(types), max(len(relations), 1)), bool)
    for head, relation, tail in triples:
        h, t, r = types.index(head), types.index(tail), relations.index(relation)
        table[h, t, r] = True
        table[t, h, r] |= relation in symmetric
    return table
