import json
import re
import shutil
import socketserver
import sys
import threading
from contextlib import suppress
from pathlib import Path

import pyoxigraph
import pytest
from sample_graphs import BORN, documents, graph_of, stating

import ontoloom
from ontoloom import Graph, Schema
from ontoloom.core.errors import InputError, UsageError
from ontoloom.graph import sparql, triple_store

NAMES = "SELECT ?name { ?e a type:Person ; rdfs:label ?name } ORDER BY ?name"
ENDLESS = " ".join(f"?s{number} ?p{number} ?o{number} ." for number in range(8))


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    with graph_of(path=tmp_path_factory.mktemp("graph") / "graph.db") as graph:
        yield graph


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOLOOM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/queries"


@pytest.fixture(scope="module")
def server():
    """Its own address, and the connections that it has had."""
    calls = []
    with socketserver.TCPServer(("127.0.0.1", 0), lambda *call: calls.append(call)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/", calls
        server.shutdown()


def test_values_arrive_in_their_own_types(graph):
    found = graph.query(
        """SELECT ?tail ?score ?page ?text (?score > 0.5 AS ?sure) {
             ?s rdf:predicate rel:place_of_birth ; rdf:object ?tail ; ol:score ?score ; ol:evidence ?p .
             ?p ol:text ?text OPTIONAL { ?p ol:page ?page } } ORDER BY DESC(?score)"""
    )
    oslo = f"urn:ontoloom:entity/{graph.entity('Oslo').uid}"
    assert next(iter(found)) == {"tail": oslo, "score": 0.9, "page": 1, "text": BORN, "sure": True}
    assert (found.rows[1][2], found.rows[1][4], len(found)) == (None, False, 2)
    assert graph.query("ASK { ?a rel:spouse ?b . ?b rel:spouse ?a }").rows == [(True,)]


@pytest.mark.parametrize("options", [{}, {"min_score": 0.5, "base": "https://a.test/"}])
def test_the_triples_are_those_of_the_export(graph, tmp_path, options):
    ontoloom.export(graph, tmp_path / "g.nt", **options)
    written = {tuple(term.value for term in quad.triple) for quad in pyoxigraph.parse(path=tmp_path / "g.nt")}
    assert {tuple(map(str, row)) for row in graph.query("CONSTRUCT WHERE { ?s ?p ?o }", **options).rows} == written


def test_the_queries_of_the_docs_have_answers(graph):
    examples = re.findall(
        r"```sparql\n(.*?)```", (Path(__file__).parents[1] / "docs/queries.md").read_text(), re.DOTALL
    )
    assert examples
    assert all(map(graph.query, examples))


def test_the_command_shows_a_table_csv_or_json(run, tmp_path):
    name = '=A\x1b[2J\n"é\x7f'
    graph_of([stating(name, "Person", "r", "Bo", "T")], "g.db").close()
    (tmp_path / "my names.rq").write_text("SELECT ?kind ?name { ?e a ?kind ; rel:r [] ; rdfs:label ?name }", "utf-16")
    table = run("query", "g.db", "my names.rq").stdout.splitlines()
    assert table == ["kind         name", "-----------  " + "-" * 17, 'type:Person  =A\\x1b[2J\\n"é\\x7f']
    assert run("query", "g.db", NAMES, "--format", "csv").stdout_bytes.decode() == 'name\r\n"\'=A\x1b[2J\n""é\x7f"\r\n'
    answer = run("query", "g.db", NAMES, "--format", "json").stdout
    assert (json.loads(answer), answer.replace("\n", "").isprintable()) == ([{"name": name}], True)
    assert "absent.rq: No such file" in run("query", "g.db", "absent.rq").stderr


@pytest.mark.parametrize(
    ("query", "cause"),
    [("SELECT * {\n?s nope:x ?o }", "at 2:"), ("DELETE WHERE { ?s ?p ?o }", "only reads"), ('ASK {"\udc80"}', "valid")],
)
def test_a_wrong_query_or_an_update_is_refused(graph, query, cause):
    with pytest.raises(UsageError, match=cause):
        graph.query(query)


def test_a_query_is_stopped_at_its_limits(graph, monkeypatch):
    with pytest.raises(InputError, match=r"stopped after 0\.3 s"):
        graph.query(f"SELECT (COUNT(*) AS ?n) {{ {ENDLESS} }}", timeout=0.3)
    monkeypatch.setattr(sparql, "MAX_ANSWER_MB", 1)
    with pytest.raises(InputError, match="over 1 MB"):
        graph.query(f"SELECT * {{ {ENDLESS} }}")
    with pytest.raises(InputError, match="nested too deeply"):
        graph.query("ASK " + "{" * 100_000 + "}" * 100_000)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_a_query_is_stopped_when_it_needs_too_much_memory(graph):
    doubling = " ".join(f"BIND(CONCAT(?t{number}, ?t{number}) AS ?t{number + 1})" for number in range(28))
    assert graph.query(NAMES, memory=200)
    with pytest.raises(InputError, match="over 200 MB"):
        graph.query(f"SELECT (STRLEN(?t28) AS ?n) {{ BIND('a' AS ?t0) {doubling} }}", memory=200)


def test_the_engine_alone_would_call_the_server(server):
    url, calls = server
    with suppress(OSError, RuntimeError):
        list(pyoxigraph.Store().query(f"SELECT * {{ SERVICE <{url}> {{ ?s ?p ?o }} }}"))
    assert calls
    calls.clear()


@pytest.mark.parametrize(
    "query",
    [
        "SELECT * { SERVICE <URL> { ?s ?p ?o } }",
        "ASK { FILTER EXISTS { sErViCeSILENT#\n<URL>{ ?s ?p ?o } } }",
        "PREFIX : <URL> PREFIX service: <URL> ASK { ?a ?b ?c.service:x{ ?s ?p ?o } }",
        "ASK { VALUES ?x { <URL> } FILTER(1<2)SERVICE?x#>\n{ ?s ?p ?o } }",
        r"ASK { \u0053ERVI\U00000043E <URL> { ?s ?p ?o } }",
        r"ASK { \u005Cu0053ERVICE <URL> { ?s ?p ?o } }",
        "LOAD <URL>",
    ],
)
def test_a_query_cannot_call_out(graph, server, query):
    url, calls = server
    with pytest.raises(UsageError):
        graph.query(query.replace("URL", url))
    assert not calls


def test_other_links_are_never_followed(graph, server, tmp_path, caplog):
    url, calls = server
    assert not graph.query(f"SELECT * FROM <{url}> FROM NAMED <{url}> {{ ?s ?p ?o }}")
    harmless = f'PREFIX service: <{url}> SELECT ?service {{ VALUES ?service {{ "SERVICE <{url}> {{}}" service:a }} }}'
    assert graph.query(harmless).rows == [(f"SERVICE <{url}> {{}}",), (f"{url}a",)]
    owl = "http://www.w3.org/2002/07/owl#"
    (tmp_path / "o.ttl").write_text(f"<urn:a:o> <{owl}imports> <{url}> . <urn:a:A> a <{owl}Class> .")
    assert (Schema.load(tmp_path / "o.ttl").type_names(), "never fetched" in caplog.text) == (["A"], True)
    for context in (url, {"@version": 1.1, "@import": url}):
        (tmp_path / "o.jsonld").write_text(json.dumps({"@context": context, "@id": "urn:a:A"}))
        with pytest.raises(InputError, match="never fetched"):
            Schema.load(tmp_path / "o.jsonld")
    assert not calls


def test_the_triples_are_kept_but_never_stale(tmp_path, cache, monkeypatch):
    loads, load, path = [], triple_store._load, tmp_path / "g.db"
    monkeypatch.setattr(triple_store, "_load", lambda *arguments: loads.append(load(*arguments)))
    with graph_of(path=path) as graph:
        assert (graph.query(NAMES).rows, len(graph.query(NAMES)), len(loads)) == ([("Ann Reed",), ("Bo Hale",)], 2, 1)
    path.unlink()
    graph_of(documents()[1:], path).close()
    shutil.copy(path, tmp_path / "copy.db")
    with Graph(path) as graph, Graph(tmp_path / "copy.db") as copy:
        assert graph.query(NAMES).rows == [("Ann Reed",)]
        graph.add([stating("Cy", "Person", "r", "B", "T")], model="m")
        copy.remove("two")
        assert len(graph.query(NAMES)) == 2
    shutil.copy(tmp_path / "copy.db", path)
    with Graph(path) as graph:
        assert not graph.query(NAMES)
    assert (len(list(cache.iterdir())), cache.stat().st_mode & 0o77) == (1, 0)


def test_the_cache_is_small_and_optional(graph, cache, monkeypatch, caplog):
    assert graph_of().query(NAMES)
    assert not cache.exists()
    monkeypatch.setattr(triple_store, "KEPT_STORES", 1)
    assert (len(graph.query(NAMES)), len(graph.query(NAMES, min_score=0.7)), len(list(cache.iterdir()))) == (2, 1, 1)
    monkeypatch.setenv("ONTOLOOM_CACHE", str(graph.path))
    assert (len(graph.query(NAMES)), "cannot be kept" in caplog.text) == (2, True)
