"""The server's own pages: the API's reference, and the way in for a browser."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import BaseModel

from ontoloom.report.front_end import hash_source
from ontoloom.web.access import LOGIN, wrong_token

router = APIRouter(include_in_schema=False)

_FOLDER = Path(__file__).with_name("assets")


class Login(BaseModel):
    token: str


@router.get("/docs")
def reference() -> Response:
    return _page("reference")


@router.get(LOGIN)
def login_page(request: Request) -> Response:
    return _page("login") if request.app.state.token else RedirectResponse("/", 303)


@router.post(LOGIN)
def log_in(login: Login, request: Request) -> Response:
    token, response = request.app.state.token, Response(status_code=204)
    if not (token and token.matches(login.token)):
        raise wrong_token()
    token.give_pass(request.headers, response)
    return response


def _page(name: str) -> Response:
    html, policy = _assembled(name)
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})


@cache
def _assembled(name: str) -> tuple[str, str]:
    """The page as one file, and the policy that lets nothing but its own script run."""
    frame, body, style, script = (
        (_FOLDER / file).read_text(encoding="utf-8")
        for file in ("frame.html", f"{name}.html", "pages.css", f"{name}.js")
    )
    policy = (
        f"default-src 'none'; script-src {hash_source(script)}; style-src 'unsafe-inline'; connect-src 'self'; "
        "img-src data:; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
    return frame.format(body=body, style=style, script=script), policy
