"""Reading labelled data, for training and for scoring."""

from collections.abc import Iterable

from msgspec.structs import replace

from ontoloom.core.document import Document, with_complete
from ontoloom.core.errors import NothingRead
from ontoloom.formats.reading import OnError, Source, read


def _data_set(source: Source, on_error: OnError | None) -> list[Document]:
    # A text that denies a relation, or only asks about it, does not state it.
    return [
        replace(d, relations=d.relations and [r for r in d.relations if r.stance == "asserted"])
        for d in with_complete(read(source, on_error=on_error))
    ]


def read_data_sets(sources: Iterable[Source], on_error: OnError | None) -> list[Document]:
    """Each source is a data set: a type that it never uses is unknown in it, not absent."""
    documents = [document for source in sources for document in _data_set(source, on_error)]
    if not documents:
        raise NothingRead("No labelled document could be read.")
    return documents
