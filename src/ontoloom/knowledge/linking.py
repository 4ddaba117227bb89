"""Which of a knowledge graph's concepts a document's entities are."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence, Set
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from ontoloom.core.abbreviations import defined_in
from ontoloom.core.document import Document, Entity, Triple
from ontoloom.core.names import is_abbreviation
from ontoloom.knowledge.index import Index
from ontoloom.knowledge.likeness import Likeness, Nearest
from ontoloom.knowledge.marking import Marker, Placed
from ontoloom.knowledge.merging import with_one_entity_per_id
from ontoloom.knowledge.type_names import Fit, TypeNames

_MIN_SCORE, _MIN_COVERED = 0.5, 0.3
_SAME_WORDS = 0.999
_IN_CONTEXT = 0.06
_WORD = re.compile(r"\w+(?:[/+-]\w+)*")


class _Listed(NamedTuple):
    """What the graph lists under an entity's names."""

    concepts: list[int]
    clashes: bool
    """Whether it has the name, but only for things of other types."""


class Linker:
    def __init__(self, index: Index, names: TypeNames, triples: Set[Triple]) -> None:
        self._index, self._names = index, names
        self._marker = Marker(index, names, triples)
        self._nearest = lru_cache(2**12)(Nearest(index))
        self._rows = lru_cache(2**16)(index.names.rows)
        self._fit = lru_cache(2**16)(lambda kind, concept: names.fit(kind, index.types_of(concept)))
        self._may_fit = lru_cache(2**10)(
            lambda kind: any(names.fit(kind, [own.name]) is not Fit.CLASHES for own in index.kinds) or not index.kinds
        )

    def link(self, document: Document, *, merge: bool) -> Document:
        """An entity that has an id keeps it. With `merge`, entities that turn out to be one concept become one."""
        if not document.entities:
            return document
        defined = {short: document.text[slice(*span)] for short, span in defined_in(document.text).items()}
        spellings = [_spellings(entity, document.text, defined) for entity in document.entities]
        listed = [self._listed(entity, own) for entity, own in zip(document.entities, spellings, strict=True)]
        context = {own.concepts[0] for own in listed if len(own.concepts) == 1}
        is_torn = any(len(own.concepts) > 1 for own in listed)
        pointed_at = Counter(tail for concept in context if is_torn for tail in self._index.tails_of(concept))

        entities, placed = [], []
        for entity, own, (concepts, clashes) in zip(document.entities, spellings, listed, strict=True):
            concept, score = self._settled(concepts, own, context, pointed_at), 1.0
            if not concepts and not clashes and not entity.id:
                concept, score = self._approximated(entity.type, own, context)
            if concept is not None and not entity.id:
                identifier, *others = self._index.identifiers(concept)
                entity = replace(entity, id=identifier, other_ids=tuple(others), link_score=round(score, 2))
                entity = replace(entity, name=self._index.labels[concept]) if entity.sure_id else entity
            entities.append(entity)
            placed.append(Placed(entity.type, concept if entity.sure_id else None, clashes))
        relations = document.relations and [
            replace(r, status=self._marker.status(placed[r.head], r, placed[r.tail])) for r in document.relations
        ]
        document = replace(document, entities=entities, relations=relations)
        return with_one_entity_per_id(document) if merge else document

    def _listed(self, entity: Entity, spellings: Sequence[str]) -> _Listed:
        index = self._index
        if entity.id and (known := index.with_id(entity.id)) is not None:
            return _Listed([known], False)
        clashes = False
        for name in spellings:
            meanings = index.names.meanings(self._rows(name))
            # Of several files that list a name, the first is the one whose ids the user wants.
            ranks = {c: (self._fit(entity.type, c).value, int(index.sources[c])) for c in meanings}
            best = min(ranks.values(), default=None)
            if best and best[0] != Fit.CLASHES.value:
                return _Listed([concept for concept in meanings if ranks[concept] == best], False)
            clashes |= bool(best) and not is_abbreviation(name)
        return _Listed([], clashes)

    def _settled(
        self, concepts: list[int], spellings: Sequence[str], context: Set[int], pointed_at: Counter[int]
    ) -> int | None:
        """The one meaning that the entity's other names, the rest of the text, or the preferred name speaks for."""
        if len(concepts) < 2:
            return next(iter(concepts), None)
        index, rows = self._index, [row for name in spellings for row in self._rows(name)]
        named = Counter(int(index.names.concepts[row]) for row in rows)
        preferred = {int(index.names.concepts[row]) for row in rows if index.names.is_preferred[row]}

        def support(concept: int) -> tuple[int, ...]:
            neighbours = pointed_at[concept] + len(index.tails_of(concept) & context)
            return named[concept], concept in context, neighbours, concept in preferred

        first, second, *_ = sorted(((support(concept), concept) for concept in concepts), reverse=True)
        return first[1] if first[0] > second[0] else None

    def _approximated(self, kind: str, spellings: Sequence[str], context: Collection[int]) -> tuple[int | None, float]:
        name = next((name for name in spellings if not is_abbreviation(name)), None)
        if name is None or not self._may_fit(kind):
            return None, 0
        near = [
            likeness._replace(score=likeness.score + _IN_CONTEXT * (likeness.concept in context))
            for likeness in self._nearest(name)
            if self._is_close(kind, likeness)
        ]
        best = max(near, key=lambda likeness: likeness.score, default=None)
        if best is None or best.score < _MIN_SCORE:
            return None, 0
        return best.concept, min(best.name_covered, best.entry_covered, 0.99)

    def _is_close(self, kind: str, likeness: Likeness) -> bool:
        """A vocabulary of conditions files each under its nearest entry. A person or a compound is no other."""
        fit, covered = self._fit(kind, likeness.concept), min(likeness.name_covered, likeness.entry_covered)
        is_filed = fit is Fit.AGREES and self._index.is_listed[likeness.concept] and not self._names.is_exact(kind)
        return fit is not Fit.CLASHES and covered >= (_MIN_COVERED if is_filed else _SAME_WORDS)


def _spellings(entity: Entity, text: str, defined: Mapping[str, str]) -> list[str]:
    """The entity's names, with the text's own abbreviations written out. The fullest comes first."""

    def written_out(word: re.Match[str]) -> str:
        return defined.get(word[0]) or defined.get(word[0].removesuffix("s")) or word[0]

    names = dict.fromkeys([entity.name, *(text[start:end] for start, end in entity.mentions)])
    return sorted(dict.fromkeys(_WORD.sub(written_out, name) for name in names if name), key=is_abbreviation)
