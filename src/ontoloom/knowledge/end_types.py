"""The one type under which each of a graph's concepts is to be learned: that of the facts' own ends."""

from typing import NamedTuple

import numpy as np

from ontoloom.knowledge.index import Index
from ontoloom.runtime.tokens import Array

UNTYPED = "Entity"
NO_TYPE = -1


class EndTypes(NamedTuple):
    names: list[str]
    of_concept: Array
    """An index into `names`, or `NO_TYPE` for a concept that is not of the kind that facts are about."""


def end_types(index: Index) -> EndTypes:
    names = [*dict.fromkeys([*(kind.name for kind in index.kinds), UNTYPED])]
    count, places = len(index.labels), {name: at for at, name in enumerate(names)}
    owners = index.kind_numbers.rows()
    kinds = np.array([places[kind.name] for kind in index.kinds], int)[index.kind_numbers.values]
    heads, relations, tails = index.facts().T
    roles = np.full(count, -1)
    roles[heads], roles[tails] = 2 * relations, 2 * relations + 1
    is_end = roles >= 0

    # A sheet's "Side effect" comes before a vocabulary's "Disease", and "Person" before "Thing" and "Cellist".
    ends, members = (np.bincount(own, minlength=len(names)) for own in (kinds[is_end[owners]], kinds))
    rank = np.lexsort((ends, ends < is_end.sum(), np.round(ends / np.maximum(members, 1), 1))).argsort()
    types = np.full(count, NO_TYPE)
    order = np.argsort(rank[kinds], kind="stable")
    types[owners[order]] = kinds[order]

    for role in np.unique(roles[is_end & (types == NO_TYPE)]):
        own = roles == role
        usual = _commonest(types[own])
        types[own & (types == NO_TYPE)] = places[UNTYPED] if usual == NO_TYPE else usual
    # A vocabulary's other entries are of the type that its entries have where facts name them.
    others = np.full(count, NO_TYPE)
    for kind in sorted(np.flatnonzero(ends), key=rank.__getitem__):
        own = owners[kinds == kind]
        others[own] = _commonest(types[own[is_end[own]]])
    return EndTypes(names, np.where(is_end, types, others))


def _commonest(values: Array) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])
