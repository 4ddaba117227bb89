"""Reads entities and facts from a graph's tables."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgspec

from ontoloom.core.document import Document, Status, Triple
from ontoloom.core.errors import UsageError
from ontoloom.core.names import name_key
from ontoloom.graph.database import as_json, uid_of
from ontoloom.graph.records import Fact, Node, Quote, Statement
from ontoloom.graph.stances import STANCES

BEST_FIRST = "documents DESC, score DESC, head, tail"

TypePattern = tuple[str | None, str | None, str | None]
"""A head type, a relation and a tail type. None stands for any."""

_UID = re.compile(r"[0-7][0-9a-f]{15}")
_NODE = "SELECT entity, type, name, mentions, documents, id, other_names FROM entities"


class FactChoice(NamedTuple):
    min_score: float
    status: Status | None
    limit: int | None
    offset: int
    stances: tuple[int, ...] = (0,)


class NotFound(UsageError):
    """The graph has no such entity, fact or document."""


def nodes(
    database: sqlite3.Connection, condition: str, values: Sequence[Any], limit: int | None, offset: int = 0
) -> Iterator[Node]:
    """The most often mentioned first."""
    query = f"{_NODE} WHERE {condition} ORDER BY mentions DESC, entity LIMIT coalesce(?, -1) OFFSET ?"
    return map(_node, database.execute(query, (*values, limit, offset)))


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
        raise NotFound(f"The graph has no entity {text!r}. Look for it with `search`.")
    if len(found) > 1:
        some = ", ".join(f"{node.uid} ({node.type} {node.name!r})" for node in found[:5])
        raise UsageError(f"{text!r} means {len(found)} entities, such as {some}. Give one's uid.")
    return found[0]


def search(database: sqlite3.Connection, text: str, type: str | None, limit: int | None, offset: int = 0) -> list[Node]:
    """A scan of the names. An index of their parts would be faster, but would slow every build down."""
    key = name_key(text)
    # The longest word rules out most names, and then the others are never looked for.
    words = sorted(dict.fromkeys(key.split()[:32]), key=len, reverse=True)
    values = {f"word{at}": word for at, word in enumerate(words)}
    query = _SEARCH.format(match=" AND ".join(f"instr(words, :{name})" for name in values) or "1")
    rows = database.execute(query, values | {"type": type, "whole": f"\n{key}\n", "limit": limit, "offset": offset})
    return [_numbered(database, number) for (number,) in rows]


def types_like(database: sqlite3.Connection, pattern: TypePattern) -> list[Triple]:
    head, relation, tail = pattern
    if head is not None and relation is not None and tail is not None:
        return [(head, relation, tail)]
    return [own for own in _fact_types(database) if all(a in (None, b) for a, b in zip(pattern, own, strict=True))]


def facts_among(
    database: sqlite3.Connection,
    kinds: Sequence[Triple] | None,
    ends: Sequence[int] | None,
    choice: FactChoice,
    statements: int | None,
) -> Iterator[Fact]:
    """Those of these types, with one of these entities at either end; the best supported first. One may be None."""
    values = choice._asdict() | {"kinds": None if kinds is None else as_json(kinds), "ends": as_json(ends)}
    values["stances"] = as_json(choice.stances)
    rows = database.execute(_OF_TYPES if ends is None else _AROUND, values)
    return (fact(database, row[:3], statements) for row in rows)


def fact(database: sqlite3.Connection, key: Sequence[Any], statements: int | None) -> Fact:
    """By its head's number, its relation and its tail's number."""
    if not (found := database.execute(_FACT, key).fetchone()):
        raise NotFound("The graph has no such fact, or no longer has it.")
    (head, relation, tail), (symmetric, score, documents, status, accepted, stance, dissenting) = key, found

    def stated(comparison: str) -> tuple[Statement, ...]:
        rows = database.execute(_STATEMENTS.format(comparison), (*key, stance, statements))
        return tuple(_statement(database, *row) for row in rows)

    one, other = _numbered(database, head), _numbered(database, tail)
    return Fact(
        *(one, relation, other, bool(symmetric), score, documents, stated("="), status, bool(accepted)),
        *(STANCES[stance], dissenting, stated(">") if dissenting else ()),
    )


def document(database: sqlite3.Connection, uid: str) -> tuple[int, Document]:
    """Its text's digest, and the document with the model's labels."""
    query = "SELECT digest, line FROM documents WHERE document = ?"
    if not (row := _UID.fullmatch(uid) and database.execute(query, (int(uid, 16),)).fetchone()):
        raise NotFound(f"The graph has no document with the uid {uid!r}, or no longer has it.")
    return row[0], msgspec.json.decode(row[1], type=Document)


def _fact_types(database: sqlite3.Connection) -> Iterator[Triple]:
    """It hops through the index from each type to the least text after it, and so reads one fact per type."""
    least = "", "", ""
    while kind := database.execute(_NEXT_TYPE, least).fetchone():
        yield kind
        least = kind[0], kind[1], f"{kind[2]}\0"


def _numbered(database: sqlite3.Connection, number: int) -> Node:
    return _node(database.execute(f"{_NODE} WHERE entity = ?", (number,)).fetchone())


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
    stance: int,
    *offsets: int,
) -> Statement:
    head, tail = (None if offsets[at] is None else (offsets[at], offsets[at + 1]) for at in (0, 2))
    quotes = (Quote(*database.execute(_QUOTE, (number, *span)).fetchone()) for span in msgspec.json.decode(evidence))
    told = msgspec.json.decode(shown, type=tuple[Triple, ...])
    return Statement(document, model, score, head, tail, tuple(quotes), status, told, uid_of(number), STANCES[stance])


_FACT = """
SELECT symmetric, score, documents, status, accepted, stance, dissenting FROM facts
WHERE head = ? AND relation = ? AND tail = ?
"""
_QUOTE = "SELECT start, text, page FROM passages WHERE document = ? AND start = ? AND stop = ?"

_STATEMENTS = """
SELECT s.document, id, model, score, evidence, status, shown, stance, head_start, head_end, tail_start, tail_end
FROM statements AS s CROSS JOIN documents USING (document) CROSS JOIN recipes USING (recipe)
WHERE head = ? AND relation = ? AND tail = ? AND stance {} ?
ORDER BY stance, score DESC, s.document, position LIMIT coalesce(?, -1)
"""

# Entities' numbers are hashes, so the lowest are a sample. If its matches fill the page, then an entity with fewer
# mentions than those can only get there by its whole name, which saves sorting all that a single letter matches.
_SEARCH = """
SELECT entity FROM entities WHERE iif(
    mentions >= coalesce((
        SELECT mentions FROM entities WHERE entity < 1 << 57 AND {match} AND coalesce(type = :type, 1) AND :limit > 0
        ORDER BY mentions DESC LIMIT 1 OFFSET coalesce(:limit + :offset - 1, 0)
    ), 0),
    {match},
    instr(words, :whole)
) AND coalesce(type = :type, 1)
ORDER BY instr(words, :whole) = 0, mentions DESC, entity LIMIT coalesce(:limit, -1) OFFSET :offset
"""

_CHOSEN = "score >= :min_score AND (:status IS NULL OR status = :status)"
_PAGE = f"ORDER BY {BEST_FIRST}, relation LIMIT coalesce(:limit, -1) OFFSET :offset"

_KINDS = """
SELECT json_extract(value, '$[0]') AS one, json_extract(value, '$[1]') AS name, json_extract(value, '$[2]') AS other
FROM json_each(:kinds)
"""

# Each end is cut short by itself, so that a hub's facts are never all sorted. A stance is one digit.
_AT_END = f"""
SELECT * FROM (
    SELECT head, relation, tail, documents, score FROM json_each(:ends) CROSS JOIN facts ON {{}} = value
    WHERE {_CHOSEN} AND instr(:stances, stance)
    AND (:kinds IS NULL OR (+head_type, +relation, +tail_type) IN ({_KINDS}))
    ORDER BY {BEST_FIRST}, relation LIMIT coalesce(:limit + :offset, -1)
)"""
_AROUND = f"{_AT_END.format('head')} UNION {_AT_END.format('tail')} {_PAGE}"

# SQLite leaves each type's run of the index as soon as its facts can no longer make the page.
_OF_TYPES = f"""
SELECT head, relation, tail FROM ({_KINDS}) CROSS JOIN json_each(:stances) AS wanted
CROSS JOIN facts ON (head_type, relation, tail_type, stance) = (one, name, other, wanted.value)
WHERE {_CHOSEN} {_PAGE}
"""
_NEXT_TYPE = """
SELECT head_type, relation, tail_type FROM facts WHERE (head_type, relation, tail_type) >= (?, ?, ?)
ORDER BY head_type, relation, tail_type LIMIT 1
"""
