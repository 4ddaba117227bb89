from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import (
    INPUTS,
    MODEL_HELP,
    KnowledgeFiles,
    Precision,
    RayAddress,
    SchemaFile,
    Settings,
    TeacherUrl,
    TrainingDevice,
    settings_of,
)


def build(
    inputs: Annotated[list[Path] | None, INPUTS] = None,
    output: Annotated[Path, typer.Option("-o", "--output", help="The graph to make or add to.")] = Path("graph.db"),
    model: Annotated[str | None, typer.Option(metavar="M", help=f"{MODEL_HELP}  [default: general]")] = None,
    schema: SchemaFile = None,
    kg: KnowledgeFiles = None,
    precision: Precision = None,
    learn: Annotated[
        bool, typer.Option("--learn", help="First train a model on the documents, from --kg or --schema.")
    ] = False,
    teacher: TeacherUrl = None,
    settings: Settings = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Names to merge, and never to merge. The graph keeps them.")
    ] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Drop the documents that are gone from their files.")] = False,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="If the model or its options have changed, read all stored texts again.")
    ] = False,
    device: TrainingDevice = None,
    ray: RayAddress = None,
) -> None:
    """Turn documents into a graph, with its schema and a report beside it."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.build import build

    with running() as terminal, terminal.training_bar() as on_step:
        build(
            *inputs or (),
            output=output,
            model=model,
            schema=schema,
            kg=kg,
            precision=precision,
            learn=learn,
            teacher=teacher,
            settings=settings_of(settings),
            rules=rules,
            prune=prune,
            rebuild=rebuild,
            device=device,
            ray=ray,
            on_step=on_step,
            on_error=terminal.on_error,
            watch=terminal.watch,
        ).close()
