"""Grows a type's few examples over a corpus's terms, and picks the phrases that are its mentions."""

import logging
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from ontoloom.core.abbreviations import defined_in
from ontoloom.core.names import is_abbreviation
from ontoloom.core.schema import EntityType
from ontoloom.knowledge.alignment import Named
from ontoloom.runtime.tokens import Array
from ontoloom.training.terms.embedding import Embedder
from ontoloom.training.terms.phrases import term_key, words_of
from ontoloom.training.terms.table import Terms

log = logging.getLogger(__name__)

_ROUNDS, _MOST_A_ROUND, _SHARE_A_ROUND = 10, 80, 1 / 120
_EXAMPLES_SAY, _RIDGE = 0.3, 4
_STAND_INS = 5
_LEAST_LIKENESS = 0.5


class Grown(NamedTuple):
    """One type. The arrays have a row per term."""

    likeness: Array
    """In standard deviations of the corpus's words."""
    excess: Array
    """The log of how many more words of the text are this alike than are as alike as a usual example."""
    is_example: Array
    usual: float
    """The examples' own likeness."""
    long_share: float
    """Of the examples, those with several words."""


def grown_mentions(
    terms: Terms, kinds: Sequence[EntityType], embedder: Embedder, least: float
) -> list[list[tuple[Named, float]]]:
    """Per passage, the mentions with at least that chance, surest first. They may overlap."""
    weights = np.sqrt(terms.counts[terms.words]).astype(np.float32)
    spread = (terms.vectors[terms.words] * weights[:, None]).T @ terms.vectors[terms.words] / weights.sum()
    # What all words vary in says little of any one type.
    metric = np.linalg.inv(spread + _RIDGE * np.trace(spread) / len(spread) * np.eye(len(spread), dtype=np.float32))
    grown = [_grown(terms, kind, _heads(terms, kind, embedder), weights, metric) for kind in kinds]
    phrases, found = terms.phrases, [list[tuple[Named, float]]() for _ in terms.texts]
    for kind, own in zip(kinds, grown, strict=True):
        chances = _chances(terms, own, [other for other in grown if other is not own])
        for row in np.flatnonzero(chances >= least).tolist():
            name = Named(phrases.start.item(row), phrases.end.item(row), kind.name)
            found[phrases.passage[row]].append((name, chances.item(row)))
    return [sorted(own, key=lambda item: -item[1]) for own in found]


def _heads(terms: Terms, kind: EntityType, embedder: Embedder) -> Array:
    """The last word of each example. For one that the texts lack, their word that is nearest in meaning."""
    lasts = [
        term_key(example[slice(*span)])
        for example in _spelled_out(kind.examples, terms.texts)
        for span in [*words_of(example)][-1:]
    ]
    heads, words = [terms.numbers[word] for word in lasts if word in terms.numbers], terms.meanings[terms.words]
    if len(heads) < _STAND_INS and (absent := [word for word in lasts if word not in terms.numbers]):
        heads += terms.words[(embedder.meanings(absent) @ words.T).argmax(1)].tolist()
    if not heads:
        (wanted,) = embedder.meanings([f"{kind.name}: {kind.description or ''}"])
        heads = terms.words[np.argsort(-words @ wanted)[:_STAND_INS]].tolist()
        guessed = ", ".join(terms.names[head] for head in heads)
        log.warning("%s has no examples, so these stand in for them: %s. Give it five to ten.", kind.name, guessed)
    return np.array(heads)


def _spelled_out(examples: Sequence[str], texts: Sequence[str]) -> Iterator[str]:
    """An abbreviation is more like other abbreviations than like its own kind."""
    for example in examples:
        defining = (text for text in texts if is_abbreviation(example) and f"({example}" in text)
        yield next((text[slice(*span)] for text in defining if (span := defined_in(text).get(example))), example)


def _grown(terms: Terms, kind: EntityType, heads: Array, weights: Array, metric: Array) -> Grown:
    """Round by round, the words most like the type so far help to say what it is like."""
    words, own = terms.vectors[terms.words], terms.vectors[heads]
    direction, step = own.mean(0), max(min(_MOST_A_ROUND, int(_SHARE_A_ROUND * len(words))), 1)
    for number in range(1, _ROUNDS + 1):
        nearest = np.argsort(-(words @ direction))[: number * step]
        say = np.zeros(len(terms.names), np.float32)
        say[terms.words[nearest]] = weights[nearest] / weights[nearest].sum()
        np.add.at(say, heads, _EXAMPLES_SAY / len(heads))
        direction = metric @ (say[terms.words] @ words)
    deviation = np.sqrt(np.average((words @ direction) ** 2, weights=weights))
    likeness = terms.vectors @ direction / deviation
    # Judged without their own say, the examples show how alike the type's other names will be.
    unaided = likeness[heads] - say[heads] * (own @ metric * own).sum(1) / deviation

    order = terms.words[np.argsort(likeness[terms.words])]
    above = terms.counts[order][::-1].cumsum()[::-1] + 5
    usual = np.sort(np.interp(unaided, likeness[order], above))[len(heads) // 10 : len(heads) - len(heads) // 5].mean()
    is_example = np.isin(terms.names, [term_key(example) for example in kind.examples])
    is_example[heads] |= not is_example.any()
    long_share = (sum(" " in example for example in kind.examples) + 0.5) / (len(kind.examples) + 1)
    excess = np.log(np.interp(likeness, likeness[order], above) / usual)
    return Grown(likeness, excess, is_example, float(np.median(unaided)), long_share)


def _chances(terms: Terms, own: Grown, rivals: Sequence[Grown]) -> Array:
    """Per phrase. The weights were fitted to the labelled corpora that docs/benchmarks.md names, and rounded."""
    phrases, term, counts = terms.phrases, terms.phrases.term, terms.counts
    first, head = term[phrases.first], term[phrases.last]
    is_long, is_cut = (phrases.first != phrases.last).astype(float), phrases.before >= 0
    belongs = (own.likeness - 2).clip(-2, 1)
    leads = (rival.likeness - own.likeness - (rival.usual - own.usual) / 2 for rival in rivals)
    lead = np.max([np.full(len(counts), -1.0), *leads], 0)

    of_the_type = (
        0.55 * (own.likeness[head] - 2.5).clip(0)
        - 0.3 * own.excess[head].clip(-1)
        - 1.35 * own.excess[head].clip(0.5)
        - 0.6 * lead[term]
        + 2.9 * own.is_example[term]
        - 0.25 * np.log(1e4 * counts[term] / counts.sum()).clip(0)
    )
    is_complete = (
        0.2 * np.log(terms.wholeness[term] + 0.1)
        - is_cut * (2.5 + 0.7 * belongs[term[phrases.before]])
        - (phrases.after >= 0) * (1.4 + 0.8 * belongs[term[phrases.after]])
        + 0.55 * logit(own.long_share) * (is_long - is_cut)
    )
    holds_together = (
        0.5 * np.where(phrases.after[phrases.first] == phrases.last, 1, 2)
        + 0.35 * (own.likeness[term] - own.likeness[head])
        + 0.25 * belongs[first]
        + 0.2 * np.log(counts[term] ** 2 / (counts[first] * counts[head]))
        - 0.45 * (counts[term] == 1)
    )
    is_alike = np.maximum(own.likeness[head], own.likeness[term]) > _LEAST_LIKENESS
    return is_alike * expit(of_the_type + is_complete + is_long * holds_together - 0.75)
