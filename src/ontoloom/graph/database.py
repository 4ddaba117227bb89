"""A graph's SQLite file: making it, opening it, and being its only writer."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from ontoloom.core.errors import InputError
from ontoloom.core.outputs import replacing
from ontoloom.graph.scoring import fact_score

FORMAT_VERSION = 1
LISTED = "(SELECT value FROM json_each(?))"

_APPLICATION_ID = int.from_bytes(b"OnLm")
_CACHE_KB = 64_000
# A review and a build take turns, and a commit to a large graph can take several seconds.
_WAIT_SECONDS = 120
_FIXES = {
    sqlite3.SQLITE_BUSY: "Wait for the other program that uses it",
    sqlite3.SQLITE_FULL: "What was stored is safe. Make room on the disk, and run the command again",
    sqlite3.SQLITE_IOERR: "Check that the disk has room and works, and run the command again",
}


def number_of(*parts: str | int | bytes) -> int:
    """A number for some content, the same in every graph."""
    return int.from_bytes(hashlib.sha256(msgspec.msgpack.encode(parts)).digest()[:8]) >> 1


def uid_of(number: int) -> str:
    return f"{number:016x}"


def listed(values: Iterable[int | str]) -> tuple[str]:
    """The parameters of a query with `LISTED` in it. SQLite limits the number of parameters, but not a list."""
    return (as_json(sorted(values)),)


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def connect(path: Path | None, create: bool) -> sqlite3.Connection:
    database = _with_tables(sqlite3.connect("", isolation_level=None)) if path is None else _opened(path, create)
    database.create_function("fact_score", 1, fact_score, deterministic=True)
    return database


def _opened(path: Path, create: bool) -> sqlite3.Connection:
    if create and _is_blank(path):
        # Made beside its place, so that a kill cannot leave a file that is half a graph.
        with write_lock(path):
            if _is_blank(path):
                with replacing(path) as draft, closing(sqlite3.connect(draft, isolation_level=None)) as new:
                    _with_tables(new).execute("PRAGMA journal_mode = WAL")
    if not path.is_file():
        raise InputError(f"{path}: no such graph. Make one with `ontoloom build`.")
    # Even a reader makes files beside the graph, unless it is told that nothing can change.
    real = path.resolve()
    is_frozen = not os.access(real.parent, os.W_OK) and not Path(f"{real}-wal").exists()
    database = sqlite3.connect(
        real.as_uri() + "?immutable=1" * is_frozen, timeout=_WAIT_SECONDS, uri=True, isolation_level=None
    )
    try:
        application, version = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        if application != _APPLICATION_ID:
            raise InputError(f"{path}: not an Ontoloom graph. Name another file.")
        if version > FORMAT_VERSION:
            raise InputError(f"{path}: a graph of format {version}, newer than this Ontoloom. Upgrade Ontoloom.")
        database.executescript(f"PRAGMA cache_size = -{_CACHE_KB}; PRAGMA synchronous = NORMAL;")
    except BaseException:
        database.close()
        raise
    return database


def _is_blank(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _with_tables(database: sqlite3.Connection) -> sqlite3.Connection:
    marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
    database.executescript(f"BEGIN; {marks} {Path(__file__).with_name('tables.sql').read_text()} COMMIT;")
    return database


@contextmanager
def explaining(path: Path | None) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if not hasattr(error, "sqlite_errorcode"):
            raise
        fix = _FIXES.get(error.sqlite_errorcode & 0xFF, "Check the file and its rights, or name another")
        raise InputError(f"{path or 'A temporary graph'}: {error}. {fix}.") from error


def lock_of(path: Path) -> Path:
    real = path.resolve()
    return real.with_name(f".{real.name}.lock")


@contextmanager
def write_lock(path: Path | None) -> Iterator[None]:
    """Held across the many transactions of an update. A thread may take it again, and it ends with its process."""
    if path is None:
        yield
        return
    from filelock import FileLock, Timeout

    lock = FileLock(lock_of(path), timeout=0, is_singleton=True)
    try:
        lock.acquire()
    except Timeout as error:
        raise InputError(f"{path}: another program is writing to this graph. Wait until it has finished.") from error
    try:
        yield
    finally:
        lock.release()
