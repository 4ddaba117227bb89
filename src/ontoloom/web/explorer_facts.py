"""A page of the explorer's facts. `static/explorer/held.js` answers the same question from a report's rows."""

from pydantic import BaseModel, Field

from ontoloom.core.document import Record, Stance, Status, Triple
from ontoloom.graph import lookups
from ontoloom.graph.records import Fact, Node
from ontoloom.graph.stances import stance_numbers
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
    stances: list[Stance] = Field([], max_length=limits.PAGE)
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
    stances = stance_numbers(question.stances)
    choice = lookups.FactChoice(question.min_score, question.status, question.limit + 1, question.offset, stances)
    numbers = None if ends is None else [int(node.uid, 16) for node in ends]
    facts = list(lookups.facts_among(graph.database, sorted(set(question.kinds)), numbers, choice, MAX_STATEMENTS))
    return Found(facts[: question.limit], entities, len(facts) > question.limit)
