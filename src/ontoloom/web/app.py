"""Puts the server's parts together."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.middleware import Middleware

from ontoloom.core.errors import OntoloomError
from ontoloom.core.version import __version__
from ontoloom.web import explorer, graph_api, model_api, pages
from ontoloom.web.access import Access, Token
from ontoloom.web.admission import Admission
from ontoloom.web.answers import describe
from ontoloom.web.failures import Containment, explained, invalid
from ontoloom.web.limits import Limits
from ontoloom.web.reading import Reader
from ontoloom.web.served import Served


def make_app(served: Served, *, token: Token | None = None, limits: Limits | None = None) -> FastAPI:
    limits = limits or Limits()
    app = FastAPI(
        title="Ontoloom",
        summary="Extracts entities and relations from text, and reads the graph that was built from them.",
        version=__version__,
        # FastAPI's own pages load their scripts from the internet.
        docs_url=None,
        redoc_url=None,
        # A variable in the environment could otherwise send requests' contents to a collector.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
        middleware=[Middleware(Access, token), Middleware(Containment), Middleware(Admission, limits)],
        exception_handlers={OntoloomError: explained, RequestValidationError: invalid},
        lifespan=_lifespan,
    )
    app.state.served, app.state.token, app.state.limits = served, token, limits
    app.state.reader, app.state.query_places = Reader(served, limits), threading.Semaphore(limits.queries)
    for part in (model_api, graph_api, pages, explorer):
        app.include_router(part.router)
    describe(app, needs_token=token is not None)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    app.state.reader.close()
