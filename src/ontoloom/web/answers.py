"""What the API answers with, and how its OpenAPI document comes to describe that."""

from typing import Any, Literal

import msgspec
from fastapi import FastAPI, Response

from ontoloom.core.document import Document, Record
from ontoloom.core.schema import Schema
from ontoloom.graph.records import Answer, Counts, Fact, Node

_REFERENCE = "#/components/schemas/{name}"


class Failure(Record, frozen=True):
    """What failed, and how to put it right."""

    detail: str


class Health(Record, frozen=True):
    """`graph` is the file's name, and `waiting` the number of requests that are queued for the model."""

    status: Literal["ok"]
    version: str
    model: str
    graph: str | None
    waiting: int


class Documents(Record, frozen=True):
    """In the order of the texts."""

    documents: list[Document]


class EntityPage(Record, frozen=True):
    """`next` is the `offset` of the following page, if there is one."""

    entities: list[Node]
    next: int | None


class FactPage(Record, frozen=True):
    """`next` is the `offset` of the following page, if there is one."""

    facts: list[Fact]
    next: int | None


_KINDS = (Answer, Counts, Document, Documents, EntityPage, FactPage, Failure, Health, Node, Schema)


def as_response(record: Record) -> Response:
    return Response(msgspec.json.encode(record), media_type="application/json")


def answers(kind: type[Record]) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`. FastAPI cannot describe these records by itself."""

    def described(description: str, own: type[Record]) -> dict[str, Any]:
        schema = {"$ref": _REFERENCE.format(name=own.__name__)}
        return {"description": description, "content": {"application/json": {"schema": schema}}}

    return {
        200: described("Done", kind),
        "4XX": described("The request is refused. After 429, wait for as long as Retry-After says", Failure),
        "5XX": described("The server failed, or with 503 is busy for as long as Retry-After says", Failure),
    }


def describe(app: FastAPI, *, needs_token: bool) -> None:
    """Completes the OpenAPI document that the app keeps. Call it once the app has all its routes."""
    document = app.openapi()
    components = document["components"]
    components["schemas"] |= msgspec.json.schema_components(_KINDS, ref_template=_REFERENCE)[1]
    if needs_token:
        components["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        document["security"] = [{"token": []}]
