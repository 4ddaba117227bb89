"""Triples from attention, and the picture of it."""

import json
import re
import shutil

import numpy as np
import pytest
from corpus import coarse, make_corpus, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom import Document, Graph, Schema
from ontoloom.core.document import Entity, Relation
from ontoloom.methods.coarse.affinities import Text, affinities
from ontoloom.methods.coarse.config import Grounding
from ontoloom.methods.coarse.triples import Attended, Candidate, Scene, chunk_weights, links
from ontoloom.metrics.noise import Noise
from ontoloom.metrics.overlap import overlap_scores
from ontoloom.metrics.scores import OverlapScores
from ontoloom.models.folder import read_manifest, write_manifest
from ontoloom.runtime.parsing import Chunk, Parse
from ontoloom.training.grounding import with_best_head

WORKS = ("Person", "works_for", "Firm")


def candidate(number, kind="NOUN", word="thing"):
    return Candidate((number, number + 1), (0, 9), f"name{number}", kind, f"{kind} {word}")


def test_the_appendix_by_hand():
    # "the drug causes ulcers": the -> drug -> causes <- ulcers
    parse = Parse(
        None,
        None,
        np.array([1, 2, 2, 2]),
        np.array([True, False, False, False]),
        None,
        [],
        [],
        [],
        [Chunk(0, 2, 1), Chunk(3, 4, 3)],
    )
    the, drug, ulcers = 2 * 0.1 + 0.2, 2 * 0.2 + 0.1 + 0.3, 2 * 0.4 + 0.3
    assert chunk_weights(np.array([[0.1, 0.2, 0.3, 0.4]]), parse)[0] == pytest.approx([the + 2 * drug, 2 * ulcers])


def test_the_two_heaviest_chunks_of_the_chosen_head_are_the_ends():
    scene = Scene([candidate(n) for n in range(3)], [Attended(WORKS, 1.0, np.array([[5, 3, 1], [1, 3, 5]]))])
    for head, ends in ((0, ("name0", "name1")), (1, ("name1", "name2"))):
        (link,) = links(scene, Grounding(head, {}))
        assert (link.head.name, link.tail.name) == ends


def test_one_chunk_gives_no_triple():
    for candidates in ([], [candidate(0)], [candidate(0), candidate(0)]):
        assert not list(
            links(Scene(candidates, [Attended(WORKS, 1.0, np.ones((1, len(candidates))))]), Grounding(0, {}))
        )


def test_affinities_choose_the_ends_and_tell_head_from_tail():
    person, firm, weather = candidate(2, "PERSON"), candidate(1, "ORG"), candidate(0)
    texts = [Text({"Person", "Firm"}, [person, firm, weather]), Text({"Person"}, [person, weather])] * 20
    texts += [Text({"Firm"}, [firm, weather])] * 20
    scene = Scene([weather, firm, person], [Attended(WORKS, 1.0, np.array([[3, 1, 1]]))])
    (link,) = links(scene, Grounding(0, affinities(texts)))
    assert (link.head, link.tail) == (person, firm)


def test_dev_chooses_the_head():
    scene = Scene([candidate(n) for n in range(3)], [Attended(WORKS, 1.0, np.array([[9, 9, 0], [1, 0, 1], [9, 9, 0]]))])
    entities = [Entity("Person", "a", ((0, 1),)), Entity("Firm", "b", ((2, 3),))]
    dev = [Document("abcdefghi", entities=entities, relations=[Relation(0, 1, "works_for")])]
    assert with_best_head(Grounding(None, {}), dev, [[scene]]).head == 1
    assert with_best_head(Grounding(None, {}), [], []).head is None


def test_overlap_ignores_direction_but_not_the_relation():
    def document(*relations):
        entities = [Entity("T", "", (span,)) for span in ((0, 4), (5, 9), (3, 5), (9, 10))]
        return Document("0123456789", entities=entities, relations=[Relation(*relation) for relation in relations])

    predicted = document((1, 2, "r"), (0, 3, "r"), (0, 1, "s"), (0, 2, "r"))
    assert overlap_scores([document((0, 1, "r"))], [predicted]) == OverlapScores(50, 25, 4)


@pytest.mark.parametrize("method", ["types", "seq2seq", "rnn"])
def test_facts_come_from_coarse_labels_alone(parser, coarse_folder, method):
    model = ontoloom.load(coarse_folder(method))
    text = "The rain did not stop.\n\nAnn Reed was born in New Delhi."
    document = model.extract(text)
    assert document.facts() == [("Ann Reed", "born_in", "New Delhi")]
    assert [(e.type, text[slice(*e.mentions[0])]) for e in document.entities] == [
        ("Person", "Ann Reed"),
        ("City", "New Delhi"),
    ]
    assert text[slice(*document.relations[0].evidence[0])] == "Ann Reed was born in New Delhi."
    named = [document for document in make_corpus(60, seed=1) if "painter" not in document.text]
    assert ontoloom.evaluate(named, model=model).triples.triples > 90


def test_a_sea_of_emoji_between_two_names_is_not_parsed(parser, coarse_folder):
    document = ontoloom.load(coarse_folder("types")).extract(f"Ann Reed married {'🙂' * 1_100_000} Di Moss.")
    assert document.relation_types == [("Person", "married", "Person")]
    assert all(document.text[slice(*e.mentions[0])] == e.name for e in document.entities)


def test_build_makes_a_graph(parser, coarse_folder, run, tmp_path):
    data = write_lines(
        tmp_path / "texts.jsonl", [Document("Ann Reed married Di Moss."), Document("Di Moss married Ann Reed.")]
    )
    assert run("build", data, "--model", coarse_folder("types")).exit_code == 0
    with Graph("graph.db") as graph:
        assert [(f.head.name, f.relation, f.tail.name, f.documents) for f in graph.facts()] == [
            ("Ann Reed", "married", "Di Moss", 2)
        ]


def test_build_judges_an_edge_as_schema_does(parser, coarse_folder, tmp_path):
    folder = shutil.copytree(coarse_folder("types"), tmp_path / "model")
    noise = Noise((0.7,), (1, 900), (100, 1), (("Person", "married", "Person", 1000, 100),))
    write_manifest(folder, replace(read_manifest(folder), noise=noise))
    documents = [Document("Ann Reed, Cy Hale, Bo Reed and Bo Moss married Di Moss.")]
    with ontoloom.build(documents, output=tmp_path / "graph.db", model=folder) as graph:
        assert next(graph.facts()).score < 0.7
    built, found = Schema.load(tmp_path / "graph.schema.yaml"), ontoloom.find_schema(documents, model=folder)
    assert built.relation_types[0].confidence == found.relation_types[0].confidence


def test_without_the_parser_types_are_given_and_build_says_what_it_needs(coarse_folder, run, tmp_path, monkeypatch):
    folder, data = (
        coarse_folder("types"),
        write_lines(tmp_path / "texts.jsonl", [Document("Ann Reed married Di Moss.")]),
    )
    monkeypatch.setattr("ontoloom.models.model.has_parser", lambda: False)
    extracted, built = run("extract", data, "--model", folder), run("build", data, "--model", folder)
    assert json.loads(extracted.stdout)["relation_types"] == [["Person", "married", "Person"]]
    assert "entities" not in json.loads(extracted.stdout)
    assert (extracted.exit_code, built.exit_code) == (0, 1)
    assert all(".[parse]" in result.stderr for result in (extracted, built))
    assert not (tmp_path / "graph.db").exists()


def test_the_picture_shades_the_words_and_keeps_them_text(coarse_folder, run, tmp_path):
    text = "Ann Reed married <b>Di Moss."
    data = write_lines(tmp_path / "texts.jsonl", coarse([Document(text, "<i>")]))
    result = run("extract", data, "--model", coarse_folder("types"), "--attention", "page.html")
    (evidence,) = json.loads(result.stdout)["type_evidence"]
    page = (tmp_path / "page.html").read_text()
    quote = re.search("<blockquote>(.*)</blockquote>", page)[1]
    assert re.sub("<.*?>", "", quote) == text.replace("<", "&lt;").replace(">", "&gt;")
    weights = np.array([weight for *_, weight in evidence["attention"]])
    assert [*map(float, re.findall(r"--weight: ([\d.]+)", quote))] == pytest.approx(weights / weights.max(), abs=0.01)
    assert "<i>" not in page


def test_the_picture_overwrites_nothing_else_and_needs_attention(coarse_folder, run, tmp_path):
    (page := tmp_path / "mine.html").write_text("mine")
    data = write_lines(tmp_path / "texts.jsonl", [Document("Ann Reed married Di Moss.")])
    assert run("extract", data, "--model", coarse_folder("types"), "--attention", page).exit_code == 2
    assert page.read_text() == "mine"
    assert "no attention" in run("extract", data, "--model", coarse_folder("cnn"), "--attention", "new.html").stderr
