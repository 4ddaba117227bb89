"""The schema that an OWL or RDFS ontology describes. Nothing that it imports is fetched."""

import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec
from pyoxigraph import Literal, NamedNode, Quad, Triple

from ontoloom.core.errors import InputError
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.formats.exports.naming import OL, OWL, RDF, RDFS, SKOS
from ontoloom.formats.exports.owl import NOTES

log = logging.getLogger(__name__)

MAX_TRIPLES, MAX_RELATION_TYPES = 500_000, 100_000

_CLASSES = (OWL + "Class", RDFS + "Class")
_PROPERTIES = (
    RDF + "Property",
    *(f"{OWL}{kind}Property" for kind in ("Object", "Datatype", "Symmetric", "Transitive", "InverseFunctional")),
)
_DOMAIN = (RDFS + "domain", "http://schema.org/domainIncludes", "https://schema.org/domainIncludes")
_RANGE = (RDFS + "range", "http://schema.org/rangeIncludes", "https://schema.org/rangeIncludes")
_THING = NamedNode(OWL + "Thing")

_Term = Any
_Link = tuple[_Term, _Term, _Term]


def schema_of(path: Path, quads: Iterable[Quad]) -> Schema:
    rest = iter(quads)
    ontology = _Ontology(islice(rest, MAX_TRIPLES))
    if next(rest, None) is not None:
        raise InputError(
            f"{path}: over {MAX_TRIPLES:,} triples, too many for a schema. Give it to --kg, or cut it down."
        )
    for _, imported in ontology.pairs(OWL + "imports"):
        log.warning("%s imports %s, which is never fetched. Merge it in if its types are needed.", path, imported.value)
    links = _at_most(ontology.links(inherited=True))
    if links is None:
        log.warning("%s: too large for subclasses to inherit relations. Cut it down to the classes you need.", path)
        links = _at_most(ontology.links(inherited=False))
    if links is None:
        raise InputError(f"{path}: over {MAX_RELATION_TYPES:,} relation types. Cut it down to those you need.")
    try:
        schema = Schema(tuple(ontology.entity_types()), tuple(ontology.relation_types(links)))
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: an annotation in {OL} is wrong ({error}). Correct or remove it.") from error
    if not schema.entity_types and not schema.relation_types:
        raise InputError(f"{path}: RDF that declares no class or property. Name an ontology, or give facts to --kg.")
    return schema


def _at_most(links: Iterable[_Link]) -> dict[_Link, None] | None:
    found: dict[_Link, None] = {}
    for link in links:
        found[link] = None
        if len(found) > MAX_RELATION_TYPES:
            return None
    return found


def _reached(starts: Iterable[_Term], step: Callable[[_Term], Iterable[_Term]]) -> list[_Term]:
    """The starts and all that steps lead to. Lists and hierarchies may be long, and may run in circles."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for term in found:
        for other in step(term):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


class _Ontology:
    def __init__(self, quads: Iterable[Quad]) -> None:
        self._values: dict[str, dict[_Term, list[_Term]]] = defaultdict(dict)
        self._subjects: dict[tuple[str, _Term], list[_Term]] = defaultdict(list)
        for subject, predicate, value, _ in quads:
            if not isinstance(value, Triple):
                self._values[predicate.value].setdefault(subject, []).append(value)
                self._subjects[predicate.value, value].append(subject)

    def pairs(self, predicate: str) -> Iterator[tuple[_Term, _Term]]:
        return ((subject, value) for subject, values in self._values[predicate].items() for value in values)

    def entity_types(self) -> Iterator[EntityType]:
        classes = dict.fromkeys(term for term in self._declared(_CLASSES) if not self._of(term, OL + "unlisted"))
        entries = [(entry, term) for entry, term in self.pairs(OL + "class") if term in classes]
        noted = {term for _, term in entries}
        for entry, term in entries:
            yield msgspec.convert({"name": self._name(term), **self._notes(entry)}, EntityType, strict=False)
        rest = {self._name(term): self._text(term, RDFS + "comment") for term in classes if term not in noted}
        yield from (EntityType(name, description=description) for name, description in rest.items())

    def relation_types(self, links: dict[_Link, None]) -> Iterator[RelationType]:
        """An export's annotations describe a link only for as long as the axioms allow it."""
        told = set()
        for entry, term in self.pairs(OL + "property"):
            for head, tail in zip(self._of(entry, OL + "head"), self._of(entry, OL + "tail"), strict=False):
                if (head, term, tail) in links:
                    names = dict(zip(("head", "relation", "tail"), map(self._name, (head, term, tail)), strict=True))
                    yield (kind := msgspec.convert(names | self._notes(entry), RelationType, strict=False))
                    told |= {kind.triple, kind.triple[:: -1 if kind.symmetric else 1]}
        for head, term, tail in links:
            if (triple := (self._name(head), self._name(term), self._name(tail))) not in told:
                symmetric = NamedNode(OWL + "SymmetricProperty") in self._of(term, RDF + "type")
                yield RelationType(*triple, symmetric=symmetric, description=self._text(term, RDFS + "comment"))
                told |= {triple, triple[:: -1 if symmetric else 1]}

    def links(self, inherited: bool) -> Iterator[_Link]:
        def widened(classes: Iterable[_Term]) -> list[_Term]:
            return _reached(classes, self._subclasses if inherited else lambda _: ())

        for term in self._declared(_PROPERTIES):
            only = self._restricted(term, OWL + "allValuesFrom")
            some = self._restricted(term, OWL + "someValuesFrom", OWL + "onClass")
            heads = self._ends(term, _DOMAIN, _RANGE) or list(only | some) or [_THING]
            tails = self._ends(term, _RANGE, _DOMAIN)
            narrowed = {head: own for owner, own in only.items() for head in widened([owner])} | only
            stated = {head: own for owner, own in some.items() for head in widened([owner])} | some
            for head in widened([*heads, *some]):
                allowed = narrowed.get(head) or [*tails, *stated.get(head, ())] or [_THING]
                yield from ((head, term, tail) for tail in widened(allowed))

    def _of(self, subject: _Term, *predicates: str) -> list[_Term]:
        return [value for predicate in predicates for value in self._values[predicate].get(subject, ())]

    def _with(self, predicate: str, value: _Term) -> list[_Term]:
        return self._subjects.get((predicate, value), [])

    def _is_current(self, term: _Term) -> bool:
        flags = self._of(term, OWL + "deprecated")
        return isinstance(term, NamedNode) and not any(flag.value in ("true", "1") for flag in flags)

    def _declared(self, kinds: Iterable[str]) -> list[_Term]:
        terms = dict.fromkeys(term for kind in kinds for term in self._with(RDF + "type", NamedNode(kind)))
        return [term for term in terms if self._is_current(term) and not term.value.startswith((OWL, RDF, RDFS))]

    def _subclasses(self, term: _Term) -> Iterable[_Term]:
        return () if term == _THING else filter(self._is_current, self._with(RDFS + "subClassOf", term))

    def _named(self, expressions: Iterable[_Term]) -> list[_Term]:
        """The named classes in some classes and unions."""
        parts = _reached(expressions, lambda term: self._of(term, OWL + "unionOf", RDF + "first", RDF + "rest"))
        return [term for term in parts if self._is_current(term) and term.value != RDF + "nil"]

    def _ends(self, term: _Term, own: Iterable[str], opposite: Iterable[str]) -> list[_Term]:
        """A property without them has those of its inverse, or of the nearest property above it."""
        for above in _reached([term], lambda below: self._of(below, RDFS + "subPropertyOf")):
            inverses = self._of(above, OWL + "inverseOf") + self._with(OWL + "inverseOf", above)
            if ends := self._named(self._of(above, *own) or [e for one in inverses for e in self._of(one, *opposite)]):
                return ends
        return []

    def _restricted(self, term: _Term, *kinds: str) -> dict[_Term, list[_Term]]:
        """Per class, the tails that its restrictions on a property name."""
        found: dict[_Term, list[_Term]] = {}
        for restriction in self._with(OWL + "onProperty", term):
            tails = self._named(self._of(restriction, *kinds))
            for head in filter(self._is_current, self._with(RDFS + "subClassOf", restriction) if tails else ()):
                found.setdefault(head, []).extend(tails)
        return found

    def _text(self, term: _Term, *predicates: str) -> str | None:
        texts = [value for value in self._of(term, *predicates) if isinstance(value, Literal)]
        return min(texts, key=lambda text: not (text.language or "en").startswith("en")).value if texts else None

    def _name(self, term: _Term) -> str:
        label = self._text(term, RDFS + "label", SKOS + "prefLabel")
        return unquote(re.split("[/#:]", term.value.rstrip("/#"))[-1]) if label is None else label

    def _notes(self, entry: _Term) -> dict[str, Any]:
        notes = {name: [note.value for note in self._of(entry, OL + name)] for name in NOTES}
        return {name: values if name == "examples" else values[0] for name, values in notes.items() if values}
