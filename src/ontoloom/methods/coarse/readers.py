"""The networks of the methods that run in PyTorch, by their configuration."""

from ontoloom.methods.baselines.network import Cnn, Rnn
from ontoloom.methods.coarse.config import CnnConfig, CoarseConfig, Seq2seqConfig
from ontoloom.methods.coarse.network import Reader
from ontoloom.methods.seq2seq.network import Crowd, Transformer


def blank_reader(config: CoarseConfig, size: int) -> Reader:
    """`size` is the width of the model's word table."""
    labels = len(config.triples)
    if isinstance(config, Seq2seqConfig):
        return Crowd([Transformer(size // len(config.roots), labels, config.window) for _ in config.roots])
    return Cnn(size, labels) if isinstance(config, CnnConfig) else Rnn(size, labels)
