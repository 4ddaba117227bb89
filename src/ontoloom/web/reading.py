"""Shares one model among requests, so that long texts do not hold up short ones."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Any

from ontoloom.core.document import Document
from ontoloom.core.schema import Schema
from ontoloom.jobs.schema import find_schema
from ontoloom.models.model import Model
from ontoloom.runtime.pipeline import Extractor
from ontoloom.web.batching import THREAD_NAME, Batcher, IsGone
from ontoloom.web.limits import Limits
from ontoloom.web.served import Served

_Texts = Sequence[Document]

# With two, no single request can take the whole queue's time.
_MIN_LONG_THREADS = 2
_TALKATIVE = ("ontoloom.models.model", "ontoloom.models.unread", "ontoloom.jobs.extract")


@dataclass(frozen=True, repr=False)
class _Prepared(Model):
    """For one set of options. Preparing for them takes half as long as a sentence, so each thread does it once."""

    _threads: threading.local = field(default_factory=threading.local)

    @cached_property
    def schema(self) -> Schema:
        return super().schema

    def extractor(self, *arguments: Any, **options: Any) -> Extractor[Any]:
        if not hasattr(self._threads, "extractor"):
            self._threads.extractor = super().extractor(*arguments, **options)
        return self._threads.extractor


class Reader:
    def __init__(self, served: Served, limits: Limits) -> None:
        self._served, self._short_size = served, limits.short_characters
        # Each thread here has a core. Further threads under each would crowd out the one that answers requests.
        model = served.model
        self._model = _Prepared(model.name, model.manifest, model.vocabulary, model.graphs, 1, model.folder)
        # An unfit model or schema is then reported at the start, and no request pays for a first use.
        self._read([[Document("Ada Lovelace was born in London.")]])
        for name in _TALKATIVE:
            logging.getLogger(name).addFilter(_is_not_about_a_request)
        capacity = limits.queued_characters
        self._short = Batcher(self._read, threads=model.workers, batch=self._short_size, capacity=capacity)
        self._long = Batcher(self._read, threads=max(model.workers, _MIN_LONG_THREADS), batch=0, capacity=capacity)
        self._schemas = Batcher(self._find_schemas, threads=1, batch=0, capacity=capacity)

    @property
    def waiting(self) -> int:
        return len(self._short) + len(self._long) + len(self._schemas)

    async def extract(self, texts: _Texts, is_gone: IsGone) -> list[Document]:
        size = _size(texts)
        return await (self._short if size <= self._short_size else self._long).run(texts, size, is_gone)

    async def schema(self, texts: _Texts, is_gone: IsGone) -> Schema:
        return await self._schemas.run(texts, _size(texts), is_gone)

    def close(self) -> None:
        for batcher in (self._short, self._long, self._schemas):
            batcher.close()

    def _read(self, requests: list[_Texts]) -> list[list[Document]]:
        found = iter([*self._model.stream(chain(*requests), schema=self._served.schema, kg=self._served.kg)])
        return [list(islice(found, len(texts))) for texts in requests]

    def _find_schemas(self, requests: list[_Texts]) -> list[Schema]:
        model = replace(self._served.model, workers=1)
        return [find_schema(texts, model=model) for texts in requests]


def _size(texts: _Texts) -> int:
    """An empty text takes time too."""
    return sum(max(len(document.text), 20) for document in texts)


def _is_not_about_a_request(record: logging.LogRecord) -> bool:
    """Such a warning names the user's document, and the answer tells the same."""
    return not (record.threadName or "").startswith(THREAD_NAME)
