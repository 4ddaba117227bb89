"""Bounds the requests in progress and the bytes of their bodies, before any of them is parsed."""

import asyncio

from fastapi import HTTPException
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontoloom.web.failures import answer_to, busy
from ontoloom.web.limits import Limits

# Bodies this small are bounded by their number, so large ones cannot crowd them out.
_SMALL_BYTES = 32 << 10


class Admission:
    """It runs on the event loop alone, so its counts need no lock."""

    def __init__(self, app: ASGIApp, limits: Limits) -> None:
        self._app, self._limits = app, limits
        self._requests = self._bytes = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or (scope["method"], scope["path"]) == ("GET", "/health"):
            return await self._app(scope, receive, send)
        headers, limits = Headers(scope=scope), self._limits
        size = limits.body_bytes if "transfer-encoding" in headers else int(headers.get("content-length", 0))
        reserved = size if size > _SMALL_BYTES else 0
        if size > limits.body_bytes:
            return await answer_to(self._too_large())(scope, receive, send)
        if self._requests >= limits.requests or self._bytes + reserved > limits.all_bodies_bytes:
            return await answer_to(busy("The server has too many requests in progress"))(scope, receive, send)
        self._requests += 1
        self._bytes += reserved
        try:
            await self._pass_on(scope, receive, send)
        finally:
            self._requests -= 1
            self._bytes -= reserved

    async def _pass_on(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            unread = [{"type": "http.request", "body": await self._body(Request(scope, receive))}]
        except HTTPException as refusal:
            return await answer_to(refusal)(scope, receive, send)
        except ClientDisconnect:
            return

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        await self._app(scope, receive_again, send)

    async def _body(self, request: Request) -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(self._limits.body_seconds):
                async for chunk in request.stream():
                    body += chunk
                    if len(body) > self._limits.body_bytes:
                        raise self._too_large()
        except TimeoutError:
            message = f"The body did not arrive within {self._limits.body_seconds:g} s."
            raise HTTPException(408, message, {"Connection": "close"}) from None
        return bytes(body)

    def _too_large(self) -> HTTPException:
        size = self._limits.body_bytes
        return HTTPException(413, f"The body is over {size:,} bytes. Send less at once, or use `ontoloom extract`.")
