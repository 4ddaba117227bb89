from pathlib import Path
from typing import Annotated

import typer

from ontoloom.cli.options import Data, KnowledgeFiles


def train(
    data: Data,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder to write the model to.")],
    dev: Annotated[
        Path | None,
        typer.Option(help="Labelled data for choosing weights and thresholds. Default: a tenth of DATA."),
    ] = None,
    kg: KnowledgeFiles = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="M", help="A model to learn on from. Default for joint: general.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="joint, types, rkbert, seq2seq, cnn or rnn. Default: joint or types."),
    ] = None,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Start from this BERT-family encoder, on Hugging Face or in a folder."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")] = 0,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Override a setting, such as epochs=5."),
    ] = None,
) -> None:
    """Train a model on labelled documents. Run it again to resume after an interruption."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.train import train

    with running() as terminal, terminal.training_bar() as on_step:
        train(
            *data,
            output=output,
            dev=dev,
            kg=kg,
            start=start,
            method=method,
            encoder=encoder,
            seed=seed,
            settings=dict(setting.partition("=")[::2] for setting in settings or ()),
            on_error=terminal.on_error,
            on_step=on_step,
        )
        terminal.say(f"Model: {output}")
