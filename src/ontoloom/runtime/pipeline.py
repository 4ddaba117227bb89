"""Streams documents through a method's windows, on all cores, in bounded memory and in order."""

import math
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import Any, Protocol

from msgspec.structs import replace

from ontoloom.core.document import Document, Unread
from ontoloom.runtime.batches import same_length_batches
from ontoloom.runtime.grids import without_facts_across
from ontoloom.runtime.languages import foreign_passages
from ontoloom.runtime.layout import Layout, layout_of, touching
from ontoloom.runtime.tokens import Tokenizer, Tokens
from ontoloom.runtime.windows import Window

# Groups start small, so that results appear at once, and grow, to hold many windows of one length.
_GROUP_BATCHES_PER_WORKER = (2, 8, 16, 32)
_GROUP_DOCUMENTS = 2048
_TOKENISED_DOCUMENTS, _TOKENISED_CHARACTERS = 128, 16_000


@dataclass(frozen=True)
class Passage[W: Window]:
    """A window, with the text that its offsets point into and the parts of it to leave alone."""

    text: str
    window: W
    unread: Sequence[Unread]

    def reads(self, start: int, end: int) -> bool:
        """Whether these characters touch no part that is to be left alone."""
        return all(end <= part.span[0] or start >= part.span[1] for part in self.unread)


class Extractor[T](Protocol):
    @property
    def batch_tokens(self) -> int: ...

    def windows(self, document: Document, tokens: Tokens) -> Iterable[Window]: ...

    def read(self, passages: Sequence[Passage[Any]]) -> list[T]:
        """What each passage holds. All have one size, unless `run` is given more `batches_per_read`."""

    def assemble(self, document: Document, findings: Sequence[T]) -> Document:
        """The document, labelled with the findings of all its windows."""


@dataclass
class _Job[T]:
    document: Document
    layout: Layout
    unread: list[Unread] = field(default_factory=list)
    findings: list[T] = field(default_factory=list)


@dataclass
class _Group[T]:
    """Windows that are batched together, and the documents whose last window is among them."""

    passages: list[tuple[_Job[T], Passage[Any]]] = field(default_factory=list)
    finished: list[_Job[T]] = field(default_factory=list)
    batches: list[tuple[list[int], Callable[[], list[T]]]] = field(default_factory=list)
    tokens: int = 0


def run[T](
    extractor: Extractor[T],
    documents: Iterable[Document],
    *,
    tokenizer: Tokenizer,
    languages: Collection[str],
    workers: int,
    batches_per_read: int = 1,
) -> Iterator[Document]:
    pool = ThreadPoolExecutor(workers)
    running: deque[_Group[T]] = deque()
    group_tokens = [workers * batches * extractor.batch_tokens for batches in _GROUP_BATCHES_PER_WORKER]
    try:
        for group in _groups(extractor, documents, tokenizer, languages, group_tokens):
            sizes = [passage.window.size for _, passage in group.passages]
            for batch in _reads(sizes, extractor.batch_tokens, batches_per_read, workers):
                read = partial(extractor.read, [group.passages[i][1] for i in batch])
                # With one worker or one window, a thread would only add the time that it takes to start.
                group.batches.append((batch, pool.submit(read).result if workers > 1 and len(sizes) > 1 else read))
            running.append(group)
            # The workers start on this group while the last one is handed out and the next is tokenised.
            if len(running) > 1:
                yield from _collect(extractor, running.popleft())
        while running:
            yield from _collect(extractor, running.popleft())
    finally:
        pool.shutdown(cancel_futures=True)


def _reads(sizes: Sequence[int], batch_tokens: int, batches_per_read: int, workers: int) -> list[list[int]]:
    """The windows' indices for each call of `read`. Dealt in turn from the longest on, all get about as much work."""
    batches = list(same_length_batches(sizes, batch_tokens))
    # What a call holds in memory grows with its tokens, so a long window counts as several batches.
    load = max(len(batches), sum(sizes) / batch_tokens)
    count = min(workers * math.ceil(load / (workers * batches_per_read)), len(batches))
    return [[index for batch in batches[first::count] for index in batch] for first in range(count)]


def _tokenised(documents: Iterable[Document], tokenizer: Tokenizer) -> Iterator[tuple[Document, Tokens]]:
    remaining = iter(documents)
    while True:
        taken, characters = [], 0
        for document in islice(remaining, _TOKENISED_DOCUMENTS):
            taken.append(document)
            if (characters := characters + len(document.text)) >= _TOKENISED_CHARACTERS:
                break
        if not taken:
            return
        yield from zip(taken, tokenizer.each([document.text for document in taken]), strict=True)


def _groups[T](
    extractor: Extractor[T],
    documents: Iterable[Document],
    tokenizer: Tokenizer,
    languages: Collection[str],
    sizes: Sequence[int],
) -> Iterator[_Group[T]]:
    """`sizes` holds the tokens of the first groups; the last of them holds for all that follow."""
    group: _Group[T] = _Group()
    size, *later = sizes
    for document, tokens in _tokenised(documents, tokenizer):
        # Entities that are given are classified wherever they stand.
        layout = layout_of(document.text) if document.entities is None else Layout()
        job: _Job[T] = _Job(document, layout, [Unread(span, part="references") for span in layout.references])
        for window in extractor.windows(document, tokens):
            parts = list(_outside_references(window.tokens, layout))
            unread = [passage for part in parts for passage in foreign_passages(document.text, part, languages)]
            job.unread += unread
            if [passage.span for passage in unread] == [part.span() for part in parts]:
                continue
            unread += map(Unread, touching(layout.nameless, *window.tokens.span()))
            if group.tokens >= size:
                yield group
                group = _Group()
                size, *later = later or [size]
            group.passages.append((job, Passage(document.text, window, unread)))
            group.tokens += window.size
        group.finished.append(job)
        if len(group.finished) >= _GROUP_DOCUMENTS:
            yield group
            group = _Group()
    yield group


def _outside_references(tokens: Tokens, layout: Layout) -> Iterator[Tokens]:
    """A foreign title in a reference list is no passage that the user has to translate."""
    first = 0
    for start, end in touching(layout.references, *tokens.span()):
        if first < (stop := int(tokens.starts.searchsorted(start))):
            yield tokens[first:stop]
        first = int(tokens.starts.searchsorted(end))
    if first < len(tokens):
        yield tokens[first:] if first else tokens


def _collect[T](extractor: Extractor[T], group: _Group[T]) -> Iterator[Document]:
    findings = {i: found for batch, result in group.batches for i, found in zip(batch, result(), strict=True)}
    for index, (job, _) in enumerate(group.passages):
        job.findings.append(findings[index])
    for job in group.finished:
        document = without_facts_across(job.layout.rows, extractor.assemble(job.document, job.findings))
        job.findings.clear()
        yield replace(document, unread=_joined(job)) if job.unread or document.unread else document


def _joined[T](job: _Job[T]) -> tuple[Unread, ...]:
    """Overlapping windows report a passage twice, and a paragraph comes as its sentences."""
    joined: list[Unread] = []
    for passage in sorted(job.unread, key=lambda passage: passage.span):
        start, end = passage.span
        if joined and joined[-1].part == passage.part and not job.document.text[joined[-1].span[1] : start].strip():
            joined[-1] = replace(joined[-1], span=(joined[-1].span[0], max(end, joined[-1].span[1])))
        else:
            joined.append(passage)
    return tuple(joined)
