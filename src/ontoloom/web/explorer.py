"""The explorer's page, and what it reads beyond the public API."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse

from ontoloom.core.document import Document, Record, Span
from ontoloom.core.sentences import sentence_spans
from ontoloom.graph import lookups
from ontoloom.graph.database import uid_of
from ontoloom.jobs.schema import graph_schema
from ontoloom.report.front_end import front_end
from ontoloom.report.overview import overview
from ontoloom.web import limits, review
from ontoloom.web.answers import as_response
from ontoloom.web.explorer_facts import Question, answer
from ontoloom.web.served import served

router = APIRouter(include_in_schema=False)
router.include_router(review.router)

_LISTED_DOCUMENTS = 100
_SIGHTINGS = """
SELECT document, d.id, name FROM (SELECT document, name FROM sightings WHERE entity = ? LIMIT ?)
CROSS JOIN documents AS d USING (document) ORDER BY d.id
"""


class Sighting(Record, frozen=True):
    """An entity as one document names it."""

    document_uid: str
    document: str | None
    name: str


class Sightings(Record, frozen=True):
    sightings: list[Sighting]


class Reading(Record, frozen=True):
    """A document as it is labelled by now."""

    document: Document
    sentences: list[Span]
    finished: list[Span]


@router.get("/")
def page(request: Request) -> Response:
    own = served(request)
    title = own.graph_path.stem if own.graph_path else own.model.name
    return HTMLResponse(front_end("served", title, {"has_graph": bool(own.graph_path), "model": own.model.name}))


@router.get("/explorer/overview")
def graph_overview(request: Request) -> Response:
    model = served(request).model
    with served(request).graph() as graph, graph.reading():
        # As in the report: only the model that read the graph can doubt a type, and not one that the user asked for.
        can_doubt = {(own.model_digest, own.schema_digest) for own in graph.recipes()} == {(model.digest, None)}
        return as_response(overview(graph, graph_schema(graph, model) if can_doubt else graph.schema()))


@router.post("/explorer/facts")
def facts(question: Question, request: Request) -> Response:
    with served(request).graph() as graph, graph.reading():
        return as_response(answer(graph, question))


@router.get("/explorer/fact")
def fact(
    head: str, relation: str, tail: str, statements: Annotated[int, Query(ge=1, le=limits.PAGE)], request: Request
) -> Response:
    with served(request).graph() as graph, graph.reading() as database:
        key = int(graph.entity(head).uid, 16), relation, int(graph.entity(tail).uid, 16)
        return as_response(lookups.fact(database, key, statements))


@router.get("/explorer/sightings")
def sightings(entity: str, request: Request) -> Response:
    with served(request).graph() as graph, graph.reading() as database:
        rows = database.execute(_SIGHTINGS, (int(graph.entity(entity).uid, 16), _LISTED_DOCUMENTS))
        return as_response(Sightings([Sighting(uid_of(number), *rest) for number, *rest in rows]))


@router.get("/explorer/document")
def reading(uid: str, request: Request) -> Response:
    with served(request).graph() as graph, graph.reading():
        document = graph.document(uid)
        return as_response(Reading(document, sentence_spans(document.text), graph.review.finished(uid)))
