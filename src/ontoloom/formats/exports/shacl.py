"""A schema as SHACL shapes for the RDF export: its entities, its facts and their provenance."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ontoloom.core.schema import Schema
from ontoloom.formats.exports.naming import Naming
from ontoloom.formats.exports.turtle import description, document

_ONE, _TEXT = "sh:minCount 1 ; sh:maxCount 1", "sh:datatype xsd:string"
_ENTITY = {
    "rdfs:label": f"{_ONE} ; {_TEXT}",
    "skos:altLabel": _TEXT,
    "ol:id": f"sh:maxCount 1 ; {_TEXT}",
    "skos:exactMatch": "sh:nodeKind sh:IRI",
}
_DOCUMENT = {"ol:model": f"{_ONE} ; {_TEXT}", "ol:id": f"sh:maxCount 1 ; {_TEXT}"}
_PASSAGE = {"ol:text": f"{_ONE} ; {_TEXT}", "ol:page": "sh:maxCount 1 ; sh:datatype xsd:integer ; sh:minInclusive 1"}


def write(schema: Schema, naming: Naming, path: Path) -> None:
    prefixes = {prefix: naming.prefixes[prefix] for prefix in ("type", "rel", "ol", "rdf", "rdfs", "skos", "xsd")}
    prefixes |= {"sh": "http://www.w3.org/ns/shacl#", "shape": f"{naming.base}shape/"}
    path.write_bytes(document(prefixes, _shapes(schema, naming)).encode())


def _shapes(schema: Schema, naming: Naming) -> Iterator[str]:
    ends, types = schema.ends(), schema.type_names()
    names = {relation: f"rel:{naming.relations[relation]}" for relation in ends}
    for name in types:
        own = {names[relation]: _any_of(heads[name], naming) for relation, heads in ends.items() if name in heads}
        rules = [f"sh:targetClass type:{naming.types[name]}", "sh:closed true", "sh:ignoredProperties ( rdf:type )"]
        yield _shape(f"type-{naming.types[name]}", rules, _ENTITY | own)
    # A class's shape never sees a head that has no type, or one that the schema lacks.
    for relation, heads in ends.items():
        rules = [f"sh:targetSubjectsOf {names[relation]}", _any_of(heads, naming)]
        yield _shape(f"rel-{naming.relations[relation]}", rules, {})
    statement = {
        "rdf:subject": f"{_ONE} ; sh:node shape:Entity",
        "rdf:predicate": f"{_ONE} ; sh:in ( {' '.join(names.values())} )",
        "rdf:object": f"{_ONE} ; sh:node shape:Entity",
        "ol:score": f"{_ONE} ; sh:datatype xsd:double",
        "ol:document": f"{_ONE} ; sh:class ol:Document",
        "ol:status": 'sh:maxCount 1 ; sh:in ( "known" "new" "conflicting" )',
        "ol:stance": 'sh:maxCount 1 ; sh:in ( "negated" "hedged" )',
    }
    yield _shape("Entity", [_any_of(types, naming)], {})
    yield _shape("Statement", ["sh:targetSubjectsOf rdf:subject, ol:score"], statement)
    yield _shape("Passage", ["sh:targetObjectsOf ol:evidence"], _PASSAGE)
    yield _shape("Document", ["sh:targetClass ol:Document"], _DOCUMENT)


def _shape(name: str, rules: Iterable[str], properties: dict[str, str]) -> str:
    paths = (f"sh:property [ sh:path {path} ; {rule} ]" for path, rule in properties.items())
    return description(f"shape:{name}", ["a sh:NodeShape", *rules, *paths])


def _any_of(types: Iterable[str], naming: Naming) -> str:
    rules = [f"sh:class type:{naming.types[name]}" for name in types]
    return rules[0] if len(rules) == 1 else f"sh:or ( {' '.join(f'[ {rule} ]' for rule in rules)} )"
