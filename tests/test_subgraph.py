import csv
from pathlib import Path

import pyoxigraph
import pytest
import xlsxwriter
from corpus import labelled

import ontoloom
from ontoloom import Document, Graph, KnowledgeGraph
from ontoloom.core.errors import InputError, UsageError

HEADER = ("head", "relation", "tail", "head_type", "tail_type", "note")
ANN = ("Ann Reed", "born in", "Oslo", "Person", "City", "=1+1")
BO = ("Bo Hale", "born in", "Lima", "Person", "City", 'said "so", once')
JAZZ = ("Jazz", "born in", "Storyville", "Organization", "City", "")
OTHERS = [("Bo Hale", "married", "Cy Moss", "Person", "Person", ""), ("Oslo", "twin", "Quito", "City", "City", "")]
ROWS = [HEADER, ANN, OTHERS[0], BO, JAZZ, OTHERS[1]]
TEXT = [Document("Ann Reed was born in Oslo.")]
TURTLE = """
@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:q1 a :person ; rdfs:label "Ann Reed" ; rdfs:comment "A painter." ; :p1 :q3 ; :p2 :q2 .
:q2 a :person ; rdfs:label "Bo Hale" ; :p1 :q4 .
:q3 rdfs:label "Oslo" . :q4 rdfs:label "Lima" . :q5 rdfs:label "Cairo" .
:p1 rdfs:label "born in" . :p2 rdfs:label "married" . :person rdfs:label "Person" .
"""


def write_table(path, rows=ROWS, encoding="utf-8", **options):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **options).writerows(rows)
    return path


def rows_of(path, encoding="utf-8", **options):
    with path.open(encoding=encoding, newline="") as file:
        return [*map(tuple, csv.reader(file, **options))]


@pytest.mark.parametrize("model", [None, "joint", "types"])
@pytest.mark.parametrize(("near", "kept"), [(False, [ANN, BO]), (True, [ANN])])
def test_the_part_has_the_rows_that_fit_the_texts(tmp_path, tiny, coarse_folder, model, near, kept):
    model = coarse_folder(model) if model == "types" else model and tiny
    kg, part = write_table(tmp_path / "kg.csv"), tmp_path / "part.csv"
    cut = ontoloom.subgraph(kg, TEXT, output=part, model=model, near=near)
    assert rows_of(part) == [HEADER, *kept]
    assert (cut.kept, cut.facts) == (len(kept), len(ROWS) - 1)


@pytest.mark.parametrize(
    ("question", "relations"),
    [("Who did Cy Moss marry?", {"married"}), ("Which cities are twins?", {"twin"}), ("Who was born?", {"born in"})],
)
def test_a_question_needs_no_answer_in_it(tmp_path, question, relations):
    ontoloom.subgraph(write_table(tmp_path / "kg.csv"), [Document(question)], output=tmp_path / "part.csv")
    assert {row[1] for row in rows_of(tmp_path / "part.csv")[1:]} == relations


def test_a_model_adds_a_relation_between_things_that_the_graph_lacks(tmp_path, tiny):
    kg, part = write_table(tmp_path / "kg.csv", [HEADER, ANN, OTHERS[0]]), tmp_path / "part.csv"
    texts = [*TEXT, Document("Di Moss married Ann Hale.")]
    assert [ontoloom.subgraph(kg, texts, output=part, model=model).kept for model in (None, tiny)] == [1, 2]


def test_a_table_keeps_its_separator_and_encoding(tmp_path):
    rows = [HEADER, (*ANN[:5], "målerinne"), *OTHERS]
    kg = write_table(tmp_path / "kg.csv", rows, "utf-16", delimiter=";")
    ontoloom.subgraph(kg, TEXT, output=tmp_path / "part.csv")
    assert rows_of(tmp_path / "part.csv", "utf-16", delimiter=";") == rows[:2]


def test_a_workbook_stays_one_and_its_text_stays_text(tmp_path):
    from python_calamine import CalamineWorkbook

    with xlsxwriter.Workbook(tmp_path / "kg.xlsx", {"strings_to_formulas": False}) as book:
        sheet = book.add_worksheet("People")
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
    ontoloom.subgraph(tmp_path / "kg.xlsx", TEXT, output=tmp_path / "part.xlsx", near=True)
    cells = (
        CalamineWorkbook.from_path(tmp_path / "part.xlsx")
        .get_sheet_by_name("People", load_merged_cells=False)
        .to_python()
    )
    assert cells == [[*HEADER], [*ANN]]


@pytest.mark.parametrize("suffix", ["ttl", "nt", "rdf", "jsonld"])
def test_rdf_keeps_what_describes_the_facts_that_stay(tmp_path, suffix):
    kg, part, syntax = (
        tmp_path / f"kg.{suffix}",
        tmp_path / f"part.{suffix}",
        pyoxigraph.RdfFormat.from_extension(suffix),
    )
    pyoxigraph.serialize(pyoxigraph.parse(TURTLE, pyoxigraph.RdfFormat.TURTLE), kg, syntax)
    ontoloom.subgraph(kg, TEXT, output=part, near=True)
    values = {quad.object.value.rpartition("/")[2] for quad in pyoxigraph.parse(path=part, format=syntax)}
    assert values == {"person", "Person", "Ann Reed", "A painter.", "q3", "Oslo", "born in"}
    (ann,) = KnowledgeGraph(part).lookup("Ann Reed")
    assert (ann.types, ann.facts) == (("Person",), (("Ann Reed", "born in", "Oslo"),))


def test_a_graph_of_ontolooms_keeps_the_evidence(tmp_path):
    people = ("Person", "Bo Hale"), ("Person", "Cy Moss"), ("City", "Lima")
    both = labelled("Bo Hale, born in Lima, wed Cy Moss.", *people, relations=[(0, 2, "born in"), (0, 1, "married")])
    with Graph(tmp_path / "kg.db", create=True) as graph:
        graph.add([both, labelled("Bo Hale wed Cy Moss.", *people[:2], relations=[(0, 1, "married")])], model="m")
    ontoloom.subgraph(tmp_path / "kg.db", [Document("Who was born in Lima?")], output=tmp_path / "part.db")
    with Graph(tmp_path / "part.db") as part:
        assert [(d.text, d.facts()) for d in part.documents()] == [(both.text, [("Bo Hale", "born in", "Lima")])]


def test_the_command_takes_several_inputs(run):
    write_table(Path("kg.csv"))
    Path("a.txt").write_text("Ann Reed was born in Oslo.")
    Path("b.txt").write_text("Bo Hale married Cy Moss.")
    result = run("subgraph", "kg.csv", "--about", "a.txt", "b.txt", "-o", "part.csv")
    assert result.exit_code == 0
    assert "part.csv: 3 of the 5 facts" in result.stderr


def test_nothing_is_written_or_overwritten_in_vain(tmp_path, tiny):
    kg, part = write_table(tmp_path / "kg.csv"), tmp_path / "part.csv"
    part.write_text("earlier")
    with pytest.raises(UsageError, match="also an input"):
        ontoloom.subgraph(kg, TEXT, output=kg)
    with pytest.raises(UsageError, match=r"Name a \.csv file"):
        ontoloom.subgraph(kg, TEXT, output=tmp_path / "part.ttl")
    with pytest.raises(InputError, match="none of its facts fits the names and words"):
        ontoloom.subgraph(kg, [Document("The rain did not stop.")], output=part)
    with pytest.raises(InputError, match=r"saw in the texts \(born_in"):
        ontoloom.subgraph(write_table(tmp_path / "other.csv", [HEADER, *OTHERS]), TEXT, output=part, model=tiny)
    with pytest.raises(InputError, match="a vocabulary"):
        ontoloom.subgraph(write_table(tmp_path / "names.csv", [("name", "id"), ("Oslo", "1")]), TEXT, output=part)
    assert (rows_of(kg), part.read_text()) == (ROWS, "earlier")
