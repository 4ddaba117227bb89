"""A model's float weights: saved whole, or in a starter as a small difference from the hub's encoder."""

from collections.abc import Mapping
from pathlib import Path

import torch
from safetensors.torch import load_file, save
from torch import Tensor, nn

from ontoloom.models.folder import DIFFERENCE, WEIGHTS, Manifest
from ontoloom.training.encoders import load_encoder

_SCALE = ".scale"


def read_weights(folder: Path, manifest: Manifest) -> dict[str, Tensor]:
    if not manifest.hub_words:
        return load_file(folder / WEIGHTS)
    stored, base = load_file(folder / DIFFERENCE), _hub_weights(manifest)
    return {
        name: base.get(name, 0) + value.float() * stored.get(name + _SCALE, 1)
        for name, value in stored.items()
        if not name.endswith(_SCALE)
    }


def write_difference(folder: Path, manifest: Manifest, weights: Mapping[str, Tensor]) -> None:
    """Matrices are kept as int8 with a scale per row. Training moves them little, so little is lost."""
    base, stored = _hub_weights(manifest), {}
    for name, value in weights.items():
        stored[name] = change = value - base.get(name, 0)
        if change.dim() == 2:
            stored[name + _SCALE] = scale = change.abs().amax(1, keepdim=True).clamp(min=1e-12) / 127
            stored[name] = (change / scale).round().to(torch.int8)
    (folder / DIFFERENCE).write_bytes(save(stored))


def _hub_weights(manifest: Manifest) -> dict[str, Tensor]:
    assert manifest.encoder is not None
    layers = load_encoder(manifest.encoder.name, revision=manifest.encoder.revision).layers
    return dict(layers.state_dict(prefix="spans.encoder."))


LabelAxes = Mapping[str, tuple[int, list[str]]]


def carry_over(network: nn.Module, weights: Mapping[str, Tensor], old: LabelAxes, new: LabelAxes) -> None:
    """Load another model's weights. Labels that both have keep theirs; what is new keeps its initial values."""
    for name, target in network.state_dict().items():
        if (source := weights.get(name)) is None:
            continue
        if name not in new:
            target.copy_(source)
            continue
        axis, labels = new[name]
        for row, label in enumerate(labels):
            if label in old[name][1]:
                own, known = target.select(axis, row), source.select(axis, old[name][1].index(label))
                shared = min(own.numel(), known.numel())
                own.view(-1)[:shared] = known.view(-1)[:shared]
