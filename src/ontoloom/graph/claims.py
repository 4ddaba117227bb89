"""A stored graph's entities and facts, in the form that the readers of knowledge graphs give."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.formats.knowledge.claims import SYNONYM, Claim, Keep, Term
from ontoloom.graph.database import lock_of
from ontoloom.graph.decisions import reviewed
from ontoloom.graph.identity import other_names
from ontoloom.graph.store import Graph
from ontoloom.graph.update import recipe_number
from ontoloom.graph.writing import decode_line


def claims_of(graph: Graph) -> Iterator[Claim]:
    """The graph as a knowledge graph for other texts."""
    with graph.reading() as database:
        names = {
            (term, name)
            for document, terms in _with_terms(database, None)
            for entity, term in zip(document.entities or (), terms, strict=True)
            for name in (entity.name, *other_names(entity, document.text))
        }
        yield from ((term, SYNONYM, Term(name)) for term, name in sorted(names, key=repr))
        for row in database.execute(_FACTS):
            head, relation, tail = Term(*row[:3]), Term(row[3]), Term(*row[4:7])
            yield head, relation, tail
            if row[7]:
                yield tail, relation, head


def copy_facts(graph: Graph, path: Path, keep: Keep) -> None:
    """Make a graph of the facts whose claims are to be kept, with the documents that state them."""
    with graph.reading() as database, Graph(path, create=True) as part:
        part.rules = graph.rules
        for recipe in graph.recipes():
            with part.updating(recipe) as update:
                for document, terms in _with_terms(database, recipe_number(recipe)):
                    if (rest := _with_kept_facts(document, terms, keep)).relations:
                        update.store(rest)
    # The path is a draft's, which no other program knows.
    lock_of(path).unlink(missing_ok=True)


def _with_terms(database: sqlite3.Connection, recipe: int | None) -> Iterator[tuple[Document, list[Term]]]:
    query = "SELECT document, digest, line FROM documents WHERE coalesce(recipe = ?, 1) ORDER BY added"
    for number, digest, line in database.execute(query, (recipe,)):
        terms = [Term(*row) for row in database.execute(_TERMS, (number,))]
        yield reviewed(database, digest, decode_line(line)), terms


def _with_kept_facts(document: Document, terms: list[Term], keep: Keep) -> Document:
    entities = document.entities or []
    kept = [r for r in document.relations or () if keep((terms[r.head], Term(r.type), terms[r.tail]))]
    ends = sorted({end for relation in kept for end in (relation.head, relation.tail)})
    relations = [replace(r, head=ends.index(r.head), tail=ends.index(r.tail)) for r in kept]
    return replace(document.unlabelled(), entities=[entities[end] for end in ends], relations=relations)


_TERMS = """
SELECT e.name, e.type, coalesce(e.id, '') FROM sightings JOIN entities AS e USING (entity)
WHERE document = ? ORDER BY position
"""

_FACTS = """
SELECT h.name, h.type, coalesce(h.id, ''), relation, t.name, t.type, coalesce(t.id, ''), symmetric
FROM facts JOIN entities AS h ON h.entity = head JOIN entities AS t ON t.entity = tail WHERE stance = 0
"""
