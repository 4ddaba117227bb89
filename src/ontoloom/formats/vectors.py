"""Word vectors as GloVe and word2vec write them in text: a word and its numbers on each line."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ontoloom.core.errors import InputError

_MAX_LINE = 100_000


def read_vectors(path: Path, wanted: Collection[str], first: int) -> dict[str, NDArray[np.float32]]:
    """The vectors of the `wanted` words and of the file's `first` words, in lower case. The file is streamed."""
    vectors: dict[str, NDArray[np.float32]] = {}
    size = 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for number, line in enumerate(iter(lambda: file.readline(_MAX_LINE), ""), 1):
            start = line.split(None, 1)
            if not start or (size and len(vectors) >= first and start[0].lower() not in wanted):
                continue
            fields = line.split()
            # word2vec opens with its numbers of words and dimensions.
            if not size and len(fields) == 2 and all(field.isdigit() for field in fields):
                continue
            size = size or len(fields) - 1
            try:
                vector = np.array(fields[-size:], np.float32)
            except ValueError:
                vector = np.zeros(0, np.float32)
            if not size or len(vector) != size or not np.isfinite(vector).all():
                raise InputError(
                    f"{path}, line {number}: not a word and its {size or ''} numbers. "
                    "Give a GloVe or word2vec file in text form, unpacked."
                )
            # A few of GloVe's entries are spaces, or hold some; no text is ever cut into those.
            if len(fields) == size + 1:
                vectors.setdefault(fields[0].lower(), vector)
    if not vectors:
        raise InputError(f"{path}: holds no vectors. Give a GloVe or word2vec file in text form.")
    return vectors
