"""What every network of relation types offers, and the word vectors that are trained with it.

Shapes: B windows, L positions, D documents, R relation types, H attention heads, S attention rows.
"""

from collections.abc import Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.methods.common.network import NEVER, zero_embedding


class Reader(nn.Module):
    """`forward(vectors, shapes)` gives scores [B, R], attention [B, H, S, L], and each type's row in S [B, R]."""

    def loss(self, vectors: Tensor, batch: Mapping[str, Tensor]) -> Tensor:
        """Summed over the batch."""
        raise NotImplementedError


class SetReader(Reader):
    """Scores each relation type on its own."""

    def logits(self, vectors: Tensor, shapes: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        """Logits [B, R], and attention [B, H, S, L] where S is R, or 1 if all types share it."""
        raise NotImplementedError

    def forward(self, vectors: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        logits, attention = self.logits(vectors, shapes, None)
        rows = torch.arange(logits.shape[1], device=logits.device) % attention.shape[2]
        return logits.sigmoid(), attention, rows.expand_as(logits)

    def loss(self, vectors: Tensor, batch: Mapping[str, Tensor]) -> Tensor:
        logits = self.logits(vectors, batch["shapes"], batch["mask"])[0].float()
        listed, owners = batch["listed"], batch["owners"]
        if len(listed) < len(logits):
            # A document states a type if any one of its windows does.
            logits = torch.full_like(listed, NEVER).scatter_reduce(0, owners[:, None].expand_as(logits), logits, "amax")
        return functional.binary_cross_entropy_with_logits(logits, listed, batch["known"], reduction="sum")


class Learner(nn.Module):
    """A reader, and a change to the vectors of the words in the training data, whose steps are `gain` times as long."""

    def __init__(self, reader: Reader, words: int, size: int, gain: float) -> None:
        super().__init__()
        self.reader, self.change, self.gain = reader, zero_embedding(words, size), gain

    def forward(self, batch: Mapping[str, Tensor]) -> Tensor:
        vectors = batch["vectors"] + self.gain * self.change(batch["words"])
        return self.reader.loss(vectors, batch) / batch["mask"].sum()
