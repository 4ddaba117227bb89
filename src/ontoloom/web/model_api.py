"""The endpoints that need no graph."""

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from ontoloom.core.document import Document
from ontoloom.core.schema import Schema
from ontoloom.core.version import __version__
from ontoloom.web import limits
from ontoloom.web.answers import Documents, Health, answers, as_response
from ontoloom.web.reading import Reader
from ontoloom.web.served import served

router = APIRouter(tags=["Model"])

_EXAMPLE = "Ada Lovelace was born in London."


class Text(BaseModel):
    """Any document line will do: its other keys are ignored."""

    # A length has pydantic check the text's Unicode.
    text: str = Field(min_length=0, examples=[_EXAMPLE])
    id: str | None = Field(None, min_length=0, description="Comes back with the answer.")

    def document(self) -> Document:
        return Document(self.text, self.id)


class Texts(BaseModel):
    texts: list[Text] = Field(min_length=1, max_length=limits.TEXTS, examples=[[{"text": _EXAMPLE}]])

    def documents(self) -> list[Document]:
        return [text.document() for text in self.texts]


def _reader(request: Request) -> Reader:
    return request.app.state.reader


@router.post("/extract", responses=answers(Document))
async def extract(text: Text, request: Request) -> Response:
    """A text's entities and relations, as the line that `ontoloom extract` writes."""
    (document,) = await _reader(request).extract([text.document()], request.is_disconnected)
    return as_response(document)


@router.post("/extract/batch", responses=answers(Documents))
async def extract_batch(texts: Texts, request: Request) -> Response:
    """The same for several texts."""
    return as_response(Documents(await _reader(request).extract(texts.documents(), request.is_disconnected)))


@router.post("/schema", responses=answers(Schema))
async def schema_of_texts(texts: Texts, request: Request) -> Response:
    """The types that these texts state, as `ontoloom schema` finds them."""
    return as_response(await _reader(request).schema(texts.documents(), request.is_disconnected))


@router.get("/model/schema", responses=answers(Schema))
def schema_of_model(request: Request) -> Response:
    """The types that extraction looks for: the model's, or those of `--schema`."""
    return as_response(served(request).schema or served(request).model.schema)


@router.get("/health", responses=answers(Health))
async def health(request: Request) -> Response:
    """It is answered however busy the server is."""
    own = served(request)
    graph = own.graph_path.name if own.graph_path else None
    return as_response(Health("ok", __version__, own.model.name, graph, _reader(request).waiting))
