import sys
from typing import Annotated

import typer

from ontoloom.cli.options import Device, Inputs, ModelName, OutputFile


def schema(
    inputs: Inputs,
    output: OutputFile = None,
    model: ModelName = "general",
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Look at N random documents, and estimate what is still unseen.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same sample.")] = 0,
    device: Device = "cpu",
) -> None:
    """Find which types of things the documents hold, and how they are linked."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.schema import find_schema
    from ontoloom.models.model import load

    with running() as terminal:
        found = find_schema(
            *inputs,
            model=load(model, device),
            output=output,
            sample=sample,
            seed=seed,
            on_error=terminal.on_error,
            watch=terminal.watch,
        )
        if not output:
            sys.stdout.buffer.write(found.to_yaml().encode())
