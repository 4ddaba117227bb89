"""Pretrained encoders, split into the layers that are trained and the word table that is not."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch import nn

from ontoloom.core.errors import InputError, UsageError
from ontoloom.methods.common.network import blank_encoder, encode_tree, layers_only
from ontoloom.models.folder import EncoderSource, Manifest, read_vocabulary
from ontoloom.models.hub import cached_first
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import Tokenizer
from ontoloom.training.settings import ACCURATE_ENCODER

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_REVISIONS = {
    DEFAULT_ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    ACCURATE_ENCODER: "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
}
_CHINESE_ENCODER = "google-bert/bert-base-chinese"
_MULTILINGUAL_ENCODER = "google-bert/bert-base-multilingual-cased"
_SYLLABIC_SCRIPTS = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL")


@dataclass(frozen=True)
class Encoder:
    source: EncoderSource
    layers: nn.Module
    vocabulary: Vocabulary

    @property
    def size(self) -> int:
        return self.vocabulary.table.shape[1]

    @property
    def max_window(self) -> int:
        """Positions, less those of the two special tokens; attention over more than 512 is too slow."""
        return min(self.source.config.get("max_position_embeddings", 512), 512) - 2

    def scaled_rate(self, rate: float) -> float:
        """A learning rate that suits the default encoder, for this one: smaller if wider, but less so if cut short."""
        shortness = 12 / self.source.config.get("num_hidden_layers", 12) if self.size > 384 else 1
        return min(rate * (384 / self.size) ** 2 * shortness**0.5, 1e-3)


def load_encoder(name: str, layers: int | None = None, revision: str | None = None) -> Encoder:
    """The encoder's first `layers` layers, from a folder or the hub. No code of the model's is ever run."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    revision = revision or _REVISIONS.get(name)

    def fetch(local_files_only: bool) -> tuple[Any, Any]:
        options = {"revision": revision, "local_files_only": local_files_only, "trust_remote_code": False}
        config = transformers.AutoConfig.from_pretrained(name, **options)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        # On a CPU, drawing the attention's dropout mask costs a fifth of a step and gains nothing.
        config.attention_probs_dropout_prob = config.attention_dropout = 0.0
        model = transformers.AutoModel.from_pretrained(name, config=config, dtype="float32", **options)
        return model, transformers.AutoTokenizer.from_pretrained(name, **options)

    model, tokenizer = cached_first(name, fetch)
    if model.config.is_encoder_decoder or tokenizer.num_special_tokens_to_add() != 2:
        raise UsageError(f"{name} is not an encoder of the BERT family. Use one such as {DEFAULT_ENCODER}.")
    table = model.get_input_embeddings().weight.detach().numpy()
    config = {key: value for key, value in model.config.to_diff_dict().items() if not key.startswith("_")}
    # A model is made to be shared, and the path to a local encoder is nobody else's business.
    source = EncoderSource(Path(name).name if Path(name).is_dir() else name, revision, config)
    return Encoder(source, layers_only(model), Vocabulary(Tokenizer(tokenizer.backend_tokenizer.to_str()), table))


def encoder_of(folder: Path, manifest: Manifest) -> Encoder:
    """A model's encoder with random weights, to load the model's own into."""
    source = manifest.encoder
    assert source is not None
    return Encoder(source, blank_encoder(source.config), read_vocabulary(folder, manifest))


@torch.no_grad()
def check_trees(encoder: Encoder) -> None:
    """Refuse an encoder that ignores a tree's positions or its visible matrix, as some do without an error."""
    vectors = torch.from_numpy(encoder.vocabulary.table[None, -4:].astype(np.float32))
    positions, visible = torch.tensor([[0, 1, 2, 3]]), torch.ones(1, 4, 4)
    visible[0, :3, 3] = 0
    try:
        alone = encode_tree(encoder.layers.eval(), vectors[:, :3], positions[:, :3], visible[:, :3, :3])
        # With the tokens in another order, only their positions say where they stand.
        order = [2, 3, 0, 1]
        mixed = encode_tree(encoder.layers, vectors[:, order], positions[:, order], visible[:, order][:, :, order])
        is_faithful = torch.allclose(alone, mixed[:, [2, 3, 0]], atol=1e-3)
    except TypeError, ValueError, RuntimeError, AttributeError:
        is_faithful = False
    if not is_faithful:
        raise UsageError(f"{encoder.source.name} cannot read sentence trees. Use a BERT or RoBERTa, or set branches=0.")


def check_script(encoder: Encoder, texts: Sequence[str]) -> None:
    """Refuse texts whose main script the encoder reads as unknown tokens, or only letter by letter."""
    sample = " ".join(text[:500] for text in texts[:: max(1, len(texts) // 200)])
    scripts = np.array([unicodedata.name(c, "?").split()[0] if c.isalpha() else "" for c in sample])
    tokenizer = encoder.vocabulary.tokenizer
    tokens = tokenizer(sample)
    for script, letters in Counter(scripts[scripts != ""].tolist()).items():
        if script == "LATIN" or letters < 0.2 * (scripts != "").sum():
            continue
        own = scripts[np.minimum(tokens.starts, len(sample) - 1)] == script
        unknown = (tokens.ends - tokens.starts)[own & (tokens.ids == tokenizer.unknown_id)].sum()
        if unknown > 0.1 * letters or own.sum() > letters * (1.3 if script in _SYLLABIC_SCRIPTS else 0.75):
            is_chinese = script == "CJK" and "HIRAGANA" not in scripts
            raise InputError(
                f"{encoder.source.name} cannot read the data's {'Chinese' if is_chinese else script.title()} script. "
                f"Train with --encoder {_CHINESE_ENCODER if is_chinese else _MULTILINGUAL_ENCODER}."
            )
