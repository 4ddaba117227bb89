"""Identifiers for types and relations, whose names may be any text, and the IRIs of an export."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Iterable

from pyoxigraph import NamedNode

from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema

BASE = "urn:ontoloom:"
OL = "urn:ontoloom:core#"
RDF, RDFS = "http://www.w3.org/1999/02/22-rdf-syntax-ns#", "http://www.w3.org/2000/01/rdf-schema#"
OWL, SKOS = "http://www.w3.org/2002/07/owl#", "http://www.w3.org/2004/02/skos/core#"
XSD = "http://www.w3.org/2001/XMLSchema#"

# What Turtle, SPARQL and XML all allow in a name.
_NAME_CHARACTER = re.compile("[A-Za-z0-9\u00c0-\u1fff\u3040-\ud7a3]")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_LONGEST = 60


def identifiers(names: Iterable[str], spell: Callable[[list[str]], str], taken: Iterable[str] = ()) -> dict[str, str]:
    """`spell` joins a name's words. No two results differ in just case or underscores, which some tools ignore."""
    used, found = set(map(_folded, taken)), {}
    spellings = {name: spell(_words(name)) for name in names}
    for name in sorted(spellings, key=lambda name: (spellings[name] != name, name)):
        spelling = spellings[name]
        while _folded(spelling) in used:
            spelling += "_" + hashlib.sha256(name.encode()).hexdigest()[:6]
        used.add(_folded(spelling))
        found[name] = spelling
    return found


def _words(name: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", name)[:_LONGEST]
    words = "".join(
        sign if _NAME_CHARACTER.match(sign) and f"a{sign}".isidentifier() else " " for sign in plain
    ).split()
    return words if words and words[0].isidentifier() else ["x", *words]


def _folded(identifier: str) -> str:
    return identifier.replace("_", "").casefold()


def camel_case(words: list[str]) -> str:
    return "".join(word[0].upper() + word[1:] for word in words)


def snake_case(words: list[str]) -> str:
    return _CAMEL_HUMP.sub("_", "_".join(words)).lower()


class Naming:
    """Made from the whole schema, so that a filter changes no identifier."""

    def __init__(self, schema: Schema, base: str | None = None) -> None:
        base = BASE if base is None else base
        if not is_iri(base) or not base.endswith(("/", "#", ":")):
            raise UsageError(f"The base {base!r} is no IRI that ends in /, # or :. Give one like https://example.org/.")
        self.base = base
        self.types = identifiers(schema.type_names(), "_".join)
        self.relations = identifiers(schema.relations(), "_".join)
        self.prefixes = {
            **{kind: f"{base}{kind}/" for kind in ("entity", "type", "rel", "statement", "passage", "doc")},
            **{"ol": OL, "rdf": RDF, "rdfs": RDFS, "owl": OWL, "skos": SKOS, "xsd": XSD},
        }


def is_iri(text: str) -> bool:
    try:
        NamedNode(text)
    except ValueError:
        return False
    return True


def shortened(iri: str, prefixes: dict[str, str]) -> str:
    for prefix, namespace in prefixes.items():
        if iri.startswith(namespace) and not iri.startswith("//", len(namespace)):
            return f"{prefix}:{iri[len(namespace) :]}"
    return iri
