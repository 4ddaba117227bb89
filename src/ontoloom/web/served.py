"""What a server was started with, and how an endpoint gets at it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from fastapi import HTTPException, Request

from ontoloom.core.schema import Schema
from ontoloom.graph.store import Graph
from ontoloom.knowledge.graph import KnowledgeGraph
from ontoloom.models.model import Model

# Dozens of requests can have the graph open at once, and a cache lasts for only one.
_CACHE_KB = 2000


@dataclass(frozen=True)
class Served:
    model: Model
    graph_path: Path | None = None
    schema: Schema | None = None
    kg: KnowledgeGraph | None = None

    @contextmanager
    def graph(self) -> Iterator[Graph]:
        """The graph, open for the calling thread alone."""
        if self.graph_path is None:
            raise HTTPException(404, "This server has no graph. Start it as `ontoloom serve GRAPH`.")
        with Graph(self.graph_path) as graph:
            graph.database.execute(f"PRAGMA cache_size = -{_CACHE_KB}")
            yield graph


def served(request: Request) -> Served:
    return request.app.state.served
