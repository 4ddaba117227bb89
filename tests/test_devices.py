"""What `--device cuda` runs is the PyTorch network. Here it runs on the GPU if there is one, else on the CPU."""

import dataclasses

import onnx
import pytest
import torch
from corpus import make_corpus

import ontoloom
from ontoloom.core.errors import UsageError
from ontoloom.methods.common.network import chosen_device
from ontoloom.models.floats import float_graphs
from ontoloom.models.folder import STARTER_NAMES, locate

HAS_GPU = torch.cuda.is_available()


def uncompiled(model):
    if HAS_GPU:
        return ontoloom.load(model.folder, device="cuda")
    graphs = float_graphs(model.folder, model.manifest, model.vocabulary.table.shape[1], "cpu")
    return dataclasses.replace(model, graphs=graphs, workers=1)


def test_a_starter_is_rebuilt_from_its_difference_and_finds_what_its_compiled_form_does(general):
    text = "Ada Lovelace was born in London."
    compiled, rebuilt = general.extract(text), uncompiled(general).extract(text)
    assert ("Ada Lovelace", "place of birth", "London") in set(rebuilt.facts())
    assert [entity.mentions for entity in rebuilt.entities] == [entity.mentions for entity in compiled.entities]


def test_a_trained_model_finds_nearly_the_same_facts_uncompiled(tiny):
    texts = make_corpus(60)
    compiled, other = ([set(d.facts()) for d in model.stream(texts)] for model in (tiny, uncompiled(tiny)))
    assert sum(map(len, compiled)) > 30
    assert sum(one == two for one, two in zip(compiled, other, strict=True)) >= 57


def test_a_types_model_finds_nearly_the_same_types_uncompiled(coarse_folder):
    model, texts = ontoloom.load(coarse_folder("types")), make_corpus(60)
    compiled, other = ([d.relation_types for d in m.stream(texts, facts=False)] for m in (model, uncompiled(model)))
    assert sum(map(len, compiled)) > 30
    assert sum(one == two for one, two in zip(compiled, other, strict=True)) >= 57


def test_an_unknown_device_is_refused():
    with pytest.raises(UsageError, match="Use cpu or cuda"):
        ontoloom.load("general", device="gpu")


@pytest.mark.skipif(HAS_GPU, reason="needs a machine without a GPU")
@pytest.mark.parametrize("command", ["extract", "schema", "build"])
def test_cuda_without_a_gpu_is_refused_and_leaves_nothing(run, tmp_path, command):
    (tmp_path / "a.txt").write_text("Ada Lovelace was born in London.")
    result = run(command, "a.txt", "--device", "cuda")
    assert result.exit_code == 2
    assert "--device cpu" in result.stderr
    assert not (tmp_path / "graph.db").exists()


def test_no_more_threads_work_than_the_process_has_cpus(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    before = torch.get_num_threads()
    torch.set_num_threads(3)
    chosen_device("cpu")
    threads = torch.get_num_threads(), ontoloom.load("general").workers
    torch.set_num_threads(before)
    assert threads == (1, 1)


@pytest.mark.parametrize("starter", STARTER_NAMES)
def test_int8_weights_cannot_saturate_a_cpu_without_vnni(starter):
    tensors = onnx.load(locate(starter) / "spans.onnx").graph.initializer
    weights = [onnx.numpy_helper.to_array(t).astype(int) for t in tensors if t.data_type == onnx.TensorProto.INT8]
    assert 2 * 255 * max(abs(own).max() for own in weights) < 2**15
