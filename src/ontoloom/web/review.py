"""The endpoints through which the explorer's page reviews a graph. A decision is on disk before it is answered."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from ontoloom.core.document import Record
from ontoloom.graph.records import Decision, Estimate, Fact, Sentence
from ontoloom.graph.review import Verdict
from ontoloom.web import limits
from ontoloom.web.answers import as_response
from ontoloom.web.served import served

router = APIRouter(prefix="/review")

_Limit = Annotated[int, Query(ge=1, le=limits.PAGE)]
_Number = Annotated[int, Field(ge=0, lt=2**63)]
_Span = tuple[_Number, _Number]


class Progress(Record, frozen=True):
    """The last decisions, the number of all, and the precision that the sample gives so far."""

    decisions: list[Decision]
    total: int
    estimate: Estimate | None


class Queue(Record, frozen=True):
    items: list[Fact] | list[Sentence]


# The fields of each body are the arguments of the `Review` method that it is for.
class _Body(BaseModel, extra="forbid", str_max_length=limits.NAME_CHARACTERS):
    pass


class Decide(_Body):
    head: str
    relation: str
    tail: str
    verdict: Verdict
    to: str = ""
    sampled: bool = False


class MarkMention(_Body):
    document: str
    span: _Span
    type: str
    right: bool = True


class MarkRelation(_Body):
    document: str
    head: _Span
    relation: str
    tail: _Span
    right: bool = True


class Finish(_Body):
    document: str
    span: _Span


class Merge(_Body):
    entity: str
    into: str


class Split(_Body):
    entity: str
    name: str | None = None
    document: str | None = None


class Undo(_Body):
    number: _Number | None = None


@router.get("/progress")
def progress(request: Request) -> Response:
    with served(request).graph() as graph, graph.reading() as database:
        (total,) = database.execute("SELECT count(*) FROM decisions").fetchone()
        return as_response(Progress(graph.review.decisions(10), total, graph.review.precision()))


@router.get("/facts")
def facts(request: Request, limit: _Limit = 20, sample: bool = False) -> Response:
    with served(request).graph() as graph, graph.reading():
        return as_response(Queue(graph.review.facts(limit, sample=sample)))


@router.get("/sentences")
def sentences(request: Request, limit: _Limit = 20) -> Response:
    with served(request).graph() as graph, graph.reading():
        return as_response(Queue(graph.review.sentences(limit)))


@router.post("/decide")
def decide(body: Decide, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.decide(**dict(body)))


@router.post("/mention")
def mark_mention(body: MarkMention, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.mark_mention(**dict(body)))


@router.post("/relation")
def mark_relation(body: MarkRelation, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.mark_relation(**dict(body)))


@router.post("/finish")
def finish(body: Finish, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.finish(**dict(body)))


@router.post("/merge")
def merge(body: Merge, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.merge(**dict(body)))


@router.post("/split")
def split(body: Split, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.split(**dict(body)))


@router.post("/undo")
def undo(body: Undo, request: Request) -> Response:
    with served(request).graph() as graph:
        return as_response(graph.review.undo(body.number))
