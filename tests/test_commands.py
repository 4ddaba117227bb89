import json
from pathlib import Path

import pytest
from corpus import make_corpus, write_lines

from ontoloom import Graph, Schema

BORN = "Ada Lovelace was born in London."


@pytest.fixture
def texts(tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts/a.txt").write_text(BORN)
    (tmp_path / "texts/b.md").write_text("# Notes\n\nThe mathematician **Ada Lovelace** was born in London, England.")
    return Path("texts")


def test_build_writes_a_graph_its_schema_and_a_report(run, texts):
    result = run("build", texts)
    assert (result.exit_code, result.stdout) == (0, "")
    with Graph("graph.db") as graph:
        born = next(fact for fact in graph.facts() if fact.relation == "place of birth")
    assert (born.head.name, born.tail.name, born.documents) == ("Ada Lovelace", "London", 2)
    assert {(s.document, s.model) for s in born.statements} == {
        ("texts/a.txt", "general"),
        ("texts/b.md", "general"),
    }
    kinds = {kind.triple: kind for kind in Schema.load("graph.schema.yaml").relation_types}
    assert kinds["Person", "place of birth", "Location"].count >= 1
    assert "born in London" in kinds["Person", "place of birth", "Location"].examples[0]
    assert "Ada Lovelace" in Path("graph.html").read_text()
    assert run("schema", texts).stdout == Path("graph.schema.yaml").read_text()


def test_building_again_inside_the_input_folder_changes_nothing(run, texts):
    run("build", texts, "-o", "texts/g.db")
    report = Path("texts/g.html").read_text()
    assert run("build", texts, "-o", "texts/g.db").exit_code == 0
    assert Path("texts/g.html").read_text() == report


def test_an_edited_schema_is_obeyed_and_never_overwritten(run, texts):
    run("build", texts)
    edited = (
        "entity_types: [{name: Person}, {name: Place, same_as: Location}, {name: Ship}]\n"
        "relation_types: [{head: Person, relation: born in, tail: Place, same_as: place of birth}]\n"
    )
    Path("graph.schema.yaml").write_text(edited)
    result = run("build", texts, "--schema", "graph.schema.yaml")
    assert "does not know the entity type 'Ship'" in result.stderr
    assert Path("graph.schema.yaml").read_text() == edited
    assert Schema.load("graph.schema.new.yaml").relation_types[0].same_as == "place of birth"
    with Graph("graph.db") as graph:
        assert {(fact.relation, fact.tail.type) for fact in graph.facts()} == {("born in", "Place")}


@pytest.mark.parametrize("command", ["extract", "convert"])
def test_each_bad_input_gives_one_line_and_the_rest_is_processed(run, texts, command):
    Path("empty.txt").touch()
    Path("image.txt").write_bytes(bytes(range(256)))
    Path("cut.json").write_text('[{"text": ')
    bad = ["missing\x1b[2J.txt", "empty.txt", "image.txt", "cut.json"]
    result = run(command, *bad[:2], texts, *bad[2:])
    assert result.exit_code == 1
    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["texts/a.txt", "texts/b.md"]
    assert [line.split()[1][:5] for line in result.stderr.splitlines()] == [name[:5] for name in bad]
    assert "\x1b" not in result.stderr


@pytest.mark.parametrize("command", ["extract", "convert", "schema", "build"])
def test_nothing_is_overwritten_when_nothing_can_be_read(run, command):
    Path("out").write_text("precious")
    result = run(command, "missing.txt", "-o", "out")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert Path("out").read_text() == "precious"


@pytest.mark.parametrize(("command", "status"), [("extract", 2), ("convert", 2), ("build", 1), ("schema", 0)])
def test_an_input_is_never_overwritten(run, texts, command, status):
    assert run(command, "texts/a.txt", "-o", "texts/a.txt").exit_code == status
    assert Path("texts/a.txt").read_text() == BORN


def test_a_page_that_is_no_report_is_never_overwritten(run, texts):
    Path("index.html").write_text("<p>my site")
    assert run("build", texts, "-o", "index.db").exit_code == 2
    assert Path("index.html").read_text() == "<p>my site"


@pytest.mark.parametrize(
    ("text", "status", "reason"),
    [
        ("it rained, so we stayed at home.", 0, "found no entity of the types"),
        ("We like London.", 0, "saw no relation"),
        ("居里夫人出生于华沙，后来在巴黎工作。", 1, "are in Chinese and were not read"),
    ],
)
def test_an_empty_result_says_why(run, text, status, reason):
    Path("a.txt").write_text(text)
    result = run("build", "a.txt")
    assert result.exit_code == status
    assert reason in result.stderr


def test_evaluate_prints_a_table_or_json(run, tiny_folder):
    data = write_lines(Path("data.jsonl"), make_corpus(40, seed=2))
    scores = json.loads(run("evaluate", data, "--model", tiny_folder, "--json").stdout)
    assert scores["relations"]["labelled"] == sum(len(d.relations) for d in make_corpus(40, seed=2))
    row = next(line for line in run("evaluate", data, "--model", tiny_folder).stdout.splitlines() if "born_in" in line)
    assert float(row.split()[2]) == pytest.approx(scores["relations"]["per_type"]["born_in"]["f1"], abs=0.06)


def test_evaluate_knows_the_names_in_a_starters_data_sets(run):
    Path("a.txt").write_text(
        "1|t|Aspirin-induced ulcers.\n1|a|\n1\t0\t7\tAspirin\tChemicalEntity\tA\n"
        "1\t16\t22\tulcers\tDiseaseOrPhenotypicFeature\tB\n1\tCID\tA\tB\n"
    )
    scores = json.loads(run("evaluate", "a.txt", "--model", "biomed", "--json").stdout)
    assert (list(scores["mentions"]["per_type"]), scores["relations"]["f1"]) == (["Chemical", "Disease"], 100)


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["extract", "texts", "--model", "genral"], 1, "general, biomed"),
        (["extract", "texts", "--model", "texts/typo"], 1, "not a model"),
        (["extract", "texts", "--schema", "missing.yaml"], 1, "missing.yaml"),
        (["extract", "texts", "-o", "texts"], 2, "is a folder"),
        (["evaluate", "texts", "--model", "general"], 1, "no entities"),
        (["build", "texts", "-o", "graph.html"], 2, "graph.db"),
        (["train", "texts", "-o", "m", "--set", "epochs"], 2, "epochs"),
    ],
)
def test_a_mistake_gives_one_line(run, texts, arguments, status, cause):
    result = run(*arguments)
    assert (result.exit_code, len(result.stderr.splitlines())) == (status, 1)
    assert cause in result.stderr
