"""Tells a knowledge graph's format by its content, and streams its claims or copies some of them."""

import re
import shutil
from collections.abc import Iterator
from functools import partial
from gzip import GzipFile
from io import TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, Literal

from pyoxigraph import RdfFormat

from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.files import decoded, first_bytes, opened, suffix_of
from ontoloom.formats.knowledge import mesh, obo, rdf, table_files
from ontoloom.formats.knowledge.claims import Claim, Keep
from ontoloom.formats.knowledge.xml import xml_root
from ontoloom.formats.rows import OLD_OFFICE, ZIP

_FORMATS = "CSV, TSV, xlsx, .spo, Turtle, N-Triples, RDF/XML, JSON-LD, OBO or MeSH XML"
_XML = re.compile(r"\s*<(?:\?xml|!|[\w.:-]+\s+[\w:]+\s*=|\w+RecordSet>)")
_TURTLE = re.compile(r"(?:\s*#[^\n]*\n)*\s*(?:@prefix|@base|(?i:prefix|base)\s+[\w:-]*\s*<|<[^\s<>]*>\s*(?:<|a\s)|_:)")
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')

_decoded = partial(decoded, formats=f"a graph of Ontoloom's, {_FORMATS}", newline=None)


def read_claims(path: Path) -> Iterator[Claim]:
    with opened(path, any_size=True) as file:
        if _is_workbook(file):
            yield from table_files.read_workbook(path, file)
            return
        with _decoded(path, file) as text:
            match syntax := syntax_of(path, file, text):
                case "MeSH":
                    yield from mesh.read(path, file)
                case "OBO":
                    yield from obo.read(path, text)
                case "table":
                    yield from table_files.read_text(path, text)
                case _:
                    yield from rdf.read(path, text, syntax)


def copy_claims(path: Path, output: Path, keep: Keep) -> None:
    """Write the rows or triples whose claims are to be kept, in the file's own format, and packed if it is."""
    if path.suffix.lower() != ".gz":
        _copy_unpacked(path, output, keep)
        return
    with TemporaryDirectory() as folder:
        _copy_unpacked(path, unpacked := Path(folder, "part"), keep)
        with unpacked.open("rb") as part, output.open("wb") as file, GzipFile("", "wb", fileobj=file) as packed:
            shutil.copyfileobj(part, packed)


def _copy_unpacked(path: Path, output: Path, keep: Keep) -> None:
    with opened(path, any_size=True) as file:
        if _is_workbook(file):
            table_files.copy_workbook(path, file, output, keep)
            return
        with _decoded(path, file) as text:
            match syntax := syntax_of(path, file, text):
                case "MeSH" | "OBO":
                    raise UsageError(
                        f"{path} is a vocabulary, with no facts to choose from. Name a table of facts or RDF."
                    )
                case "table":
                    table_files.copy_text(path, text, output, keep)
                case _:
                    rdf.copy(path, text, syntax, output, keep)


def _is_workbook(file: BinaryIO) -> bool:
    return first_bytes(file, 4) in (ZIP, OLD_OFFICE)


def syntax_of(path: Path, file: BinaryIO, text: TextIOWrapper) -> RdfFormat | Literal["MeSH", "OBO", "table"]:
    start, suffix = text.read(20_000), suffix_of(path)
    text.seek(0)
    if _XML.match(start):
        root = xml_root(path, file)
        text.seek(0)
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
