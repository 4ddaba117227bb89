"""Every failure as `{"detail": message}`, with a status that tells whose it is."""

import logging
import sqlite3
import traceback

from fastapi import HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.graph.lookups import NotFound

log = logging.getLogger(__name__)


def busy(reason: str, status: int = 503) -> HTTPException:
    return HTTPException(status, f"{reason}. Try again shortly.", {"Retry-After": "1"})


def answer_to(error: HTTPException) -> JSONResponse:
    # A message may quote a request, whose JSON can hold half of a surrogate pair.
    return JSONResponse({"detail": error.detail.encode(errors="replace").decode()}, error.status_code, error.headers)


async def explained(_: Request, error: OntoloomError) -> JSONResponse:
    if isinstance(error.__cause__, sqlite3.Error):
        return answer_to(busy(str(error).rstrip(".")))
    status = 404 if isinstance(error, NotFound) else 400 if isinstance(error, UsageError) else 422
    return answer_to(HTTPException(status, str(error)))


async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
    """FastAPI's own answer repeats the whole body for each mistake."""
    mistakes = (f"{'.'.join(map(str, one['loc']))[:100]}: {one['msg']}" for one in error.errors()[:5])
    return answer_to(HTTPException(422, f"{'; '.join(mistakes)}. See /docs."))


class Containment:
    """Logs where the program failed, but not the exception's message, which may quote a user's text."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        try:
            await self._app(scope, receive, send)
        except Exception as error:
            places = (f"{frame.filename}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__)[::-1])
            log.error("A request failed with %s at %s.", type(error).__name__, " < ".join(list(places)[:8]))
            failure = HTTPException(500, "Ontoloom failed on this request. The server's log says where.")
            await answer_to(failure)(scope, receive, send)
