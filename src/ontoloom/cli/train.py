from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import KnowledgeFiles, Settings, TeacherUrl, TrainingDevice, settings_of


def train(
    data: Annotated[
        list[Path],
        typer.Argument(metavar="DATA", readable=False, help="Labelled files, a reviewed graph, or raw text."),
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write the model to.")],
    dev: Annotated[
        Path | None,
        typer.Option(help="Labelled data for choosing weights and thresholds. Default: a tenth of DATA."),
    ] = None,
    kg: KnowledgeFiles = None,
    schema: Annotated[Path | None, typer.Option(help="Learn these types from raw text, by their examples.")] = None,
    teacher: TeacherUrl = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="M", help="A model to learn on from. Default for joint: a starter.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="joint, types, rkbert, seq2seq, cnn or rnn. Default: joint or types."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Start from this BERT-family encoder, on Hugging Face or in a folder."),
    ] = None,
    size: Annotated[
        str | None, typer.Option("--size", metavar="SIZE", help="Of a joint model: fast, default or accurate.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")] = 0,
    device: TrainingDevice = None,
    settings: Settings = None,
) -> None:
    """Train a model on labels, a review, or raw text with your facts or a schema. Run it again to resume."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.train import train

    with running() as terminal, terminal.training_bar() as on_step:
        train(
            *data,
            output=output,
            dev=dev,
            kg=kg,
            schema=schema,
            teacher=teacher,
            start=start,
            method=method,
            encoder=encoder,
            size=size,
            seed=seed,
            device=device,
            settings=settings_of(settings),
            on_error=terminal.on_error,
            on_step=on_step,
        )
        terminal.say(f"Model: {output}")
