"""Documents with coarse labels as training batches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontoloom.core.document import Complete, Document
from ontoloom.core.edges import edges_of
from ontoloom.core.errors import InputError
from ontoloom.methods.coarse.config import CoarseConfig
from ontoloom.runtime.batches import Vocabulary, stack
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.runtime.windows import cut_windows

MAX_TOKENS = 20_000


@dataclass(frozen=True)
class Example:
    """A whole document: its labels do not say which window states them."""

    windows: list[Tokens]
    labels: list[int]
    """Indices of the configuration's triples, in the document's own order."""
    known: Array
    """Per triple, whether the labels tell if the document states it."""

    def __len__(self) -> int:
        return sum(len(window) + 2 for window in self.windows)


def make_examples(documents: Sequence[Document], tokenised: Sequence[Tokens], config: CoarseConfig) -> list[Example]:
    numbers = {triple: number for number, triple in enumerate(config.triples)}
    exhaustive: dict[Complete | None, Array] = {}
    examples = []
    for document, tokens in zip(documents, tokenised, strict=True):
        if len(tokens) > MAX_TOKENS:
            raise InputError(
                f"{document.id or 'A document'}: {len(tokens):,} tokens are too many for one set of relation types. "
                f"Label it in parts of at most {MAX_TOKENS:,}."
            )
        if (complete := document.complete) not in exhaustive:
            exhaustive[complete] = np.array([not complete or t[1] in complete.relations for t in config.triples])
        labels = [numbers[edge] for edge in edges_of(document, config.symmetric)]
        known = exhaustive[complete].copy()
        known[labels] = True
        if windows := [window.tokens for window in cut_windows(tokens, config.window)]:
            examples.append(Example(windows, labels, known))
    return examples


def words_of(examples: Sequence[Example], vocabulary: Vocabulary) -> Array:
    """The ids of the tokens that training sees, sorted."""
    special = [vocabulary.tokenizer.first_id, vocabulary.tokenizer.last_id]
    return np.unique(np.concatenate([special, *(window.ids for example in examples for window in example.windows)]))


def collate(examples: Sequence[Example], vocabulary: Vocabulary, words: Array) -> dict[str, Array]:
    windows = [window for example in examples for window in example.windows]
    owners = np.repeat(np.arange(len(examples)), [len(example.windows) for example in examples])
    ids, shapes = vocabulary.ids_and_shapes(windows)
    listed = np.zeros((len(examples), len(examples[0].known)), np.float32)
    for row, example in zip(listed, examples, strict=True):
        row[example.labels] = 1
    return {
        "vectors": vocabulary.table[ids].astype(np.float32, copy=False),
        "shapes": shapes,
        "words": np.searchsorted(words, ids),
        "mask": stack([np.ones(len(window) + 2, np.float32) for window in windows]),
        "owners": owners,
        "listed": listed,
        "known": np.array([example.known for example in examples], np.float32),
        "sequences": stack([np.array(example.labels, np.int64) for example in examples], -1),
    }
