"""A CNN and an attention BiLSTM, without their entity positions, and with a sigmoid per relation type."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from ontoloom.methods.coarse.network import SetReader
from ontoloom.methods.common.network import Dropout, hide_padding

_WIDTHS, _FILTERS = (2, 3, 4, 5), 150
_HIDDEN = 200


def _output(size: int, labels: int) -> nn.Module:
    linear = nn.Linear(size, labels)
    nn.init.constant_(linear.bias, -3.0)
    return nn.Sequential(Dropout(), linear)


class Cnn(SetReader):
    """Filters of several widths, each max-pooled over the text (Nguyen and Grishman 2015). It has no attention."""

    def __init__(self, size: int, labels: int) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.filters = nn.ModuleList(nn.Conv1d(size, _FILTERS, width) for width in _WIDTHS)
        self.output = _output(len(_WIDTHS) * _FILTERS, labels)

    def logits(self, vectors: Tensor, shapes: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        words = self.dropout(vectors if mask is None else vectors * mask[..., None]).transpose(1, 2)
        features = [
            convolve(functional.pad(words, (0, width - 1)))
            for width, convolve in zip(_WIDTHS, self.filters, strict=True)
        ]
        pooled = hide_padding(torch.cat(features, 1).transpose(1, 2), mask).amax(1).tanh()
        return self.output(pooled), vectors.new_zeros(len(vectors), 0, 1, vectors.shape[1])


class Rnn(SetReader):
    """The sum of an LSTM's two directions, pooled by one learned query (Zhou et al. 2016)."""

    def __init__(self, size: int, labels: int) -> None:
        super().__init__()
        self.dropout = Dropout()
        self.forwards, self.backwards = (nn.LSTM(size, _HIDDEN, batch_first=True) for _ in range(2))
        self.query = nn.Linear(_HIDDEN, 1, bias=False)
        self.output = _output(_HIDDEN, labels)

    def logits(self, vectors: Tensor, shapes: Tensor, mask: Tensor | None) -> tuple[Tensor, Tensor]:
        # Each text is turned round within its own length, as packed sequences miss the CPU's fast kernel.
        lengths = (torch.ones_like(shapes) if mask is None else mask.long()).sum(1, keepdim=True)
        turned = ((lengths - 1 - torch.arange(shapes.shape[1], device=shapes.device)) % shapes.shape[1])[..., None]
        words = self.dropout(vectors)
        backwards = self.backwards(words.take_along_dim(turned, 1))[0].take_along_dim(turned, 1)
        states = self.dropout(self.forwards(words)[0] + backwards)
        weights = hide_padding(self.query(states.tanh()), mask).softmax(1).transpose(1, 2)
        return self.output((weights @ states)[:, 0].tanh()), weights[:, None]
