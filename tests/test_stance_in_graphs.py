"""What texts negate or hedge is kept, shown as such, and never passed off as a fact."""

import csv
import logging
from types import SimpleNamespace

import httpx
import networkx as nx
import pyshacl
import pytest
import rdflib
from browsing import watched
from graphs import claiming, graph_of, triples
from playwright.sync_api import expect
from serving import serving

import ontoloom
from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.core.errors import UsageError
from ontoloom.formats.exports.catalogue import FORMATS
from ontoloom.graph.lessons import lessons
from ontoloom.graph.records import Counts
from ontoloom.jobs.new_facts import write_new_facts
from ontoloom.jobs.reviewed import read_reviewed
from ontoloom.report.page import write_report

OL = rdflib.Namespace("urn:ontoloom:core#")
DOCUMENTS = [
    claiming("Aspirin causes ulcers.", 0.8),
    claiming("Aspirin never causes ulcers.", 0.9, "negated"),
    claiming("Perhaps Aspirin causes ulcers.", 0.95, "hedged"),
    claiming("Aspirin never causes gout.", 0.7, "negated", tail="gout"),
    claiming("Perhaps Aspirin causes gout.", 0.9, "hedged", tail="gout"),
    claiming("Perhaps Aspirin prevents cancer.", 0.6, "hedged", relation="prevents", tail="cancer"),
]
PLAIN = [("Aspirin", "ulcers", 1)]


@pytest.fixture
def graph(tmp_path):
    with Graph(tmp_path / "graph.db", create=True) as graph:
        graph.add(DOCUMENTS, model="m")
        yield graph


def tails(facts):
    return sorted(fact.tail.name for fact in facts)


def test_a_documents_facts_are_the_asserted_ones():
    assert [document.facts() for document in DOCUMENTS[:3]] == [[("Aspirin", "causes", "ulcers")], [], []]


def test_a_fact_that_one_text_asserts_is_plain_and_shows_its_dissent(graph):
    (fact,) = graph.facts()
    assert (fact.stance, fact.documents, fact.dissenting) == ("asserted", 1, 2)
    assert [own.document for own in fact.statements] == ["Aspirin causes ulcers."]
    assert [own.stance for own in fact.dissent] == ["negated", "hedged"]


def test_the_others_are_set_apart_until_they_are_asked_for(graph):
    assert graph.counts() == Counts(documents=6, entities=4, facts=1, set_apart=2)
    (kind,) = graph.schema().relation_types
    assert (kind.count, kind.examples) == (1, ("Aspirin causes ulcers.",))
    assert tails(graph.neighbours("Aspirin")) == tails(graph.review.facts()) == ["ulcers"]
    assert tails(graph.review.facts(sample=True)) == ["ulcers"]
    assert tails(graph.facts(stance="negated")) == ["gout"]
    assert tails(graph.neighbours("Aspirin", stance=["negated", "hedged"])) == ["cancer", "gout"]
    assert graph.paths("ulcers", "gout") == []
    (path,) = graph.paths("ulcers", "gout", stance="all")
    assert [fact.stance for fact in path] == ["asserted", "negated"]
    with pytest.raises(UsageError, match="no stance 'denied'"):
        graph.facts(stance="denied")


def test_they_are_neither_new_facts_nor_knowledge(graph, tmp_path):
    (tmp_path / "kg.csv").write_text("head,relation,tail\nCodeine,causes,nausea\n")
    write_new_facts(graph, ontoloom.KnowledgeGraph(tmp_path / "kg.csv").index, tmp_path / "new.csv")
    assert [row["tail"] for row in rows_of(tmp_path / "new.csv")] == ["ulcers"]
    (aspirin,) = ontoloom.KnowledgeGraph(graph.path).lookup("Aspirin")
    assert list(aspirin.facts) == [("Aspirin", "causes", "ulcers")]


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("name", [name for name in FORMATS if name not in ("xlsx", "parquet")])
def test_an_export_leaves_them_out(graph, tmp_path, name, caplog):
    caplog.set_level(logging.INFO, "ontoloom")
    ontoloom.export(graph, path := tmp_path / "out", format=name)
    text = "".join(own.read_text() for own in (path.iterdir() if path.is_dir() else [path]))
    assert "causes" in text.lower()
    # The documents are still listed, and their ids are their texts.
    assert "prevents" not in text.lower().replace("perhaps aspirin prevents cancer.", "")
    assert ("negated or hedged: 2" in caplog.text) == (FORMATS[name].holds != "schema")


@pytest.mark.parametrize(
    ("stance", "counts"),
    [(None, [1, 1, 1, 4]), ("all", [3, 6, 6, 4]), ("negated", [1, 1, 1, 2]), (["asserted", "hedged"], [2, 3, 3, 4])],
)
def test_the_filter_chooses_facts_statements_and_their_sentences(graph, stance, counts):
    tables = "facts", "statements", "passages", "entities"
    assert [len(graph.to_pandas(table, stance=stance)) for table in tables] == counts


def test_included_they_have_another_relation_in_tables_and_property_graphs(graph, run, tmp_path):
    for name in "g.csv", "g.graphml", "g.neo4j", "g.cypher":
        assert run("export", graph.path, "-o", name, "--stance", "all").exit_code == 0
    assert sorted((row["relation"], row["stance"], row["evidence"]) for row in rows_of(tmp_path / "g.csv")) == [
        ("causes", "asserted", "Aspirin causes ulcers."),
        ("hedged: prevents", "hedged", "Perhaps Aspirin prevents cancer."),
        ("negated: causes", "negated", "Aspirin never causes gout."),
    ]
    labels = {"causes", "hedged: prevents", "negated: causes"}
    assert {label for *_, label in nx.read_graphml("g.graphml").edges(data="label")} == labels
    assert {key for *_, key in graph.to_networkx(stance="all").edges(keys=True)} == labels
    types = [row[":TYPE"] for row in rows_of(tmp_path / "g.neo4j/facts.csv")]
    assert sorted(types) == ["CAUSES", "HEDGED_PREVENTS", "NEGATED_CAUSES"]
    assert all(f"[x:`{name}`]" in (tmp_path / "g.cypher").read_text() for name in types)


def test_included_they_are_statements_without_a_triple_in_rdf(graph, run):
    for name in "g.ttl", "g.shacl.ttl":
        run("export", graph.path, "-o", name, "--stance", "all")
    rdf = rdflib.Graph().parse("g.ttl")
    linked = [tail for _, relation, tail in rdf if relation.startswith("urn:ontoloom:rel/")]
    assert [str(rdf.value(tail, rdflib.RDFS.label)) for tail in linked] == ["ulcers"]
    assert sorted(map(str, rdf.objects(None, OL.stance))) == ["hedged"] * 3 + ["negated"] * 2
    assert pyshacl.validate(rdf, shacl_graph="g.shacl.ttl")[0]
    query = "query", graph.path, "SELECT (COUNT(*) AS ?n) { ?s rdf:subject ?head }", "--format", "csv"
    assert [run(*query, *more).stdout.split()[1] for more in ([], ["--stance", "all"])] == ["1", "6"]


def test_accepting_one_makes_it_a_plain_fact(graph):
    graph.review.decide("Aspirin", "causes", "gout", "accept")
    (fact,) = graph.neighbours("gout")
    assert (fact.stance, fact.score, fact.accepted, fact.dissenting) == ("asserted", 1, True, 1)
    graph.review.undo()
    assert triples(graph) == PLAIN


@pytest.mark.parametrize("verdict", ["reverse", "retype"])
def test_a_correction_confirms_no_denial(graph, verdict):
    with pytest.raises(UsageError, match="only negated"):
        graph.review.decide("Aspirin", "causes", "gout", verdict, to="worsens")
    graph.review.decide("Aspirin", "causes", "ulcers", verdict, to="worsens")
    assert [own.text for own in lessons(graph.database) if own.decided.relations] == ["Aspirin causes ulcers."]
    assert tails(graph.facts(stance="negated")) == ["gout", "ulcers"]


def test_accepting_a_fact_keeps_the_denial_in_the_same_text():
    text = "Aspirin causes ulcers. Aspirin never causes ulcers."
    entities = [Entity("Drug", "Aspirin", ((0, 7), (23, 30))), Entity("Harm", "ulcers", ((15, 21), (44, 50)))]
    relations = [Relation(0, 1, "causes", 0.8, (), 0, 0), Relation(0, 1, "causes", 0.9, (), 1, 1, "negated")]
    graph = graph_of(Document(text, entities=entities, relations=relations))
    graph.review.decide("Aspirin", "causes", "ulcers", "accept")
    (fact,) = graph.facts()
    assert (fact.score, fact.statements[0].head, [own.head for own in fact.dissent]) == (1, (0, 7), [(23, 30)])


def test_finishing_a_sentence_keeps_its_denial_and_teaches_no_fact(graph):
    (denial,) = next(graph.facts(stance="negated")).statements
    graph.review.finish(denial.document_uid, (0, len(denial.evidence[0].text)))
    assert tails(graph.facts(stance="negated")) == ["gout"]
    assert [own.decided.relations for own in lessons(graph.database)] == [[]]


def test_a_models_own_denials_are_not_rehearsed_as_true():
    labelled = {own.text: own for own in [*DOCUMENTS, *(claiming(f"Aspirin {n} ulcers.", 0.5) for n in range(10))]}
    graph = graph_of(*labelled.values())
    for statement in next(graph.facts()).statements:
        graph.review.mark_mention(statement.document_uid, (0, 7), "Drug")
    eager = SimpleNamespace(stream=lambda texts: map(labelled.get, texts))
    manifest = SimpleNamespace(config=SimpleNamespace(entity_types=("Drug", "Harm"), relations=("causes",)))
    data = read_reviewed(graph, SimpleNamespace(name="m", manifest=manifest, configured=lambda **_: eager), seed=0)
    taught = {own.text: own.relations for own in data.train}
    assert [taught[own.text] for own in DOCUMENTS[1:]] == [[]] * 5
    assert any(taught.values())


def check_page(page):
    expect(page.locator(".summary")).to_contain_text("1 fact and 4 entities from 6 documents. Set apart as negated")
    expect(page.locator(".fact .support")).to_contain_text(["sources disagree"])
    page.get_by_role("button", name="1 more statement").click()
    expect(page.locator(".dissent .badge")).to_have_text(["negated", "hedged"])
    page.get_by_label("Stance").select_option("Negated or hedged")
    expect(page.locator(".fact h3")).to_have_text(["negatedAspirincauses →gout", "hedgedAspirinprevents →cancer"])
    page.locator(".fact .chip").first.click()
    expect(page.locator(".arrow text")).to_have_text(["negated: causes", "hedged: prevents"])


def test_the_report_and_a_notebook_mark_them(graph, tab, tmp_path):
    write_report(graph, graph.schema(), path := tmp_path / "graph.html")
    with watched(tab, path.as_uri()):
        tab.goto(path.as_uri())
        check_page(tab)
        tab.goto("about:blank")
        tab.set_content(DOCUMENTS[1]._repr_html_())
        expect(tab.frame_locator("iframe").locator(".arrow text")).to_have_text(["negated: causes 0.90"])


def test_the_server_and_its_explorer_mark_them(graph, tab, general):
    with serving(graph.path, general) as url, watched(tab, url):
        for path in "facts", "neighbours/Aspirin":
            answers = (httpx.get(f"{url}/{path}{query}").json() for query in ("", "?stance=negated&stance=hedged"))
            assert [[own.get("stance") for own in page["facts"]] for page in answers] == [[None], ["negated", "hedged"]]
        assert httpx.get(f"{url}/facts?stance=denied").status_code == 422
        asked = {"query": "ASK { ?s ol:stance 'negated' }", "stance": ["all"]}
        assert httpx.post(f"{url}/sparql", json=asked, timeout=60).json()["rows"] == [[True]]

        tab.goto(url)
        check_page(tab)
        tab.get_by_role("button", name="Accept as a plain fact").first.click()
        expect(tab.locator(".fact").first).to_contain_text("Saved")
        assert tails(graph.facts()) == ["gout", "ulcers"]

        tab.route("**/extract", lambda route: route.fulfill(body=DOCUMENTS[2].to_json()), times=1)
        tab.get_by_role("link", name="Extract").click()
        tab.locator("textarea").press("Control+Enter")
        expect(tab.locator("#extracted h2")).to_contain_text("1 relation (1 negated or hedged)")
        expect(tab.locator("#extracted .arrow text")).to_have_text(["hedged: causes 0.95"])
