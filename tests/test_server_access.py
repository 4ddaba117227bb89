"""Who gets an answer, and what the log gets."""

import signal

import httpx
import pytest
from serving import serve_command, serving

from ontoloom.core.errors import UsageError
from ontoloom.web.access import Token
from ontoloom.web.listening import check_exposure

TOKEN = "correct-horse-battery"
TEXT = {"text": "Ada Lovelace was born in London."}


@pytest.fixture(scope="module")
def open_api(general):
    with serving(model=general) as url, httpx.Client(base_url=url) as client:
        yield client


@pytest.fixture(scope="module")
def guarded(general):
    with serving(model=general, token=TOKEN) as url, httpx.Client(base_url=url) as client:
        yield client


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "localhost:1", "Origin": "http://localhost:1", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "rebound.example"}, 403),
        ({"Host": "127.0.0.1.rebound.example"}, 403),
        ({"Host": "localhost:1@rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:1", "Origin": "http://localhost:2"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "document"}, 403),
    ],
)
def test_other_sites_can_neither_read_nor_write(open_api, headers, status):
    for answer in (open_api.get("/health", headers=headers), open_api.post("/extract", json=TEXT, headers=headers)):
        assert (answer.status_code, answer.headers["X-Frame-Options"]) == (status, "DENY")
        assert "Access-Control-Allow-Origin" not in answer.headers


@pytest.mark.parametrize(("destination", "status"), [("document", 200), ("iframe", 403), ("script", 403)])
def test_another_site_may_only_link_to_a_page(open_api, destination, status):
    headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
    assert open_api.get("/docs", headers=headers).status_code == status


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "text/plain; application/json"}])
def test_a_write_must_be_json(open_api, headers):
    assert open_api.post("/extract", content=b'{"text": "a"}', headers=headers).status_code == 415


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Authorization": f"Bearer {TOKEN}", "Host": "graphs.example"}, 200),
        ({"Authorization": f"Bearer {TOKEN}", "Origin": "https://other.example"}, 403),
        ({}, 401),
        ({"Authorization": f"Bearer {TOKEN[:-1]}"}, 401),
        ({"Authorization": "Bearer é".encode()}, 401),
        ({"Host": "localhost", "Cookie": "ontoloom="}, 401),
    ],
)
def test_the_token(guarded, headers, status):
    assert {guarded.get(target, headers=headers).status_code for target in ("/health", "/openapi.json")} == {status}


def test_a_browser_gets_a_cookie_for_the_token(guarded):
    with httpx.Client(base_url=guarded.base_url) as browser:
        assert browser.get("/", headers={"Accept": "text/html"}).headers["Location"] == "/login"
        assert browser.post("/login", json={"token": "wrong"}).status_code == 401
        assert browser.get("/health").status_code == 401
        cookie = browser.post("/login", json={"token": TOKEN}).headers["Set-Cookie"]
        assert {"HttpOnly", "SameSite=strict"} <= set(cookie.split("; "))
        assert TOKEN not in cookie
        assert browser.get("/health").status_code == 200


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "graphs.example"])
def test_any_address_but_loopback_needs_a_token(host):
    check_exposure(host, Token(TOKEN))
    with pytest.raises(UsageError, match="needs a token"):
        check_exposure(host, None)


@pytest.mark.parametrize("token", ["short", "long enough, but with spaces"])
def test_a_weak_token_is_refused(run, tmp_path, token):
    (tmp_path / "token").write_text(token)
    result = run("serve", "--port", 0, "--token-file", "token")
    assert (result.exit_code, "16 or more" in result.stderr) == (2, True)


def test_the_command_takes_a_token_logs_nothing_and_ends_quietly(monkeypatch):
    monkeypatch.setenv("ONTOLOOM_TOKEN", TOKEN)
    with serve_command() as (process, url), httpx.Client(base_url=url, timeout=60) as client:
        assert client.get("/health").status_code == 401
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        foreign = {"text": "Le chat est sur la table et il ne veut pas descendre.", "id": "secret"}
        assert client.post("/extract", json=foreign).json()["unread"]
        assert client.post("/schema", json={"texts": [foreign]}).status_code == 200
        assert client.get("/search?q=secret").status_code == 404
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == ("", 0)
