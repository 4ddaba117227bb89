from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import Inputs, KnowledgeFiles, ModelName, SchemaFile, Settings, settings_of


def build(
    inputs: Inputs,
    output: Annotated[Path, typer.Option("-o", "--output", help="The graph to make or add to.")] = Path("graph.db"),
    model: ModelName = "general",
    schema: SchemaFile = None,
    kg: KnowledgeFiles = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="First train a model on the documents and the facts in --kg.")
    ] = False,
    settings: Settings = None,
) -> None:
    """Turn documents into a graph, with its schema and a report beside it."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.build import build

    with running() as terminal, terminal.training_bar() as on_step:
        build(
            *inputs,
            output=output,
            model=model,
            schema=schema,
            kg=kg,
            learn=learn,
            settings=settings_of(settings),
            on_step=on_step,
            on_error=terminal.on_error,
            watch=terminal.watch,
        ).close()
