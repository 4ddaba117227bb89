"""The endpoints that read the graph."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from ontoloom.core.document import Document, Stance, Status
from ontoloom.core.schema import Schema
from ontoloom.graph.records import Answer, Counts, Fact, Node
from ontoloom.web import limits
from ontoloom.web.answers import EntityPage, FactPage, answers, as_response
from ontoloom.web.failures import busy
from ontoloom.web.served import served

router = APIRouter(tags=["Graph"])

_Name = Annotated[str, Field(max_length=limits.NAME_CHARACTERS)]
_Score = Annotated[float, Field(ge=0, le=1)]
_Stances = Annotated[
    list[Literal[Stance, "all"]], Field(max_length=limits.PAGE, description="By default, just what is asserted.")
]


class Paging(BaseModel, extra="forbid"):
    """A misspelt filter is refused, as it would silently let everything through."""

    limit: int = Field(20, ge=1, le=limits.PAGE)
    offset: int = Field(0, ge=0, le=limits.OFFSET)

    def options(self, *but: str) -> dict[str, Any]:
        """For the graph, which is asked for one more than the limit: that tells whether a page follows."""
        return self.model_dump(exclude=set(but)) | {"limit": self.limit + 1}

    def next(self, found: Sequence[object]) -> int | None:
        return self.offset + self.limit if len(found) > self.limit else None


class EntityChoice(Paging):
    type: _Name | None = None

    def page(self, found: list[Node]) -> Response:
        return as_response(EntityPage(found[: self.limit], self.next(found)))


class Search(EntityChoice):
    q: _Name = Field(description="Words, or parts of words, that a name must all hold.")


class NeighbourChoice(Paging):
    relation: _Name | None = None
    min_score: _Score = 0
    status: Status | None = Field(None, description="How a fact stands to the user's knowledge graph.")
    stance: _Stances = []
    statements: int = Field(3, ge=0, le=limits.STATEMENTS, description="How many to give for each fact.")

    def page(self, found: list[Fact]) -> Response:
        return as_response(FactPage(found[: self.limit], self.next(found)))


class FactChoice(NeighbourChoice):
    head_type: _Name | None = None
    tail_type: _Name | None = None


class Sparql(BaseModel, extra="forbid"):
    """The filters are those of `ontoloom query`."""

    query: str = Field(max_length=limits.QUERY_CHARACTERS, examples=["SELECT ?name { ?e rdfs:label ?name } LIMIT 10"])
    min_score: _Score | None = None
    types: list[_Name] | None = Field(None, max_length=limits.PAGE)
    relations: list[_Name] | None = Field(None, max_length=limits.PAGE)
    status: list[Status] | None = Field(None, max_length=limits.PAGE)
    stance: _Stances | None = None


@router.get("/schema", responses=answers(Schema))
def schema_of_graph(request: Request) -> Response:
    """The types that occur in the graph, with counts and examples."""
    with served(request).graph() as graph:
        return as_response(graph.schema())


@router.get("/counts", responses=answers(Counts))
def counts(request: Request) -> Response:
    """How many documents, entities and facts the graph has."""
    with served(request).graph() as graph, graph.reading():
        return as_response(graph.counts())


@router.get("/search", responses=answers(EntityPage))
def search(asked: Annotated[Search, Query()], request: Request) -> Response:
    """Entities by their names. Whole names come first, then the most often mentioned."""
    with served(request).graph() as graph, graph.reading():
        return asked.page(graph.search(asked.q, **asked.options("q")))


@router.get("/entities", responses=answers(EntityPage))
def entities(asked: Annotated[EntityChoice, Query()], request: Request) -> Response:
    """The most often mentioned first."""
    with served(request).graph() as graph, graph.reading():
        return asked.page(list(graph.entities(**asked.options())))


@router.get("/entities/{entity:path}", responses=answers(Node))
def entity(entity: str, request: Request) -> Response:
    """The one entity with this uid, this name, or this knowledge graph's id."""
    with served(request).graph() as graph, graph.reading():
        return as_response(graph.entity(entity))


@router.get("/neighbours/{entity:path}", responses=answers(FactPage))
def neighbourhood(entity: str, asked: Annotated[NeighbourChoice, Query()], request: Request) -> Response:
    """The facts that have the entity at either end, the best supported first."""
    with served(request).graph() as graph:
        return asked.page(graph.neighbours(entity, **asked.options()))


@router.get("/facts", responses=answers(FactPage))
def facts(asked: Annotated[FactChoice, Query()], request: Request) -> Response:
    """The best supported first, each with the sentences that state it."""
    kind = asked.head_type, asked.relation, asked.tail_type
    with served(request).graph() as graph, graph.reading():
        return asked.page(list(graph.facts(type=kind, **asked.options("head_type", "relation", "tail_type"))))


@router.get("/documents/{uid}", responses=answers(Document))
def document(uid: str, request: Request) -> Response:
    """The labelled document with a statement's `document_uid`."""
    with served(request).graph() as graph, graph.reading():
        return as_response(graph.document(uid))


@router.post("/sparql", responses=answers(Answer))
def sparql(asked: Sparql, request: Request) -> Response:
    """A read-only query over the triples of the RDF export. Their prefixes need no declaration."""
    own, places = request.app.state.limits, request.app.state.query_places
    if not places.acquire(blocking=False):
        raise busy(f"The server runs only {own.queries} queries at once", 429)
    try:
        with served(request).graph() as graph:
            filters = asked.model_dump(exclude={"query"})
            answer = graph.query(asked.query, timeout=own.query_seconds, memory=own.query_memory_mb, **filters)
        return as_response(answer)
    finally:
        places.release()
