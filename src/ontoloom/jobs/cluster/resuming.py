"""Where a job without a store keeps its finished shares for a rerun."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontoloom.core.files import PathLike, cache_folder
from ontoloom.core.outputs import drafts_of
from ontoloom.formats.reading import Source
from ontoloom.jobs.cluster.connection import connected
from ontoloom.jobs.cluster.shares import Cluster


@contextmanager
def resuming(address: str | None, output: PathLike | None, sources: Sequence[Source] = ()) -> Iterator[Cluster | None]:
    """`connected`, with the shares beside `output`; if that is no file, in the cache, by the paths of `sources`."""
    kept = None
    if address is not None and output is not None and (Path(output).is_file() or not Path(output).exists()):
        target = Path(output).resolve()
        # Hidden, since it may lie in a folder that is being read.
        kept = target.with_name(f".{target.name}.shares")
        # A run that was killed has left its half-written output.
        for draft in drafts_of(target):
            draft.unlink()
    elif paths := [os.fsencode(os.path.realpath(path)) for path in sources if isinstance(path, str | os.PathLike)]:
        kept = cache_folder("shares") / hashlib.sha256(b"\0".join(paths)).hexdigest()[:32]
    with connected(address, kept) as cluster:
        yield cluster
