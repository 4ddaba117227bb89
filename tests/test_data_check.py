import json
import logging
import subprocess
import sys

import pytest
from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity, Negatives, Relation, with_complete
from ontoloom.training.data_check import check_data

ANN, BO = Entity("PER", "Ann", ((0, 3),)), Entity("PER", "Bo", ((8, 10),))
MET = Document("Ann met Bo", "met", [ANN, BO], [Relation(0, 1, "met")])
CLEAN = [replace(MET, text=f"Ann met Bo on day {day}", id=f"day {day}") for day in range(61)]


@pytest.fixture
def check(caplog):
    def check(train=(), dev=(), method="joint"):
        caplog.set_level(logging.INFO, "ontoloom")
        check_data(with_complete([*CLEAN[1:], *train]), with_complete([CLEAN[0], *dev]), method)
        return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]

    return check


def test_sound_data_gets_counts_and_no_warning(check, caplog):
    assert check() == []
    assert caplog.messages == [
        "Data: 60 documents to learn from, and 1 in dev.",
        "Mentions: PER 120.",
        "Relations: met 60.",
    ]


def test_relation_types_are_counted_for_the_methods_that_learn_those(check, caplog):
    one = Document("Ann left", "one", relation_types=[("PER", "met", "PER")])
    (warning,) = check([one, replace(one, id="two", relation_types=[], relations=[])], method="types")
    assert "two ways: 1, as in one and two" in warning
    assert caplog.messages[1].startswith("Relation types: PER") and caplog.messages[1].endswith("PER 61.")


def test_rare_types_and_those_of_dev_alone_are_named(check):
    rare = replace(MET, relations=[Relation(0, 1, "paid")])
    unseen = replace(MET, text="Ann sue Bo", relations=[Relation(0, 1, "sued")])
    assert [warning.rpartition(": ")[2] for warning in check([rare], [unseen])] == ["paid 1.", "sued 1."]


@pytest.mark.parametrize(
    ("text", "spans", "reason"),
    [
        ("Annabel ran", [(0, 3)], "cut a word"),
        ("Ann\n\nReed ran", [(0, 9)], "across paragraphs"),
        ("Ann Reed ran", [(0, 8), (4, 8)], "overlap another"),
        ("a " * 60, [(0, 119)], "far longer"),
        ("Ann 😀", [(4, 5)], "hold no word"),
        ("She ran", [], "Entities without mentions"),
    ],
)
def test_spans_that_cannot_be_learned_are_counted(check, text, spans, reason):
    (warning,) = check([Document(text, "odd", [Entity("PER", "Ann", tuple(spans))], [])])
    assert reason in warning
    assert warning.endswith(": 1, as in odd.")


def test_a_second_type_and_a_relation_with_itself_are_counted(check):
    odd = Document("Ann ran", "odd", [ANN, replace(ANN, type="Runner")], [Relation(0, 0, "met")])
    warnings = "\n".join(check([odd]))
    assert "with itself, which teach nothing: 1" in warnings
    assert "a second type, of which one is learned: 1" in warnings


def test_a_method_that_is_given_its_entities_drops_no_span(check):
    assert check([Document("Annabel ran", "odd", [ANN], [])], method="rkbert") == []


@pytest.mark.parametrize(
    ("changes", "clashes"),
    [
        ({}, False),
        ({"entities": [BO, ANN], "relations": [Relation(1, 0, "met")]}, False),
        ({"relations": []}, True),
        ({"relations": [Relation(1, 0, "met")]}, True),
        ({"relations": [Relation(1, 0, "met", symmetric=True)]}, False),
        ({"relations": None}, False),
        ({"relations": [], "complete": Complete(("PER",))}, False),
        ({"entities": [ANN], "relations": None}, True),
        ({"relations": [], "complete": Complete(), "negatives": Negatives(relations=(Relation(0, 1, "met"),))}, True),
        ({"relations": [], "complete": Complete(), "pairs": ((0, 1),)}, True),
        ({"relations": [], "complete": Complete(), "pairs": ((1, 0),)}, False),
    ],
)
def test_a_copy_contradicts_only_where_it_denies_a_label(check, changes, clashes):
    warnings = check([MET, replace(MET, id="copy", **changes)])
    assert [warning.partition(", as in")[0] for warning in warnings] == [
        "Texts that are labelled in two ways: 1"
    ] * clashes


def test_dev_texts_that_are_in_the_training_data_are_counted(check):
    (warning,) = check([MET], [replace(MET, text="ANN met Bo\n", id="again")])
    assert "1 of 2, as in again" in warning


def test_training_shows_the_check_before_it_imports_pytorch(tmp_path):
    records = [{"text": f"Ann met Bo {day}", "triple_list": [["Ann", "met", "Bo"]]} for day in range(20)]
    (tmp_path / "triples.json").write_text(json.dumps(records))
    script = """
import sys
from ontoloom.cli import main
sys.addaudithook(lambda event, details: event == "import" and details[0] == "torch" and sys.exit(7))
main()
"""
    command = [sys.executable, "-c", script, "train", "triples.json", "-o", "model"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert result.returncode == 7
    assert "Mentions: Entity 36.\nRelations: met 18." in result.stderr
