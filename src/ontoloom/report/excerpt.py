"""The part of a graph that a report holds, as rows that point at each other by position.

Each table is read by one query, and each name and sentence is kept once. `static/explorer/held.js` reads the rows.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

import msgspec

from ontoloom.core.document import Record
from ontoloom.core.schema import RelationType
from ontoloom.graph.database import as_json, uid_of
from ontoloom.graph.lookups import BEST_FIRST
from ontoloom.graph.summary import types_set_apart

Row = tuple[Any, ...]

MAX_STATEMENTS = 3
_ENTITIES_PER_TYPE = 100
_SHARE_SET_APART = 0.1
_decode_spans = msgspec.json.Decoder(list[tuple[int, int]]).decode


class Excerpt(Record, frozen=True):
    facts: list[Row]
    """Head, relation, tail, symmetric, score, documents, status, accepted, stance, dissenting, statements.

    The best supported come first. A statement is its document, its score, its stance, the start and end of its head and
    of its tail, and its sentences. A stance is a number, as in the graph.
    """
    entities: list[Row]
    """The fields of a `Node`."""
    sentences: list[Row]
    """The fields of a `Quote`."""
    documents: list[Row]
    """Id and model."""


def excerpt(
    database: sqlite3.Connection, entity_types: Sequence[str], kinds: Sequence[RelationType], most: int
) -> Excerpt:
    """At most `most` facts; and beside their ends, each type's most mentioned entities."""
    room = max(int(_SHARE_SET_APART * most), most - sum(kind.count or 0 for kind in kinds))
    facts = _best(database, types_set_apart(database), ">", room)
    facts += _best(database, kinds, "=", most - len(facts))
    facts.sort(key=lambda row: (-row[5], -row[4], row[0], row[2], row[1]))
    entities, sentences, documents = _positions(), _positions(), _positions()
    stated: list[list[Row]] = [[] for _ in facts]
    own = sorted((*row[:3], at, row[-2]) for at, row in enumerate(facts))
    disputed = [key for key in own if facts[key[3]][-1]]
    for comparison, keys in ("=", own), (">", disputed):
        found = database.execute(_STATEMENTS.format(comparison), (as_json(keys), MAX_STATEMENTS))
        for at, document, score, evidence, *rest in found:
            quoted = [sentences[document, *span] for span in _decode_spans(evidence)]
            stated[at].append((documents[document], round(score, 3), *rest, quoted))
    rows = [
        (entities[head], relation, entities[tail], both, round(score, 3), *rest, sorted(some, key=_by_stance_and_score))
        for (head, relation, tail, both, score, *rest), some in zip(facts, stated, strict=True)
    ]
    for kind in entity_types:
        for (number,) in database.execute(_MOST_MENTIONED, (kind, _ENTITIES_PER_TYPE)):
            entities.setdefault(number, len(entities))
    nodes = [(uid_of(row[0]), *row[1:-1], msgspec.Raw(row[-1])) for row in _fetched(database, _ENTITIES, entities)]
    return Excerpt(rows, nodes, _fetched(database, _SENTENCES, sentences), _fetched(database, _DOCUMENTS, documents))


def _best(database: sqlite3.Connection, kinds: Sequence[RelationType], comparison: str, room: int) -> list[Row]:
    """`comparison` is how their stance stands to that of a plain fact."""
    query = _FACTS.format(comparison)
    return [row for kind, share in _shares(kinds, room) for row in database.execute(query, (*kind.triple, share))]


def _by_stance_and_score(statement: Row) -> tuple[int, float]:
    return statement[2], -statement[1]


def _shares(kinds: Sequence[RelationType], room: int) -> list[tuple[RelationType, int]]:
    """Even shares. A rare type appears whole, and leaves the rest of its share to the others."""
    shares = []
    for at, kind in enumerate(sorted(kinds, key=lambda kind: kind.count or 0)):
        shares.append((kind, share := min(kind.count or 0, room // (len(kinds) - at))))
        room -= share
    return shares


def _positions() -> defaultdict[Any, int]:
    return defaultdict(count().__next__)


def _fetched(database: sqlite3.Connection, query: str, positions: dict[Any, int]) -> list[Row]:
    """Each key's row, at the key's position. They are read in the table's own order, which spares its pages."""
    keys = sorted(positions)
    rows: list[Row] = [()] * len(keys)
    for row in database.execute(query, (as_json(keys),)):
        rows[positions[keys[row[0]]]] = row[1:]
    return rows


_FACTS = f"""
SELECT head, relation, tail, symmetric, score, documents, status, accepted, stance, dissenting FROM facts
WHERE head_type = ? AND relation = ? AND tail_type = ? AND stance {{}} 0 ORDER BY {BEST_FIRST} LIMIT ?
"""

# A well-supported fact has thousands of statements, of which the inner query reads only the first few.
_STATEMENTS = """
SELECT json_extract(value, '$[3]'), document, score, evidence, stance, head_start, head_end, tail_start, tail_end
FROM json_each(?1) CROSS JOIN statements WHERE (document, position) IN (
    SELECT document, position FROM statements
    WHERE head = json_extract(value, '$[0]') AND relation = json_extract(value, '$[1]')
    AND tail = json_extract(value, '$[2]') AND stance {} json_extract(value, '$[4]')
    ORDER BY stance, score DESC, document, position LIMIT ?2
)
"""

_MOST_MENTIONED = "SELECT entity FROM entities WHERE type = ? ORDER BY mentions DESC, entity LIMIT ?"

_ENTITIES = """
SELECT j.key, entity, e.type, name, mentions, documents, e.id, other_names
FROM json_each(?) AS j CROSS JOIN entities AS e ON entity = value
"""

_SENTENCES = """
SELECT key, start, text, page FROM json_each(?) CROSS JOIN passages ON document = json_extract(value, '$[0]')
AND start = json_extract(value, '$[1]') AND stop = json_extract(value, '$[2]')
"""

_DOCUMENTS = """
SELECT key, d.id, model FROM json_each(?) CROSS JOIN documents AS d ON document = value
CROSS JOIN recipes USING (recipe)
"""
