"""What the HTTP API answers."""

import re
import shutil
import socket

import httpx
import msgspec
import pytest
from graphs import graph_of, stating
from msgspec.structs import replace
from serving import serving

from ontoloom import Document, Graph, KnowledgeGraph, Schema
from ontoloom.core.document import Entity, Relation
from ontoloom.core.schema import EntityType

ADA, CURIE = "Ada Lovelace was born in London.", "Marie Curie was born in Warsaw."


def as_json(record):
    return msgspec.json.decode(msgspec.json.encode(record))


def lives(person, place, score, status=None):
    entities = [Entity("Person", person, ((0, len(person)),)), Entity("Place", place, ((20, 20 + len(place)),))]
    return Document(f"{person:20}{place}", person, entities, [Relation(0, 1, "lives in", score, status=status)])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    documents = [stating(["Hub Corp"], f"Client {n}", score=0.5 + n / 100) for n in range(7)]
    documents += [stating([f"Backer {n}"], "Hub Corp", score=0.505 + n / 100) for n in range(6)]
    documents += [stating(["Backer 0"], "Hub Corp", score=0.1, id="again"), stating(["Hub"], "AC/DC", score=0.2)]
    documents += [lives("Ann Reed", "Oslo", 0.9, "new"), lives("Bo Hale", "Oslo", 0.3, "known")]
    with Graph(path := tmp_path_factory.mktemp("served") / "graph.db", create=True) as graph:
        graph.add(documents, model="m")
    return path


@pytest.fixture(scope="module")
def api(path, general):
    with serving(path, general) as url, httpx.Client(base_url=url, timeout=60) as client:
        yield client


def all_pages(api, target, key, **query):
    found, offset = [], 0
    while offset is not None:
        page = api.get(target, params=query | {"limit": 3, "offset": offset}).json()
        assert 0 < len(page[key]) <= 3
        found, offset = found + page[key], page["next"]
    return found


def ends(facts):
    return [(fact["head"]["name"], fact["tail"]["name"]) for fact in facts]


@pytest.mark.parametrize("text", [ADA, "", f"{CURIE} " * 200, "Le chat est sur la table et il ne veut pas descendre."])
def test_extract_gives_the_line_of_the_command(api, general, text):
    answer = api.post("/extract", json={"text": text, "id": "d"})
    assert answer.text == general.extract(Document(text, "d")).to_json()


def test_several_texts_keep_their_order(api, general):
    answer = api.post("/extract/batch", json={"texts": [{"text": CURIE}, {"text": ADA}]})
    assert answer.json() == {"documents": as_json(list(general.stream([CURIE, ADA])))}


def test_a_schema_and_a_knowledge_graph_hold(general, tmp_path):
    (tmp_path / "kg.csv").write_text("head,relation,tail\nAda Lovelace,place of birth,London\n")
    options = {"schema": Schema((EntityType("Human", same_as="Person"),)), "kg": KnowledgeGraph(tmp_path / "kg.csv")}
    with serving(model=general, **options) as url, httpx.Client(base_url=url) as client:
        (entity,) = client.post("/extract", json={"text": ADA}).json()["entities"]
        assert (entity["type"], entity["link_score"]) == ("Human", 1)
        assert client.get("/model/schema").json() == as_json(options["schema"])
        assert client.get("/health").json()["graph"] is None
        assert (client.get("/facts").status_code, client.get("/schema").status_code) == (404, 404)


def test_the_three_schemas(api, general):
    found = api.post("/schema", json={"texts": [{"text": ADA}, {"text": CURIE}]}).json()
    assert [(kind["relation"], kind["count"]) for kind in found["relation_types"]] == [("place of birth", 2)]
    assert [kind["relation"] for kind in api.get("/schema").json()["relation_types"]] == ["funds", "lives in"]
    assert api.get("/model/schema").json() == as_json(general.schema)


def test_search_puts_a_whole_name_first_and_pages(api):
    assert [node["name"] for node in api.get("/search?q=HUB").json()["entities"]] == ["Hub", "Hub Corp"]
    found = all_pages(api, "/search", "entities", q="lien")
    assert sorted(node["name"] for node in found) == [f"Client {n}" for n in range(7)]
    assert api.get("/search?q=hub&type=Place").json() == {"entities": [], "next": None}


def test_a_page_of_many_matches_is_the_start_of_them_all():
    entities = [Entity("Org", f"Acme {n}", ((0, 1),) * (2 + n % 50)) for n in range(1000)]
    with graph_of(Document("a", entities=[*entities, Entity("Org", "Acme", ((0, 1),))])) as graph:
        everything = graph.search("acme", limit=None)
        assert (len(everything), everything[0].name) == (1001, "Acme")
        assert graph.search("acme", limit=3) + graph.search("acme", limit=3, offset=3) == everything[:6]


def test_entities(api):
    found = all_pages(api, "/entities", "entities")
    assert len({node["uid"] for node in found}) == len(found) == api.get("/counts").json()["entities"]
    assert found[0] == api.get(f"/entities/{found[0]['uid']}").json() == api.get("/entities/hub corp").json()
    assert api.get("/entities/AC%2FDC").json()["name"] == "AC/DC"


def test_a_neighbourhood_is_the_best_first_across_both_ends(api):
    found = all_pages(api, "/neighbours/Hub Corp", "facts")
    assert len(found) == 13
    assert ends(found[:3]) == [("Backer 0", "Hub Corp"), ("Hub Corp", "Client 6"), ("Backer 5", "Hub Corp")]
    assert found == [fact for fact in all_pages(api, "/facts", "facts") if "Hub Corp" in ends([fact])[0]]


@pytest.mark.parametrize(
    ("target", "heads"),
    [
        ("/facts?relation=lives in", ["Ann Reed", "Bo Hale"]),
        ("/facts?tail_type=Place&offset=1", ["Bo Hale"]),
        ("/facts?head_type=Org&relation=funds&tail_type=Org&limit=1", ["Backer 0"]),
        ("/facts?head_type=Place", []),
        ("/facts?min_score=0.8", ["Ann Reed"]),
        ("/facts?status=known", ["Bo Hale"]),
        ("/neighbours/Oslo?status=known", ["Bo Hale"]),
        ("/neighbours/Oslo?min_score=0.5", ["Ann Reed"]),
        ("/neighbours/Oslo?relation=funds", []),
    ],
)
def test_filters(api, target, heads):
    assert [head for head, _ in ends(api.get(target).json()["facts"])] == heads


def test_a_statement_leads_to_its_document(api):
    (fact,) = api.get("/facts?limit=1&statements=1").json()["facts"]
    (statement,) = fact["statements"]
    assert api.get(f"/documents/{statement['document_uid']}").json()["text"] == "Backer 0 / Hub Corp"


def test_sparql(api):
    query = "SELECT ?name { ?who rel:lives_in ?where ; rdfs:label ?name }"
    answer = api.post("/sparql", json={"query": query, "min_score": 0.5}).json()
    assert (answer["columns"], answer["rows"]) == (["name"], [["Ann Reed"]])
    assert api.post("/sparql", json={"query": "DELETE WHERE { ?s ?p ?o }"}).status_code == 400


@pytest.mark.parametrize(
    ("target", "body", "status", "message"),
    [
        ("/entities/Nobody", None, 404, "no entity 'Nobody'"),
        ("/documents/0", None, 404, "no document"),
        ("/facts?limit=501", None, 422, "query.limit"),
        ("/facts?relaton=funds", None, 422, "query.relaton"),
        ("/extract", b'{"txt": "a"}', 422, "body.text"),
        ("/extract", b'{"text": "\\ud800"}', 422, "body.text"),
        ("/extract", b'{"text": "a", "id": "\\ud800"}', 422, "body.id"),
        ("/extract", b"{", 422, "JSON"),
        ("/extract/batch", b'{"texts": []}', 422, "body.texts"),
    ],
)
def test_a_mistake_is_explained(api, target, body, status, message):
    answer = api.request("POST" if body else "GET", target, content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == status
    assert message in answer.json()["detail"]


def test_a_graph_that_is_made_anew_is_served(general, tmp_path):
    with serving(path := tmp_path / "graph.db", general) as url:
        for name in ("Acme", "Zenith"):
            path.unlink(missing_ok=True)
            with Graph(path, create=True) as graph:
                graph.add([replace(stating([name], "Bank"), id="d")], model="m")
            assert ends(httpx.get(f"{url}/facts").json()["facts"]) == [(name, "Bank")]


def test_openapi_types_every_answer(api):
    answer = api.get("/openapi.json")
    document = answer.json()
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', answer.text)) <= document["components"]["schemas"].keys()
    own = [one for path in document["paths"].values() for one in path.values() if "4XX" in one["responses"]]
    assert len(own) == 14
    assert all("$ref" in one["responses"]["200"]["content"]["application/json"]["schema"] for one in own)


@pytest.mark.skipif(not shutil.which("chromium"), reason="Chromium is not installed")
def test_a_browser_logs_in_and_tries_the_api_offline(path, general):
    from playwright.sync_api import expect, sync_playwright

    token, errors, requests = "correct-horse-battery", [], []
    with serving(path, general, token=token) as url, sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{url}/docs")
        page.get_by_label("token").fill("wrong")
        page.get_by_role("button").click()
        expect(page.get_by_role("alert")).to_have_text("That is not the token.")
        page.get_by_label("token").fill(token)
        page.get_by_role("button").click()
        page.wait_for_url(f"{url}/")
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(f"{url}/docs")
        assert page.evaluate("document.cookie") == ""
        for target, fields, shown in [("/extract", {}, "place of birth"), ("/search", {"q": "osl"}, "Oslo")]:
            endpoint = page.locator("details", has=page.locator("summary").get_by_text(target, exact=True))
            endpoint.locator("summary").click()
            for name, value in fields.items():
                endpoint.get_by_label(name, exact=True).fill(value)
            endpoint.get_by_role("button").click()
            expect(endpoint.get_by_role("status")).to_contain_text(shown)
    assert not errors
    assert all(request.startswith(url) for request in requests)


def test_a_port_in_use_gives_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("serve", "--port", port := taken.getsockname()[1])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert f"Port {port} of 127.0.0.1 is in use" in result.stderr


def test_a_missing_graph_is_reported_at_the_start(run):
    result = run("serve", "absent.db", "--port", 0)
    assert (result.exit_code, "no such graph" in result.stderr) == (1, True)
