"""The `build` job: documents to a graph, with its schema and report beside it."""

import glob
import logging
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from ontoloom.core.errors import InputError, OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source
from ontoloom.graph.store import Graph
from ontoloom.jobs.extract import Watch, extraction, loaded_schema
from ontoloom.jobs.new_facts import write_new_facts
from ontoloom.jobs.schema import graph_schema, save_schema, with_edits
from ontoloom.jobs.train import train
from ontoloom.knowledge.graph import Knowledge, opened
from ontoloom.models.model import Model
from ontoloom.report.page import write_report
from ontoloom.report.templates import check_replaceable

log = logging.getLogger(__name__)


def build(
    *sources: Source,
    output: PathLike = "graph.db",
    model: Model | PathLike = "general",
    schema: Schema | PathLike | None = None,
    kg: Knowledge = None,
    learn: bool = False,
    settings: Mapping[str, Any] | None = None,
    on_error: OnError | None = None,
    on_step: Callable[[int, int], None] | None = None,
    watch: Watch = iter,
) -> Graph:
    """Add the documents' facts to the graph at `output`, write its schema and report, and return it open.

    If `kg` has facts, a table of those that it lacks is written too. With `learn`, a model is first trained on the
    documents and those facts, starting from `model`; `settings` and `on_step` are as for `train`.
    """
    path = Path(output)
    if path.is_dir() or path.suffix.lower() in (".html", ".model"):
        raise UsageError(f"{path} cannot be the graph's file. Name a file such as graph.db.")
    report, schema_path, folder = (path.with_suffix(suffix) for suffix in (".html", ".schema.yaml", ".model"))
    check_replaceable(report, "Give the graph another name")
    # The outputs, and the schema being used, may lie in a folder that is being read.
    own: list[PathLike] = [
        path,
        path.with_name(path.name + "-journal"),
        report,
        *path.parent.glob(glob.escape(path.stem) + ".schema*.yaml"),
    ]
    own += [] if schema is None or isinstance(schema, Schema) else [Path(schema)]
    own += [folder, f"{folder}.partial", *path.parent.glob(glob.escape(path.stem) + ".new*.csv")]
    if settings and not learn:
        raise UsageError("Settings are for training. Add --learn, or leave them out.")
    known = opened(kg)
    if learn:
        # Both passes read the documents, and meet the same faults.
        sources = tuple(source if isinstance(source, str | os.PathLike) else list(source) for source in sources)
        on_error = on_error and _once(on_error)
        # What is wrong with the schema or the graph's file should not have to wait for the training.
        schema = loaded_schema(schema)
        if path.exists():
            Graph(path, create=True).close()
        if known is None:
            raise UsageError("--learn needs facts to learn from. Name a table of them with --kg.")
        if isinstance(model, Model):
            raise UsageError("Learning starts from a model's files. Give its name or folder, not the loaded model.")
        model = train(
            *sources, output=folder, kg=known, start=model, method="joint", settings=settings,
            on_error=on_error, on_step=on_step, skip=own,
        )  # fmt: skip
        log.info("Model:  %s", folder)
    run = extraction(sources, model=model, schema=schema, kg=known, on_error=on_error, skip=own, watch=watch)
    if reason := run.model.why_no_facts:
        raise OntoloomError(f"{run.model.name} gives relation types, but no facts for a graph: {reason}.")

    graph = Graph(path, create=True)
    try:
        graph.add(run.documents, model=run.model.name)
        # Types that the user asked for are not in doubt.
        found = graph.schema() if run.schema else graph_schema(graph, run.model)
        schema_path = save_schema(with_edits(found, run.schema) if run.schema else found, schema_path)
        write_report(graph, found, report)
        if known and known.index.signatures:
            write_new_facts(graph, known.index, path.with_suffix(".new.csv"))
    except BaseException:
        graph.close()
        raise
    counts = graph.counts()
    log.info(
        "Graph:  %s (documents: %d, entities: %d, facts: %d)",
        path,
        counts.documents,
        counts.entities,
        counts.facts,
    )
    log.info("Schema: %s", schema_path)
    log.info("Report: %s", report)
    return graph


def _once(on_error: OnError) -> OnError:
    told = set[str]()

    def tell(error: InputError) -> None:
        if str(error) not in told:
            told.add(str(error))
            on_error(error)

    return tell
