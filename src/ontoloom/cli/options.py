"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

# Not checked here: one unreadable input must not keep the others from being processed.
INPUTS = typer.Argument(metavar="INPUT", readable=False, help="Files or folders to read; - is standard input.")
Inputs = Annotated[list[Path], INPUTS]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Override a training setting, such as epochs=5.")
]
Data = Annotated[list[Path], typer.Argument(metavar="DATA", readable=False, help="Labelled files or folders.")]
MODEL_HELP = "general, biomed, a model's folder, or a Hugging Face repository."
ModelName = Annotated[str, typer.Option("--model", metavar="M", help=MODEL_HELP)]
SchemaFile = Annotated[Path | None, typer.Option("--schema", help="Extract only the types in this schema file.")]
KnowledgeFiles = Annotated[
    list[Path] | None,
    typer.Option("--kg", metavar="FILE", readable=False, help="Your knowledge graph or vocabulary. Can be repeated."),
]
Precision = Annotated[
    float | None, typer.Option(metavar="P", help="Keep the facts of which this share, such as 0.9, was right on dev.")
]
Device = Annotated[str, typer.Option("--device", metavar="NAME", help="cpu, or cuda for an NVIDIA GPU.")]
TrainingDevice = Annotated[
    str | None,
    typer.Option("--device", metavar="NAME", help="cpu or cuda. Training takes a GPU if there is one."),
]
RayAddress = Annotated[
    str | None,
    typer.Option("--ray", metavar="ADDRESS", help="Work on a Ray cluster: HOST:PORT, auto, or local to start one."),
]
TeacherUrl = Annotated[
    str | None,
    typer.Option("--teacher", metavar="URL", help="Send a sample to this OpenAI-compatible server, to be labelled."),
]
GivenEntities = Annotated[
    bool, typer.Option("--given-entities", help="Keep the input's entities, and classify the pairs among them.")
]
OutputFile = Annotated[Path | None, typer.Option("-o", "--output", help="Write here, not to standard output.")]


def settings_of(assignments: list[str] | None) -> dict[str, str]:
    return dict(assignment.partition("=")[::2] for assignment in assignments or ())
