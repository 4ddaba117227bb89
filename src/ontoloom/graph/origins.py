"""The files that a graph's documents came from: which are unchanged, and which are gone."""

import os
import sqlite3
import time
from collections.abc import Collection
from functools import cached_property, lru_cache
from pathlib import Path

from ontoloom.core.files import PathLike
from ontoloom.core.version import __version__

# File systems round their times, so a file that is younger than this could change again unnoticed.
_SETTLED_NS = 2 * 10**9


class Origins:
    """An origin names a file. Within the graph's folder it is relative, so that the two can be moved together."""

    def __init__(self, database: sqlite3.Connection, graph: Path | None) -> None:
        self._database = database
        self._home = str(graph.resolve().parent).rstrip(os.sep) + os.sep if graph else ""
        self._present = {""}
        self._stamps: dict[str, str | None] = {}
        self.read: dict[str, str | None] = {}
        """The files that were read to their end without a fault, each with its stamp if that can be trusted."""
        self.of = lru_cache(64)(self._of)

    @cached_property
    def _stored(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT * FROM files"))

    def _of(self, source: PathLike | None) -> str:
        return self._named(os.path.realpath(source)) if source else ""

    def _named(self, real: str) -> str:
        name = real.removeprefix(self._home)
        # A file's name need not be valid Unicode.
        return name if name.isascii() else os.fsencode(name).decode(errors="backslashreplace")

    def needs_reading(self, real: str) -> bool:
        """Ask before the file is read. It is needed once, however often it is named."""
        if (origin := self._named(real)) in self._present:
            return False
        try:
            status = os.stat(real)  # noqa: PTH116 (three times as fast)
        except OSError:
            return True
        self._present.add(origin)
        stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {__version__}"
        if self._stored.get(origin) == stamp:
            return False
        is_settled = time.time_ns() - max(status.st_mtime_ns, status.st_ctime_ns) > _SETTLED_NS
        self._stamps[origin] = stamp if is_settled else None
        return True

    def was_read(self, real: str) -> None:
        origin = self._named(real)
        self.read[origin] = self._stamps.pop(origin, None)

    def missing(self) -> list[str]:
        return [own for own in self._all() if own not in self._present and not os.access(self._path(own), os.F_OK)]

    def lie_within(self, sources: Collection[PathLike]) -> bool:
        """Whether every document came from one of these files or folders."""
        tops = tuple(self._path(self._of(source)).rstrip(os.sep) + os.sep for source in sources)
        return all(origin and (self._path(origin) + os.sep).startswith(tops) for origin in self._all())

    def _all(self) -> list[str]:
        return [origin for (origin,) in self._database.execute("SELECT DISTINCT origin FROM places")]

    def _path(self, origin: str) -> str:
        return os.path.join(self._home, origin)  # noqa: PTH118
