"""Which of its parts an `rkbert` model has. Each switch is one of the paper's ablations."""

import numpy as np

from ontoloom.core.document import Triple
from ontoloom.methods.common.config import FactsConfig
from ontoloom.runtime.tokens import Array

PARTS = ("lstm", "markers", "entity_inputs", "relative_positions", "visible_matrix")


class RkbertConfig(FactsConfig, frozen=True, kw_only=True, tag="rkbert"):
    lstm: bool = True
    markers: bool = True
    entity_inputs: bool = True
    relative_positions: bool = True
    visible_matrix: bool = True

    def allowed(self, triples: tuple[Triple, ...] | None = None) -> Array:
        """A model without markers is not to learn the entities' types by way of the labels that it may choose from."""
        table = super().allowed(triples)
        return table if self.markers or triples is not None else np.ones_like(table)

    @property
    def classes(self) -> int:
        """The relations; and after them "none", unless the data had no such pair."""
        return len(self.relations) + (not self.always_related)
