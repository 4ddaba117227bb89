"""The types that occur in a graph. An index answers each question, so a large graph's report is soon written."""

import sqlite3
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from ontoloom.core.document import Triple
from ontoloom.core.schema import EXAMPLES, EntityType, RelationType, Schema, as_example
from ontoloom.graph import lookups
from ontoloom.graph.records import Fact

ALL = "WITH kept_entities AS (SELECT * FROM entities), kept_facts AS (SELECT * FROM facts) "
"""Facts of every stance, for `counted_types`."""

_ASSERTED = "WITH kept_entities AS (SELECT * FROM entities), kept_facts AS (SELECT * FROM facts WHERE +stance = 0) "
_SET_APART = "WITH kept_facts AS (SELECT * FROM facts WHERE stance > 0) "
_ENTITY_TYPES = "SELECT type, count(*) FROM kept_entities GROUP BY 1 ORDER BY 2 DESC, 1"
_RELATION_TYPES = """
SELECT head_type, relation, tail_type, count(*), max(symmetric) FROM kept_facts
GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3
"""
_SUREST_SCORES = """
SELECT iif(documents = 1, score, (
    SELECT max(score) FROM statements WHERE (head, relation, tail, stance) = (f.head, f.relation, f.tail, 0)
)) FROM facts AS f WHERE head_type = ? AND relation = ? AND tail_type = ? AND stance = 0
"""


def counted_types(database: sqlite3.Connection, views: str = _ASSERTED, values: dict[str, Any] | None = None) -> Schema:
    """`views` is a clause that names the rows to count, and `values` are its parameters."""
    entities, relations = (database.execute(views + query, values or {}) for query in (_ENTITY_TYPES, _RELATION_TYPES))
    return Schema(tuple(EntityType(*row) for row in entities), _relation_types(relations))


def types_set_apart(database: sqlite3.Connection) -> tuple[RelationType, ...]:
    """Those of the facts that are only negated or hedged, with their counts. A schema need not have them."""
    return _relation_types(database.execute(_SET_APART + _RELATION_TYPES))


def _relation_types(rows: Iterable[Any]) -> tuple[RelationType, ...]:
    return tuple(RelationType(head, name, tail, count, bool(both)) for head, name, tail, count, both in rows)


def schema_of(database: sqlite3.Connection) -> Schema:
    """With examples."""
    found = counted_types(database)
    entity_types = (
        replace(kind, examples=tuple(node.name for node in lookups.nodes(database, "type = ?", [kind.name], 5)))
        for kind in found.entity_types
    )
    relation_types = (
        replace(kind, examples=tuple(dict.fromkeys(map(_example, best))))
        for kind in found.relation_types
        for best in [lookups.facts_among(database, [kind.triple], None, lookups.FactChoice(0, None, EXAMPLES, 0), 1)]
    )
    return Schema(tuple(entity_types), tuple(relation_types))


def scores_of(database: sqlite3.Connection, kind: Triple) -> list[float]:
    """Of each fact's surest statement, since a model's errors were measured on single predictions."""
    return [score for (score,) in database.execute(_SUREST_SCORES, kind)]


def _example(fact: Fact) -> str:
    sentence = as_example(" … ".join(quote.text for quote in fact.statements[0].evidence))
    return sentence or as_example(f"{fact.head.name} {fact.relation} {fact.tail.name}")
