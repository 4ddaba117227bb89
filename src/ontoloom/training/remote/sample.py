"""Which passages are worth a teacher's time."""

import heapq
import random
import re
from collections.abc import Iterable

from ontoloom.core.names import UNSPACED

# Where a script has no spaces each character counts, or the cap would not bound what is sent.
_WORD = re.compile(rf"[{UNSPACED}]|[^\s{UNSPACED}]+")
_LETTERS = re.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+")
# Without it, headings and other scraps of a few new words would come first.
_WORDS_PER_REQUEST = 20


def words_in(passages: Iterable[str]) -> int:
    return sum(len(_WORD.findall(passage)) for passage in passages)


def most_varied_first(passages: Iterable[str], seed: int) -> list[str]:
    """The distinct passages, each next one being that with the most unseen words for its length."""
    texts = sorted({passage for passage in passages if passage.strip()})
    random.Random(seed).shuffle(texts)
    vocabularies = [set(_LETTERS.findall(text.casefold())) for text in texts]
    costs = [words_in([text]) + _WORDS_PER_REQUEST for text in texts]
    seen: set[str] = set()

    def rank(index: int) -> tuple[float, int]:
        return -len(vocabularies[index] - seen) / costs[index], index

    queue = sorted(map(rank, range(len(texts))))
    ordered = []
    while queue:
        # Ranks only worsen, so a passage whose rank still holds is the best one.
        _, index = stale = heapq.heappop(queue)
        if (fresh := rank(index)) == stale:
            ordered.append(texts[index])
            seen |= vocabularies[index]
        else:
            heapq.heappush(queue, fresh)
    return ordered


def within(words: int, passages: Iterable[str]) -> list[str]:
    """The passages in their order, but for each that would take the total past `words`."""
    chosen = []
    for passage in passages:
        if (length := words_in([passage])) <= words:
            chosen.append(passage)
            words -= length
    return chosen
