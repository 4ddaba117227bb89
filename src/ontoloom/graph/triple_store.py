"""A graph's triples in a store that SPARQL can read. The last few stores are kept, until their graphs change."""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import batched
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import pyoxigraph

from ontoloom.core.files import cache_folder
from ontoloom.core.version import __version__
from ontoloom.formats.exports import ntriples
from ontoloom.formats.exports.naming import Naming
from ontoloom.graph.rows import Rows

log = logging.getLogger(__name__)

TRIPLES_VERSION = 2
"""Raised whenever the same graph would give other triples."""

KEPT_STORES = 4
# The loader holds all that it is given in memory, several times over.
_BLOCKS_AT_ONCE = 200
_MANY_FACTS = 10_000


@contextmanager
def triple_store(rows: Rows, naming: Naming, path: Path | None) -> Iterator[Path]:
    """The store's folder. `path` is the graph's file; a temporary graph leaves nothing in the cache."""
    state = rows.database.execute("SELECT value FROM settings WHERE name = 'state'").fetchone()
    if path and state:
        try:
            kept = _kept(rows, naming, f"{_digest(os.fsencode(path.resolve()))}-{state[0]}")
        except OSError as error:
            log.warning("The triples cannot be kept for the next query (%s). Set ONTOLOOM_CACHE to a folder.", error)
        else:
            yield kept
            return
    with TemporaryDirectory() as folder:
        _load(rows, naming, Path(folder))
        yield Path(folder)


def _kept(rows: Rows, naming: Naming, state: str) -> Path:
    folder = cache_folder("queries")
    graph = state.partition("-")[0]
    view = (rows.filter, naming.base, __version__, TRIPLES_VERSION, pyoxigraph.__version__)
    store = folder / f"{graph}-{_digest(state)}-{_digest(view)}"
    if not store.is_dir():
        # It holds the user's whole graph.
        folder.mkdir(0o700, parents=True, exist_ok=True)
        newest = sorted(folder.iterdir(), key=lambda other: -other.stat().st_mtime)
        for rank, other in enumerate(newest, 1):
            is_stale = other.name.startswith(graph) and not other.name.startswith(f"{graph}-{_digest(state)}")
            if is_stale or rank >= KEPT_STORES:
                shutil.rmtree(other, ignore_errors=True)
        with TemporaryDirectory(dir=folder) as work:
            _load(rows, naming, draft := Path(work, "store"))
            # Another query may have made the same store meanwhile.
            with suppress(OSError):
                draft.rename(store)
    os.utime(store)
    return store


def _load(rows: Rows, naming: Naming, folder: Path) -> None:
    if is_large := (facts := rows.counts()[1]) > _MANY_FACTS:
        log.info("Indexing %s facts for queries.", f"{facts:,}")
    store = pyoxigraph.Store(folder)
    for blocks in batched(ntriples.blocks(rows, naming), _BLOCKS_AT_ONCE, strict=False):
        store.bulk_load(b"".join(blocks), pyoxigraph.RdfFormat.N_TRIPLES, lenient=True)
    if is_large:
        # Each load leaves files of its own, all of which a look-up would have to search.
        store.optimize()


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()[:20]
