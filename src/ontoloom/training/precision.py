"""Chooses between a network's int8 and float32 forms, by their scores on dev."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from torch import Tensor, nn

from ontoloom.core.document import Document
from ontoloom.models.folder import write_manifest
from ontoloom.models.model import Model, load
from ontoloom.runtime.tokens import Tokens
from ontoloom.training.compiling import write_onnx
from ontoloom.training.quantising import quantised

log = logging.getLogger(__name__)

MAX_INT8_LOSS = 1.0
_CALIBRATION_WINDOWS = 100


@dataclass(frozen=True)
class Trial:
    """What a model makes of dev, and the named scores of that."""

    predicted: list[Document]
    scores: dict[str, float]


@dataclass(frozen=True)
class Choice:
    precision: Literal["int8", "float32"]
    predicted: list[Document]
    scores: dict[str, dict[str, float]]
    """Per precision that was tried."""


def compile_encoder(
    model: Model,
    stage: nn.Module,
    example: Mapping[str, Tensor],
    path: Path,
    *,
    windows: Sequence[Tokens],
    try_on_dev: Callable[[Model], Trial],
) -> Choice:
    """Write `stage` in int8; if that is worse on dev than float32, write that instead.

    `path` lies in a folder with all the model's other parts. `windows` of the training data fix the ranges of int8.
    """
    sample = windows[:: max(1, len(windows) // _CALIBRATION_WINDOWS)]
    write_onnx(quantised(stage, [model.vocabulary.encoder_inputs([window]) for window in sample]), example, path)
    write_manifest(path.parent, model.manifest)
    exact, rounded = try_on_dev(model), try_on_dev(load(path.parent))
    scores = {"float32": exact.scores, "int8": rounded.scores}
    for precision, named in scores.items():
        log.info("On dev in %s: %s.", precision, ", ".join(f"{name} {score:.1f}" for name, score in named.items()))
    loss = max(exact.scores[name] - rounded.scores[name] for name in exact.scores)
    if loss <= MAX_INT8_LOSS:
        return Choice("int8", rounded.predicted, scores)
    log.warning("int8 loses %.1f points on dev, so the model keeps float32, which is slower.", loss)
    write_onnx(stage, example, path)
    return Choice("float32", exact.predicted, scores)
