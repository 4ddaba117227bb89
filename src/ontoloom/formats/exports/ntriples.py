"""A graph's triples, as N-Triples. The other RDF syntaxes and SPARQL are fed from these lines."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import batched, chain
from json.encoder import encode_basestring as quoted
from pathlib import Path
from urllib.parse import quote

from ontoloom.formats.exports.content import MARK, Content
from ontoloom.formats.exports.naming import OL, RDF, RDFS, SKOS, XSD, Naming, is_iri

_A, _LABEL, _INTEGER = f"<{RDF}type>", f"<{RDFS}label>", f"^^<{XSD}integer>"
_OBO = "BTO|CHEBI|CL|DOID|ECO|ENVO|FOODON|GO|HP|MONDO|MP|NCBITaxon|NCIT|OBI|PATO|PO|PR|SO|SYMP|UBERON|VO"
_KNOWN_ID = re.compile(rf"(?:({_OBO})|(?i:(mesh)|wd|wikidata)):(\w+)", re.ASCII)


def write(content: Content, naming: Naming, path: Path) -> None:
    with path.open("wb") as file:
        file.write(f"# {MARK}\n".encode())
        file.writelines(blocks(content, naming))


def blocks(content: Content, naming: Naming) -> Iterator[bytes]:
    """Whole lines. Each row makes its triples in one string, which is what makes the export fast."""
    parts = (_terms, _entities, _facts, _documents, _passages, _statements)
    lines = chain.from_iterable(part(content, naming) for part in parts)
    return ("".join(batch).encode() for batch in batched(lines, 200, strict=False))


def _classes(naming: Naming) -> dict[str, str]:
    return {name: f"<{naming.prefixes['type']}{own}>" for name, own in naming.types.items()}


def _properties(naming: Naming) -> dict[str, str]:
    return {name: f"<{naming.prefixes['rel']}{own}>" for name, own in naming.relations.items()}


def _terms(content: Content, naming: Naming) -> Iterator[str]:
    schema = content.schema()
    for names, iris, kind in (
        (schema.type_names(), _classes(naming), f"<{RDFS}Class>"),
        (schema.relations(), _properties(naming), f"<{RDF}Property>"),
    ):
        for name in names:
            yield f"{iris[name]} {_A} {kind} .\n{iris[name]} {_LABEL} {quoted(name)} .\n"


def _entities(content: Content, naming: Naming) -> Iterator[str]:
    entity, classes = naming.prefixes["entity"], _classes(naming)
    for uid, name, kind, known, others in content.rows("entities", ["uid", "name", "type", "id", "other_names"]):
        node = f"<{entity}{uid}>"
        yield f"{node} {_A} {classes[kind]} .\n{node} {_LABEL} {quoted(name)} .\n"
        for other in others:
            yield f"{node} <{SKOS}altLabel> {quoted(other)} .\n"
        if known:
            yield f"{node} <{OL}id> {quoted(known)} .\n{node} <{SKOS}exactMatch> <{_link(known, naming.base)}> .\n"


def _link(known: str, base: str) -> str:
    """An id whose home is not certain gets an IRI of the export's own: a wrong link would claim a false identity."""
    if match := _KNOWN_ID.fullmatch(known):
        ontology, is_mesh, own = match.groups()
        if ontology:
            return f"http://purl.obolibrary.org/obo/{ontology}_{own}"
        return f"http://id.nlm.nih.gov/mesh/{own}" if is_mesh else f"http://www.wikidata.org/entity/{own}"
    if known.startswith(("http://", "https://", "urn:")) and is_iri(known):
        return known
    return f"{base}id/{quote(known, safe=':')}"


def _facts(content: Content, naming: Naming) -> Iterator[str]:
    entity, properties = naming.prefixes["entity"], _properties(naming)
    columns = ["raw_head", "raw_relation", "raw_tail", "raw_symmetric", "raw_stance"]
    for head, relation, tail, symmetric, is_set_apart in content.rows("facts", columns):
        # A triple claims to be true, which a reified statement does not.
        if is_set_apart:
            continue
        yield f"<{entity}{head:016x}> {properties[relation]} <{entity}{tail:016x}> .\n"
        if symmetric:
            yield f"<{entity}{tail:016x}> {properties[relation]} <{entity}{head:016x}> .\n"


def _documents(content: Content, naming: Naming) -> Iterator[str]:
    document = naming.prefixes["doc"]
    for uid, own, model in content.rows("documents", ["uid", "id", "model"]):
        node = f"<{document}{uid}>"
        yield f"{node} {_A} <{OL}Document> .\n{node} <{OL}model> {quoted(model)} .\n"
        if own is not None:
            yield f"{node} <{OL}id> {quoted(own)} .\n"


def _passages(content: Content, naming: Naming) -> Iterator[str]:
    passage = naming.prefixes["passage"]
    for uid, page, text in content.rows("passages", ["uid", "page", "text"]):
        yield f"<{passage}{uid}> <{OL}text> {quoted(text)} .\n"
        if page:
            yield f'<{passage}{uid}> <{OL}page> "{page}"{_INTEGER} .\n'


def _statements(content: Content, naming: Naming) -> Iterator[str]:
    statement, entity, document, passage = (naming.prefixes[kind] for kind in ("statement", "entity", "doc", "passage"))
    subject, value = f" <{RDF}subject> <{entity}", f" <{RDF}object> <{entity}"
    predicates = {name: f" <{RDF}predicate> {iri} .\n" for name, iri in _properties(naming).items()}
    source, evidence = f" <{OL}document> <{document}", f" <{OL}evidence> <{passage}"
    columns = [
        "raw_document",
        "raw_position",
        "raw_head",
        "raw_relation",
        "raw_tail",
        "score",
        "status",
        "raw_evidence",
    ]
    last, uid = None, ""
    for number, position, head, relation, tail, score, status, spans, stance in content.rows(
        "statements", [*columns, "stance"]
    ):
        if number != last:
            last, uid = number, f"{number:016x}"
        node = f"<{statement}{uid}-{position}>"
        yield (
            f"{node}{subject}{head:016x}> .\n{node}{predicates[relation]}{node}{value}{tail:016x}> .\n"
            f"{node}{_scored(score)}{node}{source}{uid}> .\n"
        )
        # The spans are JSON, such as [[0,25],[26,40]].
        for span in spans[2:-2].replace(",", "-").split("]-[") if spans != "[]" else ():
            yield f"{node}{evidence}{uid}-{span}> .\n"
        if status:
            yield f'{node} <{OL}status> "{status}" .\n'
        if stance != "asserted":
            yield f'{node} <{OL}stance> "{stance}" .\n'


@lru_cache(2**14)
def _scored(score: float) -> str:
    return f' <{OL}score> "{score!r}"^^<{XSD}double> .\n'
