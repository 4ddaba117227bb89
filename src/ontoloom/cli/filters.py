"""The options that `export` and `query` share."""

from typing import Annotated

import typer

MinScore = Annotated[float | None, typer.Option(metavar="X", help="Keep facts with at least this score.")]
Types = Annotated[
    list[str] | None, typer.Option("--type", metavar="NAME", help="Keep entities of this type. Can be repeated.")
]
Relations = Annotated[
    list[str] | None, typer.Option("--relation", metavar="NAME", help="Keep facts of this relation. Can be repeated.")
]
Statuses = Annotated[
    list[str] | None,
    typer.Option("--status", metavar="NAME", help="Keep facts that are known, new or conflicting. Can be repeated."),
]
Stances = Annotated[
    list[str] | None,
    typer.Option(
        "--stance",
        metavar="NAME",
        help="Keep what is asserted, negated, hedged, or all. Can be repeated.  [default: asserted]",
    ),
]
BaseIri = Annotated[
    str | None,
    typer.Option(metavar="IRI", help="What the IRIs of entities and types start with, if not urn:ontoloom:."),
]
