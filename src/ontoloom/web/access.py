"""Who may use a server: programs on this computer or with the token, and no page of another site."""

import hmac
import ipaddress
import re
import secrets

from fastapi import HTTPException, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import Headers
from starlette.requests import cookie_parser
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontoloom.core.errors import UsageError
from ontoloom.web.failures import answer_to

LOGIN = "/login"

_PAGES = ("/", "/docs", LOGIN)
_TOKEN = re.compile(r"[!-~]{16,}")
_HOST = re.compile(r"(?:\[(?P<six>[0-9a-f:.]+)\]|(?P<name>[^:\[\]]+))(?::\d+)?")
_HEADERS = [
    (b"x-frame-options", b"DENY"),
    (b"x-content-type-options", b"nosniff"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"referrer-policy", b"same-origin"),
    (b"cache-control", b"no-store"),
]


def is_loopback(host: str) -> bool:
    """By its spelling alone: whoever owns a name decides what it resolves to."""
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


class Token:
    """A browser keeps a pass in its place, which is void once the server ends."""

    def __init__(self, token: str) -> None:
        if not _TOKEN.fullmatch(token):
            raise UsageError(
                "The token must be 16 or more ASCII characters without spaces. Make one with `openssl rand -hex 24`."
            )
        self._token, self._pass = token, secrets.token_urlsafe()

    def matches(self, given: str) -> bool:
        return _same(given, self._token)

    def admits(self, headers: Headers) -> bool:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return self.matches(given.strip())
        return _same(cookie_parser(headers.get("cookie", "")).get(_cookie_name(headers), ""), self._pass)

    def give_pass(self, headers: Headers, response: Response) -> None:
        is_secure = headers.get("origin", "").startswith("https:")
        response.set_cookie(_cookie_name(headers), self._pass, httponly=True, samesite="strict", secure=is_secure)


def _same(given: str, right: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), right.encode())


def _cookie_name(headers: Headers) -> str:
    """The servers on one host share its cookies."""
    return "ontoloom" + "".join(re.findall(r":(\d+)$", headers.get("host", "")))


def wrong_token() -> HTTPException:
    message = f"The token is missing or wrong. Send `Authorization: Bearer TOKEN`; in a browser, open {LOGIN}."
    return HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


class Access:
    def __init__(self, app: ASGIApp, token: Token | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        refusal = self._refusal(scope["method"], scope["path"], Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send_guarded)

    def _refusal(self, method: str, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "").lower()
        # A site that points its own name at this server has neither the token nor its cookie.
        if not self._token and not ((parts := _HOST.fullmatch(host)) and is_loopback(parts["six"] or parts["name"])):
            return answer_to(HTTPException(403, "Without a token, the host must be localhost or a loopback address."))
        is_page = method == "GET" and path in _PAGES
        is_link = is_page and headers.get("sec-fetch-dest") == "document"
        is_own_site = headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}") or not (is_own_site or is_link):
            return answer_to(HTTPException(403, "Pages of other sites may not use this server."))
        if self._token and path != LOGIN and not self._token.admits(headers):
            is_browser = is_page and "text/html" in headers.get("accept", "")
            return RedirectResponse(LOGIN, 303) if is_browser else answer_to(wrong_token())
        # A browser sends JSON to another site only after asking it, and this one never agrees.
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if method in ("POST", "PUT", "PATCH") and kind != "application/json":
            return answer_to(HTTPException(415, "Send JSON, with the header `Content-Type: application/json`."))
        return None
