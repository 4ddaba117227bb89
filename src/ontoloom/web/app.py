"""Puts the server's parts together."""

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse

from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.version import __version__
from ontoloom.web import explorer
from ontoloom.web.served import Served


def make_app(served: Served) -> FastAPI:
    app = FastAPI(title="Ontoloom", version=__version__, docs_url=None, redoc_url=None)
    app.state.served = served
    app.add_exception_handler(OntoloomError, _explained)
    app.include_router(explorer.router)
    return app


async def _explained(_: Request, error: Exception) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 400 if isinstance(error, UsageError) else 422)
