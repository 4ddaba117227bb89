"""Ontoloom turns documents into a domain knowledge graph."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ontoloom.core.version import __version__

if TYPE_CHECKING:
    from ontoloom.core.document import Document
    from ontoloom.core.errors import OntoloomError
    from ontoloom.core.schema import Schema
    from ontoloom.formats.reading import read
    from ontoloom.graph.rules import Rules
    from ontoloom.graph.store import Graph
    from ontoloom.jobs.build import build
    from ontoloom.jobs.discover import discover_schema
    from ontoloom.jobs.evaluate import evaluate
    from ontoloom.jobs.export import export
    from ontoloom.jobs.schema import find_schema
    from ontoloom.jobs.subgraph import subgraph
    from ontoloom.jobs.train import train
    from ontoloom.knowledge.graph import KnowledgeGraph
    from ontoloom.models.model import load

__all__ = [
    "Document",
    "Graph",
    "KnowledgeGraph",
    "OntoloomError",
    "Rules",
    "Schema",
    "__version__",
    "build",
    "discover_schema",
    "evaluate",
    "export",
    "find_schema",
    "load",
    "read",
    "subgraph",
    "train",
]

# Names are imported on first use, so that `ontoloom --help` does not wait for the runtime.
_MODULES = {
    "Document": "core.document",
    "Graph": "graph.store",
    "KnowledgeGraph": "knowledge.graph",
    "OntoloomError": "core.errors",
    "Rules": "graph.rules",
    "Schema": "core.schema",
    "build": "jobs.build",
    "discover_schema": "jobs.discover",
    "evaluate": "jobs.evaluate",
    "export": "jobs.export",
    "find_schema": "jobs.schema",
    "load": "models.model",
    "read": "formats.reading",
    "subgraph": "jobs.subgraph",
    "train": "jobs.train",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'ontoloom' has no attribute {name!r}")
    return getattr(import_module(f"ontoloom.{_MODULES[name]}"), name)
