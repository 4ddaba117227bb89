"""Brings a graph up to date with its sources, and has a model read only what it has not read yet."""

import logging
import os
from collections.abc import Collection, Iterator, Sequence
from itertools import chain

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError, NothingRead
from ontoloom.core.files import STANDARD_INPUT, PathLike
from ontoloom.formats.folders import files_in
from ontoloom.formats.reading import OnError, Source, read
from ontoloom.graph.origins import Origins
from ontoloom.graph.update import Update
from ontoloom.jobs.extract import Watch

log = logging.getLogger(__name__)


class Inputs:
    """The documents of the sources, but for those of the files that have not changed."""

    def __init__(self, sources: Sequence[Source], on_error: OnError | None, skip: Collection[PathLike]) -> None:
        self._sources, self._on_error, self._skip = sources, on_error, skip
        self._faults = 0
        self.are_unreadable = bool(sources)

    def documents(self, origins: Origins) -> Iterator[Document]:
        for source in self._sources:
            if not isinstance(source, str | os.PathLike) or os.fspath(source) == STANDARD_INPUT:
                yield from self._read(source)
                continue
            for file in files_in(source, self._skip):
                if isinstance(file, InputError):
                    self._fault(file)
                elif origins.needs_reading(file.real):
                    before = self._faults
                    yield from self._read(file.path)
                    if self._faults == before:
                        origins.was_read(file.real)
                else:
                    self.are_unreadable = False

    def _read(self, source: Source) -> Iterator[Document]:
        for document in read(source, on_error=self._fault):
            self.are_unreadable = False
            yield document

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
