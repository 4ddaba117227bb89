import inspect
import sqlite3
from itertools import pairwise

import networkx
import pytest
from graphs import contents, graph_of, naming, stating, triples
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.core.errors import InputError, UsageError
from ontoloom.graph.records import Quote, Statement


def test_a_fact_keeps_each_documents_offsets_score_and_model(tmp_path):
    documents = [stating(["ACME"], "Zed", score=0.6), stating(["the Acme"], "Zed", score=0.9)]
    with Graph(tmp_path / "g.db", create=True) as graph:
        graph.add(documents, model="m")
    with Graph(tmp_path / "g.db") as graph:
        (fact,) = graph.facts()
        assert list(graph.documents()) == documents
    assert (fact.score, fact.documents) == (0.93, 2)
    assert tuple(replace(own, document_uid="") for own in fact.statements) == (
        Statement("the Acme / Zed", "m", 0.9, (0, 8), (11, 14), (Quote(0, "the Acme / Zed"),)),
        Statement("ACME / Zed", "m", 0.6, (0, 4), (7, 10), (Quote(0, "ACME / Zed"),)),
    )


@pytest.mark.parametrize(("symmetric", "facts"), [(True, 1), (False, 2)])
def test_a_symmetric_fact_is_one_fact(symmetric, facts):
    graph = graph_of(stating(["A"], "B", symmetric=symmetric), stating(["B"], "A", symmetric=symmetric))
    (kind,) = graph.schema().relation_types
    assert (graph.counts().facts, kind.count, kind.symmetric) == (facts, facts, symmetric)


def test_a_symmetric_facts_statements_point_at_its_own_ends():
    (fact,) = graph_of(stating(["A"], "B", symmetric=True), stating(["B"], "A", symmetric=True)).facts()
    assert [own.evidence[0].text[slice(*own.head)] for own in fact.statements] == [fact.head.name] * 2


def test_a_relation_without_evidence_gets_the_sentences_of_its_ends():
    text = "Rain fell. Ann left. It was dark. She saw Oslo."
    entities = [Entity("Person", "Ann", ((11, 14),)), Entity("City", "Oslo", ((42, 46),))]
    (fact,) = graph_of(Document(text, entities=entities, relations=[Relation(0, 1, "saw")])).facts()
    assert [quote.text for quote in fact.statements[0].evidence] == ["Ann left.", "She saw Oslo."]


def test_evidence_has_its_page():
    document = stating(["A"], "B")
    relation = replace(document.relations[0], evidence=((0, 1), (4, 5)))
    (fact,) = graph_of(replace(document, pages=(0, 2, 4), relations=[relation])).facts()
    assert [quote.page for quote in fact.statements[0].evidence] == [1, 3]


def test_a_document_is_replaced_by_its_id_and_removed_with_what_only_it_states():
    graph = graph_of(stating(["A"], "B", id="one"), stating(["C"], "B", id="two"))
    graph.add([stating(["A"], "E", id="one")] * 2, model="m")
    assert triples(graph) == [("A", "E", 1), ("C", "B", 1)]
    assert graph.remove("two", "three") == 1
    assert contents(graph) == contents(graph_of(stating(["A"], "E", id="one")))


def test_a_failed_transaction_changes_nothing():
    graph = graph_of(stating(["A"], "B", id="one"))
    before = contents(graph)
    graph.database.execute("CREATE TEMP TRIGGER fail BEFORE INSERT ON facts BEGIN SELECT RAISE(ABORT, 'no'); END")
    with pytest.raises(InputError):
        graph.add([stating(["A"], "C", id="one")], model="m")
    assert contents(graph) == before


def test_an_entity_is_found_by_name_id_or_words():
    graph = graph_of(
        naming("[Acute renal failure]", id="D1"), naming("[Renal failure]"), naming("[Renal failure].", "Other"),
        naming("[ARF] is ill", id="D1"), naming("[Élan 100%]"),
    )  # fmt: skip
    node = graph.entity("arf")
    assert (node.name, node.other_names, node.documents) == ("Acute renal failure", ("ARF",), 2)
    assert graph.entity("D1") == graph.entity(node.uid) == node
    assert [own.name for own in graph.search("RENAL failure", type="Thing")] == ["Renal failure", node.name]
    assert [[own.name for own in graph.search(text)] for text in ("éla", "%", "_")] == [["Élan 100%"]] * 2 + [[]]
    assert graph.entity("renal failure", type="Other").type == "Other"
    for name, cause in ("renal failure", "means 2 entities"), ("renal", "no entity"):
        with pytest.raises(UsageError, match=cause):
            graph.entity(name)


@settings(max_examples=30)
@given(st.sets(st.tuples(*[st.sampled_from("ABCDEFG")] * 2).filter(lambda pair: pair[0] < pair[1]), min_size=3))
def test_neighbours_and_paths_agree_with_networkx(pairs):
    pairs = [pair[:: 1 if at % 2 else -1] for at, pair in enumerate(sorted(pairs))]
    graph, other = graph_of(*(stating([head], tail) for head, tail in pairs)), networkx.Graph(pairs)
    start, end = min(other), max(other)
    assert {own.name for f in graph.neighbours(start) for own in (f.head, f.tail)} == {start, *other[start]}
    shortest = networkx.all_shortest_paths(other, start, end) if networkx.has_path(other, start, end) else []
    expected = sorted([*map(sorted, pairwise(path))] for path in shortest if len(path) <= 4)
    found = graph.paths(start, end, max_length=3, limit=None)
    assert sorted([sorted([f.head.name, f.tail.name]) for f in path] for path in found) == expected
    assert graph.paths(start, end, min_score=0.6) == graph.neighbours(start, relation="owns") == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [("PRAGMA user_version = 99", "Upgrade"), ("PRAGMA application_id = 0", "not an Ontoloom")],
)
def test_a_newer_or_foreign_database_is_left_alone(tmp_path, change, cause):
    path = tmp_path / "g.db"
    Graph(path, create=True).close()
    sqlite3.connect(path).execute(change).connection.close()
    before = path.read_bytes()
    with pytest.raises(InputError, match=cause):
        Graph(path, create=True)
    assert path.read_bytes() == before


def test_an_editor_can_show_each_methods_signature():
    methods = inspect.getmembers(Graph, inspect.isfunction)
    assert inspect.signature(Graph.query).return_annotation.__name__ == "Answer"
    assert all("self" in inspect.signature(method).parameters for name, method in methods if not name.startswith("_"))
