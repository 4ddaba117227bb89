import csv

import pytest
from corpus import knowledge, labelled
from msgspec.structs import replace

from ontoloom import Graph, KnowledgeGraph
from ontoloom.core.document import Relation
from ontoloom.jobs.new_facts import write_new_facts

FACTS = "head,relation,tail\nAbraham Lincoln,born in,United States\nAnn Reed,born in,Oslo\n"


def born(person, place, score):
    document = labelled(f"{person} was born in {place}.", ("Person", person), ("Place", place))
    return replace(
        document, id=f"{person}.txt", relations=[Relation(0, 1, "born_in", score, ((0, len(document.text)),))]
    )


def table(path, kg, *documents, read_with=None):
    with Graph() as graph:
        graph.add(map((read_with or kg).link, documents), model="m")
        write_new_facts(graph, kg.index, path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def kg(tmp_path):
    return knowledge(tmp_path, FACTS)


def test_the_surest_come_first_and_likely_synonyms_last(tmp_path, kg):
    found = [("Lincoln", "U.S.", 0.99), ("Ann Reed", "Oslo", 0.98), ("Bo Hale", "Lima", 0.6), ("Cy Moss", "Oslo", 0.7)]
    rows = table(tmp_path / "new.csv", kg, *(born(*fact) for fact in [*found, ("Moss", "Oslo", 0.65)]))
    assert [(row["head"], row["resembles"]) for row in rows] == [
        ("Cy Moss", ""),
        ("Bo Hale", ""),
        ("Lincoln", "Abraham Lincoln | born in | United States"),
        ("Moss", "Cy Moss | born_in | Oslo"),
    ]
    assert (rows[0]["evidence"], rows[0]["document"]) == ("Cy Moss was born in Oslo.", "Cy Moss.txt")


def test_the_table_has_the_graphs_ids_and_merges_back(tmp_path):
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    names = {"q1": "Ann Reed", "q2": "Bo Hale", "q3": "Oslo", "p1": "born in"}
    turtle = "".join(f'<urn:x:{key}> {label} "{name}" .\n' for key, name in names.items())
    kg = knowledge(tmp_path, turtle + "<urn:x:q1> <urn:x:p1> <urn:x:q3> .", "kg.ttl")
    found = born("Bo Hale", "Oslo", 0.9), born("Cy Moss", "Oslo", 0.8)
    rows = table(tmp_path / "new.csv", kg, *found)
    assert [[row[key] for key in ("head_id", "relation", "relation_id", "tail_id")] for row in rows] == [
        ["urn:x:q2", "born in", "urn:x:p1", "urn:x:q3"],
        ["", "born in", "urn:x:p1", "urn:x:q3"],
    ]
    grown = KnowledgeGraph(tmp_path / "kg.ttl", tmp_path / "new.csv")
    assert len(grown) == len(kg) + 1
    # The texts were read before the graph grew.
    assert table(tmp_path / "later.csv", grown, *found, read_with=kg) == []


def test_a_reviewed_table_is_never_overwritten(tmp_path, kg):
    path, fact = tmp_path / "graph.new.csv", born("Bo Hale", "Lima", 0.9)
    for _ in range(2):
        table(path, kg, fact)
    assert [own.name for own in tmp_path.glob("graph.*")] == [path.name]
    path.write_text("head\nreviewed\n")
    assert table(path, kg, fact) == [{"head": "reviewed"}]
    assert "Bo Hale" in (tmp_path / "graph.new2.csv").read_text()


def test_no_cell_is_a_formula(tmp_path, kg):
    (row,) = table(tmp_path / "new.csv", kg, born("=cmd()", "@Lima", 0.9))
    assert (row["head"], row["tail"], row["evidence"][:2], row["document"][:2]) == ("'=cmd()", "'@Lima", "'=", "'=")
