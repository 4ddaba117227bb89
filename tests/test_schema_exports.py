"""Schemas for other tools, and ontologies as schemas."""

import pyshacl
import pytest
import rdflib
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, Namespace
from sample_graphs import graph_of, stating, texts

import ontoloom
from ontoloom import Schema
from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.schema import EntityType, RelationType
from ontoloom.formats import ontology

OL, TYPE, REL = (Namespace(f"urn:ontoloom:{name}") for name in ("core#", "type/", "rel/"))
SCHEMA = Schema(
    (
        EntityType("Person", 3, "Someone", examples=("Bo", "Ann")),
        EntityType("Place", same_as="Location"),
        EntityType("Place", same_as="City"),
        EntityType("date"),
    ),
    (
        RelationType("Person", "part of", "Team", 0, confidence=0.25),
        RelationType("Person", "name", "date", description="Its\nday", same_as="named on"),
        RelationType("Place", "part of", "Place", examples=("a", "b")),
        RelationType("Place", "part of", "Team"),
        RelationType("Team", "near", "Place", symmetric=True),
    ),
)
PREFIXES = f"@prefix : <http://a.test/#> . @prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix rdf: <{RDF}> .\n"


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    def exported(source, name, **options):
        ontoloom.export(source, path := tmp_path_factory.mktemp("schema") / name, **options)
        return path

    return exported


@pytest.fixture
def loaded(tmp_path):
    def loaded(turtle, encoding="utf-8"):
        (tmp_path / "o.ttl").write_text(PREFIXES + turtle, encoding)
        return Schema.load(tmp_path / "o.ttl")

    return loaded


def triples(schema):
    return {" ".join(kind.triple) for kind in schema.relation_types}


@pytest.mark.parametrize("name", ["s.owl", "s.owl.ttl"])
def test_owl_comes_back_whole_and_its_axioms_alone_say_the_same(exported, tmp_path, name):
    path = exported(SCHEMA, name)
    assert Schema.load(path) == SCHEMA
    rdf = rdflib.Graph().parse(path)
    assert (rdf.value(REL.name, RDFS.domain), rdf.value(REL.name, RDFS.range)) == (TYPE.Person, TYPE.date)
    assert list(rdf.subjects(RDF.type, OWL.SymmetricProperty)) == [REL.near]
    for triple in [triple for triple in rdf if triple[1].startswith(OL)]:
        rdf.remove(triple)
    rdf.serialize(tmp_path / "plain.json", "json-ld")
    found = Schema.load(tmp_path / "plain.json").ends()
    assert {r: {h: {*t} for h, t in own.items()} for r, own in found.items()} == {
        "part of": {"Person": {"Team"}, "Place": {"Place", "Team"}},
        "name": {"Person": {"date"}},
        "near": {"Team": {"Place"}, "Place": {"Team"}},
    }


@settings(max_examples=15)
@given(st.lists(st.tuples(texts, texts, texts), min_size=1, max_size=3, unique=True))
def test_any_names_come_back_from_owl(exported, kinds):
    entities = tuple(EntityType(name, description=name) for name in dict.fromkeys(kind[0] for kind in kinds))
    schema = Schema(entities, tuple(RelationType(*kind, examples=kind[:1]) for kind in kinds))
    assert Schema.load(exported(schema, "s.owl.ttl")) == schema
    assert len(rdflib.Graph().parse(exported(schema, "s.owl"))) > len(kinds)


@pytest.mark.parametrize(
    ("axioms", "wanted"),
    [
        (':p rdfs:label "naît"@fr, "born"@en ; rdfs:domain :A ; rdfs:range :B .', {"A born B"}),
        (":p rdfs:domain [ owl:unionOf (:A :B) ] ; rdfs:range :C .", {"A p C", "B p C"}),
        (":p rdfs:domain :A .", {"A p Thing"}),
        (":p rdfs:domain :A ; rdfs:range :B . :C rdfs:subClassOf :A . :A rdfs:subClassOf :C .", {"A p B", "C p B"}),
        (":A rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :B ] .", {"A p B"}),
        (":p owl:inverseOf :q . :q rdfs:domain :A ; rdfs:range :B .", {"B p A"}),
        (":p rdfs:subPropertyOf :q ; rdfs:range :C . :q rdfs:domain :A ; rdfs:range :B .", {"A p C"}),
        (":p rdfs:domain [ owl:unionOf _:l ] ; rdfs:range :B . _:l rdf:first :A ; rdf:rest _:l .", {"A p B"}),
        (":p rdfs:domain :A ; rdfs:range :B ; owl:deprecated true .", set()),
    ],
)
def test_an_ontologys_axioms_give_relation_types(loaded, axioms, wanted):
    schema = loaded(f":A a owl:Class . :B a owl:Class . :C a rdfs:Class . :p a owl:ObjectProperty . {axioms}", "utf-16")
    assert (triples(schema), [kind.name for kind in schema.entity_types]) == (wanted, ["A", "B", "C"])


def test_an_ontology_cannot_multiply_without_limit(loaded, monkeypatch, caplog):
    monkeypatch.setattr(ontology, "MAX_RELATION_TYPES", 3)
    axioms = ":p a owl:ObjectProperty ; rdfs:domain :A ; rdfs:range :A . :B rdfs:subClassOf :A ."
    assert (triples(loaded(axioms)), "too large" in caplog.text) == ({"A p A"}, True)
    with pytest.raises(InputError, match="over 3 relation types"):
        loaded(f"{axioms} :p rdfs:domain :B ; rdfs:range :B .")
    monkeypatch.setattr(ontology, "MAX_TRIPLES", 3)
    with pytest.raises(InputError, match="over 3 triples"):
        loaded(axioms)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("o.ttl", f"{PREFIXES}:a :b :c .", "declares no class"),
        ("o.ttl", f"{PREFIXES}\n:a :b .", "line 3: not valid Turtle"),
        ("o.ttl", f'{PREFIXES}:A a owl:Class . [] <{OL}class> :A ; <{OL}count> "x" .', "annotation"),
        ("o.owl", "Prefix(:=<http://a.test/>)\nOntology()", "syntax that is not read"),
        ("o.owl", '<!DOCTYPE r [<!ENTITY e SYSTEM "other.txt">]><rdf:RDF>&e;</rdf:RDF>', "names another file"),
    ],
)
def test_a_bad_ontology_is_refused(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        Schema.load(tmp_path / name)


def test_a_schema_in_json_is_no_ontology(tmp_path):
    (tmp_path / "s.json").write_text('{"entity_types": [{"name": "A"}]}')
    assert Schema.load(tmp_path / "s.json") == Schema((EntityType("A"),))


def test_the_commands_take_an_ontology_for_a_schema(run, tmp_path):
    (tmp_path / "o.ttl").write_text(f"{PREFIXES}:Person a owl:Class .")
    (tmp_path / "a.txt").write_text("Ada Lovelace was born in London.")
    found = run("extract", "a.txt", "--schema", "o.ttl").stdout
    assert ('"Person"' in found, '"Location"' in found) == (True, False)
    assert run("export", "o.ttl", "-o", "s.yaml").exit_code == 0
    assert Schema.load("s.yaml") == Schema((EntityType("Person"),))
    assert "not a graph" in run("export", "s.yaml", "-o", "g.nt").stderr
    assert "also an input" in run("export", "s.yaml", "-o", "s.yaml").stderr


def test_a_schema_is_filtered_by_type(exported):
    assert triples(Schema.load(exported(SCHEMA, "s.yaml", types=["Person", "Team"]))) == {"Person part of Team"}
    assert Schema.load(exported(graph_of(), "s.yaml", min_score=0.7)).type_names() == ["Location", "Person"]
    with pytest.raises(UsageError, match="no scores"):
        exported(SCHEMA, "s.yaml", min_score=0.5)


@pytest.fixture(scope="module")
def shaped(exported):
    graph = graph_of()
    graph.add([stating('"\n`', "<a> b", "=a; b", "x", "<A> b")], model="m")
    return exported(graph, "g.nt"), rdflib.Graph().parse(exported(graph, "s.shacl.ttl"))


@pytest.mark.parametrize(
    "fault", [None, "wrong tail", "wrong head", "unknown relation", "untyped", RDFS.label, OL.text, OL.score, OL.model]
)
def test_a_graph_passes_its_own_shapes_and_a_broken_one_fails(shaped, fault):
    rdf = rdflib.Graph().parse(shaped[0])
    ann, oslo = next(rdf.subject_objects(REL.place_of_birth))
    added = {
        "wrong tail": (ann, REL.spouse, oslo),
        "wrong head": (oslo, REL.place_of_birth, oslo),
        "unknown relation": (ann, REL.likes, oslo),
        "untyped": (OL.nobody, REL.spouse, ann),
    }
    if fault in added:
        rdf.add(added[fault])
    elif fault:
        rdf.remove((None, fault, None))
    assert pyshacl.validate(rdf, shacl_graph=shaped[1])[0] == (not fault)


@pytest.fixture(scope="module")
def awkward():
    names = ['a "b"\n\x1b', "A-b", "__a b__", "=SUM(1)", "`", "Entity", "药物"]
    kinds = tuple(RelationType(name, name, "Place") for name in names)
    return Schema(SCHEMA.entity_types, SCHEMA.relation_types + kinds)


def test_linkml_validates_data(exported, awkward):
    from linkml.validator import Validator
    from linkml.validator.plugins import JsonschemaValidationPlugin
    from linkml_runtime import SchemaView

    view = SchemaView(str(exported(awkward, "s.linkml.yaml")))
    assert {kind.title for kind in view.all_classes().values()} == {None, *awkward.type_names()}
    assert view.induced_slot("part_of", "Person").range == "Team"
    assert [own.range for own in view.induced_slot("part_of", "Place").any_of] == ["Place", "Team"]
    validator = Validator(view.schema, validation_plugins=[JsonschemaValidationPlugin(closed=True)])
    person = {"uid": "entity:1", "name": "Ann", "part_of": ["entity:2"]}
    assert not validator.validate(person, "Person").results
    assert validator.validate(person | {"near": ["entity:3"]}, "Person").results


def test_neo4j_graphrag_loads_the_schema(exported, awkward):
    from neo4j_graphrag.components.schema import GraphSchema

    schema = GraphSchema.from_file(exported(awkward, "s.graphrag.json"))
    assert (len(schema.node_types), len(schema.relationship_types), len(schema.patterns)) == (11, 10, 13)
    assert schema.node_type_from_label("Person").description == "Someone"
    assert {("Place", "NEAR", "Team"), ("Person", "PART_OF", "Team")} < {tuple(own) for own in schema.patterns}
