"""A stored graph's entities and facts, in the form that the readers of knowledge graphs give."""

import sqlite3
from collections.abc import Iterable, Iterator

from ontoloom.core.document import Document
from ontoloom.formats.knowledge.claims import SYNONYM, Claim, Term
from ontoloom.graph.merging import aliases, entity_key


def claims_of(database: sqlite3.Connection, documents: Iterable[Document]) -> Iterator[Claim]:
    rows = database.execute("SELECT entity, name, type, coalesce(id, '') FROM entities")
    terms = {number: Term(*columns) for number, *columns in rows}
    numbers = {(kind, key): number for kind, key, number in database.execute("SELECT * FROM entity_keys")}
    names = {
        (numbers[entity.type, entity_key(entity)], name)
        for document in documents
        for entity in document.entities or ()
        for name in (entity.name, *aliases(entity, document.text))
    }
    yield from ((terms[number], SYNONYM, Term(name)) for number, name in sorted(names))
    for head, relation, tail, symmetric in database.execute("SELECT head, relation, tail, symmetric FROM facts"):
        yield terms[head], Term(relation), terms[tail]
        if symmetric:
            yield terms[tail], Term(relation), terms[head]
