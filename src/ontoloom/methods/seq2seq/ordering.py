"""The breadth-first order of a schema's edges."""

from collections import Counter, deque
from collections.abc import Sequence

from ontoloom.core.document import Triple


def by_degree(edges: Sequence[Triple]) -> list[str]:
    """The entity types, those with the most edges first."""
    degrees = Counter(end for edge in edges for end in edge[::2])
    return sorted(degrees, key=lambda node: (-degrees[node], node))


def breadth_first(edges: Sequence[Triple], root: str) -> list[Triple]:
    """Every edge once. A type gives all its remaining edges, in either direction, when the search reaches it.

    Its self-loops come first, then its neighbours by name, so that parallel edges stay together. A part of
    the schema that the search cannot reach follows, from its own best-connected type.
    """
    touching: dict[str, list[tuple[bool, str, Triple]]] = {}
    for edge in edges:
        for node, other in (edge[::2], edge[::-2]):
            touching.setdefault(node, []).append((node != other, other, edge))
    order: dict[Triple, None] = {}
    queue: deque[str] = deque()
    for start in (root, *by_degree(edges)):
        queue.append(start)
        while queue:
            for _, other, edge in sorted(touching.pop(queue.popleft(), ())):
                order[edge] = None
                queue.append(other)
    return list(order)
