"""RDF in any syntax, with the labels, synonyms, types and parents of OWL, SKOS and OBO. Nothing is fetched."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from urllib.parse import quote

import pyoxigraph
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat

from ontoloom.core.errors import InputError
from ontoloom.core.files import suffix_of
from ontoloom.formats.exports.naming import OL, OWL, RDF, RDFS, SKOS
from ontoloom.formats.knowledge.claims import (
    IGNORED,
    LISTED,
    NAME,
    NOTHING,
    OTHER_ID,
    PARENT,
    SYNONYM,
    TYPE,
    Claim,
    Keep,
    Term,
)

_OBO_IN_OWL, _SCHEMA = "http://www.geneontology.org/formats/oboInOwl#", ("http://schema.org/", "https://schema.org/")
_MEANINGS = {
    **dict.fromkeys([RDFS + "label", SKOS + "prefLabel", "http://xmlns.com/foaf/0.1/name"], NAME),
    **dict.fromkeys([SKOS + "altLabel", SKOS + "hiddenLabel"], SYNONYM),
    **dict.fromkeys([_OBO_IN_OWL + "hasExactSynonym", _OBO_IN_OWL + "hasRelatedSynonym"], SYNONYM),
    **{schema + "name": NAME for schema in _SCHEMA},
    **{schema + "alternateName": SYNONYM for schema in _SCHEMA},
    **dict.fromkeys([_OBO_IN_OWL + "hasAlternativeId", OWL + "sameAs", SKOS + "exactMatch"], OTHER_ID),
    **dict.fromkeys([RDFS + "subClassOf", SKOS + "broader"], PARENT),
    **dict.fromkeys([RDF + "type", "http://www.wikidata.org/prop/direct/P31"], TYPE),
}
# These describe a file or its terms, not the world.
_LANGUAGES = (RDF, RDFS, OWL, SKOS, _OBO_IN_OWL, OL)
_ABOUT_TERMS = (*_LANGUAGES, "http://purl.org/dc/", "http://purl.obolibrary.org/obo/IAO_")
_ENTRIES = (OWL + "Class", RDFS + "Class", SKOS + "Concept")
_INDIVIDUALS = (OWL + "NamedIndividual", OWL + "Thing", RDFS + "Resource")
_OBO_ID = re.compile(r"http://purl\.obolibrary\.org/obo/([A-Za-z]+)_(\w+)")
# A longer value is a description, and no text will name it.
_MAX_VALUE_CHARACTERS = 200


class _Feed(io.RawIOBase):
    """Hands the parser lines as UTF-8. With `singly`, it is at `line` when it fails."""

    def __init__(self, lines: Iterable[str], singly: bool) -> None:
        self._lines, self._singly, self._rest, self.line = iter(lines), singly, io.BytesIO(), 0

    def read(self, size: int = -1) -> bytes:
        if not (chunk := self._rest.read(size)):
            lines = [line for _, line in zip(range(1 if self._singly else 500), self._lines, strict=False)]
            self.line += len(lines)
            self._rest = io.BytesIO("".join(lines).encode())
            chunk = self._rest.read(size)
        return chunk


def read(path: Path, text: io.TextIOBase, syntax: RdfFormat) -> Iterator[Claim]:
    return filter(None, map(_claim, quads(path, text, syntax)))


def copy(path: Path, text: io.TextIOBase, syntax: RdfFormat, output: Path, keep: Keep) -> None:
    """A triple that claims nothing, such as a comment, goes with its subject."""
    kept = (
        quad.triple
        for quad in quads(path, text, syntax)
        if isinstance(quad.subject, NamedNode) and keep(_claim(quad) or (_thing(quad.subject.value), NOTHING, NOTHING))
    )
    pyoxigraph.serialize(kept, output, RdfFormat.N_TRIPLES if suffix_of(path) == ".nt" else syntax)


def quads(path: Path, text: io.TextIOBase, syntax: RdfFormat) -> Iterator[Quad]:
    def parse(feed: _Feed) -> Iterator[Quad]:
        return pyoxigraph.parse(feed, syntax, base_iri=f"file:///{quote(path.name, errors='replace')}")  # type: ignore[arg-type]

    try:
        yield from parse(_Feed(text, singly=False))
    except SyntaxError as error:
        if not (line := error.lineno):
            text.seek(0)
            feed = _Feed(text, singly=True)
            with suppress(SyntaxError):
                for _ in parse(feed):
                    pass
            line = feed.line
        if "LoadDocumentCallback" in error.msg:
            raise InputError(
                f"{path}, line {line}: its @context is a link, and is never fetched. Paste it in."
            ) from error
        reason = re.sub(r"^Parser error .*?: ", "", error.msg)[:200]
        raise InputError(f"{path}, line {line}: not valid {syntax.name} ({reason}). Correct it there.") from error


def _claim(quad: Quad) -> Claim | None:
    subject, predicate, value = quad.subject, quad.predicate.value, quad.object
    # A blank node is part of an axiom or a list, and has no id to link to.
    if not isinstance(subject, NamedNode):
        return None
    head, meaning = _thing(subject.value), _meaning(predicate)
    if isinstance(value, Literal):
        if predicate == OWL + "deprecated" and value.value in ("true", "1"):
            return head, IGNORED, NOTHING
        if meaning and (text := value.value.strip()) and (not meaning.id or len(text) <= _MAX_VALUE_CHARACTERS):
            is_foreign = meaning is NAME and not (value.language or "en").startswith("en")
            return head, SYNONYM if is_foreign else meaning, Term(text)
    elif isinstance(value, NamedNode):
        if value.value.startswith(_LANGUAGES):
            if meaning is TYPE and value.value not in _INDIVIDUALS:
                return head, LISTED if value.value in _ENTRIES else IGNORED, NOTHING
        elif predicate == SKOS + "narrower":
            return _thing(value.value), PARENT, head
        elif meaning:
            return head, meaning, _thing(value.value)
    return None


@lru_cache(maxsize=2**14)
def _meaning(predicate: str) -> Term | None:
    return _MEANINGS.get(predicate) or (None if predicate.startswith(_ABOUT_TERMS) else _thing(predicate))


def _thing(iri: str) -> Term:
    """An ontology has the same ids as OWL that it has as OBO."""
    return Term(id=f"{obo[1]}:{obo[2]}" if (obo := _OBO_ID.fullmatch(iri)) else iri)
