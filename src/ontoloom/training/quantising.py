"""Static int8 for a network's linear layers."""

import copy
from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.onnx.ops import symbolic

from ontoloom.runtime.tokens import Array

# A CPU without VNNI adds two 8-bit products in 16 bits. With 7-bit weights that sum cannot saturate.
_WEIGHT_LIMIT = 63
# How much of an outlying channel's range moves from the activations to the weights (Xiao et al. 2023).
_SMOOTHING = 0.6
# A few feed-forward channels are far larger than the rest, and stay in float (Dettmers et al. 2022).
_OUTLIERS = 8
# Narrower layers give the final scores, and cost too little to be worth their rounding.
_MIN_OUTPUTS = 128


class _Observed:
    """The range and mean of each channel of a layer's input."""

    def __init__(self) -> None:
        self.low = self.high = self.mean = torch.tensor(0.0)
        self.count = 0

    def __call__(self, _: nn.Module, arguments: tuple[Tensor, ...]) -> None:
        rows = arguments[0].flatten(0, -2)
        self.low, self.high = torch.minimum(self.low, rows.amin(0)), torch.maximum(self.high, rows.amax(0))
        self.count += len(rows)
        self.mean = self.mean + (rows - self.mean).sum(0) / self.count


class _Int8Linear(nn.Module):
    """Exists to be exported: it names ONNX Runtime's operators, and computes nothing in PyTorch."""

    def __init__(self, linear: nn.Linear, inputs: _Observed) -> None:
        super().__init__()
        size = torch.maximum(inputs.high, -inputs.low)
        self.outliers = size.topk(_OUTLIERS if linear.in_features > linear.out_features else 0).indices
        self.outlier_weight = linear.weight[:, self.outliers]
        kept = torch.ones_like(size).index_fill(0, self.outliers, 0)
        size = size.clamp(min=1e-4 * float(size.max()) + 1e-12) ** _SMOOTHING
        low, high = (kept * inputs.low / size).min(), (kept * inputs.high / size).max()
        step = ((high - low) / 255).clamp(min=1e-12)
        weight = kept * linear.weight * size * step
        scale = weight.abs().amax(1).clamp(min=1e-20) / _WEIGHT_LIMIT
        rounded = (weight / scale[:, None]).round()
        gain, zero = 1 / (size * step), (-low / step).round()
        # Set at the mean input, the bias takes in the zero point and the weights' mean rounding error.
        exact = functional.linear(kept * inputs.mean, linear.weight, linear.bias)
        self.bias = exact - rounded @ (inputs.mean * gain + zero) * scale
        self.gain, self.zero, self.one = gain, zero.to(torch.uint8), torch.tensor(1.0)
        self.weight, self.scale = rounded.T.to(torch.int8).contiguous(), scale

    def forward(self, states: Tensor) -> Tensor:
        levels = symbolic(
            "QuantizeLinear", (states * self.gain, self.one, self.zero), dtype=torch.uint8, shape=states.shape
        )
        output = symbolic(
            "com.microsoft::MatMulIntegerToFloat",
            (levels, self.weight, self.one, self.scale, None, None, self.bias),
            dtype=torch.float32,
            shape=(*states.shape[:-1], len(self.scale)),
            version=1,
        )
        if len(self.outliers):
            output = output + functional.linear(states.index_select(-1, self.outliers), self.outlier_weight)
        return output


@torch.no_grad()
def quantised(stage: nn.Module, samples: Sequence[Mapping[str, Array]]) -> nn.Module:
    """A copy in int8. `samples` fix the activations' ranges once, so no text's result depends on its batch."""
    stage = copy.deepcopy(stage).eval()
    observed = {}
    for name, layer in stage.named_modules():
        if isinstance(layer, nn.Linear) and layer.out_features >= _MIN_OUTPUTS:
            inputs = _Observed()
            observed[name] = layer, inputs, layer.register_forward_pre_hook(inputs)
    for sample in samples:
        stage(**{name: torch.from_numpy(array) for name, array in sample.items()})
    for name, (layer, inputs, hook) in observed.items():
        hook.remove()
        if inputs.count:
            stage.set_submodule(name, _Int8Linear(layer, inputs))
    return stage
