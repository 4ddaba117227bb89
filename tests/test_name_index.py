import os
from pathlib import Path

import pytest
from corpus import knowledge
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ontoloom import KnowledgeGraph
from ontoloom.core.abbreviations import defined_in

NAMES = [
    "Failure, Renal", "Failure, Renal, Acute", "Failure", "Parkinson Disease", "ALL", "IL-6", "Headaches", "Psychosis",
    "Allergy", "Sjögren syndrome", "Straße", "C++", "AIDS", "肾炎", "间质性肾炎", "维生素B12", "İzmir",
]  # fmt: skip


def listing(names):
    return "name\n" + "".join(f'"{name}"\n' for name in names)


@pytest.fixture(scope="module")
def kg(tmp_path_factory):
    return knowledge(tmp_path_factory.mktemp("kg"), listing(NAMES))


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Acute renal failure, then failure.", {"Acute renal failure": "Failure, Renal, Acute", "failure": "Failure"}),
        ("RENAL\nFAILURES", {"RENAL\nFAILURES": "Failure, Renal"}),
        ("See Failure, Renal.", {"Failure, Renal": "Failure, Renal"}),
        ("It was renal. Failure came", {"Failure": "Failure"}),
        ("adrenal failure", {"failure": "Failure"}),
        ("Parkinson’s disease", {"Parkinson’s disease": "Parkinson Disease"}),
        ("All had ALL, and all got hearing aids.", {"ALL": "ALL"}),
        ("IL6 and IL 6, but not IL-60, IL-6R or sIL-6", {"IL6": "IL-6", "IL 6": "IL-6"}),
        (
            "a headache, psychoses, allergies",
            {"headache": "Headaches", "psychoses": "Psychosis", "allergies": "Allergy"},
        ),
        ("İİ 😀 STRASSE in Izmir", {"STRASSE": "Straße", "Izmir": "İzmir"}),
        ("Sjo\u0308gren syndrome", {"Sjo\u0308gren syndrome": "Sjögren syndrome"}),
        ("C or C++", {"C++": "C++"}),
        (
            "慢性间质性肾炎是肾炎，缺维生素Ｂ12。",
            {"间质性肾炎": "间质性肾炎", "肾炎": "肾炎", "维生素Ｂ12": "维生素B12"},
        ),
        ("肾，炎", {}),
        ("", {}),
    ],
)
def test_the_longest_names_are_found_as_whole_words(kg, text, found):
    assert [(text[slice(*match.span)], match.concepts[0].name) for match in kg.find(text)] == list(found.items())


PHRASES = st.lists(st.sampled_from(["red", "oak", "tree", "redoak"]), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sets(PHRASES, min_size=1, max_size=8), st.lists(PHRASES, max_size=6).map(" ".join))
def test_matching_agrees_with_trying_every_span(tmp_path, names, text):
    words, expected = text.split(), []
    while words:
        length = next((n for n in range(len(words), 0, -1) if " ".join(words[:n]) in names), 0)
        expected += [" ".join(words[:length])] * bool(length)
        del words[: length or 1]
    assert [text[slice(*match.span)] for match in knowledge(tmp_path, listing(names)).find(text)] == expected


def test_the_index_is_built_once_and_again_when_the_file_changes(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOLOOM_CACHE", str(tmp_path / "cache"))
    built = knowledge(tmp_path, "Drug,Disease\nAspirin,Gout\n")
    with monkeypatch.context() as patch:
        patch.delattr("ontoloom.knowledge.cache.gather")
        assert KnowledgeGraph(tmp_path / "kg.csv").find("aspirin, gout") == built.find("aspirin, gout") != []

    before = (tmp_path / "kg.csv").stat()
    (tmp_path / "kg.csv").write_text("Drug,Disease\nAspirin,Acne\n")
    os.utime(tmp_path / "kg.csv", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert KnowledgeGraph(tmp_path / "kg.csv").lookup("acne")
    (index,) = (tmp_path / "cache/knowledge").iterdir()
    assert index.parent.stat().st_mode & 0o077 == 0
    index.write_bytes(index.read_bytes()[:1000])
    assert KnowledgeGraph(tmp_path / "kg.csv").lookup("acne")


def test_a_graph_works_without_a_cache(tmp_path, monkeypatch, caplog):
    Path(tmp_path / "file").touch()
    monkeypatch.setenv("ONTOLOOM_CACHE", str(tmp_path / "file"))
    assert knowledge(tmp_path, listing(["Gout"])).lookup("gout")
    assert "cannot be kept" in caplog.text


def test_abbreviations_that_a_text_defines():
    text = "In acute renal failure (ARF), as in an overactive bladder (OAB; see (Fig) and (n = 3)), ARF (XY) rose."
    assert {short: text[slice(*span)] for short, span in defined_in(text).items()} == {
        "ARF": "acute renal failure",
        "OAB": "overactive bladder",
    }
