"""What a `joint` model knows and how it reads: all of it derived from its training data."""

import numpy as np

from ontoloom.core.document import Record, Triple
from ontoloom.runtime.tokens import Array


class JointConfig(Record, frozen=True, omit_defaults=False, tag_field="method", tag="joint"):
    entity_types: tuple[str, ...]
    relations: tuple[str, ...]
    symmetric: tuple[str, ...]
    triples: tuple[Triple, ...]
    """The type pairs that each relation may join."""
    window: int
    """Tokens read at once."""
    width: int
    """Tokens in the longest mention."""
    reach: int
    """How many sentences apart a relation's ends may be."""
    nested: bool
    """Whether a mention may lie inside another."""
    short_forms: tuple[str, ...]
    """The types whose names shorten to their last word, as people's do."""
    glossed: tuple[str, ...] = ()
    """The types in which a name in brackets is a synonym of the one before, as in "zidovudine (AZT)"."""
    by_sentence: bool = False
    """Whether each sentence is read alone."""
    mention_threshold: float = 0.5
    relation_threshold: float = 0.5

    def allowed(self, triples: tuple[Triple, ...]) -> Array:
        """A boolean table [head type, tail type, relation]; a symmetric relation is allowed both ways."""
        table = np.zeros((len(self.entity_types), len(self.entity_types), max(len(self.relations), 1)), bool)
        for head, relation, tail in triples:
            h, t, r = (
                self.entity_types.index(head),
                self.entity_types.index(tail),
                self.relations.index(relation),
            )
            table[h, t, r] = True
            table[t, h, r] |= relation in self.symmetric
        return table

    def directed(self) -> Array:
        """Per relation, whether its two directions differ."""
        return np.array([relation not in self.symmetric for relation in self.relations] or [True])
