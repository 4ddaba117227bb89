"""A knowledge graph's file, whether it is a graph of Ontoloom's or in another tool's format."""

from collections.abc import Iterator
from pathlib import Path

from ontoloom.core.errors import InputError
from ontoloom.formats.knowledge.claims import Claim, Keep

_SQLITE = b"SQLite format 3\0"


def check_exists(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Name the file of a knowledge graph or a vocabulary.")


def claims_in(path: Path) -> Iterator[Claim]:
    from ontoloom.formats.knowledge.reading import read_claims
    from ontoloom.graph.claims import claims_of
    from ontoloom.graph.store import Graph

    if is_graph(path):
        with Graph(path) as graph:
            yield from _not_empty(path, claims_of(graph))
    else:
        yield from _not_empty(path, read_claims(path))


def copy_part(path: Path, output: Path, keep: Keep) -> None:
    from ontoloom.formats.knowledge.reading import copy_claims
    from ontoloom.graph.claims import copy_facts
    from ontoloom.graph.store import Graph

    if is_graph(path):
        with Graph(path) as graph:
            copy_facts(graph, output, keep)
    else:
        copy_claims(path, output, keep)


def is_graph(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def _not_empty(path: Path, claims: Iterator[Claim]) -> Iterator[Claim]:
    if (first := next(claims, None)) is None:
        raise InputError(f"{path}: it holds no names or facts. Check that it is the right file.")
    yield first
    yield from claims
