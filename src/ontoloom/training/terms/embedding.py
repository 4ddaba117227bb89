"""What a pretrained encoder makes of a text as a whole, and of each of its tokens."""

from collections.abc import Sequence

import numpy as np
import torch

from ontoloom.runtime.batches import same_length_batches
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.training.encoders import DEFAULT_ENCODER, load_encoder
from ontoloom.training.kernels import has_bfloat16

_WINDOW, _BATCH_TOKENS = 126, 2048


class Embedder:
    def __init__(self, name: str | None, device: str) -> None:
        whole = load_encoder(name or DEFAULT_ENCODER)
        # Halfway up, a token's state tells best what kind of thing it names.
        half = load_encoder(name or DEFAULT_ENCODER, (whole.source.config.get("num_hidden_layers", 12) + 1) // 2)
        self.encoder, self.vocabulary, self._device = whole, whole.vocabulary, device
        self._type = torch.bfloat16 if has_bfloat16(device) else torch.float32
        self._whole, self._half = (own.layers.eval().to(device, self._type) for own in (whole, half))

    def meanings(self, texts: Sequence[str]) -> Array:
        """A unit vector for each short text."""
        windows = [tokens[:_WINDOW] for tokens in self.vocabulary.tokenizer.each(texts)]
        vectors = np.zeros((len(texts), self.encoder.size), np.float32)
        for rows in same_length_batches([len(window) + 2 for window in windows], _BATCH_TOKENS):
            vectors[rows] = self._states(self._whole, [windows[row] for row in rows]).mean(1)
        return unit(vectors)

    def in_context(self, tokens: Tokens) -> Array:
        """A vector for each token."""
        windows = [tokens[start : start + _WINDOW] for start in range(0, len(tokens), _WINDOW)]
        states = np.zeros((len(tokens), self.encoder.size), np.float32)
        for rows in same_length_batches([len(window) for window in windows], _BATCH_TOKENS):
            for row, own in zip(rows, self._states(self._half, [windows[row] for row in rows]), strict=True):
                states[row * _WINDOW : (row + 1) * _WINDOW] = own[1:-1]
        return states

    @torch.inference_mode()
    def _states(self, layers: torch.nn.Module, windows: Sequence[Tokens]) -> Array:
        vectors = torch.from_numpy(self.vocabulary.encoder_inputs(windows)["vectors"]).to(self._device, self._type)
        return layers(inputs_embeds=vectors)[0].float().cpu().numpy()


def unit(vectors: Array) -> Array:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9)
