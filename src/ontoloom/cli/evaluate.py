import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoloom.cli.options import Data, Device, GivenEntities, KnowledgeFiles, ModelName, Precision

if TYPE_CHECKING:
    from ontoloom.metrics.scores import Scores


def evaluate(
    data: Data,
    model: ModelName,
    kg: KnowledgeFiles = None,
    precision: Precision = None,
    device: Device = "cpu",
    given_entities: GivenEntities = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    report: Annotated[
        Path | None,
        typer.Option(metavar="PAGE.html", help="Also write a page with the confusions, curves and worst errors."),
    ] = None,
) -> None:
    """Score a model on labelled documents, overall and per type."""
    from ontoloom.cli.terminal import printable, running
    from ontoloom.jobs.evaluate import evaluate

    with running() as terminal:
        scores = evaluate(
            *data,
            model=model,
            precision=precision,
            kg=kg,
            given_entities=given_entities,
            report=report,
            device=device,
            on_error=terminal.on_error,
            watch=terminal.watch,
        )
        if report:
            terminal.say(f"Wrote {report}.")
        if as_json:
            print(json.dumps(scores.to_dict(), indent=1))
            return
        print(*map(printable, _table(scores)), sep="\n")
        matching = scores.matching and f" The ends of relations were matched as {scores.matching}."
        matching = " The entities were given." if scores.matching == "given" else matching
        terminal.say(f"{scores.documents:,} documents.{matching}")


def _table(scores: Scores) -> Iterator[str]:
    totals = {"Mentions": scores.mentions, "Relations": scores.relations, "Pairs": scores.pairs}
    if scores.matching == "given":
        del totals["Mentions"]
    yield "precision  recall     F1  labelled"
    for title, total in (totals if scores.matching else {"Relation types": scores.relation_types}).items():
        for name, score in ((title, total), *(("  " + kind, own) for kind, own in total.per_type.items())):
            yield f"{score.precision:9.1f}{score.recall:8.1f}{score.f1:7.1f}{score.labelled:10,}  {name}"
    if scores.matching == "given":
        accuracy = "" if scores.accuracy is None else f"accuracy {scores.accuracy:.2f}, "
        yield ""
        yield f"Relations: {accuracy}micro F1 {scores.relations.f1:.2f}, macro F1 {scores.relations.macro_f1:.2f}."
    if (types := scores.relation_types).labelled:
        yield ""
        yield f"Relation types: F1 {types.f1:.1f}; the whole set is right for {types.accuracy:.1f}% of the texts."
    if triples := scores.triples:
        yield (
            f"Triples from attention ({triples.predicted:,}), by overlap and in either direction: "
            f"{triples.entities:.1f}% of their ends are right, and {triples.triples:.1f}% of the triples."
        )
    if scores.schemas:
        yield ""
        yield "    texts  domains  edge F1  node F1  degree JSD  eigenvector JSD"
    for schemas in scores.schemas:
        for name, (edges, nodes, degree, eigenvector) in (("Schema", schemas.kept), ("  plain union", schemas.union)):
            figures = f"{edges:9.3f}{nodes:9.3f}{degree:12.3f}{eigenvector:17.3f}"
            yield f"{schemas.texts:9,}{schemas.domains:9}{figures}  {name}"
