import json
from typing import Annotated

import typer

from ontoloom.cli.options import Data, ModelName


def evaluate(
    data: Data,
    model: ModelName,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
) -> None:
    """Score a model on labelled documents, overall and per type."""
    from ontoloom.cli.terminal import printable, running
    from ontoloom.jobs.evaluate import evaluate

    with running() as terminal:
        scores = evaluate(*data, model=model, on_error=terminal.on_error, watch=terminal.watch)
        if as_json:
            print(json.dumps(scores.to_dict(), indent=1))
            return
        print("precision  recall     F1  labelled")
        for title, total in (
            ("Mentions", scores.mentions),
            ("Relations", scores.relations),
            ("Pairs", scores.pairs),
        ):
            for name, score in ((title, total), *(("  " + kind, s) for kind, s in total.per_type.items())):
                figures = f"{score.precision:9.1f}{score.recall:8.1f}{score.f1:7.1f}{score.labelled:10,}"
                print(f"{figures}  {printable(name)}")
        terminal.say(f"{scores.documents:,} documents. The ends of relations were matched as {scores.matching}.")
