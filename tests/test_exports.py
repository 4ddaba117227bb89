"""Each export of a graph is read by a library that had no part in writing it."""

import csv
import re
import sys
from contextlib import closing
from pathlib import Path

import ladybug
import networkx as nx
import openpyxl
import pyarrow.parquet as pq
import pytest
import rdflib
from hypothesis import example, given, settings
from msgspec.structs import replace
from openpyxl.utils.escape import unescape
from rdflib import RDF, RDFS, SKOS, Literal, Namespace, URIRef
from sample_graphs import AWKWARD, BORN, WED, documents, graph_of, stating, texts

import ontoloom
from ontoloom.core.errors import UsageError
from ontoloom.formats.exports import neo4j, xlsx
from ontoloom.formats.exports.catalogue import FORMATS
from ontoloom.formats.exports.content import COLUMNS

OL = Namespace("urn:ontoloom:core#")
FACTS = {("Ann Reed", "place of birth", "Oslo"), ("Ann Reed", "employer", "Acme Ltd")}
COUPLE = {("Ann Reed", "spouse", "Bo Hale"), ("Bo Hale", "spouse", "Ann Reed")}
ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    with graph_of(path=tmp_path_factory.mktemp("graph") / "graph.db") as graph:
        yield graph


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")

    def exported(graph, name, **options):
        ontoloom.export(graph, folder / name, **options)
        return folder / name

    return exported


def labelled_facts(rdf):
    names = {node: str(name) for node, name in rdf.subject_objects(RDFS.label)}
    return {tuple(map(names.get, triple)) for triple in rdf if triple[1] in names}


def csv_rows(path, encoding="utf-8-sig"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.DictReader(file))


def content_of(path):
    return {file.name: file.read_bytes() for file in path.iterdir()} if path.is_dir() else path.read_bytes()


@pytest.mark.parametrize("name", ["g.ttl", "g.nt", "g.jsonld"])
def test_rdf_has_facts_with_their_provenance(graph, exported, name):
    rdf = rdflib.Graph().parse(exported(graph, name, base="https://a.test/kg/"))
    assert labelled_facts(rdf) == FACTS | COUPLE
    assert set(rdf) == set(rdflib.Graph().parse(exported(graph, "same.nt", base="https://a.test/kg/")))
    oslo = URIRef(f"https://a.test/kg/entity/{graph.entity('Oslo').uid}")
    assert rdf.value(oslo, SKOS.exactMatch) == URIRef("http://www.wikidata.org/entity/Q585")
    assert rdf.value(rdf.value(oslo, RDF.type), RDFS.label) == Literal("Location")
    assert sorted(rdf.value(own, OL.score).value for own in rdf.subjects(RDF.object, oslo)) == [0.4, 0.9]
    wed = rdf.value(None, OL.score, Literal(0.6))
    quotes = {(str(rdf.value(own, OL.text)), rdf.value(own, OL.page).value) for own in rdf.objects(wed, OL.evidence)}
    assert quotes == {(BORN, 1), (WED, 2)}
    assert [str(rdf.value(wed, path)) for path in (OL.document / OL.id, OL.document / OL.model, OL.status)] == [
        *("one", "m", "new")
    ]
    assert len(set(rdf.subjects(RDF.subject))) == 4


@pytest.mark.parametrize(
    ("known", "link"),
    [
        ("MESH:D001241", "http://id.nlm.nih.gov/mesh/D001241"),
        ("GO:0008150", "http://purl.obolibrary.org/obo/GO_0008150"),
        ("https://a.test/x#1", "https://a.test/x#1"),
        ("https://a.test/> <x", "urn:ontoloom:id/https:%2F%2Fa.test%2F%3E%20%3Cx"),
        ("Q7", "urn:ontoloom:id/Q7"),
    ],
)
def test_a_knowledge_graphs_id_is_a_link(exported, known, link):
    document = documents()[0]
    document.entities[1] = replace(document.entities[1], id=known)
    rdf = rdflib.Graph().parse(exported(graph_of([document]), "g.nt"))
    assert list(rdf.objects(None, SKOS.exactMatch)) == [URIRef(link)]


class Ladybug:
    """A Cypher engine. Unlike Neo4j, it wants its tables declared, and has no constraints or second labels."""

    def __init__(self, relations):
        self.database = ladybug.Database(":memory:", buffer_pool_size=2**27, max_db_size=2**30, max_num_threads=1)
        self.connection = ladybug.Connection(self.database)
        key = "uid STRING PRIMARY KEY"
        fact = "relation STRING, score DOUBLE, documents INT64, status STRING, symmetric BOOL, "
        fact += "stance STRING, dissenting INT64, passages STRING[]"
        for table in (
            f"NODE TABLE Entity({key}, name STRING, type STRING, id STRING, other_names STRING[], mentions INT64, "
            "documents INT64)",
            f"NODE TABLE Document({key}, id STRING, model STRING, meta STRING)",
            f"NODE TABLE Passage({key}, text STRING, start INT64, `end` INT64, page INT64)",
            "REL TABLE FROM_DOCUMENT(FROM Passage TO Document)",
            "REL TABLE ABOUT_ENTITY(FROM Passage TO Entity)",
            "REL TABLE MENTIONS_ENTITY(FROM Document TO Entity, mentions INT64)",
            *(f"REL TABLE `{name}`(FROM Entity TO Entity, {fact})" for name in relations),
        ):
            self(f"CREATE {table}")

    def __call__(self, query, **values):
        return self.connection.execute(query, values).get_all()

    def run(self, script):
        for line in script.splitlines()[1:]:
            if not re.fullmatch(r"CREATE CONSTRAINT .*|UNWIND \[[^]]*\] AS uid MATCH .* SET x:`\w+`;", line):
                self(line)

    def close(self):
        self.connection.close()
        self.database.close()


def test_cypher_can_be_run_twice_and_answers_the_retrieval_query_of_the_docs(graph, exported):
    script = exported(graph, "g.cypher").read_text()
    retrieval = re.search(r"```cypher\n(.*?)```", (ROOT / "docs/exports.md").read_text(), re.DOTALL)[1]
    with closing(Ladybug(["PLACE_OF_BIRTH", "SPOUSE", "EMPLOYER"])) as cypher:
        for _ in range(2):
            cypher.run(script)
            assert cypher("MATCH (n) RETURN count(*)") + cypher("MATCH ()-[r]->() RETURN count(*)") == [[10], [21]]
        found = cypher(retrieval, name="Bo Hale")
        assert sorted(row[-3:] for row in found) == [[BORN, "one", 1], [WED, "one", 2]]
        assert cypher("MATCH (d:Document {id: 'one'}) RETURN d.meta") == [['{"by":"me","year":1990}']]
    assert f'["{graph.entity("Oslo").uid}"] AS uid MATCH (x:Entity {{uid: uid}}) SET x:`Location`;' in script


def test_neo4js_files_load_with_the_types_in_their_headers(graph, exported):
    folder = exported(graph, "import", format="neo4j")
    arguments = (folder / "import.args").read_text()
    assert {*re.findall(r"\w+\.csv", arguments)} == {path.name for path in folder.glob("*.csv")}
    with closing(Ladybug([])) as cypher:
        for name in re.findall(r"--(?:nodes|relationships)=(?:\w+=)?(\w+)\.csv", arguments):
            first, *header = csv_rows(folder / f"{name}.csv")[0]
            kinds = {"long": "INT64", "double": "DOUBLE", "boolean": "BOOL"}
            columns = [f"`{own.split(':')[0]}` {kinds.get(own.split(':')[1], 'STRING')}" for own in header]
            labels = re.findall(r"ID\((\w+)\)", ",".join(header))
            options = "header=true, parallel=false, auto_detect=false, escape='\"'"
            cells = ", ".join(f"c{number} STRING" for number in range(len(header) + 1))
            source = f"LOAD WITH HEADERS ({cells}) FROM '{folder / name}.csv' ({options}) RETURN"
            kept = ", ".join(f"c{number + 1}" for number in range(len(header)))
            if first == ":LABEL":
                table = f"My{labels[0]}"
                cypher(f"CREATE NODE TABLE {table}({', '.join(columns)}, PRIMARY KEY (uid))")
            else:
                table = name
                cypher(f"CREATE REL TABLE {name}({', '.join([f'FROM My{labels[0]} TO My{labels[1]}', *columns[2:]])})")
            cypher(f"COPY {table} FROM ({source} {kept})")
        assert cypher("MATCH ()-[r]->() RETURN count(*)") == [[21]]
        best = "MATCH (a)-[f:facts]->(b) WHERE f.score > 0.8 RETURN a.name, f.documents, f.symmetric, b.id"
        assert cypher(best) == [["Ann Reed", 2, False, "wd:Q585"]]
    assert {row[":TYPE"] for row in csv_rows(folder / "facts.csv")} == {"PLACE_OF_BIRTH", "SPOUSE", "EMPLOYER"}


def test_graphml_and_networkx_hold_entities_and_facts(graph, exported):
    ann, oslo = graph.entity("Ann Reed").uid, graph.entity("Oslo").uid
    for network in (nx.read_graphml(exported(graph, "g.graphml"), force_multigraph=True), graph.to_networkx()):
        assert (len(network), network.size(), network.nodes[ann]["name"]) == (5, 3, "Ann Reed")
        (fact,) = network[ann][oslo].values()
        assert fact.items() >= {"score": 0.92, "documents": 2, "symmetric": False, "evidence": BORN, "page": 1}.items()
    assert len(graph.to_networkx(min_score=0.7)) == 2


@pytest.mark.parametrize(
    ("table", "count"), dict(zip(COLUMNS, [3, 4, 5, 3, 2, 7], strict=True)).items(), ids=list(COLUMNS)
)
def test_every_table_is_the_same_in_every_format(graph, exported, table, count):
    rows = pq.read_table(exported(graph, "t.parquet", table=table)).to_pylist()
    flat = [[" | ".join(cell) if isinstance(cell, list) else cell for cell in row.values()] for row in rows]
    header, *cells = openpyxl.load_workbook(exported(graph, "t.xlsx", table=table)).active.values
    assert (len(rows), list(header), [list(row) for row in cells]) == (count, list(rows[0]), flat)
    written = [list(row.values()) for row in csv_rows(exported(graph, "t.csv", table=table))]
    assert written == [["" if cell is None else str(cell) for cell in row] for row in flat]
    assert graph.to_pandas(table).shape == (count, len(header))


def test_a_facts_row_has_its_surest_statement(graph):
    facts = graph.to_pandas().set_index("relation")
    assert facts.loc["place of birth", ["score", "document", "tail_id", "model"]].tolist() == [
        0.92,
        "one",
        "wd:Q585",
        "m",
    ]
    assert (facts.loc["spouse", "evidence"], str(facts["page"].dtype)) == (f"{BORN} … {WED}", "Int64")


@pytest.mark.parametrize("name", ["kg.csv", "kg.xlsx"])
def test_a_table_of_facts_is_a_knowledge_graph(graph, exported, name):
    kg = ontoloom.KnowledgeGraph(exported(graph, name))
    (oslo,), (ann,) = kg.lookup("Oslo"), kg.lookup("Ann Reed")
    assert (oslo.id, list(oslo.types)) == ("wd:Q585", ["Location"])
    assert set(ann.facts) > FACTS


def test_a_workbook_goes_on_in_another_sheet_and_tells_of_cut_cells(graph, exported, monkeypatch, caplog):
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 2)
    monkeypatch.setattr(xlsx, "CELL_CHARACTERS", 40)
    book = openpyxl.load_workbook(exported(graph, "long.xlsx"))
    assert [(sheet.title, sheet.max_row, sheet["A1"].value) for sheet in book] == [
        *(("facts", 3, "head"), ("facts 2", 2, "head"))
    ]
    assert "40 characters: 1." in caplog.text


@pytest.mark.parametrize("package", ["networkx", "pandas"])
def test_a_missing_package_is_named(graph, monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(UsageError, match=f"pip install {package}"):
        getattr(graph, f"to_{package}")()


@pytest.mark.parametrize(
    ("filters", "counts"),
    [
        ({"min_score": 0.5}, [2, 3, 3, 3, 2, 5]),
        ({"status": "new"}, [2, 2, 3, 3, 2, 4]),
        ({"relations": ["employer"]}, [1, 1, 2, 1, 1, 2]),
        ({"types": ["Person", "Company"]}, [2, 2, 4, 3, 2, 5]),
        ({"types": "Company"}, [0, 0, 2, 0, 1, 2]),
        ({"types": ["Person", "Location"], "status": ["known"], "min_score": 0.4}, [1, 2, 2, 2, 2, 4]),
        ({"status": "conflicting"}, [0] * 6),
    ],
)
def test_a_filter_leaves_nothing_dangling(graph, exported, filters, counts):
    assert [len(graph.to_pandas(table, **filters)) for table in COLUMNS] == counts
    rdf = rdflib.Graph().parse(exported(graph, "f.nt", **filters))
    named = {term for triple in rdf for term in triple if re.match(r"urn:ontoloom:\w+/", term)}
    assert named == set(rdf.subjects())
    folder = exported(graph, "f.neo4j", **filters)
    uids = {name: set(re.findall(r"[0-9a-f]{16}[-\d]*", text.decode())) for name, text in content_of(folder).items()}
    assert set().union(*uids.values()) == uids["entities.csv"] | uids["documents.csv"] | uids["passages.csv"]


@pytest.mark.parametrize("name", FORMATS)
def test_an_export_depends_on_the_documents_alone_and_replaces_only_its_like(graph, tmp_path, name):
    one, two = documents()
    other = graph_of([stating("Gone", "T", "r", "Too", "T"), replace(two, source="elsewhere.txt")])
    other.add([replace(one, meta=dict(reversed(one.meta.items())))], model="m")
    other.remove("Gone")
    target, foreign = tmp_path / f"out{FORMATS[name].suffixes[0]}", tmp_path / "foreign"
    ontoloom.export(graph, target)
    first = content_of(target)
    ontoloom.export(other, target)
    assert content_of(target) == first
    foreign.write_text("head,relation,tail\nmy,own,work\n")
    for path, cause in ((foreign, "exists"), (graph.path, "exists|an input")):
        with pytest.raises(UsageError, match=cause):
            ontoloom.export(graph, path, format=name)


def test_a_folder_is_whole_or_as_it_was(graph, tmp_path, monkeypatch):
    ontoloom.export(graph, folder := tmp_path / "out", format="neo4j")
    before = content_of(folder)
    monkeypatch.setattr(neo4j.property_graph, "links", lambda *_: sys.exit())
    for target in (folder, tmp_path / "new"):
        with pytest.raises(SystemExit):
            ontoloom.export(graph, target, format="neo4j", min_score=0.8)
    assert (content_of(folder), list(tmp_path.iterdir())) == (before, [folder])
    (folder / "notes.txt").write_text("mine")
    with pytest.raises(UsageError, match="not just an earlier export"):
        ontoloom.export(graph, folder, format="neo4j")


def test_a_workbook_that_was_saved_again_is_kept(graph, tmp_path):
    ontoloom.export(graph, path := tmp_path / "review.xlsx")
    openpyxl.load_workbook(path).save(path)
    with pytest.raises(UsageError, match="no earlier output"):
        ontoloom.export(graph, path)


@settings(max_examples=4)
@given(texts, texts, texts)
@example("".join(AWKWARD), "".join(AWKWARD), "".join(reversed(AWKWARD)))
@example("<r><t>x</t></r>", "=SUM(1)", " =1")
def test_names_stay_text(exported, name, kind, relation):
    graph = graph_of([stating(name, kind, relation, "tail", "T")])
    wanted = [name, kind, relation, name]
    for file in ("g.nt", "g.ttl", "g.jsonld"):
        rdf = rdflib.Graph().parse(exported(graph, file))
        assert labelled_facts(rdf) == {(name, relation, "tail")}
        assert {*map(str, rdf.objects(None, RDF.subject / RDF.type / RDFS.label | OL.text))} == {kind, name}

    columns = ["head", "head_type", "relation", "evidence"]
    (row,) = pq.read_table(exported(graph, "g.parquet"), columns=columns).to_pylist()
    assert list(row.values()) == wanted
    (row,) = csv_rows(exported(graph, "g.csv"))
    assert all(row[column] in (text, f"'{text}") for column, text in zip(columns, wanted, strict=True))
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row.values())
    header, cells = openpyxl.load_workbook(exported(graph, "g.xlsx")).active.rows
    row = {top.value: cell for top, cell in zip(header, cells, strict=True)}
    assert [(row[column].data_type, unescape(row[column].value)) for column in columns] == [("s", t) for t in wanted]

    network = nx.read_graphml(exported(graph, "g.graphml"))
    ((head, _, fact),) = network.edges(data=True)
    pictures = {code: 0x2400 + code for code in range(32) if chr(code) not in "\t\n\r"} | {0xFFFE: "�", 0xFFFF: "�"}
    found = [network.nodes[head]["name"], network.nodes[head]["type"], fact["relation"], fact["evidence"]]
    assert found == [text.translate(pictures) for text in wanted]

    folder = exported(graph, "g.neo4j")
    (fact,), entities = csv_rows(folder / "facts.csv", "utf-8"), csv_rows(folder / "entities.csv", "utf-8")
    assert {(row["name:string"], row["type:string"]) for row in entities} == {(name, kind), ("tail", "T")}
    assert fact["relation:string"] == relation
    assert all(label.isidentifier() for label in [fact[":TYPE"], *(row[":LABEL"] for row in entities)])
    with closing(Ladybug([fact[":TYPE"]])) as cypher:
        cypher.run(exported(graph, "g.cypher").read_text(encoding="utf-8"))
        query = "MATCH (p:Passage)-[]->(a:Entity)-[f]->(:Entity) RETURN a.name, a.type, f.relation, p.text"
        assert cypher(query) == [wanted]


def test_types_that_differ_in_case_or_punctuation_stay_apart(exported):
    kinds = ["part of", "Part of", "part_of", "part-of", "partOf", "?", "!", "Document", "from document"]
    graph = graph_of([stating(f"a{number}", kind, kind, f"b{number}", kind) for number, kind in enumerate(kinds)])
    rdf = rdflib.Graph().parse(exported(graph, "g.ttl"))
    assert labelled_facts(rdf) == {(f"a{number}", kind, f"b{number}") for number, kind in enumerate(kinds)}
    folder = exported(graph, "g.neo4j")
    for file, column, taken in (("entities", ":LABEL", "document"), ("facts", ":TYPE", "from_document")):
        assert len({row[column].lower() for row in csv_rows(folder / f"{file}.csv")} - {taken}) == len(kinds)
    part = rdflib.Graph().parse(exported(graph, "g.ttl", relations="part-of"))
    assert set(part) < set(rdf)


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-o", "g.nt", "--min-score", "0.5", "--type", "Person"], 0, "entities 2, facts 1"),
        (["-o", "g.nt", "--status", "conflicting"], 0, "No fact passes"),
        (["-o", "g.txt"], 2, "Give --format one of turtle"),
        (["-o", "g.nt", "--format", "n3"], 2, "no format 'n3'"),
        (["-o", "g.nt", "--type", "person"], 2, "Choose from 'Person'"),
        (["-o", "g.nt", "--relation", "wife"], 2, "no relation 'wife'"),
        (["-o", "g.nt", "--min-score", "80"], 2, "from 0 to 1"),
        (["-o", "g.nt", "--table", "entities"], 2, "is for csv"),
        (["-o", "g.csv", "--table", "things"], 2, "no table"),
        (["-o", "g.nt", "--base", "my graph/"], 2, "no IRI"),
    ],
)
def test_the_command(graph, run, tmp_path, arguments, status, message):
    result = run("export", graph.path, *arguments)
    assert (result.exit_code, message in result.stderr, len(list(tmp_path.iterdir()))) == (status, True, status == 0)


def test_facts_of_two_models_are_not_silently_mixed(run):
    with graph_of(path="g.db") as graph:
        graph.add([stating("A", "T", "r", "B", "T")], model="other")
    assert "different models" in run("export", "g.db", "-o", "g.nt").stderr
    assert "different models" in run("query", "g.db", "ASK {}").stderr


def test_an_rdf_export_read_as_a_knowledge_graph_has_its_facts_and_no_provenance(graph, exported):
    kg = ontoloom.KnowledgeGraph(exported(graph, "known.ttl"))
    assert {own.name for own in kg.index.predicates if own.is_fact} == {fact[1] for fact in FACTS | COUPLE}
    assert set(kg.lookup("Ann Reed")[0].facts) == {fact for fact in FACTS | COUPLE if fact[0] == "Ann Reed"}
