import sys
from typing import Annotated, Any

import typer

from ontoloom.cli.options import MODEL_HELP, Device, Inputs, OutputFile, RayAddress


def schema(
    inputs: Inputs,
    output: OutputFile = None,
    model: Annotated[str | None, typer.Option(metavar="M", help=f"{MODEL_HELP}  [default: general]")] = None,
    discover: Annotated[
        bool, typer.Option("--discover", help="Propose types from the documents' own terms, not from a model's.")
    ] = False,
    sample: Annotated[
        int | None, typer.Option(metavar="N", help="Look at N random documents, and estimate what is still unseen.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same sample.")] = 0,
    device: Device = "cpu",
    ray: RayAddress = None,
) -> None:
    """Find which types of things the documents hold, and how they are linked."""
    from ontoloom.cli.terminal import running
    from ontoloom.core.errors import UsageError

    with running() as terminal:
        options: dict[str, Any] = {"output": output, "sample": sample, "seed": seed, "on_error": terminal.on_error}
        if discover:
            from ontoloom.jobs.discover import discover_schema

            if model:
                raise UsageError("--discover uses no model's types. Leave out --model.")
            if ray is not None:
                raise UsageError("--discover runs in one process. Leave out --ray; --sample bounds its work.")
            found = discover_schema(*inputs, device=device, **options)
        else:
            from ontoloom.jobs.cluster.connection import check_device
            from ontoloom.jobs.schema import find_schema
            from ontoloom.models.model import load

            check_device(ray, device)
            found = find_schema(
                *inputs, model=load(model or "general", device), ray=ray, watch=terminal.watch, **options
            )
        if not output:
            sys.stdout.buffer.write(found.to_yaml().encode())
