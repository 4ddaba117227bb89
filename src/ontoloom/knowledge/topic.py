"""What some texts name and speak of, in a form that a graph of any size can be streamed past."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import and_

import numpy as np

from ontoloom.knowledge import words
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import Array

# "Aarhus (city)" and "Abilene, Texas" go by what comes first.
_QUALIFIER = re.compile(r"[\s_]\(|,[\s_]")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_ALIKE = 0.5


class Topic:
    def __init__(self, texts: Iterable[str]) -> None:
        self._texts: list[str] = []
        self._holding: dict[str, set[int]] = defaultdict(set)
        for number, text in enumerate(texts):
            own = words.stems(text)
            self._texts.append(f" {' '.join(own)} ")
            for word in own:
                self._holding[word].add(number)
        self.naming = lru_cache(2**16)(self._naming)

    def _naming(self, name: str) -> frozenset[int]:
        """The numbers of the texts that hold a name."""
        found: set[int] = set()
        for spelling in {name, _QUALIFIER.split(name, maxsplit=1)[0], words.uninverted(name) or name}:
            own = words.stems(spelling)
            if own and all(word in self._holding for word in own) and not words.MINOR_WORDS.issuperset(own):
                phrase = f" {' '.join(own)} "
                found.update(
                    at for at in min(map(self._holding.__getitem__, own), key=len) if phrase in self._texts[at]
                )
        return frozenset(found)

    def worded(self, labels: Iterable[str], vocabulary: Vocabulary) -> set[str]:
        """The labels, such as `birthPlace`, for each of whose words one text has that word or one much like it."""
        known = [word for word in self._holding if word not in words.MINOR_WORDS]
        vectors = np.array([_vector(word, vocabulary) for word in known]).reshape(len(known), -1)

        def holding_like(word: str) -> set[int]:
            alike = np.flatnonzero(vectors @ _vector(word, vocabulary) >= _ALIKE) if known else ()
            return set().union(self._holding.get(word, ()), *(self._holding[known[at]] for at in alike))

        parts = {label: set(words.stems(_HUMP.sub(" ", label).lower())) - words.MINOR_WORDS for label in labels}
        texts = {word: holding_like(word) for word in set().union(*parts.values())}
        return {label for label, own in parts.items() if own and reduce(and_, (texts[word] for word in own))}


def _vector(word: str, vocabulary: Vocabulary) -> Array:
    vector = vocabulary.table[vocabulary.tokenizer(word).ids].sum(0, np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
