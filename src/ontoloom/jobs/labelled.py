"""Reading labelled data, for training and for scoring."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ontoloom.core.document import Document, with_complete
from ontoloom.core.edges import with_complete_edges
from ontoloom.core.errors import NothingRead
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source, read


@dataclass(frozen=True)
class DataSets:
    """Each source is a data set: a type that it never uses is unknown in it, not absent."""

    sets: Sequence[Sequence[Document]]

    @classmethod
    def read(cls, sources: Iterable[Source], on_error: OnError | None, skip: Collection[PathLike] = ()) -> DataSets:
        return cls.of([list(read(source, on_error=on_error, skip=skip)) for source in sources])

    @classmethod
    def of(cls, sets: Sequence[Sequence[Document]]) -> DataSets:
        if not any(sets):
            raise NothingRead("No labelled document could be read.")
        return cls(sets)

    def __len__(self) -> int:
        return sum(map(len, self.sets))

    def has_only_relation_types(self) -> bool:
        documents = [document for data_set in self.sets for document in data_set]
        return any(d.relation_types for d in documents) and not any(d.relations for d in documents)

    def with_entities(self) -> list[Document]:
        documents = (document for data_set in self.sets for document in with_complete(data_set))
        return [_asserted(document) for document in documents if document.entities is not None]

    def with_edges(self) -> list[Document]:
        return [_asserted(document) for data_set in self.sets for document in with_complete_edges(data_set)]


def _asserted(document: Document) -> Document:
    """A text that denies a relation, or only asks about it, does not state it. A label is sure, whatever its score."""
    stated = [replace(r, score=None) for r in document.asserted()]
    return replace(document, relations=document.relations and stated)
