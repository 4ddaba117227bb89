"""A schema as the JSON of neo4j-graphrag's `GraphSchema`, with the labels that the Neo4j exports use."""

import json
from pathlib import Path

from ontoloom.core.schema import Schema
from ontoloom.formats.exports.content import MARK
from ontoloom.formats.exports.naming import Naming
from ontoloom.formats.exports.property_graph import labels, link_types


def write(schema: Schema, naming: Naming, path: Path) -> None:
    nodes, links = labels(naming), link_types(naming)
    described = {kind.name: kind.description for kind in schema.entity_types if kind.description}
    explained = {kind.relation: kind.description for kind in schema.relation_types if kind.description}
    properties = [{"name": "name", "type": "STRING"}]
    content = {
        "$comment": MARK,
        "node_types": [
            {"label": nodes[name], "description": described.get(name, name), "properties": properties}
            for name in schema.type_names()
        ],
        "relationship_types": [
            {"label": links[name], "description": explained.get(name, name)} for name in schema.relations()
        ],
        "patterns": [
            [nodes[head], links[relation], nodes[tail]]
            for relation, ends in schema.ends().items()
            for head, tails in ends.items()
            for tail in tails
        ],
    }
    path.write_bytes(f"{json.dumps(content, indent=2)}\n".encode())
