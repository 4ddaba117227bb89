"""The report: the explorer with a graph's best-supported part, in one file."""

from pathlib import Path

from ontoloom.core.schema import Schema
from ontoloom.graph.store import Graph
from ontoloom.report.excerpt import excerpt
from ontoloom.report.front_end import front_end
from ontoloom.report.overview import overview
from ontoloom.report.templates import save_page

MAX_FACTS = 10_000


def write_report(graph: Graph, schema: Schema, path: Path) -> None:
    kinds = schema.relation_types + schema.doubtful_relation_types
    with graph.reading() as database:
        data = {"overview": overview(graph, schema), "held": excerpt(database, schema.type_names(), kinds, MAX_FACTS)}
    save_page(front_end("report", path.stem, data), path)
