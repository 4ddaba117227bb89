"""Chooses between a network's int8 and float32 forms, by their scores on dev."""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from torch import Tensor, nn

from ontoloom.core.document import Document
from ontoloom.core.errors import OntoloomError
from ontoloom.models.folder import write_manifest
from ontoloom.models.model import Model, load
from ontoloom.runtime.tokens import Array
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
    labels: Mapping[str, int] = field(default_factory=dict)
    """How many labels a score rests on, where they may be few."""

    def tolerance(self, name: str) -> float:
        """On a small dev set, one borderline fact is worth more than a point: half a standard error is then allowed."""
        return max(MAX_INT8_LOSS, 25 / math.sqrt(self.labels.get(name) or math.inf))

    def lead_over(self, other: Trial) -> float:
        """The most points that the other loses on a score; 0 if each loss is within its tolerance."""
        losses = {name: score - other.scores[name] for name, score in self.scores.items()}
        return max((loss for name, loss in losses.items() if loss > self.tolerance(name)), default=0)


@dataclass(frozen=True)
class Choice:
    precision: Literal["int8", "float32"]
    predicted: list[Document]
    scores: dict[str, dict[str, float]]
    """Per precision that was tried."""


def compile_encoder[W](
    model: Model,
    stage: nn.Module,
    example: Mapping[str, Tensor],
    path: Path,
    *,
    windows: Sequence[W],
    inputs: Callable[[Sequence[W]], Mapping[str, Array]],
    try_on_dev: Callable[[Model], Trial],
) -> Choice:
    """Write `stage` in int8; if that is worse on dev than float32, write that instead.

    `path` lies in a folder with all the model's other parts. `windows` of the training data fix the ranges of int8.
    """
    sample = windows[:: max(1, len(windows) // _CALIBRATION_WINDOWS)]
    write_onnx(quantised(stage, [inputs([window]) for window in sample]), example, path)
    write_manifest(path.parent, model.manifest)
    exact, rounded = try_on_dev(model), try_on_dev(load(path.parent))
    scores = {"float32": exact.scores, "int8": rounded.scores}
    for precision, named in scores.items():
        log.info("On dev in %s: %s.", precision, ", ".join(f"{name} {score:.1f}" for name, score in named.items()))
    if not (loss := exact.lead_over(rounded)):
        return Choice("int8", rounded.predicted, scores)
    write_onnx(stage, example, path)
    compiled = try_on_dev(load(path.parent))
    if broken := exact.lead_over(compiled):
        raise OntoloomError(
            f"Compiled, the network loses {broken:.1f} points on dev even in float32, so no model is written. "
            "Upgrade Ontoloom, PyTorch and ONNX Runtime, and run the command again: the training is kept."
        )
    log.warning("int8 loses %.1f points on dev, so the model keeps float32, which is slower.", loss)
    return Choice("float32", compiled.predicted, scores)
