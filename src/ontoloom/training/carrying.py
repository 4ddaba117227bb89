"""Carries one model's weights over to a network with other labels."""

from collections.abc import Mapping

import torch
from torch import nn

from ontoloom.runtime.tokens import Array

LabelAxes = Mapping[str, tuple[int, list[str]]]


def carry_over(network: nn.Module, weights: Mapping[str, Array], old: LabelAxes, new: LabelAxes) -> None:
    """Load another model's weights. Labels that both have keep theirs; what is new keeps its initial values."""
    for name, target in network.state_dict().items():
        if name not in weights:
            continue
        source = torch.tensor(weights[name])
        if name not in new:
            target.copy_(source)
            continue
        axis, labels = new[name]
        for row, label in enumerate(labels):
            if label in old[name][1]:
                own, known = target.select(axis, row), source.select(axis, old[name][1].index(label))
                shared = min(own.numel(), known.numel())
                own.view(-1)[:shared] = known.view(-1)[:shared]
