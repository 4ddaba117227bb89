"""The export formats by name: what each is written from, its suffixes, and how an earlier export is known."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema, is_edited
from ontoloom.formats.exports import (
    csv_table,
    cypher,
    graphml,
    graphrag,
    jsonld,
    linkml,
    neo4j,
    ntriples,
    owl,
    parquet,
    shacl,
    turtle,
    xlsx,
)
from ontoloom.formats.exports.content import MARK


def _is_marked(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(100)
    return MARK.encode() in start or start.startswith(jsonld.OPENING)


@dataclass(frozen=True)
class Format:
    """`write` takes content and a naming, content and a table's name, or a schema and a naming; then the path."""

    holds: Literal["graph", "table", "schema"]
    suffixes: tuple[str, ...]
    write: Callable[[Any, Any, Path], None]
    is_own: Callable[[Path], bool] = _is_marked
    is_folder: bool = False


def _write_yaml(schema: Schema, _: object, path: Path) -> None:
    path.write_text(schema.to_yaml(), encoding="utf-8")


FORMATS = {
    "turtle": Format("graph", (".ttl",), turtle.write),
    "ntriples": Format("graph", (".nt",), ntriples.write),
    "jsonld": Format("graph", (".jsonld",), jsonld.write),
    "neo4j": Format("graph", (".neo4j",), neo4j.write, neo4j.is_own, is_folder=True),
    "cypher": Format("graph", (".cypher", ".cql"), cypher.write),
    "graphml": Format("graph", (".graphml",), graphml.write),
    "csv": Format("table", (".csv",), csv_table.write, csv_table.is_own),
    "xlsx": Format("table", (".xlsx",), xlsx.write, xlsx.is_own),
    "parquet": Format("table", (".parquet",), parquet.write, parquet.is_own),
    "owl": Format("schema", (".owl.ttl",), owl.write_turtle),
    "owl-xml": Format("schema", (".owl",), owl.write_xml),
    "shacl": Format("schema", (".shacl.ttl", ".shacl"), shacl.write),
    "linkml": Format("schema", (".linkml.yaml", ".linkml.yml"), linkml.write),
    "graphrag": Format("schema", (".graphrag.json",), graphrag.write),
    "yaml": Format("schema", (".yaml", ".yml"), _write_yaml, lambda path: not is_edited(path)),
}


def format_name(name: str | None, path: Path) -> str:
    """The format that is asked for, or else the one whose suffix fits the path best."""
    fits = {
        suffix: own for own, one in FORMATS.items() for suffix in one.suffixes if path.name.lower().endswith(suffix)
    }
    implied = fits[max(fits, key=len)] if fits else None
    chosen = implied if name is None else name.lower()
    if chosen not in FORMATS:
        fault = f"{path}: its suffix tells no format" if name is None else f"There is no format {name!r}"
        raise UsageError(f"{fault}. Give --format one of {', '.join(FORMATS)}.")
    # Other tools take a .owl file for XML.
    return "owl-xml" if (chosen, implied) == ("owl", "owl-xml") else chosen
