"""Gathers the claims of one or more files into concepts and the links between them."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

import msgspec
import numpy as np

from ontoloom.core.names import name_key
from ontoloom.formats.knowledge import claims
from ontoloom.formats.knowledge.claims import Claim, Term
from ontoloom.knowledge.type_names import TypeNames
from ontoloom.runtime.tokens import Array

# What tables call the relations that describe a thing.
_ROLES = {
    claims.NAME: ["preferred name"],
    claims.SYNONYM: ["synonym", "alias", "also known as", "别名", "别称"],
    claims.OTHER_ID: ["other id"],
    claims.TYPE: ["type", "instance of", "category", "类别", "类型"],
}
_PARENT_WORDS = frozenset({"is a", "isa", "subclass of", "subclassof", "broader"})
_ALIKE_SHARE, _ALIKE_NAMES = 0.3, 5


class Kind(NamedTuple):
    """A type, and the graph's own word for having one."""

    name: str
    relation: str = claims.TYPE.name


class Predicate(NamedTuple):
    name: str
    is_fact: bool
    """A vocabulary's links are not."""
    is_named: bool
    is_parent: bool
    id: str = ""


class Concept(msgspec.Struct, gc=False):
    source: int
    """Which of the files it first appears in."""
    id: str = ""
    name: str = ""
    synonyms: list[str] | None = None
    kinds: tuple[Kind, ...] = ()
    other_ids: tuple[str, ...] = ()
    listed: bool = False
    ignored: bool = False

    def called(self, name: str, *, preferred: bool) -> None:
        if preferred and not self.name:
            self.name = name
        elif name and name != self.name:
            self.synonyms = self.synonyms or []
            self.synonyms.append(name)


@dataclass(frozen=True)
class Concepts:
    """Both lists are sorted, so that the order of a file's rows changes nothing."""

    concepts: list[Concept]
    predicates: list[Predicate]
    links: Array
    """Rows of head, predicate, tail."""


@dataclass
class _Claims:
    """Each distinct term has a number, and there may be several for one concept."""

    terms: dict[Term, int] = field(default_factory=dict)
    relations: dict[Term, int] = field(default_factory=dict)
    links: array[int] = field(default_factory=lambda: array("i"))
    notes: list[tuple[int, Term, Term, Term]] = field(default_factory=list)
    """Head, role, relation, value."""
    file_ends: list[int] = field(default_factory=list)

    def add(self, file: Iterable[Claim]) -> None:
        terms, relations, links = self.terms, self.relations, self.links
        roles = cache(role_of)
        for head, relation, tail in file:
            number = terms.setdefault(head, len(terms))
            if role := roles(relation, bool(head.type)):
                self.notes.append((number, role, relation, tail))
            else:
                predicate = relations.setdefault(relation, len(relations))
                links.extend((number, predicate, terms.setdefault(tail, len(terms))))
        self.file_ends.append(len(terms))


def role_of(relation: Term, is_typed: bool) -> Term | None:
    """What a relation tells of its head, if it is no link. Beside a column of types, "type" is a link like any."""
    if relation in (claims.LISTED, claims.IGNORED):
        return relation
    role = next((role for role, words in _ROLES.items() if name_key(relation.name) in words), None)
    return None if is_typed and role is claims.TYPE else role


def is_parent(relation: str) -> bool:
    return name_key(relation) in _PARENT_WORDS


def gather(files: Iterable[Iterable[Claim]]) -> Concepts:
    read = _Claims()
    for file in files:
        read.add(file)
    sources = np.searchsorted(read.file_ends, np.arange(len(read.terms)), "right").tolist()
    by_id: dict[str, Concept] = {}
    owners = []
    for term, source in zip(read.terms, sources, strict=True):
        concept = Concept(source, term.id)
        owners.append(concept := by_id.setdefault(term.id, concept) if term.id else concept)
        concept.called(term.name, preferred=True)
    for number, role, _, value in read.notes:
        _note(owners[number], role, value)

    def name_of(term: Term) -> str:
        return term.name or (term.id in by_id and by_id[term.id].name) or last_part(term.id)

    kinds: dict[tuple[str, str], Kind] = {}
    typed = [(number, term.type, claims.TYPE.name) for number, term in enumerate(read.terms) if term.type]
    typed += [(number, name_of(value), word.name) for number, role, word, value in read.notes if role is claims.TYPE]
    for number, name, word in typed:
        owners[number].kinds += (kinds.setdefault((name, word), Kind(name, word)),)
    relations = [(name_of(relation), relation.type != claims.UNNAMED, relation.id) for relation in read.relations]
    links = np.array(read.links, np.int32).reshape(-1, 3)
    # By term and not by concept: a table's facts stay facts when a vocabulary beside it lists their ends.
    is_entry = np.zeros(len(owners), bool)
    is_entry[[number for number, role, _, _ in read.notes if role is claims.LISTED]] = True
    predicates = [
        Predicate(name, is_fact and not is_parent(name), is_named, is_parent(name), identifier)
        for name, is_named, identifier in relations
        for is_fact in (True, False)
    ]
    links[:, 1] = 2 * links[:, 1] + is_entry[links[:, 0]]
    del read, typed
    for concept in by_id.values():
        concept.name = concept.name or min(concept.synonyms or [last_part(concept.id)])
    return _numbered(_merged(owners, by_id), predicates, links)


def _note(concept: Concept, role: Term, value: Term) -> None:
    if role is claims.NAME or role is claims.SYNONYM:
        concept.called(value.name, preferred=role is claims.NAME)
    elif role is claims.OTHER_ID:
        concept.other_ids += (value.name or value.id,)
    concept.listed |= role is claims.LISTED
    concept.ignored |= role is claims.IGNORED


def last_part(identifier: str) -> str:
    """A thing without a label goes by the end of its address."""
    return unquote(re.split(r"[/#]", identifier.rstrip("/#"))[-1]).replace("_", " ").strip() or identifier


def _merged(owners: Sequence[Concept], by_id: dict[str, Concept]) -> list[Concept]:
    """A thing that has only a name is the one concept of that name whose type does not tell against it."""
    keys = {at: name_key(concept.name) for at, concept in enumerate(owners) if not concept.id}
    nameless = set(keys.values())
    namesakes: dict[str, list[Concept]] = defaultdict(list)
    for concept in by_id.values() if keys else ():
        for key in nameless.intersection(map(name_key, [concept.name, *(concept.synonyms or ())])):
            namesakes[key] += [] if concept.ignored else [concept]

    alike = _alike_types([(owners[at], namesakes.get(key, ())) for at, key in keys.items()] if by_id else [])
    merged = list(owners)
    # Entries and typed things first, so that the others can join them.
    for at in sorted(keys, key=lambda at: (not owners[at].listed, not owners[at].kinds)):
        concept = owners[at]
        key, types = keys[at], {name_key(kind.name) for kind in concept.kinds}
        types.update(*(alike.get(kind.name, ()) for kind in concept.kinds))
        fitting = [c for c in namesakes[key] if not (types and c.kinds) or types & {name_key(k.name) for k in c.kinds}]
        fitting = [c for c in fitting if name_key(c.name) == key] or fitting if len(fitting) > 1 else fitting
        if same := by_id.get(concept.name) or (len(fitting) == 1 and fitting[0]):
            merged[at] = same
            same.kinds += concept.kinds
            same.other_ids += concept.other_ids
            for name in concept.synonyms or ():
                same.called(name, preferred=False)
        else:
            for own in {key, *map(name_key, concept.synonyms or ())}:
                namesakes[own].append(concept)
    return merged


def _alike_types(named: Sequence[tuple[Concept, Sequence[Concept]]]) -> dict[str, set[str]]:
    """What a vocabulary calls a sheet's types. Most of its "Side effects" may be listed there, as "Diseases"."""
    totals, met = Counter[str](), Counter[tuple[str, str]]()
    for concept, namesakes in named:
        for kind in concept.kinds:
            totals[kind.name] += 1
            met.update({(kind.name, other.name) for entry in namesakes for other in entry.kinds})
    alike: dict[str, set[str]] = defaultdict(set)
    for (own, other), count in met.items():
        if TypeNames({own: own}).own(other) or count >= max(_ALIKE_SHARE * totals[own], _ALIKE_NAMES):
            alike[own].add(name_key(other))
    return alike


def _numbered(owners: Sequence[Concept], predicates: Sequence[Predicate], links: Array) -> Concepts:
    concepts = list({id(concept): concept for concept in owners if not concept.ignored}.values())
    for concept in concepts:
        concept.kinds = tuple(sorted(set(concept.kinds))) if len(concept.kinds) > 1 else concept.kinds
    concepts.sort(key=lambda concept: (concept.name, concept.id, concept.kinds))
    numbers = {id(concept): number for number, concept in enumerate(concepts)}
    places = np.array([numbers.get(id(concept), -1) for concept in owners], np.int32)
    links[:, 0], links[:, 2] = places[links[:, 0]], places[links[:, 2]]
    links = links[(links[:, 0] >= 0) & (links[:, 2] >= 0) & (links[:, 0] != links[:, 2])]

    used = {own: at for at, own in enumerate(sorted({predicates[at] for at in np.unique(links[:, 1])}))}
    links[:, 1] = np.array([used.get(own, -1) for own in predicates], np.int32)[links[:, 1]]
    _inherit_kinds(concepts, links[np.array([own.is_parent for own in used], bool)[links[:, 1]]])
    return Concepts(concepts, list(used), links)


def _inherit_kinds(concepts: Sequence[Concept], parent_links: Array) -> None:
    """A concept without a type has that of its parent; at the top of a hierarchy, the name is the type."""
    parents = dict(parent_links[np.argsort(-parent_links[:, 2], kind="stable"), ::2].tolist())
    for number in sorted(parents):
        trail = {number: None}
        while not concepts[number].kinds and number in parents and parents[number] not in trail:
            trail[number := parents[number]] = None
        kinds = concepts[number].kinds or (Kind(concepts[number].name),)
        for below in trail:
            concepts[below].kinds = kinds
