"""Tells a knowledge graph's format by its content, and streams its claims."""

import re
from collections.abc import Iterator
from io import TextIOWrapper
from pathlib import Path

from pyoxigraph import RdfFormat

from ontoloom.core.errors import InputError
from ontoloom.core.files import encoding_of, read_bytes
from ontoloom.formats.knowledge import mesh, obo, rdf, tables
from ontoloom.formats.knowledge.claims import Claim
from ontoloom.formats.knowledge.xml import xml_root

MAX_BYTES = 2048 * 2**20

_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_FORMATS = "CSV, TSV, xlsx, .spo, Turtle, N-Triples, RDF/XML, JSON-LD, OBO or MeSH XML"
_XML = re.compile(r"\s*<(?:\?xml|!|[\w.:-]+\s+[\w:]+\s*=|\w+RecordSet>)")
_TURTLE = re.compile(r"(?:\s*#[^\n]*\n)*\s*(?:@prefix|@base|(?i:prefix|base)\s+[\w:-]*\s*<|<[^\s<>]*>\s*(?:<|a\s)|_:)")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')


def read_claims(path: Path) -> Iterator[Claim]:
    content = read_bytes(path, MAX_BYTES)
    if content.startswith(_WORKBOOK):
        yield from tables.read_workbook(path)
        return
    if (encoding := encoding_of(content)) is None:
        raise InputError(f"{path}: a binary or packed file. Give a graph of Ontoloom's, {_FORMATS}.")
    del content
    try:
        with path.open(encoding=encoding) as text:
            yield from _read_text(path, text)
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: not valid {encoding}. Save the file as UTF-8.") from error


def _read_text(path: Path, text: TextIOWrapper) -> Iterator[Claim]:
    start, suffix = text.read(20_000), path.suffix.lower()
    text.seek(0)
    if _XML.match(start):
        root = xml_root(path)
        if root in mesh.ROOTS:
            return mesh.read(path)
        if root.rpartition(":")[2] != "RDF":
            raise InputError(
                f"{path}: XML that opens with <{root}> is neither RDF/XML nor MeSH. Save it as {_FORMATS}."
            )
        return rdf.read(path, text, RdfFormat.RDF_XML)
    if _JSON.match(start) or suffix in (".jsonld", ".json"):
        return rdf.read(path, text, RdfFormat.JSON_LD)
    # N-Triples is a subset of Turtle.
    if _TURTLE.match(start) or suffix in (".ttl", ".nt"):
        return rdf.read(path, text, RdfFormat.TURTLE)
    if obo.START.search(start) or suffix == ".obo":
        return obo.read(path, text)
    return tables.read_text_table(path, text)
