"""A stored graph's entities and facts, in the form that the readers of knowledge graphs give."""

import sqlite3
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from ontoloom.core.document import Document, Entity
from ontoloom.formats.knowledge.claims import SYNONYM, Claim, Keep, Term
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


def with_kept_facts(database: sqlite3.Connection, documents: Iterable[Document], keep: Keep) -> Iterator[Document]:
    """The documents that state such a fact, with just those facts and their ends."""

    def term(entity: Entity) -> Term:
        return Term(*database.execute(_ENTITY, (entity.type, entity_key(entity))).fetchone())

    for document in documents:
        entities = document.entities or []
        kept = [
            r for r in document.relations or () if keep((term(entities[r.head]), Term(r.type), term(entities[r.tail])))
        ]
        if ends := sorted({end for relation in kept for end in (relation.head, relation.tail)}):
            relations = [replace(r, head=ends.index(r.head), tail=ends.index(r.tail)) for r in kept]
            yield replace(document.unlabelled(), entities=[entities[end] for end in ends], relations=relations)


_ENTITY = """
SELECT name, e.type, coalesce(id, '') FROM entity_keys AS k JOIN entities AS e USING (entity)
WHERE k.type = ? AND key = ?
"""
