"""Builds the index of some files once, and keeps it until one of them changes."""

import dataclasses
import hashlib
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from ontoloom.core.errors import InputError
from ontoloom.core.files import cache_folder
from ontoloom.core.outputs import replacing
from ontoloom.core.version import __version__
from ontoloom.knowledge.concepts import gather
from ontoloom.knowledge.files import check_exists, claims_in
from ontoloom.knowledge.index import Index

log = logging.getLogger(__name__)

INDEX_VERSION = 2
"""Raised whenever the same files would give another index."""

MAX_BYTES = 2048 * 2**20


def digest_of(paths: Sequence[Path]) -> str:
    """By content: a copied or restored file keeps its date."""
    digest = hashlib.sha256()
    for path in paths:
        check_exists(path)
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES >> 20} MB. Cut it down with `ontoloom subgraph`.")
        try:
            # After a crash, a graph's latest documents are only in the file beside it.
            for part in path, *(own for own in [Path(f"{path}-wal")] if own.exists() and own.stat().st_size):
                with part.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}. Check the file's permissions.") from error
    return digest.hexdigest()


def open_index(paths: Sequence[Path], digest: str) -> Index:
    folder = cache_folder("knowledge")
    # Named by the paths, so that the index of an edited file replaces the old one.
    name = hashlib.sha256(b"\0".join(os.fsencode(path.resolve()) for path in paths)).hexdigest()[:32]
    cached, digest = folder / f"{name}.safetensors", f"{digest} {__version__} {INDEX_VERSION}"
    try:
        with safe_open(cached, "numpy") as file:
            if file.metadata()["digest"] == digest:
                return _assembled(Index, "", file)
    except OSError, SafetensorError:
        pass
    log.info("Indexing %s.", ", ".join(map(str, paths)))
    index = Index.of(gather(map(claims_in, paths)))
    try:
        # The index holds the user's whole graph.
        folder.mkdir(0o700, parents=True, exist_ok=True)
        parts = dict(_parts(index, ""))
        arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
        others = {name: msgspec.json.encode(part).decode() for name, part in parts.items() if name not in arrays}
        with replacing(cached) as draft:
            save_file(arrays, draft, others | {"digest": digest})
    except (OSError, SafetensorError) as error:
        log.warning("The index cannot be kept, and will be built again (%s). Set ONTOLOOM_CACHE to a folder.", error)
    return index


def _parts(record: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if dataclasses.is_dataclass(value):
            yield from _parts(value, f"{prefix}{field.name}.")
        else:
            yield prefix + field.name, value


def _assembled(kind: Any, prefix: str, file: Any) -> Any:
    def part(name: str, kind: Any) -> Any:
        if dataclasses.is_dataclass(kind):
            return _assembled(kind, f"{name}.", file)
        return msgspec.json.decode(notes[name], type=kind) if name in notes else file.get_tensor(name)

    notes = file.metadata()
    return kind(*(part(prefix + field.name, field.type) for field in dataclasses.fields(kind)))
