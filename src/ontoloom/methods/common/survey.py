"""Derives the labels and limits of a model of relations from its training data."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ontoloom.core.document import Document
from ontoloom.core.edges import symmetric_relations
from ontoloom.methods.common.mentions import ENTITY, FIRST, mention_table
from ontoloom.runtime.tokens import Tokens
from ontoloom.runtime.windows import are_lone_sentences, window_size


def survey_facts(documents: Sequence[Document], tokenised: Sequence[Tokens], max_window: int) -> dict[str, Any]:
    """The fields of `FactsConfig`."""
    entity_types = tuple(sorted({e.type for d in documents for e in d.entities or () if e.mentions}))
    triples, reaches = set(), [0]
    for document, tokens in zip(documents, tokenised, strict=True):
        entities = document.entities or []
        table = mention_table(tokens, entities, entity_types)
        for relation in document.relations or ():
            heads, tails = (
                tokens.sentences[table[table[:, ENTITY] == e, FIRST]] for e in (relation.head, relation.tail)
            )
            if len(heads) and len(tails):
                triples.add((entities[relation.head].type, relation.type, entities[relation.tail].type))
                if relation.score is None or relation.score >= 0.5:
                    reaches.append(int(np.abs(heads[:, None] - tails).min()))
    relations = tuple(sorted({relation for _, relation, _ in triples}))
    asks = all(document.pairs for document in documents)
    labels = {count for document in documents for count in _labels_per_pair(document)} if asks else {2}
    return {
        "entity_types": entity_types,
        "relations": relations,
        "symmetric": tuple(sorted(symmetric_relations(documents) & set(relations))),
        "triples": tuple(sorted(triples)),
        # A pair that is cut in two gets no answer, which is worse than one from positions that were little trained.
        "window": min(window_size(tokenised, max_window) * (2 if asks else 1), max_window),
        "reach": int(np.quantile(reaches, 0.995, method="higher")),
        "by_sentence": are_lone_sentences(tokenised) and bool(np.mean(np.array(reaches) > 0) <= 0.03),
        "single_label": labels <= {0, 1},
        "always_related": labels == {1},
    }


def _labels_per_pair(document: Document) -> list[int]:
    counts = Counter(frozenset((relation.head, relation.tail)) for relation in document.relations or ())
    return [counts[frozenset(pair)] for pair in document.pairs] if document.relations is not None else []
