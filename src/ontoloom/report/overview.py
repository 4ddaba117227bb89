"""What the explorer knows of a graph before it asks for any fact."""

from msgspec.structs import replace

from ontoloom.core.document import Record
from ontoloom.core.schema import RelationType, Schema
from ontoloom.graph.records import Counts
from ontoloom.graph.store import Graph
from ontoloom.graph.summary import types_set_apart


class Overview(Record, frozen=True):
    """`compared` tells whether facts were checked against a knowledge graph, and so are known or new.

    `set_apart` has the types of the facts that are only negated or hedged, which the schema does not count.
    """

    counts: Counts
    schema: Schema
    compared: bool
    set_apart: tuple[RelationType, ...]


def overview(graph: Graph, schema: Schema) -> Overview:
    (has_status,) = graph.database.execute("SELECT count(status) FROM (SELECT status FROM facts LIMIT 100)").fetchone()
    # A downloaded schema is of use only if it says which of the model's types the renamed ones are.
    same_as = graph.model_names()

    def traced(kinds: tuple[RelationType, ...]) -> tuple[RelationType, ...]:
        return tuple(replace(kind, same_as=kind.same_as or same_as.get(kind.relation)) for kind in kinds)

    entity_types = tuple(replace(kind, same_as=kind.same_as or same_as.get(kind.name)) for kind in schema.entity_types)
    schema = Schema(entity_types, traced(schema.relation_types), traced(schema.doubtful_relation_types))
    compared = bool(has_status) or any(recipe.kg for recipe in graph.recipes())
    return Overview(graph.counts(), schema, compared, types_set_apart(graph.database))
