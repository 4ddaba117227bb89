"""Reading labelled data, for training and for scoring."""

from collections.abc import Iterable

from ontoloom.core.document import Document, with_complete
from ontoloom.core.errors import NothingRead
from ontoloom.formats.reading import OnError, Source, read


def read_data_sets(sources: Iterable[Source], on_error: OnError | None) -> list[Document]:
    """Each source is a data set: a type that it never uses is unknown in it, not absent."""
    documents = [document for source in sources for document in with_complete(read(source, on_error=on_error))]
    if not documents:
        raise NothingRead("No labelled document could be read.")
    return documents
