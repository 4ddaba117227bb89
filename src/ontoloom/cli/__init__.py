"""The `ontoloom` command. Each command imports its job late, since start-up time matters."""

import gc
import io
import sys
from typing import Annotated

import typer

from ontoloom.cli import build, convert, evaluate, export, extract, query, schema, serve, subgraph, train
from ontoloom.core.version import __version__

app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False)
for command in (
    build.build,
    schema.schema,
    extract.extract,
    train.train,
    evaluate.evaluate,
    convert.convert,
    subgraph.subgraph,
    export.export,
    query.query,
    serve.serve,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"ontoloom {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn documents into a knowledge graph, on this computer."""


def main() -> None:
    # Imports and documents make many objects and few cycles, so at the usual 700 the collector mostly looks in vain.
    gc.set_threshold(50_000)
    # A type may have a name that the terminal's encoding lacks.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    app(prog_name="ontoloom")
