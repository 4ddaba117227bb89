import json

import pytest
from corpus import knowledge, labelled, write_lines
from msgspec.structs import replace

from ontoloom import Document, Graph, KnowledgeGraph, Schema
from ontoloom.core.schema import EntityType, RelationType
from ontoloom.knowledge.merging import with_one_entity_per_id

VOCABULARY = """name,id,type,synonyms,parents
Renal Insufficiency,D1,Disease,"Failure, Renal|Kidney Failure",
Anemia,D2,Disease,,
Multiple Sclerosis,D3,Disease,MS,D9
Mitral Stenosis,D4,Disease,MS,D8
Heart Disease,D8,Disease,,
Nerve Disease,D9,Disease,,
Type 1 Diabetes,D5,Disease,,
Hypertension,D6,Disease,,
Sodium,C1,Chemical,,
Mercury,C2,Chemical,,
Mercury,P1,Planet,,
Joan Smith,H1,Person,,
"""
FACTS = """head,head_type,relation,tail,tail_type
Lithium,Drug,induces,Kidney Failure,Disease
Sodium,Chemical,treats,Anemia,Disease
"""


@pytest.fixture(scope="module")
def kg(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kg")
    knowledge(folder, VOCABULARY, "vocabulary.csv")
    knowledge(folder, FACTS, "facts.csv")
    return KnowledgeGraph(folder / "vocabulary.csv", folder / "facts.csv")


@pytest.mark.parametrize(
    ("text", "entities", "identifier", "name"),
    [
        ("Renal failures", [("Disease", "Renal failures")], "D1", "Renal Insufficiency"),
        ("anaemia", [("Disease", "anaemia")], "D2", "Anemia"),
        ("hypertensive", [("Disease", "hypertensive")], "D6", "Hypertension"),
        ("Mercury", [("Drug", "Mercury")], "C2", "Mercury"),
        ("Mercury", [("Planet", "Mercury")], "P1", "Mercury"),
        ("Mercury", [("Thing", "Mercury")], None, "Mercury"),
        ("MS", [("Disease", "MS")], None, "MS"),
        ("MS, or mitral stenosis (MS)", [("Disease", "MS")], "D4", "Mitral Stenosis"),
        ("MS is a nerve disease", [("Disease", "MS"), ("Disease", "nerve disease")], "D3", "Multiple Sclerosis"),
        ("motion sickness (MS), a nerve disease", [("Disease", "MS"), ("Disease", "nerve disease")], None, "MS"),
        ("type 2 diabetes", [("Disease", "type 2 diabetes")], None, "type 2 diabetes"),
        ("non-heart disease", [("Disease", "non-heart disease")], None, "non-heart disease"),
        ("sodium chloride", [("Chemical", "sodium chloride")], None, "sodium chloride"),
        ("John Smith", [("Person", "John Smith")], None, "John Smith"),
        ("Sodium", [("Person", "Sodium")], None, "Sodium"),
    ],
)
def test_a_name_is_settled_by_type_and_context_or_left_alone(kg, text, entities, identifier, name):
    entity = kg.link(labelled(text, *entities)).entities[0]
    assert (entity.id, entity.name) == (identifier, name)


def test_a_guess_renames_and_merges_nothing(kg):
    text = "Anemia, then sickle anemia."
    linked = kg.link(labelled(text, ("Disease", "Anemia"), ("Disease", "sickle anemia")))
    assert [(e.id, e.name, e.link_score < 0.8) for e in linked.entities] == [
        ("D2", "Anemia", False),
        ("D2", "sickle anemia", True),
    ]
    with Graph() as graph:
        graph.add([with_one_entity_per_id(linked)], model="m")
        assert {(node.name, node.id) for node in graph.entities()} == {("Anemia", "D2"), ("sickle anemia", None)}


def test_a_users_own_id_stays(kg):
    document = labelled("anemia", ("Disease", "anemia"))
    document = replace(document, entities=[replace(document.entities[0], id="mine")])
    assert kg.link(document) == document


def test_of_two_files_that_list_a_name_the_first_gives_the_id(tmp_path):
    for name in "ab":
        knowledge(tmp_path, f"name,id\nGout,{name}\n", name)
    for order in ("ab", "ba"):
        kg = KnowledgeGraph(*(tmp_path / name for name in order))
        assert kg.link(labelled("gout", ("Disease", "gout"))).entities[0].id == order[0]


def test_facts_are_known_new_or_at_odds_with_the_types(kg):
    things = [("Chemical", "lithium"), ("Disease", "renal failure"), ("Disease", "anemia"), ("Disease", "sodium")]
    relations = {
        (0, 1, "induces"): "known",
        (0, 1, "prevents"): "new",
        (0, 2, "induces"): "new",
        (1, 0, "induces"): "conflicting",
        (0, 3, "prevents"): "conflicting",
    }
    linked = kg.link(labelled("lithium, renal failure, anemia, sodium", *things, relations=list(relations)))
    assert [relation.status for relation in linked.relations] == list(relations.values())


def test_two_columns_confirm_a_fact_only_if_its_relation_is_the_only_one(tmp_path):
    kg = knowledge(tmp_path, "Drug,Side effect\nLithium,Tremor\n")
    for relations, status in ([(0, 1, "causes")], "known"), ([(0, 1, "causes"), (0, 1, "treats")], "new"):
        document = labelled("lithium tremor", ("Chemical", "lithium"), ("Disease", "tremor"), relations=relations)
        assert {relation.status for relation in kg.link(document).relations} == {status}


def test_merged_entities_keep_their_relations_mentions(kg):
    text = "Kidney failure. Lithium induces renal failure."
    things = [("Disease", "Kidney failure"), ("Chemical", "Lithium"), ("Disease", "renal failure")]
    relations = [(1, 0, "induces", 0.6, (), 0, 0), (1, 2, "induces", 0.9, (), 0, 0)]
    merged = with_one_entity_per_id(kg.link(labelled(text, *things, relations=relations)))
    (relation,) = merged.relations
    assert text[slice(*merged.entities[relation.tail].mentions[relation.tail_mention])] == "renal failure"


def test_a_starter_builds_one_node_of_synonyms(kg, run, tmp_path):
    texts = [
        f"{drug}-induced {name} in rats."
        for drug in ("Lithium", "Cisplatin")
        for name in ("renal failure", "kidney failure")
    ]
    write_lines(tmp_path / "in.jsonl", [Document(text) for text in texts])
    options = [part for path in kg.paths for part in ("--kg", path)]
    assert run("build", "in.jsonl", "--model", "biomed", *options).exit_code == 0
    with Graph(tmp_path / "graph.db") as graph:
        assert [(node.name, node.id) for node in graph.entities(type="Disease")] == [("Renal Insufficiency", "D1")]
        facts = {(fact.head.name, fact.status, fact.documents) for fact in graph.facts() if fact.relation == "induces"}
    assert facts == {("Lithium", "known", 2), ("Cisplatin", "new", 2)}
    assert ',"known",' in (tmp_path / "graph.html").read_text()


def test_a_schemas_names_are_compared_with_the_graphs(tiny, tmp_path):
    kg = knowledge(tmp_path, "head,relation,tail\nBo Hale,birthplace,Lima\n")
    types = (EntityType("Person"), EntityType("Town", same_as="City"))
    schema = Schema(types, (RelationType("Person", "birthplace", "Town", same_as="born_in"),))
    found = [tiny.extract("Bo Hale was born in Lima.", kg=kg, schema=own).relations[0].status for own in (None, schema)]
    assert found == ["new", "known"]


def test_the_graph_is_neither_read_as_a_document_nor_overwritten(tiny_folder, run, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text("Bo Hale was born in Lima.")
    knowledge(tmp_path / "texts", "name,id\nLima,L1\n")
    command = ("extract", "texts", "--model", tiny_folder, "--kg", "texts/kg.csv")
    assert json.loads(run(*command).stdout)["entities"][1]["id"] == "L1"
    assert run(*command, "-o", "texts/kg.csv").exit_code == 2
    assert run("build", *command[1:]).exit_code == 0
    assert run("build", "texts/a.txt", "--model", tiny_folder, "--kg", "graph.db", "-o", "other.db").exit_code == 0
    missing = run(*command, "--kg", "nothing.csv")
    assert (missing.exit_code, "nothing.csv: no such file" in missing.stderr) == (1, True)
