"""A folder of CSV files for `neo4j-admin database import`, with the arguments that read them."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ontoloom.core.outputs import replacing
from ontoloom.formats.exports import property_graph
from ontoloom.formats.exports.content import MARK, Content
from ontoloom.formats.exports.naming import Naming

ARGUMENTS = "import.args"

# The default, a semicolon, is common in names.
_BETWEEN = "\x1f"
_TYPES = {str: "string", int: "long", float: "double", bool: "boolean", list: "string[]"}


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


_CELLS: dict[type, Callable[[Any], str]] = {
    str: _quoted,
    int: str,
    float: repr,
    bool: lambda flag: "true" if flag else "false",
    list: lambda texts: _quoted(_BETWEEN.join(text.replace(_BETWEEN, "␟") for text in texts)) if texts else "",
}


def write(content: Content, naming: Naming, folder: Path) -> None:
    arguments = [f"# {MARK}", "--multiline-fields=true", "--array-delimiter=U+001F"]
    for nodes in property_graph.nodes(content, naming):
        _write(folder / f"{nodes.name}.csv", [":LABEL", f"uid:ID({nodes.label})"], nodes.properties, nodes.rows)
        arguments.append(f"--nodes={nodes.label}={nodes.name}.csv")
    for links in property_graph.links(content, naming):
        keys = [":TYPE", f":START_ID({links.start})", f":END_ID({links.end})"]
        _write(folder / f"{links.name}.csv", keys, links.properties, links.rows)
        arguments.append(f"--relationships={links.name}.csv")
    with replacing(folder / ARGUMENTS) as draft:
        draft.write_bytes("".join(f"{line}\n" for line in arguments).encode())


def is_own(folder: Path) -> bool:
    """Whether it holds an earlier export and nothing else."""
    listing = folder / ARGUMENTS
    lines = listing.read_text("utf-8", "replace").splitlines() if listing.is_file() else []
    own = {ARGUMENTS, "import.report", *(line.rpartition("=")[2] for line in lines)}
    return lines[:1] == [f"# {MARK}"] and all(path.name in own for path in folder.iterdir())


def _write(path: Path, keys: Sequence[str], properties: dict[str, type], rows: Iterable[Sequence[Any]]) -> None:
    cells = [str] * len(keys) + [_CELLS[kind] for kind in properties.values()]
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join([*keys, *(f"{name}:{_TYPES[kind]}" for name, kind in properties.items())]) + "\n")
        for row in rows:
            file.write(",".join(["" if value is None else cell(value) for cell, value in zip(cells, row, strict=True)]))
            file.write("\n")
