"""How close one schema is to another, by the measures of Christofidellis et al. 2020."""

from collections.abc import Collection, Hashable, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ontoloom.core.document import Triple

_BINS = 10

_Numbers = NDArray[np.float64]


class Closeness(NamedTuple):
    """Each from 0 to 1. The distances are Jensen-Shannon's, between histograms of the nodes' centralities."""

    edge_f1: float
    node_f1: float
    degree_distance: float
    eigenvector_distance: float


def closeness(stated: Set[Triple], found: Set[Triple]) -> Closeness:
    if not stated or not found:
        same = float(stated == found)
        return Closeness(same, same, 1 - same, 1 - same)
    one, other = adjacency(stated), adjacency(found)
    return Closeness(
        _f1(stated, found),
        _f1(nodes(stated), nodes(found)),
        *(
            jensen_shannon(histogram(of(one)), histogram(of(other)))
            for of in (degree_centrality, eigenvector_centrality)
        ),
    )


def _f1(stated: Set[Hashable], found: Set[Hashable]) -> float:
    return 2 * len(stated & found) / (len(stated) + len(found))


def nodes(edges: Collection[Triple]) -> set[str]:
    return {end for edge in edges for end in edge[::2]}


def adjacency(edges: Collection[Triple]) -> _Numbers:
    """Over the nodes in alphabetical order. Directions are dropped, and parallel edges count once."""
    numbers = {node: number for number, node in enumerate(sorted(nodes(edges)))}
    matrix = np.zeros((len(numbers), len(numbers)))
    for head, _, tail in edges:
        matrix[numbers[head], numbers[tail]] = matrix[numbers[tail], numbers[head]] = 1
    return matrix


def degree_centrality(matrix: _Numbers) -> _Numbers:
    """A self-loop counts twice."""
    return (matrix.sum(1) + matrix.diagonal()) / (len(matrix) - 1) if len(matrix) > 1 else np.ones(1)


def eigenvector_centrality(matrix: _Numbers) -> _Numbers:
    """Where parts of a disconnected schema tie, the vector that power iteration reaches from equal values."""
    values, vectors = np.linalg.eigh(matrix)
    leading = vectors[:, np.isclose(values, values[-1])]
    centrality = leading @ leading.sum(0)
    return centrality / np.linalg.norm(centrality)


def histogram(centralities: _Numbers) -> _Numbers:
    """Shares in equal bins from 0 to 1. Rounding keeps a value that lies on a border from changing sides."""
    bins = (centralities * _BINS).round(6).clip(0, _BINS - 1).astype(int)
    return np.bincount(bins, minlength=_BINS) / len(bins)


def jensen_shannon(one: _Numbers, other: _Numbers) -> float:
    middle = (one + other) / 2
    divergence = sum(side[side > 0] @ np.log2(side[side > 0] / middle[side > 0]) for side in (one, other)) / 2
    return float(np.sqrt(max(divergence, 0)))
