"""The `build` job: documents to a graph, with its schema and report beside it."""

import glob
import logging
from pathlib import Path

from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source
from ontoloom.graph.store import Graph
from ontoloom.jobs.extract import Watch, extraction
from ontoloom.jobs.schema import graph_schema, save_schema, with_edits
from ontoloom.knowledge.graph import Knowledge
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
    on_error: OnError | None = None,
    watch: Watch = iter,
) -> Graph:
    """Add the documents' facts to the graph at `output`, write its schema and report, and return it open."""
    path = Path(output)
    if path.is_dir() or path.suffix.lower() == ".html":
        raise UsageError(f"{path} cannot be the graph's file. Name a file such as graph.db.")
    report, schema_path = path.with_suffix(".html"), path.with_suffix(".schema.yaml")
    check_replaceable(report, "Give the graph another name")
    # The outputs, and the schema being used, may lie in a folder that is being read.
    own = [
        path,
        path.with_name(path.name + "-journal"),
        report,
        *path.parent.glob(glob.escape(path.stem) + ".schema*.yaml"),
    ]
    own += [] if schema is None or isinstance(schema, Schema) else [Path(schema)]
    run = extraction(sources, model=model, schema=schema, kg=kg, on_error=on_error, skip=own, watch=watch)
    if reason := run.model.why_no_facts:
        raise OntoloomError(f"{run.model.name} gives relation types, but no facts for a graph: {reason}.")

    graph = Graph(path, create=True)
    try:
        graph.add(run.documents, model=run.model.name)
        # Types that the user asked for are not in doubt.
        found = graph.schema() if run.schema else graph_schema(graph, run.model)
        schema_path = save_schema(with_edits(found, run.schema) if run.schema else found, schema_path)
        write_report(graph, found, report)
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
