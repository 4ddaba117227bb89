"""The `rkbert` network. Shapes: B pairs, L positions in the tree, N positions in a name, C classes."""

from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.methods.common.network import encode_tree, zero_embedding
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.methods.rkbert.features import MARKERS


class BiLstm(nn.Module):
    """Two plain LSTMs, one on reversed rows: on a CPU, packed sequences take several times as long."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.ahead, self.back = (nn.LSTM(size, size // 2, batch_first=True) for _ in range(2))

    def forward(self, states: Tensor, mask: Tensor) -> Tensor:
        steps = torch.arange(states.shape[1], device=states.device)
        mirrored = (mask.sum(1, keepdim=True).long() - 1 - steps) % len(steps)
        rows = torch.arange(len(states), device=states.device)[:, None]
        return torch.cat([self.ahead(states)[0], self.back(states[rows, mirrored])[0][rows, mirrored]], -1)


class Classifier(nn.Module):
    def __init__(self, encoder: nn.Module, size: int, config: RkbertConfig) -> None:
        super().__init__()
        self.encoder = encoder
        self.dropout = nn.Dropout(0.1)
        self.marker = nn.Embedding(1 + MARKERS * len(config.entity_types), size, padding_idx=0)
        # About the size of a word's vector.
        self.marker.weight.data *= size**-0.5
        self.segment = zero_embedding(2, size)
        self.lstm = BiLstm(size) if config.lstm else None
        self.sentence = nn.Linear(3 * size, config.classes)
        self.names = nn.ModuleList(nn.Linear(size, config.classes) for _ in range(2 * config.entity_inputs))
        self.joined = nn.Linear((1 + len(self.names)) * config.classes, config.classes)
        # It starts as the sum of the parts' scores, so that they are learned from the first step.
        self.joined.weight.data = torch.eye(config.classes).repeat(1, 1 + len(self.names))

    def forward(
        self,
        vectors: Tensor,
        markers: Tensor,
        segments: Tensor,
        positions: Tensor,
        visible: Tensor,
        mask: Tensor,
        openings: Tensor,
        name_vectors: Tensor,
        name_mask: Tensor,
    ) -> tuple[Tensor]:
        """Logits [B, C]."""
        vectors = vectors + self.marker(markers) + 0.2 * self.segment(segments)
        states = self._in_context(encode_tree(self.encoder, vectors, positions, visible), mask)
        rows = torch.arange(len(states), device=states.device)[:, None]
        parts = [self.sentence(self._squashed(states[rows, functional.pad(openings, (1, 0))].flatten(1)))]
        if self.names:
            states = self._in_context(self.encoder(inputs_embeds=name_vectors, attention_mask=name_mask)[0], name_mask)
            means = (states * name_mask[..., None]).sum(1) / name_mask.sum(1, keepdim=True)
            parts += [layer(self._squashed(means[end::2])) for end, layer in enumerate(self.names)]
        return (self.joined(torch.cat(parts, -1)).float(),)

    def _in_context(self, states: Tensor, mask: Tensor) -> Tensor:
        return self.lstm(self.dropout(states), mask) if self.lstm else states

    def _squashed(self, states: Tensor) -> Tensor:
        return self.dropout(states.tanh())


class Learner(nn.Module):
    def __init__(self, classifier: Classifier) -> None:
        super().__init__()
        self.classifier = classifier

    def forward(self, batch: Mapping[str, Any]) -> Tensor:
        (logits,) = self.classifier(**{name: value for name, value in batch.items() if name != "labels"})
        return functional.cross_entropy(logits, batch["labels"])
