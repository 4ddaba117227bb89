"""Compiles the trained network for OpenVINO, with its encoder in static int8."""

import contextlib
import copy
import io
import logging
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import nncf
import openvino
import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.runtime.tokens import Array

Inputs = Mapping[str, Array]


class _Pointwise(nn.Module):
    """A linear layer as a 1×1 convolution.

    Without VNNI, OpenVINO's int8 matrix product is no faster than float, but its int8 convolution is twice as fast.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = nn.Parameter(linear.weight.detach()[:, :, None, None])
        self.bias = linear.bias

    def forward(self, states: Tensor) -> Tensor:
        image = states.unsqueeze(0).permute(0, 3, 1, 2)
        return functional.conv2d(image, self.weight, self.bias).permute(0, 2, 3, 1).squeeze(0)


def write_float(stage: nn.Module, example: Inputs, path: Path) -> None:
    openvino.save_model(_convert(stage, example), path, compress_to_fp16=True)


def write_int8(stage: nn.Module, samples: Sequence[Inputs], path: Path) -> None:
    """`samples` set the activations' ranges once, so no text's result depends on its batch."""
    stage = copy.deepcopy(stage)
    for parent in list(stage.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear) and name != "token_scores":
                setattr(parent, name, _Pointwise(child))
    graph = _convert(stage, samples[0])
    other_operations = {node.get_type_name() for node in graph.get_ops()} - {
        "Convolution",
        "Constant",
        "Parameter",
    }
    nncf.set_log_level(logging.ERROR)
    with _quiet():
        graph = nncf.quantize(
            graph,
            nncf.Dataset(samples),
            subset_size=len(samples),
            model_type=nncf.ModelType.TRANSFORMER,
            ignored_scope=nncf.IgnoredScope(types=["MatMul", "ScaledDotProductAttention"], validate=False),
            advanced_parameters=nncf.AdvancedQuantizationParameters(overflow_fix=nncf.OverflowFix.ENABLE),
        )
    openvino.save_model(graph, path, compress_to_fp16=False)


def _convert(stage: nn.Module, example: Inputs) -> Any:
    inputs = {name: torch.from_numpy(array) for name, array in example.items()}
    # Only the numbers of windows, positions, mentions and pairs vary.
    shapes = [(name, [-1, -1, *array.shape[2:]]) for name, array in example.items()]
    with _quiet():
        return openvino.convert_model(stage.eval(), example_input=inputs, input=shapes)


@contextlib.contextmanager
def _quiet() -> Iterator[None]:
    """The tracer warns of what it cannot know, and NNCF draws progress bars on standard output."""
    with warnings.catch_warnings(action="ignore"), contextlib.redirect_stdout(io.StringIO()):
        yield
