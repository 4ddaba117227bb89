"""A Cypher script with a statement on each line. It merges on uids, so running it again changes nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any

from ontoloom.formats.exports import property_graph
from ontoloom.formats.exports.content import MARK, Content
from ontoloom.formats.exports.naming import Naming

_ROWS = 2000
# Some readers of scripts would take these for the end of a line.
_LINE_ENDS = {end: f"\\u{end:04x}" for end in (0x85, 0x2028, 0x2029)}


def _string(text: str) -> str:
    return encode_basestring(text) if text.isascii() else encode_basestring(text).translate(_LINE_ENDS)


_LITERALS: dict[type, Callable[[Any], str]] = {
    str: _string,
    int: str,
    float: lambda number: repr(number).replace("e+", "e"),
    bool: lambda flag: "true" if flag else "false",
    list: lambda texts: f"[{', '.join(map(_string, texts))}]",
}


def write(content: Content, naming: Naming, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(f"// {MARK}\n")
        file.writelines(f"{statement};\n" for statement in _statements(content, naming))


def _statements(content: Content, naming: Naming) -> Iterator[str]:
    for nodes in property_graph.nodes(content, naming):
        yield f"CREATE CONSTRAINT IF NOT EXISTS FOR (n:{nodes.label}) REQUIRE n.uid IS UNIQUE"
        for label, rows, unwind, sets in _groups(nodes.rows, ["uid"], nodes.properties):
            yield f"{unwind} MERGE (x:{nodes.label} {{uid: row.uid}}){sets}"
            if label:
                uids = _LITERALS[list](row[1] for row in rows)
                yield f"UNWIND {uids} AS uid MATCH (x:{nodes.label} {{uid: uid}}) SET x:`{label}`"
    for links in property_graph.links(content, naming):
        ends = f"(a:{links.start} {{uid: row.a}}), (b:{links.end} {{uid: row.b}})"
        for kind, _, unwind, sets in _groups(links.rows, ["a", "b"], links.properties):
            yield f"{unwind} MATCH {ends} MERGE (a)-[x:`{kind}`]->(b){sets}"


def _groups(
    rows: Iterable[Sequence[Any]], keys: Sequence[str], properties: dict[str, type]
) -> Iterator[tuple[str | None, list[Sequence[Any]], str, str]]:
    """Rows with one label and the same empty cells, since typed engines refuse a list of maps that differ."""
    names = [*keys, *(f"`{name}`" for name in properties)]
    literals = [_LITERALS[kind] for kind in (*[str] * len(keys), *properties.values())]
    for batch in batched(rows, _ROWS, strict=False):
        groups = defaultdict(list)
        for row in batch:
            groups[row[0], tuple(at for at, value in enumerate(row[1:]) if value not in (None, []))].append(row)
        for (label, filled), own in groups.items():
            maps = (
                "{" + ", ".join([f"{names[at]}: {literals[at](row[at + 1])}" for at in filled]) + "}" for row in own
            )
            sets = [f"x.{name} = {f'row.{name}' if at in filled else 'null'}" for at, name in enumerate(names)]
            assigned = ", ".join(sets[len(keys) :])
            yield label, own, f"UNWIND [{', '.join(maps)}] AS row", assigned and f" SET {assigned}"
