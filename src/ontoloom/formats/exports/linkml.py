"""A schema in LinkML: a class per entity type, with an attribute per relation."""

from pathlib import Path
from typing import Any
from urllib.parse import quote

import yaml

from ontoloom.core.schema import Schema
from ontoloom.formats.exports.content import MARK
from ontoloom.formats.exports.naming import Naming, camel_case, identifiers, snake_case

_ROOT = "Entity"
_COMMON = {
    "uid": {"identifier": True, "range": "uriorcurie"},
    "name": {"required": True, "slot_uri": "rdfs:label"},
    "other_names": {"multivalued": True, "slot_uri": "skos:altLabel"},
    "id": {"slot_uri": "ol:id"},
}
# LinkML's own types, which a class may not be named after.
_BUILT_IN = (
    *("string", "integer", "boolean", "float", "double", "decimal", "time", "date", "datetime", "date_or_datetime"),
    *("uriorcurie", "curie", "uri", "ncname", "objectidentifier", "nodeidentifier", "jsonpointer", "jsonpath"),
    *("sparqlpath", "Any"),
)


def write(schema: Schema, naming: Naming, path: Path) -> None:
    classes = identifiers(naming.types, camel_case, [_ROOT, *_BUILT_IN])
    slots, ends = identifiers(naming.relations, snake_case, _COMMON), schema.ends()
    described = {kind.name: kind.description for kind in schema.entity_types}
    explained = {(kind.head, kind.relation): kind.description for kind in schema.relation_types}

    # LinkML takes URIs, not IRIs, so letters beyond ASCII are quoted in them.
    def attribute(head: str, relation: str) -> dict[str, Any]:
        tails = [{"range": classes[tail]} for tail in ends[relation][head]]
        own = {"slot_uri": f"rel:{quote(naming.relations[relation])}", "multivalued": True}
        allowed = tails[0] if len(tails) == 1 else {"range": _ROOT, "any_of": tails}
        return _titled(relation, explained.get((head, relation))) | own | allowed

    def kind(name: str) -> dict[str, Any]:
        own = {"is_a": _ROOT, "class_uri": f"type:{quote(naming.types[name])}"}
        attributes = {slots[relation]: attribute(name, relation) for relation in ends if name in ends[relation]}
        return _titled(name, described.get(name)) | own | ({"attributes": attributes} if attributes else {})

    content = {
        "id": f"{naming.base}schema",
        "name": "graph",
        "prefixes": {"linkml": "https://w3id.org/linkml/"}
        | {prefix: naming.prefixes[prefix] for prefix in ("entity", "type", "rel", "ol", "rdfs", "skos")},
        "default_prefix": "type",
        "default_range": "string",
        "imports": ["linkml:types"],
        "classes": {_ROOT: {"abstract": True, "class_uri": "ol:Entity", "attributes": _COMMON}}
        | {classes[name]: kind(name) for name in schema.type_names()},
    }
    path.write_bytes(f"# {MARK}\n{yaml.safe_dump(content, sort_keys=False, allow_unicode=True, width=110)}".encode())


def _titled(name: str, description: str | None) -> dict[str, Any]:
    return {"title": name} | ({"description": description} if description else {})
