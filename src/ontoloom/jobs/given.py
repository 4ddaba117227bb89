"""Says what could not be classified among the entities and pairs that a user gave."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError
from ontoloom.models.model import Model

log = logging.getLogger(__name__)


class GivenCheck:
    def __init__(self, model: Model, schema: Schema | None, on_error: OnError | None) -> None:
        self._model, self._on_error = model, on_error
        self._known = {*model.manifest.config.entity_types, *model.manifest.aliases}
        self._known |= {kind.name for kind in schema.entity_types} if schema else set()
        self._unknown: Counter[str] = Counter()
        self._pairs = 0

    def questions(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            if document.entities is None:
                error = InputError(f"{document.id}: it has no `entities`. Add them, or leave out --given-entities.")
                if not self._on_error:
                    raise error
                self._on_error(error)
                continue
            self._unknown.update(entity.type for entity in document.entities if entity.type not in self._known)
            self._pairs += len(document.pairs)
            yield document

    def answers(self, documents: Iterable[Document]) -> Iterator[Document]:
        unplaced = 0
        for document in documents:
            self._pairs -= len(document.pairs)
            unplaced += sum(not entity.mentions for entity in document.entities or ())
            yield document
        name, types = self._model.name, ", ".join(self._model.manifest.config.entity_types)
        if self._unknown:
            unknown = ", ".join(sorted(self._unknown))
            log.warning("Entities of the types %s got no relations: %s knows only %s.", unknown, name, types)
        if unplaced:
            log.warning("%d entities got no relations, as their texts do not hold their names. Give offsets.", unplaced)
        if self._pairs:
            log.warning(
                "%d of the pairs were not classified, and are left out of `pairs`: "
                "%s knows no relation between their types, or they are too far apart for it.",
                *(self._pairs, name),
            )
