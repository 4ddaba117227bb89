from pathlib import Path
from typing import Annotated, Any

import typer

from ontoloom.cli.filters import BaseIri, MinScore, Relations, Stances, Statuses, Types

_FORMATS = (
    "Graph: turtle, ntriples, jsonld, neo4j, cypher, graphml, csv, xlsx, parquet. "
    "Schema: owl, owl-xml, shacl, linkml, graphrag, yaml.  [default: by the suffix of FILE]"
)
_TABLES = "For csv, xlsx and parquet: facts, statements, entities, passages, documents or mentions.  [default: facts]"


def export(
    graph: Annotated[
        Path,
        typer.Argument(metavar="GRAPH", readable=False, help="A graph; for a schema's format, a schema file will do."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The file; for neo4j, a folder.")],
    format: Annotated[str | None, typer.Option(metavar="NAME", help=_FORMATS)] = None,
    table: Annotated[str | None, typer.Option(metavar="NAME", help=_TABLES)] = None,
    min_score: MinScore = None,
    types: Types = None,
    relations: Relations = None,
    status: Statuses = None,
    stance: Stances = None,
    base: BaseIri = None,
) -> None:
    """Write a graph or its schema for other tools."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.export import export

    options: dict[str, Any] = {"format": format, "table": table, "base": base, "stance": stance}
    with running():
        export(graph, output, min_score=min_score, types=types, relations=relations, status=status, **options)
