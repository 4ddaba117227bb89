from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import Inputs, OutputFile


def convert(
    inputs: Inputs,
    output: OutputFile = None,
    keywords: Annotated[
        Path | None,
        typer.Option(help="Write sentences, with the relation types that these keywords and the tagged entities give."),
    ] = None,
) -> None:
    """Write any readable input as document lines, labels included."""
    from ontoloom.cli.terminal import running, write_lines
    from ontoloom.formats.reading import read_some

    with running() as terminal:
        own = [path for path in (output, keywords) if path]
        documents = read_some(inputs, terminal.on_error, skip=own)
        if keywords:
            from ontoloom.jobs.keywords import label_by_keywords

            documents = label_by_keywords(documents, keywords)
        write_lines(documents, output, [*inputs, keywords] if keywords else inputs)
