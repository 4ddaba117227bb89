"""Dependency parses of English text, from spaCy (the `parse` extra)."""

import sys
import threading
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from ontoloom.core.errors import OntoloomError
from ontoloom.runtime.tokens import Array

PIPELINE = "en_core_web_sm"
INSTALL = f"In a clone, run: pip install '.[parse]' && python -m spacy download {PIPELINE}"


class Chunk(NamedTuple):
    """A noun phrase, as the words `first` to `stop`."""

    first: int
    stop: int
    root: int


@dataclass(frozen=True)
class Parse:
    """Parallel columns with a row per word. A sentence's root is its own parent."""

    starts: Array
    ends: Array
    parents: Array
    is_stop_word: Array
    is_function_word: Array
    lemmas: list[str]
    kinds: list[str]
    """The kind of name that a word is part of, or else its part of speech."""
    names: list[tuple[int, int] | None]
    """The first and last word of the name that a word is part of."""
    chunks: list[Chunk]


class Parser:
    def __init__(self) -> None:
        import spacy

        self._pipeline = spacy.load(PIPELINE)
        # Its limit is on characters, but memory goes by words, and callers bound those.
        self._pipeline.max_length = sys.maxsize
        self._lock = threading.Lock()

    def __call__(self, texts: Iterable[str]) -> list[Parse]:
        # Without the zone, spaCy keeps every word that it has ever seen; only one zone can be open at a time.
        with self._lock, self._pipeline.memory_zone():
            return [_columns(parsed) for parsed in self._pipeline.pipe(texts, batch_size=64)]


def _columns(words: Any) -> Parse:
    starts = np.array([word.idx for word in words], int)
    names = {word.i: (name.start, name.end - 1) for name in words.ents for word in name}
    return Parse(
        starts=starts,
        ends=starts + np.array([len(word) for word in words], int),
        parents=np.array([word.head.i for word in words], int),
        is_stop_word=np.array([word.is_stop for word in words], bool),
        is_function_word=np.array([word.pos_ in ("DET", "PRON", "PUNCT", "SPACE") for word in words], bool),
        lemmas=[word.lemma_.lower() for word in words],
        names=[names.get(word.i) for word in words],
        kinds=[word.ent_type_ or word.pos_ for word in words],
        chunks=[Chunk(chunk.start, chunk.end, chunk.root.i) for chunk in words.noun_chunks],
    )


def has_english(languages: Collection[str]) -> bool:
    """Texts whose language could not be told are given the benefit of the doubt."""
    return not languages or "English" in languages


def has_parser() -> bool:
    return all(map(find_spec, ("spacy", PIPELINE)))


@cache
def load_parser() -> Parser:
    if not has_parser():
        raise OntoloomError(f"This needs spaCy and its English pipeline. {INSTALL}")
    return Parser()
