"""A vocabulary of whole words, for the methods that have no pretrained encoder."""

import logging
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import tokenizers

from ontoloom.formats.vectors import read_vectors
from ontoloom.methods.seq2seq.network import SIZE, SPREAD
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import Tokenizer

log = logging.getLogger(__name__)

_UNKNOWN, _FIRST, _LAST = _SPECIAL = "<unk>", "<sos>", "<eos>"
# Common words that the data lacks still mean something to a model, if they come with vectors.
_COMMON_WORDS = 20_000


def word_vocabulary(texts: Iterable[str], vectors: Path | None, seed: int) -> Vocabulary:
    """A word with no vector that occurs once is read as unknown, so that training meets unknown words too."""
    normalizer, splitter = tokenizers.normalizers.BertNormalizer(), tokenizers.pre_tokenizers.BertPreTokenizer()
    counts = Counter(word for text in texts for word, _ in splitter.pre_tokenize_str(normalizer.normalize_str(text)))
    given = read_vectors(vectors, counts, _COMMON_WORDS) if vectors else {}
    words = [*_SPECIAL, *sorted({*given, *(word for word, count in counts.items() if count > 1)} - {*_SPECIAL})]
    size = len(next(iter(given.values()))) if given else SIZE
    table = np.random.default_rng(seed).normal(0, SPREAD, (len(words), size)).astype(np.float32)
    if given:
        log.info("%s has vectors for %d of the data's %d words.", vectors, len(counts.keys() & given), len(counts))
        # word2vec's numbers are a third of GloVe's, and would be drowned by the positions.
        scale = SPREAD / max(float(np.std(list(given.values()))), 1e-9)
        for row, word in enumerate(words):
            if word in given:
                table[row] = scale * given[word]

    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({w: at for at, w in enumerate(words)}, _UNKNOWN))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizer, splitter
    tokenizer.post_processor = tokenizers.processors.BertProcessing(
        (_LAST, words.index(_LAST)), (_FIRST, words.index(_FIRST))
    )
    return Vocabulary(Tokenizer(tokenizer.to_str()), table)
