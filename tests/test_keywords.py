"""Labelling sentences by the keywords on the path between two entities."""

import json
import re

import pytest

pytestmark = pytest.mark.usefixtures("parser")

KEYWORDS = """
- {types: [Disease, Chemical], keywords: [Cause]}
- {types: [Chemical, Chemical], keywords: [inhibits]}
"""
NAMES = {"Aspirin": "Chemical", "aspirin": "Chemical", "heparin": "Chemical", "ulcers": "Disease", "Ulcers": "Disease"}


def convert(run, folder, title, abstract, keywords=KEYWORDS):
    mentions = [
        f"7\t{found.start()}\t{found.end()}\t{found[0]}\t{NAMES[found[0]]}\t{found[0].lower()}\n"
        for found in re.finditer("|".join(NAMES), f"{title} {abstract}")
    ]
    (folder / "abstracts.txt").write_text(f"7|t|{title}\n7|a|{abstract}\n{''.join(mentions)}")
    (folder / "keywords.yaml").write_text(keywords)
    return run("convert", "abstracts.txt", "--keywords", "keywords.yaml")


def test_only_a_keyword_on_the_path_gives_a_label(run, tmp_path):
    sentences = {
        "Ulcers are caused by aspirin.": [["Chemical", "to", "Disease"]],
        "Aspirin inhibits heparin.": [["Chemical", "to", "Chemical"]],
        "Aspirin prevents ulcers, which cause pain.": [],
        "Aspirin inhibits ulcers.": [],
        "Aspirin inhibits aspirin.": [],
        "Nothing else was found.": [],
    }
    title, *others = sentences
    result = convert(run, tmp_path, title, " ".join(others))
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert {line["text"]: line["relation_types"] for line in lines} == sentences
    assert (lines[1]["id"], lines[1]["symmetric"]) == ("7:2", ["to"])
    assert "2 of 6 sentences" in result.stderr


def test_a_type_that_the_data_lacks_is_named(run, tmp_path):
    result = convert(run, tmp_path, "Aspirin.", "Ulcers.", "- {types: [Drug, Disease], keywords: [cause]}")
    assert "No entity has the type Drug. The data has Chemical, Disease." in result.stderr


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ("Chemical: cause", "Write a line per pair"),
        ("- {types: [Chemical], keywords: [cause]}", "`$[0].types`"),
        ("- {types: [A, B], keywords: [lead to]}", "entry 1: 'lead to' is not one word"),
    ],
)
def test_a_bad_keyword_file_is_explained(run, tmp_path, keywords, message):
    result = convert(run, tmp_path, "Aspirin.", "Ulcers.", keywords)
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: keywords.yaml")
    assert message in result.stderr
