"""What the names alone say of a pair.

Where labels were taken from a knowledge base, the same names get the same label in any sentence. A linear model
remembers that far better than a network does. Its say is set on dev, and is nil where labels follow the wording.
"""

import hashlib
from collections.abc import Iterator

import numpy as np

from ontoloom.core.document import Record
from ontoloom.methods.common.mentions import FIRST, LAST, TYPE
from ontoloom.methods.common.pairs import Pairs
from ontoloom.runtime.tokens import Array, Tokens


class Memory(Record, frozen=True):
    share: float
    """Its part in a pair's logits; the rest is the network's."""
    logits: dict[str, dict[int, float]]
    """What each cue adds for each relation."""

    def blended(self, logits: Array, tokens: Tokens, mentions: Array, pairs: Pairs) -> Array:
        own = np.zeros_like(logits)
        for cell, keys in cues(tokens, mentions, pairs):
            for relation, logit in (item for key in keys for item in self.logits.get(key, {}).items()):
                own[cell][relation] += logit
        return self.share * own + (1 - self.share) * logits


def cues(tokens: Tokens, mentions: Array, pairs: Pairs) -> Iterator[tuple[tuple[int, int], list[str]]]:
    """Per pair and direction, digests of its types, its head's name, its tail's, both, and each name's last token."""
    names = [tokens.ids[row[FIRST] : row[LAST] + 1].tolist() for row in mentions]
    for cell, (head, tail) in pairs.closest():
        one, other = names[head], names[tail]
        parts = enumerate([mentions[[head, tail], TYPE].tolist(), one, other, (one, other), one[-1], other[-1]])
        yield cell, [hashlib.blake2b(repr(part).encode(), digest_size=6).hexdigest() for part in parts]
