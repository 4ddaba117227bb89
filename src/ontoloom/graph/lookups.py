"""Reads entities and facts from a graph's tables."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from ontoloom.core.document import Document, Status, Triple
from ontoloom.core.errors import UsageError
from ontoloom.core.names import name_key
from ontoloom.graph.database import uid_of
from ontoloom.graph.records import Fact, Node, Quote, Statement

BEST_FIRST = "documents DESC, score DESC, head, tail"

_UID = re.compile(r"[0-7][0-9a-f]{15}")
_NODE = "SELECT entity, type, name, mentions, documents, id, other_names FROM entities"


def nodes(database: sqlite3.Connection, condition: str, values: Sequence[Any], limit: int | None) -> Iterator[Node]:
    """The most often mentioned first."""
    query = f"{_NODE} WHERE {condition} ORDER BY mentions DESC, entity LIMIT coalesce(?, -1)"
    return map(_node, database.execute(query, (*values, limit)))


def find(database: sqlite3.Connection, entity: Node | str, type: str | None = None) -> Node:
    """By a uid, one from before a merge too; by a knowledge graph's id; or by a name."""
    text = entity.uid if isinstance(entity, Node) else entity
    if _UID.fullmatch(text):
        condition = "entity = coalesce((SELECT entity FROM redirects WHERE key = ?1), ?1) OR entity = ?1"
        found = list(nodes(database, condition, [int(text, 16)], None))
        found = [node for node in found if node.uid == text] or found
    else:
        condition = "(id = ? OR instr(words, ?)) AND coalesce(type = ?, 1)"
        found = list(nodes(database, condition, [text, f"\n{name_key(text)}\n", type], None))
    if not found:
        raise UsageError(f"The graph has no entity {text!r}. Look for it with `search`.")
    if len(found) > 1:
        some = ", ".join(f"{node.uid} ({node.type} {node.name!r})" for node in found[:5])
        raise UsageError(f"{text!r} means {len(found)} entities, such as {some}. Give one's uid.")
    return found[0]


def search(database: sqlite3.Connection, text: str, type: str | None, limit: int | None) -> list[Node]:
    key = name_key(text)
    words = key.split()[:32]
    query = (
        f"{_NODE} WHERE coalesce(type = ?, 1) {'AND instr(words, ?) ' * len(words)}"
        "ORDER BY instr(words, ?) = 0, mentions DESC, entity LIMIT coalesce(?, -1)"
    )
    return list(map(_node, database.execute(query, (type, *words, f"\n{key}\n", limit))))


def facts(database: sqlite3.Connection, rest: str, values: Sequence[Any], statements: int | None) -> Iterator[Fact]:
    """`rest` is what follows the table's name in a query."""
    query = f"SELECT head, relation, tail, symmetric, score, documents, status, accepted FROM facts {rest}"
    for head, relation, tail, symmetric, score, documents, status, accepted in database.execute(query, values):
        ends = [_node(database.execute(f"{_NODE} WHERE entity = ?", (end,)).fetchone()) for end in (head, tail)]
        rows = database.execute(_STATEMENTS, (head, relation, tail, statements))
        stated = tuple(_statement(database, *row) for row in rows)
        yield Fact(ends[0], relation, ends[1], bool(symmetric), score, documents, stated, status, bool(accepted))


def fact(database: sqlite3.Connection, key: Sequence[Any], statements: int | None) -> Fact:
    """By its head's number, its relation and its tail's number."""
    return next(facts(database, "WHERE head = ? AND relation = ? AND tail = ?", key, statements))


def document(database: sqlite3.Connection, uid: str) -> tuple[int, Document]:
    """Its text's digest, and the document with the model's labels."""
    query = "SELECT digest, line FROM documents WHERE document = ?"
    if not (row := _UID.fullmatch(uid) and database.execute(query, (int(uid, 16),)).fetchone()):
        raise UsageError(f"The graph has no document with the uid {uid!r}, or no longer has it.")
    return row[0], msgspec.json.decode(row[1], type=Document)


def _node(row: Any) -> Node:
    number, kind, name, mentions, documents, known, others = row
    return Node(uid_of(number), kind, name, mentions, documents, known, tuple(msgspec.json.decode(others)))


def _statement(
    database: sqlite3.Connection,
    number: int,
    document: str | None,
    model: str,
    score: float,
    evidence: str,
    status: Status | None,
    shown: str,
    *offsets: int,
) -> Statement:
    head, tail = (None if offsets[at] is None else (offsets[at], offsets[at + 1]) for at in (0, 2))
    quotes = (Quote(*database.execute(_QUOTE, (number, *span)).fetchone()) for span in msgspec.json.decode(evidence))
    told = msgspec.json.decode(shown, type=tuple[Triple, ...])
    return Statement(document, model, score, head, tail, tuple(quotes), status, told, uid_of(number))


_QUOTE = "SELECT start, text, page FROM passages WHERE document = ? AND start = ? AND stop = ?"

_STATEMENTS = """
SELECT s.document, id, model, score, evidence, status, shown, head_start, head_end, tail_start, tail_end
FROM statements AS s CROSS JOIN documents USING (document) CROSS JOIN recipes USING (recipe)
WHERE head = ? AND relation = ? AND tail = ? ORDER BY score DESC, s.document, position LIMIT coalesce(?, -1)
"""
