import random
import string

import numpy as np
import pytest
import torch
from corpus import knowledge, labelled, make_corpus, prepared

import ontoloom
from ontoloom.core.document import with_complete
from ontoloom.core.errors import UsageError
from ontoloom.methods.common.network import FloatGraph, load_weights
from ontoloom.methods.joint.network import JointNetwork
from ontoloom.models.weights import read_weights
from ontoloom.training.encoders import encoder_of
from ontoloom.training.substitution import Substitutes


def made_up(seed, size):
    """Texts in which only a graph can tell a drug from any other word; the people can be told without."""
    chance = random.Random(seed)
    words = ["".join(chance.choices(string.ascii_lowercase, k=3)) + "q" for _ in range(2 * size)]
    drugs, others = words[:size], words[size:]
    documents = []
    for drug, other in zip(drugs, others, strict=True):
        text = "Bo Hale saw {} and {}.".format(*chance.sample([drug, other], 2))
        documents.append(labelled(text, ("Person", "Bo Hale"), ("Drug", drug), relations=[(0, 1, "takes")]))
    return documents, "name,type\n" + "".join(f"{drug},pill\n" for drug in drugs)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, encoder):
    folder = tmp_path_factory.mktemp("informed")
    documents, vocabulary = made_up(0, 300)
    settings = {"epochs": 6, "batch_tokens": 150, "names": True, "branches": 1}
    ontoloom.train(documents, output=folder / "m", kg=knowledge(folder, vocabulary), encoder=encoder, settings=settings)
    return folder / "m"


def test_the_graph_can_be_swapped_or_left_out(folder, tmp_path):
    documents, vocabulary = made_up(1, 60)
    model = ontoloom.load(folder)
    assert model.manifest.config.knowledge.types == {"pill": "Drug"}
    without = ontoloom.evaluate(documents, model=model)
    swapped = ontoloom.evaluate(documents, model=model, kg=knowledge(tmp_path, vocabulary))
    assert swapped.mentions.per_type["Drug"].f1 > 90 > 75 > without.mentions.per_type["Drug"].f1
    assert swapped.relations.f1 > 90
    assert without.mentions.per_type["Person"].f1 == 100


def test_a_fact_records_what_it_was_shown(folder, tmp_path):
    kg = knowledge(tmp_path, "head,head_type,relation,tail\nabcq,pill,takes,rain\nOslo,city,near,Lima\n")
    model = ontoloom.load(folder)
    (relation,) = model.extract("Bo Hale saw abcq and defq.", kg=kg).relations
    assert relation.shown == (("abcq", "type", "pill"),)


def test_the_compiled_network_reads_trees_as_the_trained_one_does_in_any_batch(folder, tmp_path):
    documents, vocabulary = made_up(1, 30)
    model, kg = ontoloom.load(folder), knowledge(tmp_path, vocabulary)
    network = JointNetwork(encoder_of(folder, model.manifest).layers, 64, model.manifest.config).eval()
    load_weights(network, read_weights(folder, model.manifest))
    reader = model.extractor(kg=kg, facts=True)
    inputs = reader.features(list(reader.windows(documents[0], model.vocabulary.tokenizer(documents[0].text))))
    exact = FloatGraph(network.spans)(inputs)[1]
    rounding = np.abs(model.graphs["spans"](inputs)[1] - exact).max()
    for name in ("visible", "positions"):
        assert (
            np.abs(model.graphs["spans"](inputs | {name: np.ones_like(inputs[name])})[1] - exact).max() > 2 * rounding
        )
    assert list(model.stream(documents, kg=kg)) == [model.extract(document, kg=kg) for document in documents]


def test_a_graph_of_the_training_facts_gives_no_document_its_own_answer(encoder, tmp_path):
    texts = [("Bo Hale", "Lima"), ("Di Moss", "Lima"), ("Cy Reed", "Oslo")]
    documents = with_complete(
        labelled(f"{person} was born in {city}.", ("Person", person), ("City", city), relations=[(0, 1, "born_in")])
        for person, city in texts
    )
    rows = "".join(f"{person},Person,born_in,{city},City\n" for person, city in texts)
    kg = knowledge(tmp_path, f"head,head_type,relation,tail,tail_type\n{rows}Di Moss,Person,born_in,Cairo,City\n")
    run = prepared(documents[:2], documents[2:], {"branches": 4}, encoder=encoder, kg=kg)
    assert [[branch.fact for branch in example.window.branches] for example in run.examples] == [
        [("Lima", "type", "City")],
        [("Di Moss", "type", "Person"), ("Lima", "type", "City"), ("Di Moss", "born_in", "Cairo")],
    ]
    tokenizer, text = run.model.vocabulary.tokenizer, documents[2].text
    assert [len(own.guide(tokenizer, 1).hits(text, tokenizer(text))) for own in (kg, run.dev.kg)] == [2, 0]


def test_a_copy_has_the_graphs_names_under_the_same_labels(tmp_path):
    kg = knowledge(tmp_path, "name,type\nKidney Stones,ailment\nLima,city\n")
    text = "Gout, then ARF. Aspirin causes gout in Oslo."
    things = [("Disease", "Gout", "gout"), ("Disease", "ARF"), ("Drug", "Aspirin"), ("City", "Oslo")]
    document = labelled(text, *things, relations=[(2, 0, "causes")])
    substitutes = Substitutes(kg.index, {"ailment": "Disease"}, seed=0)
    (copy,) = {own.text: own for own in map(substitutes.copy, [document] * 20) if own != document}.values()
    assert [[copy.text[slice(*span)] for span in entity.mentions] for entity in copy.entities] == [
        ["Kidney stones", "kidney stones"],
        ["ARF"],
        ["Aspirin"],
        ["Oslo"],
    ]
    assert copy.relations == document.relations


def test_training_goes_on_from_a_model_with_or_without_a_graph(folder, tiny_folder, tmp_path):
    documents, vocabulary = made_up(2, 20)
    kg, documents = knowledge(tmp_path, vocabulary), with_complete(documents)
    assert prepared(documents, documents, start=folder, kg=kg).network.spans.hint.abs().sum() > 0
    assert torch.all(prepared(documents, documents, start=tiny_folder, kg=kg).network.spans.hint == 0)
    assert prepared(documents, documents, start=folder).model.manifest.config.knowledge is None


def test_a_method_that_cannot_use_a_graph_says_so(tmp_path):
    with pytest.raises(UsageError, match="Leave out --kg"):
        ontoloom.train(make_corpus(9), output=tmp_path / "m", method="types", kg=knowledge(tmp_path, "name\nLima\n"))
