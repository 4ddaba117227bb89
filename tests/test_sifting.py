"""Schemas that stay right as the corpus grows, and samples of a corpus."""

import random
import re
import shutil

import numpy as np
import pytest
from corpus import make_corpus, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom import Document, Schema
from ontoloom.core.document import TypeEvidence
from ontoloom.core.edges import with_complete_edges
from ontoloom.core.schema import RelationType
from ontoloom.graph.tally import tally
from ontoloom.jobs.sampling import Sample, unseen
from ontoloom.metrics.noise import KEEP, Noise
from ontoloom.models.folder import read_manifest, write_manifest

EDGES = [("hub", f"r{number}", f"t{number}") for number in range(20)]


def simulate(size, stated_edges, seed):
    """Texts with one edge each, and a model that adds a stray one to 3% of them, as a rule less surely."""
    chance = random.Random(seed)
    labelled, predicted = [], []
    for number in range(size):
        edge, stray, text = chance.choice(stated_edges), chance.choice(EDGES), f"text {number}"
        evidence = [TypeEvidence(edge, 1 - 0.5 * chance.random() ** 30, (0, len(text)))]
        if chance.random() < 0.03 and stray != edge:
            evidence.append(TypeEvidence(stray, 1 - 0.5 * chance.random() ** 2, (0, len(text))))
        labelled.append(Document(text, relation_types=[edge]))
        predicted.append(Document(text, type_evidence=tuple(evidence)))
    return with_complete_edges(labelled), predicted


@pytest.fixture(scope="module")
def noise():
    return Noise.measure(*simulate(4000, EDGES, seed=0), symmetric=())


def kept(noise, predicted):
    return {edge for edge, confidence in noise.confidence(tally(predicted)[1]).items() if confidence >= KEEP}


@pytest.mark.parametrize("size", [100, 3000, 60_000])
def test_stray_errors_never_fill_the_schema(noise, size):
    predicted = simulate(size, EDGES[:5], seed=1)[1]
    assert kept(noise, predicted) == set(EDGES[:5])
    assert size < 3000 or len(tally(predicted)[1]) == len(EDGES)


def test_a_rare_edge_stands_out_from_the_noise(noise):
    assert EDGES[5] in kept(noise, simulate(20_000, EDGES[:5] * 20 + EDGES[5:6], seed=1)[1])


def test_one_sure_text_is_enough_for_its_own_schema(noise):
    assert noise.confidence({EDGES[0]: [0.999]})[EDGES[0]] > 0.99


def test_a_passage_counts_once_however_often_it_is_repeated():
    predicted = simulate(1, EDGES, seed=0)[1]
    assert tally(predicted * 1000)[0] == tally(predicted)[0]


def test_schema_shows_count_confidence_and_examples(coarse_folder, run, tmp_path):
    texts = {document.text for document in make_corpus(80, seed=4)}
    data = write_lines(tmp_path / "texts.jsonl", map(Document, sorted(texts)))
    assert run("schema", data, "--model", coarse_folder("types"), "-o", "schema.yaml").exit_code == 0
    schema = Schema.load("schema.yaml")
    assert schema == ontoloom.find_schema(data, model=coarse_folder("types"))
    married = next(kind for kind in schema.relation_types if kind.relation == "married")
    assert (married.count, married.symmetric) == (sum("married" in text for text in texts), True)
    assert married.confidence > 0.95
    assert len(married.examples) == 3
    assert all("married" in example for example in married.examples)
    assert {kind.name for kind in schema.entity_types} == {"Person", "City"}


def test_build_sets_doubtful_types_apart_and_keeps_their_facts(tiny_folder, run, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    edges = ("Person", "born_in", "City", 9000, 0), ("Person", "married", "Person", 20, 20)
    write_manifest(folder, replace(read_manifest(folder), noise=Noise((), (9000,), (20,), edges)))
    documents = [
        d for d in make_corpus(200, seed=5) if d.text.endswith(".") and "born" in d.text and "lives" not in d.text
    ]
    data = write_lines(tmp_path / "texts.jsonl", [*documents, Document("Ann Reed married Bo Hale.")])
    assert run("build", data, "--model", folder).exit_code == 0
    schema = Schema.load("graph.schema.yaml")
    assert [kind.relation for kind in schema.relation_types] == ["born_in"]
    assert [kind.relation for kind in schema.doubtful_relation_types] == ["married"]
    assert schema == ontoloom.find_schema(data, model=folder)
    assert "married" in (tmp_path / "graph.html").read_text()
    assert ontoloom.load(folder).extract("Ann Reed married Bo Hale.", schema=schema).facts() == []


def test_a_sample_is_seeded_and_drawn_from_the_whole_corpus():
    documents = [Document(str(number)) for number in range(5000)]
    sample = Sample(200, seed=1)
    drawn = sample(iter(documents))
    assert (len(set(drawn)), sample.among) == (200, 5000)
    assert drawn == Sample(200, seed=1)(documents) != Sample(200, seed=2)(documents)
    assert np.mean([int(document.text) for document in drawn]) == pytest.approx(2500, abs=300)


def test_the_unseen_part_of_a_schema_is_estimated_well():
    random = np.random.default_rng(0)
    weights = 1 / np.arange(1, 101) ** 1.2
    corpus = random.choice(100, 20_000, p=weights / weights.sum())
    estimates, truths = [], []
    for _ in range(40):
        seen, counts = np.unique(random.choice(corpus, 400, replace=False), return_counts=True)
        found = Schema((), tuple(RelationType("a", str(n), "b", int(c)) for n, c in zip(seen, counts, strict=True)))
        estimates.append(unseen(found, 400 / len(corpus)))
        truths.append((len(set(corpus)) - len(seen), 1 - np.isin(corpus, seen).mean()))
    assert np.mean(estimates, 0) == pytest.approx(np.mean(truths, 0), rel=0.3)


def test_the_command_reports_on_its_sample(coarse_folder, run, tmp_path):
    data = write_lines(tmp_path / "texts.jsonl", make_corpus(300))
    result = run("schema", data, "--model", coarse_folder("types"), "--sample", 20)
    assert re.search(
        r"A sample of 20 of the 300 documents\. Still unseen, by estimate: \d relation types", result.stderr
    )
    assert sum(map(int, re.findall(r"tail: \w+\n  count: (\d+)", result.stdout))) <= 40
    assert run("schema", data, "--sample", 0).exit_code == 2
