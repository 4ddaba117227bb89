"""Makes an encoder cheaper: fewer layers, or narrower ones that compute the same as well as a linear fit can."""

from collections.abc import Sequence
from typing import Any

import torch
from msgspec.structs import replace
from torch import Tensor, nn

from ontoloom.core.errors import UsageError
from ontoloom.runtime.tokens import Tokens
from ontoloom.training.encoders import Encoder

# Holds the fit near the old weights where the sample says little.
_RIDGE = 10.0
_SAMPLE_TOKENS = 6000


def thinned(encoder: Encoder, count: int) -> Encoder:
    """Keeps `count` evenly spaced layers, with the first and the last. The layers change in place."""
    model = _stack_of(encoder)
    layers = model.encoder.layer
    kept = torch.linspace(0, len(layers) - 1, min(count, len(layers))).round().int().tolist()
    model.encoder.layer = nn.ModuleList(layers[number] for number in kept)
    return _changed(encoder, num_hidden_layers=len(kept))


def check_shrinkable(encoder: Encoder) -> None:
    if encoder.source.config.get("model_type") not in ("bert", "roberta", "xlm-roberta", "mpnet"):
        raise UsageError(
            f"The layers of {encoder.source.name} cannot be made smaller. Leave out feed_forward and --size fast."
        )


@torch.no_grad()
def narrowed(encoder: Encoder, width: int, windows: Sequence[Tokens]) -> Encoder:
    """Keeps each layer's `width` units that move its output most on `windows`. The layers change in place."""
    model = _stack_of(encoder)
    if width >= model.config.intermediate_size:
        return encoder
    seen: dict[nn.Module, list[Tensor]] = {layer.output.dense: [] for layer in model.encoder.layer}
    hooks = [down.register_forward_pre_hook(lambda down, given: seen[down].append(given[0][0])) for down in seen]
    for window in windows[:: 1 + sum(map(len, windows)) // _SAMPLE_TOKENS]:
        model(inputs_embeds=torch.from_numpy(encoder.vocabulary.encoder_inputs([window])["vectors"]))
    for hook in hooks:
        hook.remove()
    for layer in model.encoder.layer:
        up, down = layer.intermediate.dense, layer.output.dense
        units = torch.cat(seen[down])
        kept = (units.std(0) * down.weight.norm(dim=0)).topk(width).indices
        inputs = nn.functional.pad(units[:, kept], (0, 1), value=1)
        weights = torch.cat([down.weight[:, kept].T, down.bias[None]])
        missing = inputs.T @ (down(units) - inputs @ weights)
        weights += torch.linalg.solve(inputs.T @ inputs + _RIDGE * torch.eye(width + 1), missing)
        layer.intermediate.dense = _linear(up.weight[kept], up.bias[kept])
        layer.output.dense = _linear(weights[:-1].T, weights[-1])
    return _changed(encoder, intermediate_size=width)


def _stack_of(encoder: Encoder) -> Any:
    check_shrinkable(encoder)
    return encoder.layers.eval()


def _changed(encoder: Encoder, **settings: int) -> Encoder:
    _stack_of(encoder).config.update(settings)
    return Encoder(replace(encoder.source, config=encoder.source.config | settings), encoder.layers, encoder.vocabulary)


def _linear(weight: Tensor, bias: Tensor) -> nn.Linear:
    linear = nn.Linear(weight.shape[1], weight.shape[0])
    linear.load_state_dict({"weight": weight, "bias": bias})
    return linear
