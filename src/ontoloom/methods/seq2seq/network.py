"""The Transformer of Christofidellis et al. 2020, and its Wisdom-of-Crowds ensemble.

Its output language has a token per relation type, and one more that both starts and ends a sequence.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.methods.coarse.network import Reader
from ontoloom.methods.common.network import NEVER, Dropout

SIZE, HEADS = 300, 10
_LAYERS, _FEED_FORWARD = 2, 512
# Of all learned vectors at the start; GloVe's have about this spread.
SPREAD = 0.35

_Memory = tuple[Tensor, Tensor]


class _Attention(nn.Module):
    """Keys and values are a step of their own, so that decoding works out the text's only once."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.query, self.key_value, self.output = (nn.Linear(size, n * size) for n in (1, 2, 1))
        self.dropout, self.norm = Dropout(), nn.LayerNorm(size)

    def memory(self, states: Tensor) -> _Memory:
        key, value = self.key_value(states).unflatten(-1, (2, HEADS, -1)).permute(2, 0, 3, 1, 4)
        return key, value

    def forward(self, states: Tensor, memory: _Memory, bias: Tensor | None) -> tuple[Tensor, Tensor]:
        key, value = memory
        query = self.query(states).unflatten(-1, (HEADS, -1)).transpose(1, 2)
        logits = query * query.shape[-1] ** -0.5 @ key.transpose(2, 3)
        weights = (logits if bias is None else logits + bias).softmax(-1)
        return self.norm(states + self.dropout(self.output((weights @ value).transpose(1, 2).flatten(2)))), weights


class _FeedForward(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Linear(size, _FEED_FORWARD), nn.ReLU(), Dropout(), nn.Linear(_FEED_FORWARD, size), Dropout()
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, states: Tensor) -> Tensor:
        return self.norm(states + self.layers(states))


class _EncoderLayer(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.attention, self.feed_forward = _Attention(size), _FeedForward(size)

    def forward(self, states: Tensor, padding: Tensor | None) -> Tensor:
        return self.feed_forward(self.attention(states, self.attention.memory(states), padding)[0])


class _DecoderLayer(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.own, self.text, self.feed_forward = _Attention(size), _Attention(size), _FeedForward(size)

    def forward(
        self, states: Tensor, text: _Memory, padding: Tensor | None, past: _Memory | None = None
    ) -> tuple[Tensor, Tensor, _Memory]:
        """A whole sequence, or its next token after `past`. Also gives the attention to the text, and the new past."""
        key, value = self.own.memory(states)
        future = None
        if past:
            key, value = torch.cat([past[0], key], 2), torch.cat([past[1], value], 2)
        else:
            future = states.new_full((states.shape[1],) * 2, NEVER).triu(1)
        states, weights = self.text(self.own(states, (key, value), future)[0], text, padding)
        return self.feed_forward(states), weights, (key, value)


class Transformer(Reader):
    def __init__(self, size: int, labels: int, window: int) -> None:
        super().__init__()
        self.end = labels
        self.positions = nn.Embedding(window + 2, size)
        self.targets, self.target_positions = nn.Embedding(labels + 1, size), nn.Embedding(labels + 1, size)
        self.dropout = Dropout()
        self.encoder = nn.ModuleList(_EncoderLayer(size) for _ in range(_LAYERS))
        self.decoder = nn.ModuleList(_DecoderLayer(size) for _ in range(_LAYERS))
        self.output = nn.Linear(size, labels + 1)
        for positions in (self.positions, self.target_positions):
            nn.init.normal_(positions.weight, std=SPREAD / 4)
        nn.init.normal_(self.targets.weight, std=SPREAD * size**-0.5)

    def _encode(self, vectors: Tensor, padding: Tensor | None) -> list[_Memory]:
        states = self.dropout(vectors + self.positions.weight[: vectors.shape[1]])
        for layer in self.encoder:
            states = layer(states, padding)
        return [layer.text.memory(states) for layer in self.decoder.children() if isinstance(layer, _DecoderLayer)]

    def _embed(self, tokens: Tensor, start: int) -> Tensor:
        positions = self.target_positions.weight[start : start + tokens.shape[1]]
        return self.dropout(self.targets(tokens) * self.targets.embedding_dim**0.5 + positions)

    def loss(self, vectors: Tensor, batch: Mapping[str, Tensor]) -> Tensor:
        padding = ((1 - batch["mask"]) * NEVER)[:, None, None]
        sequences = batch["sequences"][batch["owners"]]
        tokens = sequences.masked_fill(sequences < 0, self.end)
        states = self._embed(functional.pad(tokens, (1, 0), value=self.end), 0)
        for layer, text in zip(self.decoder, self._encode(vectors, padding), strict=True):
            states = layer(states, text, padding)[0]
        is_real = functional.pad(sequences >= 0, (1, 0), value=True)
        wanted = functional.pad(tokens, (0, 1), value=self.end).masked_fill(~is_real, -1)
        logits = self.output(states).float()
        return functional.cross_entropy(logits.flatten(0, 1), wanted.flatten(), ignore_index=-1, reduction="sum")

    def forward(self, vectors: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Greedy decoding of the whole batch at once. A type that was not emitted scores 0."""
        texts = self._encode(vectors, None)
        pasts: list[_Memory | None] = [None] * _LAYERS
        token = torch.full((len(vectors), 1), self.end, device=vectors.device)
        scores = vectors.new_zeros(len(vectors), self.end + 1)
        running = torch.ones_like(token, dtype=torch.bool)
        chances: list[Tensor] = []
        attention: list[Tensor] = []
        # No type is emitted twice, so every sequence ends.
        while running.any():
            states, heads = self._embed(token, len(chances)), []
            for index, layer in enumerate(self.decoder):
                states, weights, pasts[index] = layer(states, texts[index], None, pasts[index])
                heads.append(weights)
            is_emitted = functional.pad(scores[:, :-1] > 0, (0, 1))
            chances.append(self.output(states[:, 0]).masked_fill(is_emitted, -torch.inf).softmax(-1) * running)
            attention.append(torch.cat(heads, 1))
            chance, token = chances[-1].max(-1, keepdim=True)
            running = running & (token != self.end)
            scores.scatter_add_(1, token, chance)
        return scores[:, :-1], torch.cat(attention, 2), torch.stack(chances, 1).argmax(1)[:, :-1]


class Crowd(Reader):
    """Keeps the types that at least half of its members emit. Attention is that of the first member.

    Each member has word vectors of its own; they come side by side.
    """

    def __init__(self, members: Sequence[Reader]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, vectors: Tensor, shapes: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        own_vectors = vectors.chunk(len(self.members), -1)
        answers = [member(own, shapes) for member, own in zip(self.members, own_vectors, strict=True)]
        scores = torch.stack([answer[0] for answer in answers])
        _, attention, rows = answers[0]
        return scores.mean(0) * (2 * (scores > 0).sum(0) >= len(scores)), attention, rows
