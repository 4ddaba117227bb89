import numpy as np
import pytest
import torch
from torch import nn

from ontoloom.core.errors import OntoloomError
from ontoloom.methods.joint.features import MARKS
from ontoloom.methods.joint.network import Spans
from ontoloom.runtime.compiled import CompiledGraph
from ontoloom.training import precision
from ontoloom.training.compiling import write_onnx


class NoEncoder(nn.Module):
    def forward(self, inputs_embeds, attention_mask):
        return (inputs_embeds,)


def test_a_very_sure_network_compiles_to_the_same_scores(general, tmp_path):
    torch.manual_seed(0)
    spans = Spans(NoEncoder(), 8, general.manifest.config).eval()
    nn.init.normal_(spans.token_scores.weight[-1:], std=10)
    inputs = {"vectors": torch.randn(2, 20, 8), "shapes": torch.ones(2, 20).long(), "marks": torch.zeros(2, 20, MARKS)}
    write_onnx(spans, inputs, tmp_path / "spans.onnx")
    compiled = CompiledGraph(tmp_path / "spans.onnx")({name: tensor.numpy() for name, tensor in inputs.items()})[0]
    exact = spans(**inputs)[0].detach().numpy()
    assert exact[:, :, 1].min() < -30
    np.testing.assert_allclose(compiled, exact, atol=1e-2)


def test_a_network_that_is_worse_in_any_compiled_form_is_refused(general, tmp_path, monkeypatch):
    for step in ("write_onnx", "load"):
        monkeypatch.setattr(precision, step, lambda *_: None)

    def try_on_dev(model):
        return precision.Trial([], {"F1": 80 if model is general else 30})

    with pytest.raises(OntoloomError, match=r"loses 50\.0 points on dev even in float32"):
        precision.compile_encoder(
            general, nn.Identity(), {}, tmp_path / "spans.onnx", windows=[], inputs=dict, try_on_dev=try_on_dev
        )
