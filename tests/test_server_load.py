"""Requests that come together, are too large, or go wrong. The model is held up at will, so nothing is timed."""

import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

import httpx
import pytest
from graphs import stating
from serving import serving

from ontoloom import Document, Graph
from ontoloom.models.model import Model
from ontoloom.web.limits import Limits


class Stage:
    """The model stops at a text that starts with "Hold" until it is let go, and fails at one with "Fail"."""

    def __init__(self, client, pool):
        self.client, self.pool = client, pool
        self.batches, self.held, self.go = [], threading.Event(), threading.Event()

    def post(self, text):
        return self.client.post("/extract", json={"text": text})

    def hold(self, text="Hold"):
        answer = self.pool.submit(self.post, text)
        assert self.held.wait(30)
        return answer

    def queue(self, *texts):
        answers = [self.pool.submit(self.post, text) for text in texts]
        self.until_waiting(len(texts))
        return answers

    def until_waiting(self, count):
        deadline = time.monotonic() + 30
        while self.client.get("/health").json()["waiting"] != count:
            assert time.monotonic() < deadline

    def connection(self, body):
        """One that has announced a body of 16 bytes, and sent this."""
        connection = socket.create_connection(("127.0.0.1", self.client.base_url.port), 30)
        headers = b"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: 16"
        connection.sendall(b"POST /extract HTTP/1.1\r\n%b\r\n\r\n%b" % (headers, body))
        return connection


@pytest.fixture
def staged(general, monkeypatch):
    @contextmanager
    def start(**limits):
        def stream(model, documents, **options):
            documents = list(documents)
            stage.batches.append(texts := [document.text for document in documents])
            if texts[0].startswith("Hold"):
                stage.held.set()
                stage.go.wait()
            if any("Fail" in text for text in texts):
                raise ValueError(texts)
            return real(model, documents, **options)

        real = Model.stream
        with (
            serving(model=replace(general, workers=1), limits=Limits(**limits)) as url,
            httpx.Client(base_url=url, timeout=30) as client,
            ThreadPoolExecutor(8) as pool,
        ):
            stage = Stage(client, pool)
            monkeypatch.setattr(Model, "stream", stream)
            try:
                yield stage
            finally:
                stage.go.set()

    return start


def refusal(answer):
    return answer.status_code, answer.headers.get("Retry-After")


def test_waiting_requests_are_read_together(staged, general):
    texts = [f"{name} was born in London." for name in ("Ada Lovelace", "Alan Turing", "Mary Shelley")]
    with staged() as stage:
        stage.hold()
        answers = stage.queue(*texts)
        stage.go.set()
        lines = [answer.result().text for answer in answers]
        assert list(map(sorted, stage.batches)) == [["Hold"], texts]
    assert lines == [general.extract(Document(text)).to_json() for text in texts]


def test_a_failure_stays_with_its_request_and_out_of_the_log(staged, caplog):
    with staged() as stage:
        stage.hold()
        answers = stage.queue("One", "Fail in secret", "Two")
        stage.go.set()
        assert [answer.result().status_code for answer in answers] == [200, 500, 200]
    assert "ValueError" in caplog.text
    assert "in secret" not in caplog.text


def test_a_long_text_holds_up_no_other(staged):
    with staged(short_characters=50) as stage:
        stage.hold("Hold " * 20)
        assert [stage.post(text).status_code for text in ("Short", "Long " * 20)] == [200, 200]


@pytest.mark.parametrize("limits", [{"queued_characters": 50}, {"requests": 3}])
def test_overload_is_refused_until_there_is_room(staged, limits):
    with staged(**limits) as stage:
        answers = [stage.hold(), *stage.queue("One", "Two")]
        assert refusal(stage.post("Three")) == (503, "1")
        stage.go.set()
        assert [answer.result().status_code for answer in answers] == [200] * 3
        assert stage.post("Three").status_code == 200


def test_large_bodies_do_not_crowd_out_small_ones(staged):
    with staged(all_bodies_bytes=60_000) as stage:
        stage.hold("Hold" + " " * 40_000)
        assert refusal(stage.post(" " * 40_000)) == (503, "1")
        assert stage.post("Short").status_code == 200


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_body_has_a_limit(staged, is_chunked):
    with staged(body_bytes=1000) as stage:
        for size, status in [(1001, 413), (1000, 200)]:
            parts = [b'{"text": "', b" " * (size - 12), b'"}']
            body = iter(parts) if is_chunked else b"".join(parts)
            answer = stage.client.post("/extract", content=body, headers={"Content-Type": "application/json"})
            assert answer.status_code == status


def test_a_body_that_never_comes_gives_up_its_place(staged):
    with staged(body_seconds=0.1, requests=1) as stage:
        with stage.connection(b"{") as connection:
            assert connection.makefile("rb").read().startswith(b"HTTP/1.1 408")
        assert stage.client.get("/model/schema").status_code == 200


def test_a_request_whose_client_has_left_is_not_read(staged):
    with staged() as stage:
        stage.hold()
        with stage.connection(b'{"text": "Left"}'):
            stage.until_waiting(1)
        stage.until_waiting(0)
        stage.go.set()
        stage.post("Next")
        assert stage.batches == [["Hold"], ["Next"]]


def test_queries_are_few_at_once_and_stopped_in_time(general, tmp_path):
    with Graph(tmp_path / "graph.db", create=True) as graph:
        graph.add([stating(["Acme"], "Bank")], model="m")
    endless = "SELECT (COUNT(*) AS ?n) { " + " . ".join(f"?s{n} ?p{n} ?o{n}" for n in range(9)) + " }"
    with (
        serving(tmp_path / "graph.db", general, limits=Limits(queries=1, query_seconds=1)) as url,
        httpx.Client(base_url=url, timeout=30) as client,
        ThreadPoolExecutor(2) as pool,
    ):
        both = pool.map(lambda query: client.post("/sparql", json={"query": query}), [endless] * 2)
        stopped, refused = sorted(both, key=refusal)
        assert (stopped.status_code, refusal(refused)) == (422, (429, "1"))
        assert "stopped after 1 s" in stopped.text
        assert client.post("/sparql", json={"query": "ASK {}", "types": ["Absent"]}).status_code == 400
