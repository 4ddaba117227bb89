"""What speaks for a relation between two entities, in a form that a linear model can weigh.

The entities' own names are no clue: from them a model would learn what the graph lists, and not what a text states.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontoloom.core.document import Document
from ontoloom.knowledge.type_names import TypeNames
from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.common.mentions import ENTITY, FIRST, LAST, TYPE
from ontoloom.methods.common.pairs import Pairs, candidate_pairs
from ontoloom.methods.common.windows import InformedWindow, informed_windows
from ontoloom.methods.joint.reading import JointReader
from ontoloom.models.model import Model
from ontoloom.runtime.tokens import Array, Tokenizer

_MAX_BETWEEN, _MAX_PATTERN, _AROUND = 16, 4, 3


class Candidate(NamedTuple):
    document: int
    head: int
    tail: int
    clues: tuple[str, ...]
    opinion: Array
    """A trained model's score for each of its own relations, in both directions."""


class Adviser:
    """Shows a trained model pairs of entities whose types it may never have heard of."""

    def __init__(self, model: Model, entity_types: Sequence[str]) -> None:
        reader, own = model.extractor(facts=True), model.manifest.config.entity_types
        assert isinstance(reader, JointReader)
        names = TypeNames(model.manifest.aliases | {name: name for name in own})
        meant = [names.own(name) or names.own("Miscellaneous") for name in entity_types]
        self._reader, self._types = reader, np.array([own.index(name) if name in own else 0 for name in meant])

    def __call__(self, window: InformedWindow, pairs: Pairs) -> Array:
        mentions = window.mentions.copy()
        mentions[:, TYPE] = self._types[mentions[:, TYPE]]
        return self._reader.pair_logits(self._reader.encode([window])[0], mentions, pairs)[0]


def candidates(
    documents: Sequence[Document], config: FactsConfig, tokenizer: Tokenizer, adviser: Adviser | None
) -> Iterator[Candidate]:
    """Each head and tail that some relation of `config` may join, from the window in which they lie closest."""
    allowed = config.allowed()
    for number, document in enumerate(documents):
        found: dict[tuple[int, int], tuple[tuple[int, int], Candidate]] = {}
        for window in informed_windows(document, tokenizer(document.text), config, None):
            if len(window.mentions) < 2:
                continue
            pairs = candidate_pairs(window.tokens, window.mentions, config, allowed)
            if not len(pairs.rows):
                continue
            opinions = adviser(window, pairs) if adviser else np.zeros((len(pairs.slots), 2, 0), np.float32)
            reading = _Reading(window, document)
            for (pair, direction), ends in pairs.closest():
                head, tail = window.mentions[ends, ENTITY].tolist()
                slots = [divmod(slot, 2) for slot in pairs.slots[pair, direction].tolist() if slot >= 0]
                rows = [(*pairs.rows[row].tolist(), backward) for row, backward in slots]
                distance = rows[0][3], rows[0][2]
                if (head, tail) not in found or distance < found[head, tail][0]:
                    opinion = opinions[pair, [direction, 1 - direction]].ravel()
                    found[head, tail] = (
                        distance,
                        Candidate(number, head, tail, reading.clues(head, tail, rows), opinion),
                    )
        yield from (candidate for _, candidate in found.values())


class _Reading:
    """A window as words, with each mention replaced by its type."""

    def __init__(self, window: InformedWindow, document: Document) -> None:
        self._window, self._mentions = window, window.mentions.tolist()
        self._words = [str(token) for token in window.tokens.ids.tolist()]
        for first, last, kind, _ in self._mentions:
            self._words[first : last + 1] = [f"type{kind}", *[""] * (last - first)]
        self._entities = document.entities or []
        self._sentences = window.tokens.sentences.tolist()

    def clues(self, head: int, tail: int, rows: Sequence[tuple[int, ...]]) -> tuple[str, ...]:
        """A row is two mentions in text order, their gap in tokens and in sentences, and whether the later is head."""
        clues = {f"closest {rows[0][3]} {rows[0][2] // 2}", f"together {sum(row[3] == 0 for row in rows)}"}
        for role, entity in ("head", head), ("tail", tail):
            clues |= {f"{role} {clue}" for clue in self._standing(entity)}
        for earlier, later, gap, sentence_gap, backward in rows:
            if not sentence_gap:
                clues |= {f"{backward} {clue}" for clue in (f"gap {gap}", *self._around(earlier, later))}
                clues |= {"opening together"} if self._sentences[self._mentions[earlier][FIRST]] == 0 else set()
        # A set's order differs between processes, and a resumed run must get the very same labels.
        return tuple(sorted(clues))

    def _standing(self, entity: int) -> Iterator[str]:
        """How much the text is about an entity, and what it says beside it."""
        own = self._entities[entity]
        rivals = [len(other.mentions) for other in self._entities if other.type == own.type]
        yield f"is {own.type}"
        yield from (f"named {times}" for times in (2, 3, 5, 8) if len(own.mentions) >= times)
        yield f"rank {min(sum(count > len(own.mentions) for count in rivals), 3)}"
        yield f"rivals {min(len(rivals), 6)}"
        for first, last, _, owner in self._mentions:
            if owner == entity:
                yield from ["in the opening"] if self._sentences[first] == 0 else []
                yield from ["at the close"] if self._sentences[first] == self._sentences[-1] else []
                before, after = self._before(first), self._after(last)
                yield from (f"after {' '.join(before[-count:])}" for count in (1, 2))
                yield from (f"before {' '.join(after[:count])}" for count in (1, 2))

    def _around(self, earlier: int, later: int) -> Iterator[str]:
        one, other = self._mentions[earlier], self._mentions[later]
        between = [word for word in self._words[one[LAST] + 1 : other[FIRST]] if word]
        yield f"names between {min(later - earlier - 1, 4)}"
        yield from (f"passes {word}" for word in between if not word.isdigit())
        if len(between) <= _MAX_BETWEEN:
            yield from (f"between {word}" for word in between)
            yield from (f"between {a} {b}" for a, b in pairwise(["first", *between, "second"]))
            yield from (f"ahead {word}" for word in self._before(one[FIRST]))
            yield from (f"behind {word}" for word in self._after(other[LAST]))
        if len(between) <= _MAX_PATTERN:
            yield f"pattern {' '.join(between)}"

    def _before(self, token: int) -> list[str]:
        return [word for word in self._words[max(0, token - _AROUND) : token] if word]

    def _after(self, token: int) -> list[str]:
        return [word for word in self._words[token + 1 : token + 1 + _AROUND] if word]
