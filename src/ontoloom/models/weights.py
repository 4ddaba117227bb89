"""A model's float weights: saved whole, or in a starter as a small difference from the hub's encoder."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from ontoloom.core.errors import InputError
from ontoloom.models.folder import DIFFERENCE, WEIGHTS, Manifest
from ontoloom.models.hub import hub_file
from ontoloom.runtime.tokens import Array

_SCALE = ".scale"


def read_weights(folder: Path, manifest: Manifest) -> dict[str, Array]:
    path = folder / (DIFFERENCE if manifest.hub_words else WEIGHTS)
    try:
        stored = load_file(path)
    except (OSError, SafetensorError) as error:
        raise InputError(f"{path}: missing or damaged. Copy the model's folder again.") from error
    if not manifest.hub_words:
        return stored
    base = _hub_weights(manifest)
    return {
        name: base.get(name, 0) + value.astype(np.float32) * stored.get(name + _SCALE, 1)
        for name, value in stored.items()
        if not name.endswith(_SCALE)
    }


def write_difference(folder: Path, manifest: Manifest, weights: Mapping[str, Array]) -> None:
    """Matrices are kept as int8 with a scale per row. Training moves them little, so little is lost."""
    base, stored = _hub_weights(manifest), {}
    for name, value in weights.items():
        stored[name] = change = value - base.get(name, 0)
        if change.ndim == 2:
            stored[name + _SCALE] = scale = np.maximum(np.abs(change).max(1, keepdims=True), 1e-12) / 127
            stored[name] = (change / scale).round().astype(np.int8)
    (folder / DIFFERENCE).write_bytes(save(stored))


def _hub_weights(manifest: Manifest) -> dict[str, Array]:
    assert manifest.encoder is not None and manifest.hub_words is not None
    weights = load_file(hub_file(manifest.encoder.name, "model.safetensors", manifest.encoder.revision))
    prefix = manifest.hub_words.partition("embeddings.")[0]
    return {"spans.encoder." + name.removeprefix(prefix): value for name, value in weights.items()}
