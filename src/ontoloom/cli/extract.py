from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import (
    Device,
    GivenEntities,
    Inputs,
    KnowledgeFiles,
    ModelName,
    OutputFile,
    Precision,
    RayAddress,
    SchemaFile,
)


def extract(
    inputs: Inputs,
    output: OutputFile = None,
    model: ModelName = "general",
    schema: SchemaFile = None,
    kg: KnowledgeFiles = None,
    precision: Precision = None,
    device: Device = "cpu",
    ray: RayAddress = None,
    given_entities: GivenEntities = False,
    facts: Annotated[
        bool, typer.Option(help="With a model of relation types, --no-facts gives those alone, far faster.")
    ] = True,
    attention: Annotated[
        Path | None,
        typer.Option(metavar="PAGE.html", help="Also draw which words each relation type attended to."),
    ] = None,
) -> None:
    """Write each document with its entities and relations, as a line of JSON."""
    from ontoloom.cli.terminal import running, write_lines
    from ontoloom.jobs.cluster.connection import check_device
    from ontoloom.jobs.cluster.resuming import resuming
    from ontoloom.jobs.extract import extraction
    from ontoloom.models.model import load

    with running() as terminal:
        check_device(ray, device)
        reader = load(model, device).at_precision(precision)
        with resuming(ray, output) as cluster:
            run = extraction(
                inputs,
                model=reader,
                schema=schema,
                kg=kg,
                given_entities=given_entities,
                on_error=terminal.on_error,
                skip=[path for path in (output, schema, attention) if path],
                watch=terminal.watch,
                facts=facts,
                attention=attention is not None,
                cluster=cluster,
            )
            documents = run.documents
            if attention:
                from ontoloom.report.attention import drawn

                documents = drawn(documents, attention)
            write_lines(documents, output, [*inputs, *(kg or ())])
