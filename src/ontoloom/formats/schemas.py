"""A schema file, whether it is Ontoloom's YAML or an ontology."""

from pathlib import Path

from pyoxigraph import RdfFormat

from ontoloom.core.errors import InputError
from ontoloom.core.files import decoded, opened, suffix_of
from ontoloom.core.schema import Schema
from ontoloom.formats.knowledge.rdf import quads
from ontoloom.formats.knowledge.reading import syntax_of
from ontoloom.formats.ontology import schema_of

_FORMATS = "a schema in YAML, or OWL as Turtle, RDF/XML or JSON-LD"


def read_schema(path: Path) -> Schema:
    # A pipe can be read only once.
    if path.is_file():
        with opened(path) as file, decoded(path, file, formats=_FORMATS, newline=None) as text:
            syntax = syntax_of(path, file, text)
            # JSON without JSON-LD's keywords is YAML too.
            if isinstance(syntax, RdfFormat) and (syntax != RdfFormat.JSON_LD or any('"@id"' in line for line in text)):
                text.seek(0)
                return schema_of(path, quads(path, text, syntax))
        if suffix_of(path) in (".owl", ".ofn", ".omn", ".obo"):
            raise InputError(f"{path}: an ontology in a syntax that is not read. Give {_FORMATS}.")
    return Schema.from_yaml(path)
