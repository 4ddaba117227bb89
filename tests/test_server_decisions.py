"""Decisions that are made through a server, which is killed, or shares the graph with a build."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, takewhile

import httpx
import pytest
from graphs import stating
from serving import serve_command

from ontoloom import Document, Graph
from ontoloom.jobs.build import build


def decide(client, fact, verdict):
    asked = {"head": fact.head.uid, "relation": fact.relation, "tail": fact.tail.uid, "verdict": verdict}
    client.post("/review/decide", json=asked).raise_for_status()


def test_a_kill_loses_no_decision_that_was_acknowledged(tmp_path):
    with Graph(path := tmp_path / "graph.db", create=True) as graph:
        graph.add([stating([f"Backer {n}"], f"Client {n}") for n in range(200)], model="m")
        facts = list(graph.facts())
    acknowledged = []
    with serve_command(path) as (process, url), httpx.Client(base_url=url, timeout=60) as client:

        def reject(fact):
            decide(client, fact, "reject")
            acknowledged.append(fact)
            if len(acknowledged) >= 20:
                process.kill()

        with ThreadPoolExecutor(4) as pool, pytest.raises(httpx.TransportError):
            list(pool.map(reject, facts))
    with Graph(path) as graph:
        left = set(graph.facts())
        assert len(acknowledged) >= 20
        assert left.isdisjoint(acknowledged)
        assert len(left) + len(graph.review.decisions(None)) == len(facts)
        assert graph.database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_review_goes_on_while_a_build_runs(tmp_path, general):
    path, enough = tmp_path / "graph.db", threading.Event()
    born = ["Ada Lovelace was born in London.", "Marie Curie was born in Warsaw."]
    with build([Document(text, text) for text in born], output=path, model=general) as graph:
        ada, marie = sorted(graph.facts(), key=lambda fact: fact.head.name)
    more = (Document(f"Bo Hale left Oslo {n} times.", str(n)) for n in count())
    with (
        serve_command(path) as (_, url),
        httpx.Client(base_url=url, timeout=60) as client,
        ThreadPoolExecutor(1) as pool,
    ):
        until_enough = takewhile(lambda _: not enough.is_set(), more)
        building = pool.submit(lambda: build(until_enough, output=path, model=replace(general, workers=1)).close())
        try:
            while client.get("/counts").json()["documents"] == len(born) and not building.done():
                time.sleep(0.05)
            decide(client, ada, "reject")
            decide(client, marie, "accept")
            assert not building.done()
        finally:
            enough.set()
        building.result()
        assert client.get("/neighbours/Ada Lovelace").json()["facts"] == []
        assert [fact["accepted"] for fact in client.get("/neighbours/Marie Curie").json()["facts"]] == [True]
