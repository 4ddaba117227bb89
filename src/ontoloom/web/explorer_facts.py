"""A page of the explorer's facts. `static/explorer/held.js` answers the same question from a report's rows."""

from pydantic import BaseModel, Field

from ontoloom.core.document import Record, Status, Triple
from ontoloom.graph import lookups
from ontoloom.graph.database import as_json
from ontoloom.graph.records import Fact, Node
from ontoloom.graph.store import Graph
from ontoloom.report.excerpt import MAX_STATEMENTS
from ontoloom.web import limits

_MATCHES = 30


class Question(BaseModel, extra="forbid"):
    """Facts of the relation types in `kinds`; with `entity` or `text`, only those of that entity or of its matches."""

    kinds: list[Triple]
    entity: str | None = Field(None, max_length=limits.NAME_CHARACTERS)
    text: str | None = Field(None, max_length=limits.NAME_CHARACTERS)
    entity_type: str | None = Field(None, max_length=limits.NAME_CHARACTERS)
    min_score: float = Field(0, ge=0, le=1)
    status: Status | None = None
    offset: int = Field(0, ge=0, le=limits.OFFSET)
    limit: int = Field(30, ge=1, le=limits.PAGE)


class Found(Record, frozen=True):
    """`entities` match the question's `text`, or are the most mentioned of its `entity_type`."""

    facts: list[Fact]
    entities: list[Node]
    more: bool


def answer(graph: Graph, question: Question) -> Found:
    entities, ends = list[Node](), None
    if question.entity is not None:
        ends = [graph.entity(question.entity)]
    elif question.text:
        ends = entities = graph.search(question.text, limit=_MATCHES)
    elif question.entity_type is not None:
        entities = list(graph.entities(type=question.entity_type, limit=_MATCHES))
    values = question.model_dump() | {
        "kinds": as_json(sorted(set(question.kinds))),
        "ends": as_json([int(node.uid, 16) for node in ends or ()]),
        "limit": question.limit + 1,
    }
    keys = graph.database.execute(_OF_KINDS if ends is None else _AROUND, values).fetchall()
    facts = [lookups.fact(graph.database, key[:3], MAX_STATEMENTS) for key in keys[: question.limit]]
    return Found(facts, entities, len(keys) > question.limit)


_KINDS = """
SELECT json_extract(value, '$[0]') AS one, json_extract(value, '$[1]') AS name, json_extract(value, '$[2]') AS other
FROM json_each(:kinds)
"""
_CHOSEN = "score >= :min_score AND (:status IS NULL OR status = :status)"
_ORDER = f"ORDER BY {lookups.BEST_FIRST}, relation"

_OF_KINDS = f"""
SELECT head, relation, tail FROM ({_KINDS}) CROSS JOIN facts ON (head_type, relation, tail_type) = (one, name, other)
WHERE {_CHOSEN} {_ORDER} LIMIT :limit OFFSET :offset
"""

# Each end is cut short by itself, so that a hub's facts are never all sorted.
_AT_END = f"""
SELECT * FROM (
    SELECT head, relation, tail, documents, score FROM json_each(:ends) CROSS JOIN facts ON {{}} = value
    WHERE {_CHOSEN} AND (+head_type, +relation, +tail_type) IN ({_KINDS}) {_ORDER} LIMIT :limit + :offset
)"""
_AROUND = f"{_AT_END.format('head')} UNION {_AT_END.format('tail')} {_ORDER} LIMIT :limit OFFSET :offset"
