import dataclasses
import json
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
import torch
from corpus import TINY_SETTINGS, make_corpus, prepared, write_lines
from msgspec.structs import replace
from safetensors.torch import load_file

import ontoloom
from ontoloom import Document
from ontoloom.core.document import Complete, Entity, Negatives, with_complete
from ontoloom.core.errors import InputError, UsageError
from ontoloom.models.folder import STARTERS, read_manifest
from ontoloom.training.data import split_dev
from ontoloom.training.encoders import DEFAULT_ENCODER, check_script, load_encoder
from ontoloom.training.loop import Checkpoint, fit
from ontoloom.training.settings import Schedule


def fitted_weights(encoder, path, seed):
    documents = with_complete(make_corpus(30))
    torch.manual_seed(0)
    run = prepared(documents, documents[:5], encoder=encoder)
    fit(run.task, Schedule(2, 200, 1e-3, seed), Checkpoint(path, "run", 60))
    return run.network.state_dict()


def same(one, other):
    return all(torch.equal(one[name], other[name]) for name in one)


def test_the_compiled_model_has_learned_the_corpus(tiny):
    scores = ontoloom.evaluate(make_corpus(100, seed=1), model=tiny)
    assert scores.mentions.f1 > 95
    assert scores.relations.f1 > 90
    assert (tiny.manifest.precision, tiny.manifest.languages) == ("int8", ("English",))


def test_several_relations_per_pair_across_sentences_and_symmetric_ones(tiny):
    assert [kind for _, kind, _ in tiny.extract("Bo Hale was born in Lima and lives there.").facts()] == [
        "born_in",
        "lives_in",
    ]
    (across,) = tiny.extract("Bo Hale is a painter. The painter lives in Lima.").relations
    assert (across.type, across.evidence) == ("lives_in", ((0, 21), (22, 48)))
    (married,) = tiny.extract("Bo Hale married Di Moss.").relations
    assert married.symmetric


def test_a_model_folder_is_self_contained(tiny, tiny_folder, tmp_path):
    moved = shutil.copytree(tiny_folder, tmp_path / "moved")
    assert ontoloom.load(moved).extract("Bo Hale married Di Moss.") == tiny.extract("Bo Hale married Di Moss.")
    assert "married (symmetric)" in (moved / "README.md").read_text()
    assert {path.suffix for path in moved.iterdir()} == {".json", ".md", ".onnx", ".safetensors"}
    assert not any(str(tiny_folder.parents[1]).encode() in path.read_bytes() for path in moved.iterdir())


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("model.json", json.dumps({"format_version": 99}), "Upgrade"),
        *((name, "{", name) for name in ("model.json", "spans.onnx", "words.safetensors", "tokenizer.json")),
    ],
)
def test_a_newer_or_damaged_model_is_named(tiny_folder, tmp_path, name, content, cause):
    folder = shutil.copytree(tiny_folder, tmp_path / "model")
    (folder / name).write_text(content)
    with pytest.raises(InputError, match=cause):
        ontoloom.load(folder)


def test_a_model_loads_by_its_name_on_the_hub(tiny, tiny_folder, tmp_path, monkeypatch):
    commit, repository = "a" * 40, tmp_path / "models--lab--tiny"
    shutil.copytree(tiny_folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert ontoloom.load("lab/tiny").extract("Bo Hale married Di Moss.") == tiny.extract("Bo Hale married Di Moss.")
    with pytest.raises(InputError, match="MiniLM-L6-v2: cannot be loaded"):
        ontoloom.load("general")


def test_entities_alone_can_be_learned_from_long_texts(encoder, tmp_path):
    documents = []
    for seed in range(12):
        text, entities = "", []
        for part in make_corpus(25, seed):
            entities += [replace(e, mentions=(tuple(at + len(text) for at in e.mentions[0]),)) for e in part.entities]
            text += part.text + " "
        documents.append(Document(text, entities=entities))
    model = ontoloom.train(documents, output=tmp_path / "m", encoder=encoder, settings=TINY_SETTINGS | {"window": 32})
    assert ontoloom.evaluate(documents, model=model).mentions.f1 > 90
    assert model.extract(documents[0]).relations == []


def test_a_killed_run_resumes_to_the_very_same_model(tiny_folder, encoder, tmp_path):
    data = write_lines(tmp_path / "data.jsonl", make_corpus(300))
    command = [sys.executable, "-m", "ontoloom", "train", data, "-o", tmp_path / "m", "--encoder", encoder]
    command += [f"--set={key}={value}" for key, value in TINY_SETTINGS.items()]
    with subprocess.Popen([*command, "--set=checkpoint_seconds=0.5"], stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "m.partial/checkpoint.pt").exists() and process.poll() is None:
            time.sleep(0.05)
        process.kill()
    assert process.returncode == -signal.SIGKILL
    assert not (tmp_path / "m").exists()
    messages = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    assert "Resuming" in messages
    assert f"Epoch {TINY_SETTINGS['epochs']} of" in messages
    assert same(load_file(tmp_path / "m/weights.safetensors"), load_file(tiny_folder / "weights.safetensors"))
    assert not (tmp_path / "m.partial").exists()


def test_the_seed_decides_the_result(encoder, tmp_path):
    first, again, other = (
        fitted_weights(encoder, tmp_path / name, seed) for name, seed in zip("abc", (1, 1, 2), strict=True)
    )
    assert same(first, again)
    assert not same(first, other)


@pytest.mark.parametrize(("fall", "best"), [(3, 3), (0.5, 4)])
def test_the_best_epoch_is_kept_unless_the_last_is_as_good_but_for_noise(encoder, tmp_path, fall, best):
    documents = with_complete(make_corpus(20))
    run = prepared(documents, documents, encoder=encoder)
    seen = []

    def falling_score():
        seen.append({name: value.cpu().clone() for name, value in run.network.state_dict().items()})
        return 10 - fall * len(seen)

    task = dataclasses.replace(run.task, dev_score=falling_score)
    assert fit(task, Schedule(4, 200, 1e-3, 0), Checkpoint(tmp_path / "c", "run", 60))["best_epoch"] == best
    assert same(run.network.state_dict(), seen[best - 3])
    assert not same(seen[0], seen[1])


def test_a_lossy_int8_gives_way_to_float(tiny_folder, tmp_path, monkeypatch, caplog):
    """Also: learning on from a model, into an earlier model's folder that holds a file of the user's."""
    monkeypatch.setattr("ontoloom.training.quantising._WEIGHT_LIMIT", 0.51)
    output = shutil.copytree(tiny_folder, tmp_path / "m")
    (output / "notes.txt").write_text("mine")
    model = ontoloom.train(make_corpus(200), output=output, start=tiny_folder, settings={"epochs": 1})
    assert model.manifest.precision == "float32"
    assert "keeps float32" in caplog.text
    assert ontoloom.evaluate(make_corpus(50, seed=1), model=model).relations.f1 > 80
    assert (output / "notes.txt").read_text() == "mine"


def test_a_starters_float_weights_are_rebuilt_for_other_labels(general):
    text = "Marie Curie was born in Warsaw, Poland, and married Pierre Curie in 1895."
    found = general.extract(text)
    documents = with_complete([replace(found, entities=[*found.entities, Entity("Aardvark", "in", ((21, 23),))])])
    run = prepared(documents, documents, start="general")
    run.network.eval()
    assert run.model.manifest.config.entity_types != read_manifest(STARTERS / "general").config.entity_types
    scores = ontoloom.evaluate(
        [found], model=run.model.configured(relation_threshold=general.manifest.config.relation_threshold / 2)
    )
    assert (scores.mentions.recall, scores.relations.recall) == (100, 100)
    assert scores.relations.precision > 50


def test_unknown_labels_are_not_taught_as_false(encoder):
    """The loss pushes an unlisted label down only where its type is complete, or it is denied."""
    full = with_complete(make_corpus(20))
    sample = next(document for document in full if document.relations)
    silent = replace(sample, relations=[], complete=Complete(("City", "Person")))
    denied = replace(silent, negatives=Negatives(relations=tuple(sample.relations)))
    run = prepared([*full, replace(sample, relations=[]), silent, denied], full, encoder=encoder)

    def push(row):
        run.network.zero_grad()
        batch = run.task.collate([row], np.random.default_rng(0))
        run.network({name: torch.from_numpy(array) for name, array in batch.items()}).backward()
        return float(run.network.pairs.relation.bias.grad.sum())

    assert push(21) == 0
    assert push(20) > 0
    assert push(22) > 0


@pytest.mark.parametrize("lone", [True, False])
def test_a_model_of_lone_sentences_reads_them_one_at_a_time(encoder, lone):
    documents = with_complete(d for d in make_corpus(60) if not lone or "painter" not in d.text)
    run = prepared(documents, documents, encoder=encoder)
    assert run.model.manifest.config.by_sentence == lone


def test_dev_is_split_by_text():
    train, dev = split_dev(with_complete(make_corpus(200)), seed=0)
    assert len(train) + len(dev) == 200
    assert dev
    assert not {document.text for document in train} & {document.text for document in dev}


@pytest.mark.parametrize(
    ("text", "suggestion"),
    [
        ("阿司匹林可导致胃溃疡和出血。", "bert-base-chinese"),
        ("Аспирин вызывает язву желудка.", "multilingual"),
    ],
)
def test_an_encoder_that_cannot_read_the_script_is_refused(text, suggestion):
    with pytest.raises(InputError, match=suggestion):
        check_script(load_encoder(DEFAULT_ENCODER, layers=1), [text])


@pytest.mark.parametrize(
    ("documents", "options", "error", "cause"),
    [
        ([Document("No labels.")], {}, InputError, "no entities"),
        ([Document("Bo", entities=[Entity("Person", "Bo", ((0, 2),))])], {}, InputError, "two or more"),
        (make_corpus(9), {"settings": {"epoch": 3}}, UsageError, "epochs"),
        (make_corpus(9), {"settings": {"epochs": "0"}}, UsageError, "epochs"),
        (make_corpus(9), {"method": "magic"}, UsageError, "joint"),
        (make_corpus(9), {}, UsageError, "is not a model"),
    ],
)
def test_a_run_that_cannot_work_is_refused_at_once(tmp_path, documents, options, error, cause):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(error, match=cause):
        ontoloom.train(documents, output=tmp_path, **options)
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.txt"]
