"""The `types` network: a pretrained encoder whose every token votes for relation types."""

import torch
from torch import Tensor, nn

from ontoloom.methods.coarse.network import SetReader
from ontoloom.methods.common.network import Dropout, hide_padding, zero_embedding
from ontoloom.runtime.tokens import SHAPES

_HIDDEN = 512
# The attention heads are the votes' softmax, from sharp to soft.
_SHARPNESS = (1.0, 0.5, 0.25)


class TypesNetwork(SetReader):
    def __init__(self, encoder: nn.Module, size: int, labels: int) -> None:
        super().__init__()
        for name, layer in list(encoder.named_modules()):
            if isinstance(layer, nn.Dropout) and layer.p:
                encoder.set_submodule(name, Dropout(layer.p))
        self.encoder = encoder
        self.shape = zero_embedding(SHAPES, size)
        self.dropout = Dropout()
        self.votes = nn.Linear(size, labels)
        nn.init.constant_(self.votes.bias, -4.0)
        # The strongest vote cannot weigh one word against another; this can, and runs only once per window.
        self.hidden = nn.Sequential(nn.LayerNorm(2 * size), Dropout(), nn.Linear(2 * size, _HIDDEN), nn.GELU())
        self.whole = nn.Linear(_HIDDEN, labels, bias=False)

    def logits(self, vectors: Tensor, shapes: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        states = self.dropout(self.encoder(inputs_embeds=vectors + 0.2 * self.shape(shapes), attention_mask=mask)[0])
        votes = hide_padding(self.votes(states), mask)
        mean = states.mean(1) if mask is None else (mask[:, None] @ states)[:, 0] / mask.sum(1, keepdim=True)
        whole = self.whole(self.hidden(torch.cat([hide_padding(states, mask).amax(1), mean], -1)))
        attention = torch.stack([sharpness * votes.transpose(1, 2) for sharpness in _SHARPNESS], 1).softmax(-1)
        return votes.amax(1) + whole, attention


def label_axes(labels: list[str]) -> dict[str, tuple[int, list[str]]]:
    """The parameters with a slice per label, as (axis, the slices' names), to carry them to other labels."""
    return dict.fromkeys(("votes.weight", "votes.bias", "whole.weight"), (0, labels))
