"""A schema as an OWL ontology. What OWL has no words for goes into annotations, so that it is read back whole."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring as quoted
from pathlib import Path
from typing import Any

from pyoxigraph import BlankNode, RdfFormat, Triple, parse, serialize

from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.formats.exports.cells import xml_safe
from ontoloom.formats.exports.content import MARK
from ontoloom.formats.exports.naming import Naming
from ontoloom.formats.exports.turtle import description, document

NOTES = ("count", "description", "same_as", "confidence", "symmetric", "examples")
"""The fields of a schema's entry that are annotations of the same names."""
_KEYS = ("class", "property", "head", "tail", "unlisted")


def write_turtle(schema: Schema, naming: Naming, path: Path) -> None:
    path.write_bytes(_turtle(schema, naming).encode())


def write_xml(schema: Schema, naming: Naming, path: Path) -> None:
    blanks: dict[BlankNode, BlankNode] = {}

    def numbered(term: Any) -> Any:
        """The parser names blank nodes at random."""
        return blanks.setdefault(term, BlankNode(f"b{len(blanks)}")) if isinstance(term, BlankNode) else term

    triples = (Triple(*map(numbered, quad.triple)) for quad in parse(_turtle(schema, naming), RdfFormat.TURTLE))
    xml = serialize(triples, None, RdfFormat.RDF_XML, prefixes=naming.prefixes) or b""
    path.write_bytes(xml_safe(xml.decode()).replace("\n", f"\n<!-- {MARK} -->\n", 1).encode())


def _turtle(schema: Schema, naming: Naming) -> str:
    prefixes = {prefix: naming.prefixes[prefix] for prefix in ("type", "rel", "ol", "rdfs", "owl", "xsd")}
    return document(prefixes, [*_axioms(schema, naming), *_entries(schema, naming)])


def _axioms(schema: Schema, naming: Naming) -> Iterator[str]:
    yield description(f"<{naming.base}schema>", ["a owl:Ontology"])
    restrictions: dict[str, list[str]] = defaultdict(list)
    relations, entities = defaultdict(list), defaultdict(list)
    for link in schema.relation_types:
        relations[link.relation].append(link)
    for entity in schema.entity_types:
        entities[entity.name].append(entity)
    for relation, ends in schema.ends().items():
        own = relations[relation]
        name, tails = f"rel:{naming.relations[relation]}", [*dict.fromkeys(t for many in ends.values() for t in many)]
        claims = ["a owl:ObjectProperty" + ", owl:SymmetricProperty" * all(kind.symmetric for kind in own)]
        claims += [
            *_texts(relation, own),
            f"rdfs:domain {_union([*ends], naming)}",
            f"rdfs:range {_union(tails, naming)}",
        ]
        yield description(name, claims)
        # A domain and a range alone would allow every head with every tail.
        for head, allowed in ends.items():
            if len(allowed) < len(tails):
                restriction = f"a owl:Restriction ; owl:onProperty {name} ; owl:allValuesFrom {_union(allowed, naming)}"
                restrictions[head].append(f"rdfs:subClassOf [ {restriction} ]")
    for name in schema.type_names():
        texts = _texts(name, entities[name])
        unlisted = ["ol:unlisted true"] * (not entities[name])
        yield description(f"type:{naming.types[name]}", ["a owl:Class", *texts, *unlisted, *restrictions[name]])


def _texts(name: str, kinds: Sequence[EntityType | RelationType]) -> list[str]:
    comments = dict.fromkeys(kind.description for kind in kinds)
    return [f"rdfs:label {quoted(name)}", *(f"rdfs:comment {quoted(text)}" for text in comments if text)]


def _union(types: Sequence[str], naming: Naming) -> str:
    classes = " ".join(f"type:{naming.types[name]}" for name in types)
    return classes if len(types) == 1 else f"[ a owl:Class ; owl:unionOf ( {classes} ) ]"


def _entries(schema: Schema, naming: Naming) -> Iterator[str]:
    yield "".join(f"ol:{name} a owl:AnnotationProperty .\n" for name in (*_KEYS, *NOTES))
    for entity in schema.entity_types:
        yield description("[]", [f"ol:class type:{naming.types[entity.name]}", *_notes(entity)])
    for kind in schema.relation_types:
        ends = [f"ol:{end} type:{naming.types[getattr(kind, end)]}" for end in ("head", "tail")]
        yield description("[]", [f"ol:property rel:{naming.relations[kind.relation]}", *ends, *_notes(kind)])


def _notes(kind: EntityType | RelationType) -> Iterator[str]:
    for name in NOTES:
        value = getattr(kind, name, None)
        for one in value if isinstance(value, tuple) else [value]:
            if isinstance(one, str):
                yield f"ol:{name} {quoted(one)}"
            elif isinstance(one, float):
                yield f'ol:{name} "{one!r}"^^xsd:double'
            elif one is not None and one is not False:
                yield f"ol:{name} {str(one).lower()}"
