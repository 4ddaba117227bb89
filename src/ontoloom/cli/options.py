"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

# Not checked here: one unreadable input must not keep the others from being processed.
Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", readable=False, help="Files or folders to read.")]
Data = Annotated[list[Path], typer.Argument(metavar="DATA...", readable=False, help="Labelled files or folders.")]
ModelName = Annotated[
    str,
    typer.Option("--model", metavar="M", help="general, biomed, a model's folder, or a Hugging Face repository."),
]
SchemaFile = Annotated[Path | None, typer.Option("--schema", help="Extract only the types in this schema file.")]
OutputFile = Annotated[Path | None, typer.Option("-o", "--output", help="Write here, not to standard output.")]
