"""A corpus's terms, each with a vector that lies near those of terms of its kind."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from ontoloom.core.errors import InputError
from ontoloom.runtime.batches import bounds_of
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.training.encoders import check_script
from ontoloom.training.terms.embedding import Embedder, unit
from ontoloom.training.terms.phrases import Phrases, find_phrases

_LEAST_TERMS = 20
_AXES, _SPELLING_FEATURES, _GROUP_TOKENS = 128, 512, 30_000
# The say of a term's meaning alone, of its states in context, of the tokens before and after it, and of its spelling.
_WEIGHTS = (1, 1, 0.8, 0.8, 0.5)


@dataclass(frozen=True)
class Terms:
    texts: Sequence[str]
    names: list[str]
    phrases: Phrases
    meanings: Array
    """Of each term alone, to compare with other texts."""
    vectors: Array

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.names)}

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.phrases.term)

    @cached_property
    def words(self) -> Array:
        """The terms of one word."""
        return _words(self.phrases)

    @cached_property
    def wholeness(self) -> Array:
        """How often each term fills its run of words, as a share."""
        return np.bincount(self.phrases.term, (self.phrases.before < 0) & (self.phrases.after < 0)) / self.counts

    def spelling(self, term: int) -> str:
        """The commonest."""
        own = self.phrases.term == term
        places = zip(self.phrases.passage[own], self.phrases.start[own], self.phrases.end[own], strict=True)
        return mode(self.texts[passage][start:end] for passage, start, end in places)


def find_terms(texts: Sequence[str], embedder: Embedder, least: int = 1) -> Terms:
    """`least` is how often a term of several words must occur."""
    check_script(embedder.encoder, texts)
    names, phrases = find_phrases(texts, least)
    if len(names) < _LEAST_TERMS:
        raise InputError(f"The texts have only {len(names)} terms, parted by spaces. Give more text, or label some.")
    meanings = embedder.meanings(names)
    spellings = TfidfVectorizer(analyzer=_spelling, max_features=_SPELLING_FEATURES, dtype=np.float32)
    views = [meanings, *_surroundings(texts, phrases, embedder), spellings.fit_transform(names).toarray()]
    words = _words(phrases)
    weights = np.sqrt(np.bincount(phrases.term)[words]).astype(np.float32)
    vectors = [weight * _main_axes(unit(view), words, weights) for weight, view in zip(_WEIGHTS, views, strict=True)]
    return Terms(texts, names, phrases, meanings, np.hstack(vectors))


def _words(phrases: Phrases) -> Array:
    return np.unique(phrases.term[phrases.first == phrases.last])


def _spelling(name: str) -> list[str]:
    word = name.rpartition(" ")[2]
    shape = re.sub(r"(.)\1+", r"\1", re.sub(r"\d", "0", re.sub("[a-z]", "a", re.sub("[A-Z]", "A", word))))
    endings = (word[-size:].lower() for size in range(1, 5))
    return [f"shape {shape}", f"opens {shape[:3]}", f"size {min(len(word), 12) // 2}", *endings]


def _surroundings(texts: Sequence[str], phrases: Phrases, embedder: Embedder) -> list[Array]:
    """Per term, the sums of its own states, of the vectors of the tokens before it, and of those after it."""
    vocabulary = embedder.vocabulary
    tokenised = [vocabulary.tokenizer(text) for text in texts]
    tokens, origins = Tokens.joined(tokenised), bounds_of(texts) + np.arange(len(texts) + 1)
    shift = origins[:-1].repeat([len(own) for own in tokenised])
    first = (tokens.ends + shift).searchsorted(phrases.start + origins[phrases.passage], "right")
    stop = (tokens.starts + shift).searchsorted(phrases.end + origins[phrases.passage])
    sizes, terms = np.maximum(stop - first, 0), phrases.term.max() + 1

    covered = np.arange(sizes.sum()) + (first - sizes.cumsum() + sizes).repeat(sizes)
    shares = (1 / sizes.repeat(sizes)).astype(np.float32)
    cover = sparse.csc_array((shares, (phrases.term.repeat(sizes), covered)), (terms, len(tokens)))
    own = np.zeros((terms, embedder.encoder.size), np.float32)
    for start in range(0, len(tokens), _GROUP_TOKENS):
        group = slice(start, start + _GROUP_TOKENS)
        own += cover[:, group] @ embedder.in_context(tokens[group])

    ids, ones = np.append(tokens.ids, [vocabulary.tokenizer.last_id]), np.ones(len(phrases), np.float32)
    beside = (
        sparse.csr_array((ones, (phrases.term, ids[at])), (terms, len(vocabulary.table))) for at in (first - 1, stop)
    )
    return [own, *(counts @ vocabulary.table for counts in beside)]


def _main_axes(vectors: Array, words: Array, weights: Array) -> Array:
    centred = vectors - np.average(vectors[words], 0, weights)
    axes = np.linalg.eigh((centred[words] * weights[:, None]).T @ centred[words])[1]
    return unit(centred @ axes[:, -_AXES:])
