"""Candidate entity types: groups of terms that mean, look and are used alike."""

import re
from dataclasses import dataclass

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans

from ontoloom.core.errors import InputError
from ontoloom.core.schema import EntityType
from ontoloom.runtime.tokens import Array
from ontoloom.training.terms.embedding import unit
from ontoloom.training.terms.table import Terms

LEAST_COUNT = 3
MOST_TYPES = 30
NUMBER = "Number"

# Many small groups, of which the near twins are joined, are purer than a few large ones.
_GROUPS, _TERMS_A_GROUP, _TWINS = 70, 10, 0.6
_LEAST_WHOLENESS, _EXAMPLES = 0.4, 10
_QUANTITY, _NUMBER = re.compile(r"[\d.,]+%? "), re.compile(r"[\W\d]*\d[\W\d]*")


@dataclass(frozen=True)
class Kind:
    type: EntityType
    members: Array
    """Its terms: the half of its group that lies nearest to the middle."""


def find_kinds(terms: Terms, seed: int) -> list[Kind]:
    """The tightest groups, the most often named first."""
    is_whole = np.isin(np.arange(len(terms.names)), terms.words) | (terms.wholeness >= _LEAST_WHOLENESS)
    is_quantity = np.array([bool(_QUANTITY.match(name)) for name in terms.names])
    # Numbers would fill several groups, by their size.
    is_number = np.array([bool(_NUMBER.fullmatch(name)) for name in terms.names])
    is_usable = (terms.counts >= LEAST_COUNT) & is_whole & ~is_quantity
    usable, numbers = np.flatnonzero(is_usable & ~is_number), np.flatnonzero(is_usable & is_number)
    if len(usable) < 2 * _TERMS_A_GROUP:
        raise InputError(f"Only {len(usable)} terms occur {LEAST_COUNT} times or more: too few to group. Add texts.")
    vectors, weights = unit(terms.vectors[usable]), np.sqrt(terms.counts[usable])
    size = min(_GROUPS, len(usable) // _TERMS_A_GROUP)
    means = KMeans(size, n_init=3, random_state=seed % 2**32).fit(vectors, None, weights)
    twins = AgglomerativeClustering(None, metric="cosine", linkage="complete", distance_threshold=1 - _TWINS)
    labels = twins.fit_predict(means.cluster_centers_)[means.labels_]

    groups = []
    for label in np.unique(labels):
        own = labels == label
        nearness = vectors[own] @ unit(weights[own] @ vectors[own])
        members, nearness = (values[nearness >= np.median(nearness)] for values in (usable[own], nearness))
        typical = np.argsort(-nearness - 0.05 * np.log(terms.counts[members]))
        groups.append((nearness.mean() + 0.05 * np.log(terms.counts[members].sum()), members[typical]))
    kept = [members for _, members in sorted(groups, key=lambda group: -group[0])[: MOST_TYPES - 1]]
    numbers = numbers[np.argsort(-terms.counts[numbers], kind="stable")]
    kept += [numbers] if len(numbers) else []

    kinds: dict[str, Kind] = {}
    for members in sorted(kept, key=lambda members: -terms.counts[members].sum()):
        name = NUMBER if members is numbers else next(n for n in _names(terms, members) if n not in {NUMBER, *kinds})
        examples = tuple(terms.spelling(term) for term in members[:_EXAMPLES])
        kinds[name] = Kind(EntityType(name, int(terms.counts[members].sum()), examples=examples), members)
    return list(kinds.values())


def _names(terms: Terms, members: Array) -> list[str]:
    """The corpus's words by how near they are in meaning to the whole group; a common one is often its class."""
    words = terms.words[[terms.names[word].isalpha() for word in terms.words]]
    fit = terms.meanings[words] @ unit(terms.meanings[members].mean(0)) + 0.03 * np.log(terms.counts[words])
    spellings = [terms.spelling(word) for word in words[np.argsort(-fit)[:MOST_TYPES]]]
    return [word[0].upper() + word[1:] for word in spellings] + [f"Type {n}" for n in range(1, MOST_TYPES + 1)]
