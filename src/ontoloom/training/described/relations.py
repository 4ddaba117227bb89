"""The chance that a passage states a relation of the schema, from a teacher's answers on a sample of the pairs."""

import logging
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from ontoloom.core.document import Document, Relation
from ontoloom.core.schema import RelationType
from ontoloom.methods.common.config import FactsConfig
from ontoloom.runtime.tokens import Array, Tokenizer, Tokens
from ontoloom.training.described.claims import claim_of
from ontoloom.training.described.entailment import Entailment
from ontoloom.training.described.known import Known
from ontoloom.training.weak.chances import feature_matrix
from ontoloom.training.weak.clues import Candidate, candidates

log = logging.getLogger(__name__)

_WINDOW = 510
_WORDS_AROUND, _MAX_WORDS_BETWEEN, _PLACES = 10, 50, 2
_FOLDS, _SLACK = 5, 0.3
_LEAST_EXAMPLES, _LEAST_CHANCE = 3, 0.05
_SURE = 4


@dataclass(frozen=True)
class Judges:
    entailment: Entailment
    known: Known
    questions: int
    """How many the entailment model may be asked, apart from those on the schema's examples."""
    seed: int


def stated_relations(
    documents: Sequence[Document], kinds: Sequence[RelationType], tokenizer: Tokenizer, judges: Judges
) -> list[list[Relation]]:
    """Per document, the relations within a sentence that are not unlikely, with their chances as scores."""
    config = FactsConfig(
        entity_types=tuple(sorted({end for kind in kinds for end in kind.triple[::2]})),
        relations=tuple(sorted({kind.relation for kind in kinds})),
        symmetric=(),
        triples=tuple(kind.triple for kind in kinds),
        window=_WINDOW,
        reach=0,
    )
    pairs = list(candidates(documents, config, tokenizer, judges.known.adviser(config.entity_types)))
    found: list[dict[tuple[int, int, str], Relation]] = [{} for _ in documents]
    if not pairs:
        return [[] for _ in documents]
    ends = [tuple((documents[pair.document].entities or [])[end].type for end in pair[1:3]) for pair in pairs]
    rows = {kind: [row for row, own in enumerate(ends) if own == kind.triple[::2]] for kind in kinds}
    asked = {kind: [pairs[row] for row in own] for kind, own in rows.items() if not judges.known.knows(kind)}
    answers, features = _answers(documents, asked, tokenizer, judges), feature_matrix(pairs)
    for kind, own in rows.items():
        if kind in asked:
            chances = _smoothed(answers[kind], features[own])
        else:
            chances = judges.known.chances(kind, [pairs[row] for row in own])
        for row, chance in zip(own, chances.tolist(), strict=True):
            document, head, tail = pairs[row][:3]
            relation = Relation(head, tail, kind.relation, round(chance, 2), symmetric=kind.symmetric)
            # Teachers often grant a claim both ways round.
            rival = found[document].get(key := (min(head, tail), max(head, tail), kind.relation))
            if chance >= (rival.score or 0 if rival else _LEAST_CHANCE):
                found[document][key] = relation
    return [list(own.values()) for own in found]


def _answers(
    documents: Sequence[Document], asked: Mapping[RelationType, list[Candidate]], tokenizer: Tokenizer, judges: Judges
) -> dict[RelationType, Array]:
    """Log odds for each pair, or NaN for one that was not asked about."""
    tokens_of = cache(lambda number: tokenizer(documents[number].text))
    chosen: list[tuple[RelationType, int, tuple[str, str]]] = []
    left = judges.questions
    # A relation with few pairs leaves its share to the others.
    for done, (kind, pairs) in enumerate(sorted(asked.items(), key=lambda item: len(item[1]))):
        claim, share = claim_of(kind), left // (len(asked) - done)
        log.info("%s is taken to mean: %s", kind.relation, claim.about("HEAD", "TAIL"))
        for at in random.Random(judges.seed).sample(range(len(pairs)), len(pairs)):
            document = documents[pairs[at].document]
            if share > 0 or document.text in kind.examples:
                for passage, head, tail in _places(document, pairs[at], tokens_of(pairs[at].document)):
                    chosen.append((kind, at, (passage, claim.about(head, tail))))
                    share, left = share - 1, left - 1
    answers = {kind: np.full(len(pairs), np.nan) for kind, pairs in asked.items()}
    for (kind, at, _), odds in zip(chosen, judges.entailment([question for *_, question in chosen]), strict=True):
        answers[kind][at] = np.fmax(answers[kind][at], odds)
    return {
        kind: (own - _bar(kind, own, [documents[p.document] for p in asked[kind]])) / 2 for kind, own in answers.items()
    }


def _places(document: Document, pair: Candidate, tokens: Tokens) -> Iterator[tuple[str, str, str]]:
    """The sentences in which the two stand closest, without their far ends, and the names that they have there."""
    text, entities, seen = document.text, document.entities or [], set[int]()
    spans = product(entities[pair.head].mentions, entities[pair.tail].mentions)
    for head, tail in sorted(spans, key=lambda both: abs(both[0][0] - both[1][0])):
        start, end = min(head[0], tail[0]), max(head[1], tail[1])
        one, other = tokens.sentences[[tokens.ends.searchsorted(start, "right"), tokens.starts.searchsorted(end) - 1]]
        if (
            one == other
            and one not in seen
            and len(seen) < _PLACES
            and text.count(" ", start, end) < _MAX_WORDS_BETWEEN
        ):
            seen.add(one)
            opening, closing = tokens.sentence_span(one, one)
            before = " ".join(text[opening:start].split(" ")[-_WORDS_AROUND:])
            after = " ".join(text[end:closing].split(" ")[:_WORDS_AROUND])
            yield before + text[start:end] + after, text[slice(*head)], text[slice(*tail)]


def _bar(kind: RelationType, answers: Array, documents: Sequence[Document]) -> float:
    """A teacher grants some claims too readily and others hardly ever. Its answers on the examples show which."""
    best: dict[str, float] = {}
    for document, odds in zip(documents, answers.tolist(), strict=True):
        if document.text in kind.examples and not np.isnan(odds):
            best[document.text] = max(odds, best.get(document.text, odds))
    return 0.4 * float(np.quantile([*best.values()], 0.25)) - 1.5 if len(best) >= _LEAST_EXAMPLES else -1


def _smoothed(answers: Array, features: Any) -> Array:
    """A linear model learns the answers. It speaks for the other pairs, and outvotes the teacher's stray answers."""
    asked = ~np.isnan(answers)
    odds, granted = np.where(asked, answers, -2 * _SURE).clip(-2 * _SURE, _SURE), answers[asked] > 0
    if min(granted.sum(), (~granted).sum()) < _FOLDS:
        return expit(odds)
    model = LogisticRegression(alpha=1 / _SLACK, solver="newton-cg", tol=1e-6)
    learned = model.fit(features[asked], granted).decision_function(features)
    learned[asked] = cross_val_predict(model, features[asked], granted, cv=_FOLDS, method="decision_function")
    return expit(np.where(asked, 0.7 * learned + 0.6 * odds.clip(-_SURE), learned))
