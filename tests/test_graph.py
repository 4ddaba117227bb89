import itertools
import sqlite3

import pytest

from ontoloom import Document, Graph
from ontoloom.core.document import Entity, Relation
from ontoloom.core.errors import InputError
from ontoloom.graph.records import Counts, Quote, Statement


def stating(heads, tail, *, score=0.5, symmetric=False, source=None):
    """A document in which an entity with the names `heads` is linked to `tail`."""
    text = " / ".join([*heads, tail])
    spans = [(text.index(name), text.index(name) + len(name)) for name in (*heads, tail)]
    entities = [Entity("Org", heads[0], tuple(spans[:-1])), Entity("Org", tail, (spans[-1],))]
    relation = Relation(0, 1, "funds", score, ((0, len(text)),), 0, 0, symmetric=symmetric)
    return Document(text, text, entities, [relation], source=source)


def graph_of(*documents):
    graph = Graph()
    graph.add(documents, model="m")
    return graph


def triples(graph):
    return sorted((fact.head.name, fact.tail.name, fact.documents) for fact in graph.facts())


def test_a_fact_keeps_each_documents_offsets_score_and_model(tmp_path):
    documents = [stating(["ACME"], "Zed", score=0.6), stating(["the Acme"], "Zed", score=0.9)]
    with Graph(tmp_path / "g.db", create=True) as graph:
        graph.add(documents, model="m")
    with Graph(tmp_path / "g.db") as graph:
        (fact,) = graph.facts()
        assert list(graph.documents()) == documents
    assert (fact.score, fact.documents) == (0.9, 2)
    assert fact.statements == (
        Statement("the Acme / Zed", "m", 0.9, (0, 8), (11, 14), (Quote(0, "the Acme / Zed"),)),
        Statement("ACME / Zed", "m", 0.6, (0, 4), (7, 10), (Quote(0, "ACME / Zed"),)),
    )


def test_the_order_of_documents_does_not_matter():
    documents = [
        stating(["World Health Organization", "WHO"], "Zed"),
        stating(["WHO"], "Zed"),
        stating(["zed"], "Y"),
    ]
    graphs = [graph_of(*order) for order in itertools.permutations(documents)]
    assert [name for name, _, count in triples(graphs[0]) if count == 2] == ["World Health Organization"]
    assert len({(tuple(graph.facts()), tuple(graph.entities()), graph.schema()) for graph in graphs}) == 1


def test_an_ambiguous_abbreviation_or_a_surname_joins_nothing():
    graph = graph_of(
        stating(["Air Club", "AC"], "Z"),
        stating(["Art Council", "AC"], "Z"),
        stating(["AC"], "Z"),
        stating(["Ann Reed", "Reed"], "Z"),
        stating(["Reed"], "Z"),
    )
    assert [name for name, *_ in triples(graph)] == ["AC", "Air Club", "Ann Reed", "Art Council", "Reed"]


@pytest.mark.parametrize(("symmetric", "facts"), [(True, 1), (False, 2)])
def test_a_symmetric_fact_is_one_fact(symmetric, facts):
    graph = graph_of(stating(["A"], "B", symmetric=symmetric), stating(["B"], "A", symmetric=symmetric))
    (kind,) = graph.schema().relation_types
    assert (graph.counts().facts, kind.count, kind.symmetric) == (facts, facts, symmetric)


def test_reading_a_file_again_replaces_only_its_documents():
    graph = graph_of(stating(["A"], "B", source="one"), stating(["C"], "D", source="two"))
    graph.add([stating(["A"], "E", source="one"), stating(["A"], "F", source="one")], model="m")
    assert triples(graph) == [("A", "E", 1), ("A", "F", 1), ("C", "D", 1)]
    graph.add([stating(["C"], "D", source="moved")], model="m")
    assert graph.counts() == Counts(documents=3, entities=5, facts=3)


def test_a_file_named_twice_counts_once():
    assert triples(graph_of(*[stating(["A"], "B", source="one")] * 2)) == [("A", "B", 1)]


def test_an_interrupted_addition_changes_nothing():
    def interrupted():
        yield stating(["A"], "C", source="one")
        raise KeyboardInterrupt

    graph = graph_of(stating(["A"], "B", source="one"))
    with pytest.raises(KeyboardInterrupt):
        graph.add(interrupted(), model="m")
    assert [document.text for document in graph.documents()] == ["A / B"]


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
