import os
from pathlib import Path
from typing import Annotated, Literal

import typer

from ontoloom.cli.filters import BaseIri, MinScore, Relations, Stances, Statuses, Types
from ontoloom.core.limits import QUERY_MEMORY_MB, QUERY_SECONDS


def query(
    graph: Annotated[Path, typer.Argument(metavar="GRAPH", readable=False, help="A graph that `build` made.")],
    sparql: Annotated[str, typer.Argument(metavar="SPARQL", help="The query, or its file; - is standard input.")],
    format: Annotated[Literal["table", "csv", "json"], typer.Option(help="How to show the answer.")] = "table",
    timeout: Annotated[float, typer.Option(metavar="SECONDS", help="Stop the query after this.")] = QUERY_SECONDS,
    memory: Annotated[int, typer.Option(metavar="MB", help="Stop the query if it needs more.")] = QUERY_MEMORY_MB,
    min_score: MinScore = None,
    types: Types = None,
    relations: Relations = None,
    status: Statuses = None,
    stance: Stances = None,
    base: BaseIri = None,
) -> None:
    """Answer a SPARQL query. It only reads, and never uses the network."""
    from ontoloom.cli.answers import show
    from ontoloom.cli.terminal import running
    from ontoloom.core.files import read_text
    from ontoloom.graph.store import Graph
    from ontoloom.jobs.recipes import warn_if_mixed

    with running(), Graph(graph) as opened:
        # A query has a space or a brace in it. Path.exists would fail on one that is too long for a file's name.
        is_file = os.path.exists(sparql) or not any(sign in sparql for sign in " \t\n{<")  # noqa: PTH110
        warn_if_mixed(opened)
        answer = opened.query(
            read_text(Path(sparql)) if is_file else sparql,
            timeout=timeout,
            memory=memory,
            base=base,
            min_score=min_score,
            types=types,
            relations=relations,
            status=status,
            stance=stance,
        )
        show(answer, format)
