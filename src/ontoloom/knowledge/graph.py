"""The knowledge graph that a user already has."""

import copy
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from ontoloom.core.document import Document, Record, Span, Triple
from ontoloom.core.errors import UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import RelationType
from ontoloom.knowledge.cache import digest_of, open_index
from ontoloom.knowledge.guide import Guide
from ontoloom.knowledge.linking import Linker
from ontoloom.knowledge.type_names import TypeNames
from ontoloom.runtime.tokens import Tokenizer


class Concept(Record, frozen=True):
    """In a table without ids, `id` is the name. `facts` are those of which it is the head, its parents among them."""

    id: str
    name: str
    types: tuple[str, ...] = ()
    other_ids: tuple[str, ...] = ()
    facts: tuple[Triple, ...] = ()


class Match(Record, frozen=True):
    span: Span
    concepts: tuple[Concept, ...]


class KnowledgeGraph:
    """Reads one or more files as one graph. Their index is built once, and cached until one of them changes."""

    def __init__(self, *paths: PathLike) -> None:
        if not paths:
            raise UsageError("A knowledge graph needs a file. Name one or more.")
        self.paths = [Path(path) for path in paths]
        self.digest = digest_of(self.paths)
        self.index = open_index(self.paths, self.digest)
        self._hidden: Collection[int] = frozenset()
        self._last_linker: tuple[object, Linker] | None = None

    def __repr__(self) -> str:
        return f"KnowledgeGraph({', '.join(repr(path.name) for path in self.paths)})"

    def __len__(self) -> int:
        """The number of its concepts."""
        return len(self.index.labels)

    @property
    def name(self) -> str:
        """That of its files, without their folders."""
        return ", ".join(path.name for path in self.paths)

    @property
    def types(self) -> list[str]:
        return list(dict.fromkeys(kind.name for kind in self.index.kinds))

    def lookup(self, name: str) -> list[Concept]:
        """What a name may mean."""
        return [self._concept(number) for number in self.meanings(name)]

    def find(self, text: str) -> list[Match]:
        """The longest names in a text, from left to right."""
        return [Match((start, end), (*map(self._concept, own),)) for start, end, own in self.index.names.find(text)]

    def link(self, document: Document) -> Document:
        """The document with ids and preferred names on its entities, and a status on its relations."""
        entities, relations = document.entities or [], document.relations or []
        names = TypeNames({label.type: label.type for labels in (entities, relations) for label in labels})
        kinds = [RelationType(entities[r.head].type, r.type, entities[r.tail].type) for r in relations]
        return self.linker(names, kinds).link(document, merge=False)

    def meanings(self, name: str) -> tuple[int, ...]:
        return self.index.names.meanings(self.index.names.rows(name))

    def guide(self, tokenizer: Tokenizer, branches: int) -> Guide:
        return Guide(self.index, tokenizer, branches, self._hidden)

    def linker(self, names: TypeNames, relation_types: Sequence[RelationType]) -> Linker:
        """The last one is kept, with what it has looked up, for a caller that extracts one text at a time."""
        key = names.names, frozenset(kind.triple for kind in relation_types)
        if (last := self._last_linker) is None or last[0] != key:
            last = self._last_linker = key, Linker(self.index, names, key[1])
        return last[1]

    def without(self, concepts: Collection[int]) -> KnowledgeGraph:
        """The same graph, but that a network is not told of these concepts."""
        view = copy.copy(self)
        view._hidden = concepts
        return view

    def _concept(self, number: int) -> Concept:
        index = self.index
        name, (own, *others) = index.labels[number], index.identifiers(number)
        facts = tuple((name, predicate.name, index.labels[tail]) for predicate, tail in index.links_of(number))
        return Concept(own, name, tuple(index.types_of(number)), tuple(others), facts)


Knowledge = KnowledgeGraph | PathLike | Iterable[PathLike] | None
"""What a job takes for `kg`."""


def opened(kg: Knowledge) -> KnowledgeGraph | None:
    if kg is None or isinstance(kg, KnowledgeGraph):
        return kg
    paths = list(kg) if isinstance(kg, Iterable) and not isinstance(kg, str) else [kg]
    return KnowledgeGraph(*paths) if paths else None
