"""Whether a graph's fact is of a kind that some texts speak of."""

from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from ontoloom.core.document import Triple
from ontoloom.knowledge.outline import Described, Shape
from ontoloom.knowledge.topic import Topic
from ontoloom.knowledge.type_names import Fit, TypeNames, plain
from ontoloom.runtime.batches import Vocabulary

Fits = Callable[[Described], bool]


def fits_schema(edges: Collection[Triple]) -> Fits:
    """Its relation is one of the schema's, between types that are not known to be others."""
    types = TypeNames({name: name for edge in edges for name in edge[::2]})
    ends: dict[str, list[tuple[str, str]]] = {}
    for head, relation, tail in edges:
        ends.setdefault(plain(relation), []).append((head, tail))

    @lru_cache(2**16)
    def fits(shape: Shape) -> bool:
        heads, relation, tails = shape
        return any(
            Fit.CLASHES not in (types.fit(head, heads), types.fit(tail, tails))
            for head, tail in ends.get(plain(relation), ())
        )

    return lambda fact: fits(fact.shape)


def fits_wording(facts: Iterable[Described], topic: Topic, vocabulary: Vocabulary) -> Fits:
    """Facts of its shape join two things that one text names; or a text words its relation and names such a thing."""
    shapes, joining, touched = set[Shape](), set[Shape](), set[Shape]()
    for fact in facts:
        shapes.add(shape := fact.shape)
        if shape not in joining:
            heads, tails = ({text for name in end.names for text in topic.naming(name)} for end in fact[::2])
            if heads & tails:
                joining.add(shape)
            elif heads or tails:
                touched.add(shape)
    worded = topic.worded({label for heads, name, tails in shapes for label in (*heads, name, *tails)}, vocabulary)
    chosen = joining | {shape for shape in touched if shape[1] in worded}
    # A question such as "Which drugs treat which diseases?" names types and no things.
    chosen |= {shape for shape in shapes if shape[1] in worded and worded.intersection(shape[0] + shape[2])}
    chosen = chosen or {shape for shape in shapes if shape[1] in worded}
    return lambda fact: fact.shape in chosen
