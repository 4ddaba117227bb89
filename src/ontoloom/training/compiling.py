"""Compiles a stage of the trained network to ONNX."""

import logging
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
import transformers
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from torch import Tensor, nn

_OPSET = 20


def drop_masking(encoder: Any) -> None:
    """Prediction pads nothing, yet an exported encoder would spend a sixth of its time applying a mask.

    The visible matrix of a sentence tree still applies.
    """
    # An encoder with kinds of layers has masks that hide more than padding.
    if encoder.config._attn_implementation == "sdpa" and not hasattr(encoder.config, "layer_types"):
        transformers.AttentionInterface.register("unmasked", _unmasked_attention)
        encoder.set_attn_implementation("unmasked")


def _unmasked_attention(
    _: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    visible: Tensor | None,
    *__: Any,
    scaling: float | None = None,
    **___: Any,
) -> tuple[Tensor, None]:
    scores = query * (scaling or query.shape[-1] ** -0.5) @ key.transpose(2, 3)
    scores = scores if visible is None else scores + visible
    return (scores.softmax(-1) @ value).transpose(1, 2), None


def write_onnx(stage: nn.Module, example: Mapping[str, Tensor], path: Path) -> None:
    """The first two dimensions of each input may vary, unless they are 1 in the example; so may a square's third."""
    varying = {
        name: {
            axis: torch.export.Dim.DYNAMIC
            for axis, size in enumerate(tensor.shape)
            if size > 1 and (axis < 2 or tensor.shape[1:] == (size, size))
        }
        for name, tensor in example.items()
    }
    # The exporter warns of optional packages and of its own internals; none of it concerns a user.
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            stage.eval(), kwargs=dict(example), dynamic_shapes=varying, opset_version=_OPSET, verbose=False
        )
    assert program is not None
    # Each node would otherwise carry a stack trace with this computer's paths.
    ClearMetadataAndDocStringPass()(program.model)
    program.model.graph.metadata_props.clear()
    program.save(path, external_data=False)
