from pathlib import Path
from typing import Annotated

import typer


def subgraph(
    kg: Annotated[Path, typer.Argument(metavar="KG", readable=False, help="The knowledge graph to cut down.")],
    about: Annotated[
        list[Path], typer.Option(metavar="INPUT...", readable=False, help="Texts or questions: files or folders.")
    ],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The part, in the format of KG.")],
    # An option takes one value, so the rest of `--about a b c` arrives here.
    more: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="", readable=False)] = None,
    model: Annotated[
        str | None, typer.Option(metavar="M", help="A model that adds the relation types it sees in the texts.")
    ] = None,
    near: Annotated[bool, typer.Option("--near", help="Keep only facts about things that the texts name.")] = False,
) -> None:
    """Write the part of a large knowledge graph that some texts are about."""
    from ontoloom.cli.terminal import running
    from ontoloom.jobs.subgraph import subgraph

    with running() as terminal:
        inputs = [*about, *(more or ())]
        subgraph(kg, *inputs, output=output, model=model, near=near, on_error=terminal.on_error, watch=terminal.watch)
