"""The methods that learn from relation types alone, under one contract."""

import json
import shutil

import numpy as np
import pytest
import torch
from corpus import coarse, make_corpus, write_lines
from msgspec.structs import replace

import ontoloom
from ontoloom import Document, OntoloomError, Schema
from ontoloom.core.document import Complete
from ontoloom.core.schema import EntityType, RelationType
from ontoloom.methods.baselines.network import Cnn, Rnn
from ontoloom.methods.coarse.config import CnnConfig
from ontoloom.methods.coarse.examples import MAX_TOKENS
from ontoloom.methods.common.network import Dropout
from ontoloom.training.coarse import survey
from ontoloom.training.encoders import DEFAULT_ENCODER, load_encoder
from ontoloom.training.narrowing import narrowed
from ontoloom.training.settings import METHODS, Settings

COARSE_METHODS = sorted(METHODS.keys() - {"joint", "rkbert"})
BORN, LIVES, MARRIED = ("Person", "born_in", "City"), ("Person", "lives_in", "City"), ("Person", "married", "Person")
QUICK = {"epochs": 4, "batch_tokens": 120}


@pytest.fixture(scope="module", params=COARSE_METHODS)
def model(request, coarse_folder):
    loaded = ontoloom.load(coarse_folder(request.param))
    assert loaded.manifest.method == request.param
    return loaded


def test_it_learns_the_sets_of_unseen_texts(model):
    scores = ontoloom.evaluate(coarse(make_corpus(100, seed=1)), model=model).relation_types
    assert scores.accuracy >= 97
    assert set(scores.per_type) == {"Person.born_in.City", "Person.lives_in.City", "Person.married.Person"}


def test_a_result_does_not_depend_on_its_batch(model):
    texts = [document.text for document in make_corpus(40, seed=2)]
    for text, together in zip(texts, model.stream(texts, facts=False), strict=True):
        alone = model.extract(text, facts=False)
        assert alone.relation_types == together.relation_types
        assert [e.score for e in alone.type_evidence] == pytest.approx(
            [e.score for e in together.type_evidence], abs=2e-4
        )


def test_the_end_of_a_long_text_is_read(model):
    text = "The rain did not stop. " * 300 + "Ann Reed married Bo Hale."
    document = model.extract(text, facts=False)
    assert document.relation_types == [MARRIED]
    assert [text[slice(*evidence.span)] for evidence in document.type_evidence] == ["Ann Reed married Bo Hale."]
    assert document.symmetric == ("married",)


@pytest.mark.parametrize("text", ["", " \n", "\u200b", "🙂"])
def test_a_text_without_words_states_nothing(model, text):
    assert model.extract(text).relation_types == []


def test_a_schema_limits_and_renames_the_types(model):
    schema = Schema(
        (EntityType("Person"), EntityType("Town", same_as="City")),
        (RelationType("Person", "dwells in", "Town", same_as="lives_in"),),
    )
    document = model.extract("Cy Moss was born in Oslo and lives there.", schema=schema)
    assert document.relation_types == [("Person", "dwells in", "Town")]
    assert {relation for _, relation, _ in document.facts()} <= {"dwells in"}


def test_the_default_is_compiled_to_int8(coarse_folder):
    assert ontoloom.load(coarse_folder("types")).manifest.precision == "int8"


def test_full_relations_train_and_names_may_hold_dots_and_spaces(tmp_path, run):
    names = {"Person": "a.b", "City": "c d", "born_in": "x.y", "lives_in": "x"}
    data = write_lines(tmp_path / "data.jsonl", [document.renamed(names) for document in make_corpus(200)])
    assert run("train", data, "-o", "m", "--method", "cnn", "--set", "epochs=4").exit_code == 0
    scores = json.loads(run("evaluate", data, "--model", "m", "--json").stdout)["relation_types"]
    assert scores["accuracy"] >= 97
    assert set(scores["per_type"]) == {"[a.b].[x.y].c d", "[a.b].x.c d", "[a.b].married.[a.b]"}


def test_a_label_outside_the_schema_is_a_miss_and_is_named(coarse_folder, run, tmp_path):
    labelled = [Document("Ann Reed was born in Oslo.", relation_types=[BORN, ("City", "born_in", "Sea")])]
    result = run("evaluate", write_lines(tmp_path / "test.jsonl", labelled), "--model", coarse_folder("cnn"), "--json")
    scores = json.loads(result.stdout)["relation_types"]
    assert (scores["accuracy"], scores["precision"], scores["recall"]) == (0, 100, 50)
    assert "City.born_in.Sea" in result.stderr


def test_a_joint_model_is_scored_on_relation_types_too(tiny):
    scores = ontoloom.evaluate(coarse(make_corpus(60, seed=1)), model=tiny)
    assert scores.relation_types.f1 > 90
    assert "mentions" not in scores.to_dict()


def test_an_unlisted_type_is_false_only_where_it_is_complete(encoder):
    documents = [
        Document("a", relation_types=[BORN], complete=Complete(relations=("married",))),
        Document("b", relation_types=[LIVES, MARRIED], complete=Complete(relations=("born_in",))),
    ]
    config, examples = survey(CnnConfig, documents, load_encoder(encoder).vocabulary.tokenizer, Settings(), 64)
    assert config.triples == (BORN, LIVES, MARRIED)
    assert [example.known.tolist() for example in examples] == [[True, False, True], [True, True, True]]


def test_labels_of_a_long_text_reach_the_window_that_states_them(tmp_path):
    documents = [replace(d, text="The rain did not stop. " * 4 + d.text) for d in coarse(make_corpus(200))]
    model = ontoloom.train(documents, output=tmp_path / "m", method="cnn", settings=QUICK | {"window": 16})
    assert model.extract("The rain did not stop. The rain did not stop.").relation_types == []
    assert model.extract("The rain did not stop. Di Moss married Bo Reed.").relation_types == [MARRIED]


def test_a_text_too_long_for_one_set_of_labels_is_refused(tmp_path):
    documents = [Document("rain " * (MAX_TOKENS + 1), "book", relation_types=[BORN])]
    with pytest.raises(OntoloomError, match=r"book: 20,001 tokens .* Label it in parts"):
        ontoloom.train(documents, dev=documents, output=tmp_path / "m", method="cnn")


def test_types_learns_on_from_an_earlier_model(coarse_folder, tmp_path):
    documents = [d for d in coarse(make_corpus(60, seed=3)) if BORN not in d.relation_types]
    settings = {"epochs": 1, "batch_tokens": 4000}
    model = ontoloom.train(documents, output=tmp_path / "m", start=coarse_folder("types"), settings=settings)
    assert model.manifest.config.triples == (LIVES, MARRIED)
    assert ontoloom.evaluate(documents, model=model).relation_types.accuracy >= 95


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--method", "lstm"], "Use one of joint, types, rkbert, seq2seq, cnn, rnn"),
        (["--method", "cnn", "--set", "orderings=2"], "no setting 'orderings' for cnn"),
        (["--method", "rnn", "--encoder", "x"], "Leave out --encoder"),
        (["--method", "seq2seq", "--set", "root=Sea"], "Set root to one of Person, City"),
        (["--method", "seq2seq", "--set", "orderings=3"], "2 entity types to start from"),
        (["--method", "seq2seq", "--set", "keep=2"], "Raise orderings"),
        (["--from", "general"], "general is a joint model"),
    ],
)
def test_wrong_usage_is_explained(run, tmp_path, options, message):
    result = run("train", write_lines(tmp_path / "data.jsonl", coarse(make_corpus(20))), "-o", "m", *options)
    assert result.exit_code == 2
    assert message in result.stderr


def test_damaged_weights_are_named(coarse_folder, tmp_path):
    folder = shutil.copytree(coarse_folder("cnn"), tmp_path / "m")
    (folder / "weights.safetensors").write_bytes(b"half")
    with pytest.raises(OntoloomError, match=r"weights\.safetensors: missing or damaged"):
        ontoloom.load(folder)


@pytest.mark.parametrize("network", [Cnn, Rnn])
def test_padding_changes_no_score(network):
    torch.manual_seed(0)
    reader, vectors, shapes = network(20, 3).eval(), torch.randn(1, 9, 20), torch.zeros(1, 9, dtype=torch.long)
    padded = reader.logits(vectors, shapes, (torch.arange(9) < 5).float()[None])[0]
    assert torch.allclose(padded, reader.logits(vectors[:, :5], shapes[:, :5], None)[0], atol=1e-5)


def test_dropout_drops_a_tenth_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = Dropout()(torch.ones(333, 301))
    assert (dropped == 0).float().mean() == pytest.approx(0.1, abs=0.005)
    assert dropped.mean() == pytest.approx(1, abs=0.005)


def test_a_narrowed_encoder_computes_nearly_the_same():
    encoder = load_encoder(DEFAULT_ENCODER, layers=1)
    texts = [document.text for document in make_corpus(120)]
    *samples, other = map(encoder.vocabulary.tokenizer, texts)
    vectors = torch.from_numpy(encoder.vocabulary.encoder_inputs([other])["vectors"])

    def states():
        return encoder.layers.eval()(inputs_embeds=vectors)[0].detach().numpy()

    before = states()
    assert narrowed(encoder, 512, samples).source.config["intermediate_size"] == 512
    assert encoder.layers.encoder.layer[0].output.dense.in_features == 512
    assert np.linalg.norm(states() - before) < 0.1 * np.linalg.norm(before)
