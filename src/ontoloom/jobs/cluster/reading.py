"""Has the workers read the files: many small ones in a task, and a large one in pieces that flow on as it is read."""

import os
import socket
import stat
from collections.abc import Iterable, Iterator
from contextlib import chdir, nullcontext
from functools import partial
from itertools import chain, tee
from logging import LogRecord
from pathlib import Path
from typing import NamedTuple

from ontoloom.core.document import Document
from ontoloom.core.errors import OntoloomError
from ontoloom.core.files import STANDARD_INPUT
from ontoloom.formats.folders import File
from ontoloom.formats.reading import Item, Part, Reader, in_turn, items_of
from ontoloom.jobs.cluster.messages import held_back, repeat
from ontoloom.jobs.cluster.shares import BLOCK_BYTES, Cluster, packed

SHARE_BYTES = 2**20
# However small, a file takes time to open and a document takes memory.
_LEAST_FILE_BYTES, _LEAST_ITEM_BYTES = 2048, 256
# Such a name, as of standard input, means another file in each process.
_OWN_TO_A_PROCESS = ("/dev/", "/proc/")

_Found = Item | LogRecord | None
"""`None` ends a file."""


class _Shared(NamedTuple):
    file: File
    size: int


def reader_on(cluster: Cluster | None) -> Reader:
    return partial(_read_on, cluster) if cluster else in_turn


def _read_on(cluster: Cluster, parts: Iterable[Part]) -> Iterator[tuple[Part, Iterable[Item]]]:
    """This process reads only what no other can: pipes, and documents in memory."""
    ahead, behind = tee((part, _shared(part)) for part in parts)
    shares = packed((shared for _, shared in ahead if shared), _weight, SHARE_BYTES)
    pieces = cluster.map(partial(_read, Path.cwd()), shares, lambda share: sum(map(_weight, share)) / SHARE_BYTES)
    found = chain.from_iterable(pieces)
    for part, shared in behind:
        yield part, _next_file(found) if shared else items_of(part)


def _shared(part: Part) -> _Shared | None:
    if not isinstance(part, File) or part.path == STANDARD_INPUT or part.path.startswith(_OWN_TO_A_PROCESS):
        return None
    size = _size(part.path)
    return None if size is None else _Shared(part, size)


def _size(path: str | Path) -> int | None:
    """None for all but a plain file."""
    try:
        status = os.stat(path)  # noqa: PTH116 (three times as fast)
    except OSError:
        return None
    return status.st_size if stat.S_ISREG(status.st_mode) else None


def _weight(shared: _Shared) -> int:
    return max(shared.size, _LEAST_FILE_BYTES)


def _next_file(found: Iterator[_Found]) -> Iterator[Item]:
    while (item := next(found)) is not None:
        if isinstance(item, LogRecord):
            repeat(item)
        else:
            yield item


def _read(folder: Path, share: list[_Shared]) -> Iterator[list[_Found]]:
    """On a worker. Ids and messages hold a file's name as it was typed, in the job's `folder`."""
    for file, size in share:
        if _size(path := folder / file.path) != size:
            raise OntoloomError(
                f"{path}: the worker on {socket.gethostname()} does not see this file, or it has just changed. "
                "Put the input on a shared file system, at the same path on every node."
            )
    with nullcontext() if all(Path(file.path).is_absolute() for file, _ in share) else chdir(folder):
        yield from packed(_found(share), _bytes, BLOCK_BYTES)


def _found(share: list[_Shared]) -> Iterator[_Found]:
    with held_back() as records:
        for file, _ in share:
            for item in chain(items_of(file), [None]):
                while not records.empty():
                    yield records.get()
                yield item


def _bytes(item: _Found) -> int:
    return _LEAST_ITEM_BYTES + (len(item.text) if isinstance(item, Document) else 0)
