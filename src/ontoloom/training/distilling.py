"""A smaller `joint` network that learns from a trained one (Hinton et al. 2015; Jiao et al. 2020)."""

import copy
from collections.abc import Mapping, Sequence
from typing import Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.methods.joint.network import JointNetwork
from ontoloom.runtime.tokens import Tokens
from ontoloom.training.encoders import Encoder
from ontoloom.training.narrowing import narrowed, thinned

_LEAST_LAYERS = 2
# Softened scores show which wrong answers were nearly right.
_TEMPERATURE = 2.0
_STATES_WEIGHT = 1.0


def smaller(teacher: JointNetwork, encoder: Encoder, windows: Sequence[Tokens]) -> tuple[JointNetwork, Encoder]:
    """A copy with a third of the layers, but two at least, and feed-forward parts no wider than the rest."""
    student = copy.deepcopy(teacher)
    own = Encoder(encoder.source, student.spans.encoder, encoder.vocabulary)
    own = thinned(own, max(own.source.config["num_hidden_layers"] // 3, _LEAST_LAYERS))
    return student, narrowed(own, own.size, windows)


class Distillation(nn.Module):
    """Both read the same batch, with the same words hidden, so each epoch shows the teacher's answers to new texts."""

    def __init__(self, student: JointNetwork, teacher: JointNetwork) -> None:
        super().__init__()
        self.student, self.teacher = student, teacher.requires_grad_(False)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.teacher.eval()
        return self

    def forward(self, batch: Mapping[str, Tensor]) -> Tensor:
        with torch.no_grad():
            taught = self.teacher.answers(batch)
        own = self.student.answers(batch)
        spans = functional.cross_entropy(
            own.spans / _TEMPERATURE, (taught.spans / _TEMPERATURE).softmax(-1), reduction="sum"
        )
        pairs = functional.binary_cross_entropy_with_logits(
            own.pairs / _TEMPERATURE, (taught.pairs / _TEMPERATURE).sigmoid(), batch["allowed"].float(), reduction="sum"
        )
        mask = batch["mask"]
        states = ((own.states - taught.states).square().mean(-1) * mask).sum()
        soft = _TEMPERATURE * (self.student.span_weight * spans + pairs) + _STATES_WEIGHT * states
        return soft / mask.sum() + self.student.loss(batch, own) / 2
