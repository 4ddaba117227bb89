"""Brings a graph up to date with its sources, and has a model read only what it has not read yet."""

import logging
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError, NothingRead
from ontoloom.core.files import PathLike
from ontoloom.formats.folders import File
from ontoloom.formats.reading import OnError, Part, Reader, Source, documents_among, parts_of
from ontoloom.graph.origins import Origins
from ontoloom.graph.update import Update
from ontoloom.jobs.extract import Watch

log = logging.getLogger(__name__)


class Inputs:
    """The documents of the sources, but for those of the files that have not changed."""

    def __init__(
        self, sources: Sequence[Source], on_error: OnError | None, skip: Collection[PathLike], reader: Reader
    ) -> None:
        self._sources, self._on_error, self._skip, self._reader = sources, on_error, skip, reader
        self._faults = 0
        self.are_unreadable = bool(sources)

    def documents(self, origins: Origins) -> Iterator[Document]:
        for part, items in self._reader(self._changed(origins)):
            before = self._faults
            for document in documents_among(items, self._fault):
                self.are_unreadable = False
                yield document
            if isinstance(part, File) and part.real and self._faults == before:
                origins.was_read(part.real)

    def _changed(self, origins: Origins) -> Iterator[Part]:
        for part in parts_of(self._sources, self._skip):
            if isinstance(part, File) and part.real and not origins.needs_reading(part.real):
                self.are_unreadable = False
            else:
                yield part

    def _fault(self, error: InputError) -> None:
        if not self._on_error:
            raise error
        self._faults += 1
        self._on_error(error)


def run_update(update: Update, inputs: Inputs, label: Watch, prune: bool) -> None:
    """`label` is the model's part. It is not called for nothing, as it would then report that it found no facts."""
    count = 0

    def read_all(documents: Iterator[Document], is_placed: bool) -> None:
        nonlocal count
        if first := next(documents, None):
            for document in label(chain([first], documents)):
                update.store(document, is_placed=is_placed)
                count += 1

    read_all(update.unknown(inputs.documents(update.origins)), is_placed=False)
    if inputs.are_unreadable:
        raise NothingRead("No document could be read, so nothing was written.")
    changes = update.sweep(prune)
    read_all(update.outdated(), is_placed=True)
    others = (f", {n:,} {what}" for n, what in ((changes.replaced, "replaced"), (changes.dropped, "dropped")) if n)
    log.info("Read:   %s new or changed documents%s", f"{count:,}", "".join(others))
    if changes.gone:
        log.info("%s documents are gone from their files, and were kept. --prune drops them.", f"{changes.gone:,}")
