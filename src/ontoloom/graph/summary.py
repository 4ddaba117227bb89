"""The types that occur in a graph. An index answers each question, so a large graph's report is soon written."""

import sqlite3
from collections.abc import Iterator

from ontoloom.core.document import Triple
from ontoloom.core.schema import EXAMPLES, EntityType, RelationType, Schema, as_example
from ontoloom.graph import lookups
from ontoloom.graph.records import Fact

_OF_TYPE = "WHERE head_type = ? AND relation = ? AND tail_type = ?"
_ENTITY_TYPES = "SELECT type, count(*) FROM entities GROUP BY 1 ORDER BY 2 DESC, 1"
_RELATION_TYPES = """
SELECT head_type, relation, tail_type, count(*), max(symmetric) FROM facts GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3
"""


def schema_of(database: sqlite3.Connection) -> Schema:
    entity_types = (
        EntityType(name, count, examples=tuple(node.name for node in lookups.nodes(database, "type = ?", [name], 5)))
        for name, count in database.execute(_ENTITY_TYPES)
    )
    relation_types = (
        RelationType(
            *(head, relation, tail, count, bool(symmetric)),
            examples=tuple(dict.fromkeys(map(_example, best_facts(database, (head, relation, tail), EXAMPLES, 1)))),
        )
        for head, relation, tail, count, symmetric in database.execute(_RELATION_TYPES)
    )
    return Schema(tuple(entity_types), tuple(relation_types))


def best_facts(database: sqlite3.Connection, kind: Triple, limit: int | None, statements: int | None) -> Iterator[Fact]:
    rest = f"{_OF_TYPE} ORDER BY {lookups.BEST_FIRST} LIMIT coalesce(?, -1)"
    return lookups.facts(database, rest, (*kind, limit), statements)


def scores_of(database: sqlite3.Connection, kind: Triple) -> list[float]:
    return [score for (score,) in database.execute(f"SELECT score FROM facts {_OF_TYPE}", kind)]


def _example(fact: Fact) -> str:
    sentence = as_example(" … ".join(quote.text for quote in fact.statements[0].evidence))
    return sentence or as_example(f"{fact.head.name} {fact.relation} {fact.tail.name}")
