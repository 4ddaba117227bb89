"""The part of a schema that a trained model already knows, and for which it is the teacher."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ontoloom.core.errors import UsageError
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.knowledge.alignment import Named
from ontoloom.methods.common.config import FactsConfig
from ontoloom.models.model import Model
from ontoloom.runtime.tokens import Array
from ontoloom.training.described.bounds import like_examples
from ontoloom.training.described.lesson import namesakes
from ontoloom.training.weak.clues import Adviser, Candidate

_LEAST_AGREEMENT = 0.5


class Known:
    def __init__(self, model: Model | None, schema: Schema, texts: Sequence[str]) -> None:
        self._model = model
        self.types: dict[str, str] = {}
        """The model's name for each of the schema's entity types that it finds."""
        self.mentions: list[list[Named]] = [[] for _ in texts]
        """Per text, those of these types."""
        if model is None or not (alike := namesakes(schema.entity_types, model.manifest)):
            return
        if not model.scores_facts:
            raise UsageError(f"{model.name} finds no entities. Leave out --from, or name a joint model.")
        found = [{span: e.type for e in d.entities or () for span in e.mentions} for d in model.stream(texts)]
        self.types = {
            kind.name: own
            for kind in schema.entity_types
            if (own := alike.get(kind.name)) and (kind.same_as or _bears_out(kind, own, texts, found))
        }
        renamed = {own: name for name, own in self.types.items()}
        self.mentions = [sorted(Named(*span, renamed[t]) for span, t in own.items() if t in renamed) for own in found]
        self.mentions = like_examples(texts, self.mentions, schema.entity_types)

    def adviser(self, entity_types: Sequence[str]) -> Adviser | None:
        return Adviser(self._model, [self.types.get(name, name) for name in entity_types]) if self._model else None

    def knows(self, kind: RelationType) -> bool:
        triple = self.types.get(kind.head), kind.same_as or kind.relation, self.types.get(kind.tail)
        return self._model is not None and triple in self._model.manifest.config.triples

    def chances(self, kind: RelationType, pairs: Sequence[Candidate]) -> Array:
        config = self._model and self._model.manifest.config
        assert isinstance(config, FactsConfig)
        column = config.relations.index(kind.same_as or kind.relation)
        return np.array([config.calibration.given.chance(expit(pair.opinion.item(column))) for pair in pairs])


def _bears_out(kind: EntityType, own: str, texts: Sequence[str], found: Sequence[dict[tuple[int, int], str]]) -> bool:
    """A type of the same name may still be another: the model must find the examples, where the texts have them."""
    shares = []
    for example in filter(None, kind.examples):
        pattern = re.compile(rf"(?<!\w){re.escape(example)}(?!\w)")
        uses = (
            spans.get(use.span()) for text, spans in zip(texts, found, strict=True) for use in pattern.finditer(text)
        )
        shares += [np.mean(agreed)] if (agreed := [use == own for use in uses]) else []
    return not shares or bool(np.mean(shares) >= _LEAST_AGREEMENT)
