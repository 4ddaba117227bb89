"""Reading training data of which some or all is raw text, for a knowledge graph or a schema to label."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain

from ontoloom.core.document import Document
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source, read
from ontoloom.jobs.labelled import DataSets
from ontoloom.training.weak.passages import TooFewMatches

log = logging.getLogger(__name__)


def read_with_raw[Lesson](
    sources: Sequence[Source],
    lesson_from: Callable[[Iterable[Document]], Lesson],
    on_error: OnError | None,
    skip: Collection[PathLike],
) -> tuple[DataSets, Lesson | None]:
    """The labelled documents, and what `lesson_from` keeps of the rest. The rest may be larger than memory."""
    labelled: list[list[Document]] = [[] for _ in sources]

    def unlabelled() -> Iterator[Document]:
        for source, own in zip(sources, labelled, strict=True):
            for document in read(source, on_error=on_error, skip=skip):
                if document.entities is None and document.relations is None and document.relation_types is None:
                    yield document
                else:
                    own.append(document)

    raw = unlabelled()
    if (first := next(raw, None)) is None:
        return DataSets.of(labelled), None
    try:
        return DataSets(labelled), lesson_from(chain([first], raw))
    except TooFewMatches as error:
        if not any(labelled):
            raise
        log.warning("The documents without labels are left out. %s", error)
        return DataSets(labelled), None
