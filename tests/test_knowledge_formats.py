import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import openpyxl
import pyoxigraph
import pytest
from corpus import knowledge, labelled
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontoloom import Graph, KnowledgeGraph
from ontoloom.core.errors import InputError

ROWS = [
    ["head", "head_type", "relation", "tail", "tail_type"],
    ["Aspirin", "Drug", "causes", "Ulcer, Gastric", "Disease"],
    ["Caféine", "Drug", "treats", "Ménière’s disease", "Disease"],
    ["5", "Drug", "treats", "Maladie de Behçet à l’œil", "Disease"],
]
TURTLE = """@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
:d1 a :T1 ; rdfs:label "Aspirine"@fr , "Aspirin"@en ; :p1 :Stomach_ulcer ; rdfs:comment "A drug." .
:T1 a owl:Class ; rdfs:label "Drug" .
:p1 a owl:ObjectProperty ; rdfs:label "causes" .
:c1 a skos:Concept ; skos:prefLabel "Disease" ; skos:narrower :c2 .
:c2 a skos:Concept ; skos:prefLabel "Renal failure" ; skos:altLabel "Kidney failure" ; :p1 :Stomach_ulcer .
:c3 a owl:Class ; rdfs:label "Dropsy" ; owl:deprecated true .
"""
OBO = """format-version: 1.2

[Term]
id: X:1
name: Disease

[Term]
id: X:2
name: Renal failure ! a comment
alt_id: X:9
synonym: "Kidney failure" EXACT [X:5]
synonym: "Organ failure" BROAD []
is_a: X:1 {source="a"} ! Disease

[Term]
id: X:3
name: Dropsy
is_obsolete: true
"""
MEDIC = """# A notice, with commas, of which some: hold colons.
#
# Fields:
# DiseaseName\tDiseaseID\tAltDiseaseIDs\tDefinition\tParentIDs\tParentTreeNumbers\tSynonyms
#
Disease\tX:1\t\t\t\t\t
Renal failure\tX:2\tX:9\t"Unclosed quote\tX:1\tC01\tFailure, Kidney|Uraemia
"""
MESH = """<?xml version="1.0"?>
<!DOCTYPE DescriptorRecordSet SYSTEM "URL/mesh.dtd">
<DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D2</DescriptorUI><DescriptorName><String>Renal failure</String></DescriptorName>
<TreeNumberList><TreeNumber>C12.777</TreeNumber></TreeNumberList>
<ConceptList><Concept><TermList><Term><String>Failure, Kidney</String></Term></TermList></Concept></ConceptList>
</DescriptorRecord>
<DescriptorRecord><DescriptorUI>D1</DescriptorUI><DescriptorName><String>Disease</String></DescriptorName>
<TreeNumberList><TreeNumber>C12</TreeNumber></TreeNumberList></DescriptorRecord>
</DescriptorRecordSet>
"""
RDF_XML = """<?xml version="1.0"?>
{}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:owl="http://www.w3.org/2002/07/owl#">
{}
</rdf:RDF>
"""


def table(rows, separator=",", end="\n"):
    return "".join(separator.join(f'"{c}"' if separator in c else c for c in row) + end for row in rows)


def contents(kg):
    return [kg.lookup(name) for name in ("aspirin", "gastric ulcer", "caféine", "Meniere disease", "5")], len(kg)


def converted(syntax):
    return pyoxigraph.serialize(pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE), format=syntax).decode()


@pytest.fixture
def clean(tmp_path):
    return knowledge(tmp_path, table(ROWS), "clean.csv")


def test_a_table_of_facts(clean):
    (aspirin,) = clean.lookup("Aspirin")
    assert (aspirin.id, aspirin.types, aspirin.facts) == (
        "Aspirin",
        ("Drug",),
        (("Aspirin", "causes", "Ulcer, Gastric"),),
    )
    assert len(clean) == 6


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (table(ROWS, ";", "\r\n"), "cp1252"),
        (table(ROWS, "\t", "\r\n"), "utf-16"),
        (table(ROWS, end="\r"), "utf-8-sig"),
        (table([["My drugs", "", "", "", ""], [], ROWS[0], [""] * 5, *ROWS[:0:-1], ROWS[1]]), "utf-8"),
        (table([["Subject", "Subject Type", "PREDICATE", " Object", "Object type"], *ROWS[1:]]), "utf-8"),
        (table([[*row[::-1], "note"] for row in ROWS]), "utf-8"),
    ],
)
def test_a_table_as_people_save_it(clean, tmp_path, text, encoding):
    (tmp_path / "saved.csv").write_bytes(text.encode(encoding))
    assert contents(KnowledgeGraph(tmp_path / "saved.csv")) == contents(clean)


def test_a_workbook_with_a_title_a_number_and_an_empty_sheet(clean, tmp_path):
    book = openpyxl.Workbook()
    for row in [["My drugs"], [], *ROWS[:3], [5, *ROWS[3][1:]]]:
        book.active.append(row)
    book.create_sheet("empty")
    book.save(tmp_path / "kg.xlsx")
    assert contents(KnowledgeGraph(tmp_path / "kg.xlsx")) == contents(clean)


def test_two_columns_are_one_relation_between_the_headers_types(tmp_path):
    kg = knowledge(tmp_path, "Our list\nDrug,Side effect\nAspirin,Ulcer\n")
    assert kg.lookup("aspirin")[0].facts == (("Aspirin", "has side effect", "Ulcer"),)
    assert kg.types == ["Drug", "Side effect"]


def test_spo_categories_are_types(tmp_path):
    kg = knowledge(tmp_path, "咳嗽\t类别\t症状\n咳嗽\t类别\t疾病\n肺炎\t引起\t咳嗽\n", "kg.spo")
    assert [concept.types for concept in kg.lookup("咳嗽")] == [("疾病", "症状")]
    assert kg.lookup("肺炎")[0].facts == (("肺炎", "引起", "咳嗽"),)


@pytest.mark.parametrize("syntax", ["TURTLE", "N_TRIPLES", "RDF_XML", "JSON_LD"])
def test_rdf_in_each_syntax_whatever_the_files_name(tmp_path, syntax):
    kg = knowledge(tmp_path, converted(getattr(pyoxigraph.RdfFormat, syntax)), "kg.data")
    (aspirin,) = kg.lookup("aspirine")
    assert (aspirin.id, aspirin.types) == ("http://example.org/d1", ("Drug",))
    assert aspirin.facts == (("Aspirin", "causes", "Stomach ulcer"),)
    (failure,) = kg.lookup("kidney failure")
    assert (failure.name, failure.types) == ("Renal failure", ("Disease",))
    assert kg.lookup("dropsy") == kg.lookup("causes") == []
    # The vocabulary's own "causes" is not among the relations to be learned.
    assert kg.index.signatures == [("Drug", "causes", "")]


@pytest.mark.parametrize(
    ("text", "identifier", "others"),
    [(OBO, "X:2", ("X:9",)), (MEDIC, "X:2", ("X:9",)), (MESH, "MESH:D2", ())],
    ids=["obo", "medic", "mesh"],
)
def test_vocabularies_give_names_synonyms_types_and_parents(tmp_path, text, identifier, others):
    kg = knowledge(tmp_path, text, "vocabulary.txt")
    (failure,) = kg.lookup("kidney failure")
    assert (failure.id, failure.other_ids, failure.types) == (identifier, others, ("Disease",))
    assert failure.facts == (("Renal failure", "is a", "Disease"),)
    assert kg.lookup("organ failure") == kg.lookup("dropsy") == kg.index.signatures == []


def test_a_tables_names_join_the_vocabulary_beside_it(tmp_path):
    knowledge(tmp_path, "Drug,Disease\nLithium,kidney failure\n")
    knowledge(tmp_path, OBO, "diseases.obo")
    kg = KnowledgeGraph(tmp_path / "kg.csv", tmp_path / "diseases.obo")
    assert kg.lookup("lithium")[0].facts == (("Lithium", "has disease", "Renal failure"),)
    assert [concept.id for concept in kg.lookup("kidney failure")] == ["X:2"]


def test_a_graph_of_ontolooms_own(tmp_path):
    text = "The World Health Organization (WHO) is in Geneva."
    document = labelled(text, ("Org", "World Health Organization", "WHO"), ("City", "Geneva"), relations=[(0, 1, "in")])
    with Graph(tmp_path / "graph.db", create=True) as graph:
        graph.add([document], model="m")
    (who,) = KnowledgeGraph(tmp_path / "graph.db").lookup("WHO")
    assert (who.types, who.facts) == (("Org",), (("World Health Organization", "in", "Geneva"),))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "head,relation,tail\na,r,b\nc,r\n", "line 3: the row has no tail"),
        ("a.csv", "head,relation,tail\na,r,b\nFailure, Renal,r,b\n", "line 3: 4 cells"),
        ("a.csv", 'head,relation,tail\na,r,b\n"c,r,d\ne,r,f\n', "line 3: .*quotation marks"),
        ("a.csv", "Title\na,r,b\nc,r,d\n", "line 2: no header"),
        ("a.csv", "head,relation,tail\n", "no names or facts"),
        ("a.csv", "", "no header|no names"),
        ("a.spo", "a\tr\tb\n\nc\tr\n", "line 3: the row has no tail"),
        ("a.ttl", TURTLE.replace(":T1 a owl", ":T1 a no"), "line 6: not valid Turtle"),
        ("a.nt", "<a:a> <a:b> <a:c> .\n<a:a> <a:b> .\n", "line 2: not valid"),
        ("a.owl", RDF_XML.format("", "<owl:Class>"), "line 5: not valid XML"),
        ("a.owl", RDF_XML.format("", '<owl:Class rdf:about="a b"/>'), "line 4: not valid RDF/XML"),
        ("a.jsonld", '{\n"@id": "a:a",\n"a:b" 1}', "line 3: not valid JSON-LD"),
        ("a.obo", OBO.replace('"Kidney failure"', "Kidney failure"), "line 11: a synonym stands in"),
        ("a.obo", OBO.replace("id: X:1\n", ""), "line 3: this .Term. has no id"),
        ("a.xml", MESH.replace("</TermList>", ""), "line 6: not valid XML"),
        ("a.xml", '<?xml version="1.0"?><html/>', "neither RDF/XML nor MeSH"),
        ("a.xlsx", "PK\x03\x04broken", "not a readable spreadsheet"),
    ],
    ids=lambda value: value[:12],
)
def test_a_malformed_graph_is_reported_with_its_line(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.*(?:{message})"):
        knowledge(tmp_path, text, name)


def test_entities_may_abbreviate_but_not_multiply(tmp_path):
    entities = '<!ENTITY e0 "http://example.org/">'
    body = '<owl:Class rdf:about="&e0;Gout"/>'
    assert knowledge(tmp_path, RDF_XML.format(f"<!DOCTYPE r [{entities}]>", body), "a.owl").lookup("gout")
    entities += "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(InputError, match="line 2: the entity 'e2' is over"):
        knowledge(tmp_path, RDF_XML.format(f"<!DOCTYPE r [{entities}]>", body), "a.owl")


def test_nothing_is_fetched(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        imports = f'<owl:Ontology rdf:about="a:o"><owl:imports rdf:resource="{url}/o.owl"/></owl:Ontology>'
        assert knowledge(tmp_path, RDF_XML.format("", imports + '<owl:Class rdf:about="a:/Gout"/>'), "a.owl").lookup(
            "gout"
        )
        assert knowledge(tmp_path, f"import: {url}/o.obo\n{OBO}", "a.obo").lookup("disease")
        assert knowledge(tmp_path, MESH.replace("URL", url), "a.xml").lookup("disease")
        with pytest.raises(InputError, match="never fetched"):
            knowledge(tmp_path, json.dumps({"@context": f"{url}/c.json", "@id": "a:a", "name": "A"}), "a.jsonld")
        with pytest.raises(InputError, match="names another file"):
            knowledge(tmp_path, RDF_XML.format(f'<!DOCTYPE r [<!ENTITY e SYSTEM "{url}/e">]>', "&e;"), "a.owl")
        server.shutdown()
    assert requests == []


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    text=st.sampled_from(
        [
            table(ROWS),
            TURTLE,
            OBO,
            MEDIC,
            MESH,
            *map(converted, (pyoxigraph.RdfFormat.JSON_LD, pyoxigraph.RdfFormat.RDF_XML)),
        ]
    ),
    place=st.floats(0, 1),
    cut=st.integers(0, 30),
    junk=st.text('",\t\n<>:|[]{}#é\\ ', max_size=4),
)
def test_a_damaged_file_is_read_or_refused_by_name(tmp_path, text, place, cut, junk):
    at = int(place * len(text))
    try:
        kg = knowledge(tmp_path, text[:at] + junk + text[at + cut :], "damaged")
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert all(match.concepts for match in kg.find("Aspirin and renal failure, a disease."))
