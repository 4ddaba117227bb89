"""Entities and facts as GraphML."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from ontoloom.formats.exports.cells import flat, xml_safe
from ontoloom.formats.exports.content import COLUMNS, MARK, Content
from ontoloom.formats.exports.naming import Naming

NODE = ("name", "type", "id", "other_names", "mentions", "documents")
EDGE = (
    "relation",
    "score",
    "documents",
    "status",
    "symmetric",
    "evidence",
    "document",
    "page",
    "model",
    "stance",
    "dissenting",
)

_TYPES = {str: "string", int: "long", float: "double", bool: "boolean", list: "string"}
# Gephi and Cytoscape show `label`; igraph and Gephi keep a node's own id under `id`.
_RENAMED = {"id": "kg_id"}


def write(content: Content, _: Naming, path: Path) -> None:
    nodes = [("label", str), *((_RENAMED.get(name, name), COLUMNS["entities"][name]) for name in NODE)]
    edges = [("label", str), *((name, COLUMNS["facts"][name]) for name in EDGE)]
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {MARK} -->\n')
        file.write('<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, keys in (("node", nodes), ("edge", edges)):
            for name, kind in keys:
                file.write(
                    f'<key id="{owner[0]}_{name}" for="{owner}" attr.name="{name}" attr.type="{_TYPES[kind]}"/>\n'
                )
        file.write('<graph edgedefault="directed">\n')
        for uid, *values in content.rows("entities", ["uid", "name", *NODE]):
            file.write(f'<node id="{uid}">{_data("n", nodes, values)}</node>\n')
        for head, tail, *values in content.rows("facts", ["head_uid", "tail_uid", "relation", *EDGE]):
            file.write(f'<edge source="{head}" target="{tail}">{_data("e", edges, values)}</edge>\n')
        file.write("</graph>\n</graphml>\n")


def _data(owner: str, keys: Iterable[tuple[str, type]], values: Iterable[Any]) -> str:
    return "".join(
        f'<data key="{owner}_{name}">{_text(value, kind)}</data>'
        for (name, kind), value in zip(keys, values, strict=True)
        if value not in (None, [])
    )


def _text(value: Any, kind: type) -> str:
    if kind is bool:
        return "true" if value else "false"
    # A parser would read a bare carriage return as a line feed.
    return escape(xml_safe(flat(value))).replace("\r", "&#13;") if kind in (str, list) else repr(value)
