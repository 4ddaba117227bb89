"""Copies of a labelled text with other names from the knowledge graph in it.

They teach a network the graph's vocabulary, and that a relation lies in the wording and not in the names.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document, Span
from ontoloom.core.names import is_abbreviation
from ontoloom.knowledge.guide import Guide
from ontoloom.knowledge.index import Index
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.examples import Example, make_examples

_SHARE = 0.5
_DRAWS, _MAX_WORDS = 50_000, 3
# The more labelled text there is, the more names it has of its own, and the fewer copies it gets.
_MAX_COPIES, _MAX_COPIED_TOKENS = 12, 200_000
_ORIGINAL_WEIGHT = 6


class Substitutes:
    def __init__(self, index: Index, types: Mapping[str, str], seed: int) -> None:
        """`types` gives the entity type that each of the graph's types stands for."""
        self._random = np.random.default_rng(seed)
        # A concept that others hang on is likelier in a text than one of the many rare ones.
        odds = np.sqrt(1.0 + index.breadths[index.names.concepts])
        self._names: dict[str, list[str]] = {}
        for row in self._random.choice(len(odds), _DRAWS, p=odds / odds.sum()).tolist() if len(odds) else ():
            name = index.names.spellings[row]
            if "," not in name and not name.isupper() and len(name.split()) <= _MAX_WORDS:
                for kind in index.types_of(index.names.concepts[row]) or [""]:
                    if kind in types:
                        self._names.setdefault(types[kind], []).append(name)

    def copy(self, document: Document) -> Document:
        """Where pairs are asked about, their labels may well rest on the names; and a denied label does."""
        if document.pairs or document.negatives:
            return document
        text, entities = document.text, document.entities or []
        spans = sorted(span for entity in entities for span in entity.mentions)
        tangled = {span for one, other in pairwise(spans) if other[0] < one[1] for span in (one, other)}
        changes: dict[Span, str] = {}
        for entity in entities:
            written = [text[start:end] for start, end in entity.mentions]
            is_free = not tangled.intersection(entity.mentions) and not any(map(is_abbreviation, written))
            if is_free and (names := self._names.get(entity.type)) and self._random.random() < _SHARE:
                name = names[self._random.integers(len(names))]
                changes |= {span: _cased_like(name, old) for span, old in zip(entity.mentions, written, strict=True)}
        if not changes:
            return document
        changed = sorted(changes)
        ends = [end for _, end in changed]
        shifts = [0, *accumulate(len(changes[start, end]) - (end - start) for start, end in changed)]

        def moved(span: Span) -> Span:
            return span[0] + shifts[bisect_right(ends, span[0])], span[1] + shifts[bisect_right(ends, span[1])]

        pieces = (text[after : span[0]] + changes[span] for after, span in zip([0, *ends], changed, strict=False))
        return replace(
            document,
            text="".join(pieces) + text[ends[-1] :],
            entities=[replace(entity, mentions=tuple(map(moved, entity.mentions))) for entity in entities],
            relations=document.relations and [replace(relation, evidence=()) for relation in document.relations],
            type_evidence=(),
        )


class Variants:
    """Each training window with its copies, of which a step takes one."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._examples = examples
        self._copies: dict[tuple[int, int], list[Example]] = {}

    def add_copies(
        self,
        documents: Sequence[Document],
        guides: Sequence[Guide | None],
        substitutes: Substitutes,
        config: JointConfig,
        missed: float,
    ) -> None:
        tokenizer = next(guide.tokenizer for guide in guides if guide)
        for _ in range(min(_MAX_COPIES, _MAX_COPIED_TOKENS // sum(len(e.tokens) + 2 for e in self._examples))):
            copies = [substitutes.copy(document) for document in documents]
            if copies == list(documents):
                return
            for example in make_examples(copies, [tokenizer(copy.text) for copy in copies], guides, config, missed):
                self._copies.setdefault(example.origin, []).append(example)

    def draw(self, row: int, random: np.random.Generator) -> Example:
        example = self._examples[row]
        copies = self._copies.get(example.origin)
        if not copies or (drawn := random.integers(len(copies) + _ORIGINAL_WEIGHT)) >= len(copies):
            return example
        return copies[drawn]


def _cased_like(name: str, old: str) -> str:
    return name.lower() if old.islower() else name.capitalize() if old[1:].islower() else name
