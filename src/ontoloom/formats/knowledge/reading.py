"""Tells a knowledge graph's format by its content, and streams its claims or copies some of them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import TextIOWrapper
from pathlib import Path
from typing import Literal

from pyoxigraph import RdfFormat

from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.files import encoding_of
from ontoloom.formats.knowledge import mesh, obo, rdf, table_files
from ontoloom.formats.knowledge.claims import Claim, Keep
from ontoloom.formats.knowledge.xml import xml_root

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMATS = "CSV, TSV, xlsx, .spo, Turtle, N-Triples, RDF/XML, JSON-LD, OBO or MeSH XML"
_XML = re.compile(r"\s*<(?:\?xml|!|[\w.:-]+\s+[\w:]+\s*=|\w+RecordSet>)")
_TURTLE = re.compile(r"(?:\s*#[^\n]*\n)*\s*(?:@prefix|@base|(?i:prefix|base)\s+[\w:-]*\s*<|<[^\s<>]*>\s*(?:<|a\s)|_:)")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_BLOCK_BYTES = 2**20


def read_claims(path: Path) -> Iterator[Claim]:
    if _is_workbook(path):
        yield from table_files.read_workbook(path)
        return
    with _opened(path) as text:
        match syntax := _syntax(path, text):
            case "MeSH":
                yield from mesh.read(path)
            case "OBO":
                yield from obo.read(path, text)
            case "table":
                yield from table_files.read_text(path, text)
            case _:
                yield from rdf.read(path, text, syntax)


def copy_claims(path: Path, output: Path, keep: Keep) -> None:
    """Write the rows or triples whose claims are to be kept, in the file's own format."""
    if _is_workbook(path):
        table_files.copy_workbook(path, output, keep)
        return
    with _opened(path) as text:
        match syntax := _syntax(path, text):
            case "MeSH" | "OBO":
                raise UsageError(f"{path} is a vocabulary, with no facts to choose from. Name a table of facts or RDF.")
            case "table":
                table_files.copy_text(path, text, output, keep)
            case _:
                rdf.copy(path, text, syntax, output, keep)


def _is_workbook(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in _WORKBOOK


@contextmanager
def _opened(path: Path) -> Iterator[TextIOWrapper]:
    with path.open("rb") as file:
        # The file may be larger than memory, and what is plain ASCII tells nothing of its encoding.
        blocks = iter(partial(file.read, _BLOCK_BYTES), b"")
        telling = next((block + file.readline(_BLOCK_BYTES) for block in blocks if not block.isascii()), None)
        file.seek(0)
        if (encoding := encoding_of(telling or file.read(_BLOCK_BYTES))) is None:
            raise InputError(f"{path}: a binary or packed file. Give a graph of Ontoloom's, {_FORMATS}.")
    try:
        with path.open(encoding=encoding) as text:
            yield text
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not valid {encoding}. Save the file as UTF-8.") from error


def _syntax(path: Path, text: TextIOWrapper) -> RdfFormat | Literal["MeSH", "OBO", "table"]:
    start, suffix = text.read(20_000), path.suffix.lower()
    text.seek(0)
    if _XML.match(start):
        root = xml_root(path)
        if root in mesh.ROOTS:
            return "MeSH"
        if root.rpartition(":")[2] != "RDF":
            raise InputError(
                f"{path}: XML that opens with <{root}> is neither RDF/XML nor MeSH. Save it as {_FORMATS}."
            )
        return RdfFormat.RDF_XML
    if _JSON.match(start) or suffix in (".jsonld", ".json"):
        return RdfFormat.JSON_LD
    # N-Triples is a subset of Turtle.
    if _TURTLE.match(start) or suffix in (".ttl", ".nt"):
        return RdfFormat.TURTLE
    return "OBO" if obo.START.search(start) or suffix == ".obo" else "table"
