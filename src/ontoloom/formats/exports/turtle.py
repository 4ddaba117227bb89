"""A graph as Turtle, and the pieces of Turtle that the schema exports share."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from pyoxigraph import Quad, RdfFormat, parse, serialize

from ontoloom.formats.exports import ntriples
from ontoloom.formats.exports.content import MARK, Content
from ontoloom.formats.exports.naming import Naming


def write(content: Content, naming: Naming, path: Path) -> None:
    with path.open("wb") as file:
        file.write(f"# {MARK}\n".encode())
        serialize(triples(content, naming), file, RdfFormat.TURTLE, prefixes=naming.prefixes)


def triples(content: Content, naming: Naming) -> Iterator[Quad]:
    for block in ntriples.blocks(content, naming):
        yield from parse(block, RdfFormat.N_TRIPLES, lenient=True)


def document(prefixes: Mapping[str, str], descriptions: Iterable[str]) -> str:
    declared = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
    return "\n".join([f"# {MARK}\n{declared}", *descriptions])


def description(subject: str, claims: Iterable[str]) -> str:
    return f"{subject} " + " ;\n    ".join(claims) + " .\n"
