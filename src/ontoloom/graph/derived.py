"""Brings the merged entities and facts up to date. Only those that a change touches are worked out again."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from typing import Any

from ontoloom.core.names import is_abbreviation, name_key
from ontoloom.graph.database import LISTED, as_json, listed
from ontoloom.graph.merging import redirect


class Stale:
    """What one transaction has put out of date."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.aliases = Counter[tuple[int, int]]()
        self._entities = set[int]()
        self._facts = set[tuple[int, str, int]]()

    def note(self, documents: Collection[int]) -> None:
        """Call it before these documents' rows go."""
        rows = self._database.execute(f"SELECT entity FROM sightings WHERE document IN {LISTED}", listed(documents))
        self._entities.update(entity for (entity,) in rows)
        self._note_facts(documents)

    def refresh(self, added: Collection[int]) -> None:
        """The rows of the added documents have their keys for entities so far."""
        database = self._database
        keys = redirect(database, self.aliases)
        moves = {
            (document, position): (old, new)
            for column, numbers in (("s.key", keys), ("document", added))
            for document, position, old, entity, digest in database.execute(_DUE.format(column), listed(numbers))
            if (new := entity ^ digest) != old
        }
        moved = {document for document, _ in moves}
        self._entities.update(entity for move in moves.values() for entity in move)
        self._note_facts(moved.difference(added))
        database.executemany(_MOVE, ((new, *sighting) for sighting, (_, new) in moves.items()))
        database.execute(_FOLLOW_SIGHTINGS, listed(moved))
        database.execute(_TURN, listed({*moved, *added}))
        self._note_facts(moved.difference(added))
        self.note(added)

        entities = listed(self._entities)
        database.execute(f"DELETE FROM entities WHERE entity IN {LISTED}", entities)
        spread = dict(database.execute(_SPREAD, entities))
        names = database.execute(_NAMES, entities).fetchall()
        database.executemany("INSERT INTO entities VALUES (?, ?, ?, ?, ?, ?, ?, ?)", _entities(names, spread))
        facts = sorted(self._facts)
        database.executemany("DELETE FROM facts WHERE head = ? AND relation = ? AND tail = ?", facts)
        database.executemany(_FACT, facts)

    def _note_facts(self, documents: Collection[int]) -> None:
        query = f"SELECT head, relation, tail FROM statements WHERE document IN {LISTED} AND head != tail"
        self._facts.update(self._database.execute(query, listed(documents)))


def _entities(rows: Iterable[Any], spread: dict[int, int]) -> Iterator[tuple[Any, ...]]:
    for (entity, kind), own in groupby(rows, key=lambda row: row[:2]):
        _, _, names, ids, mentions = zip(*sorted(sorted(own, reverse=True), key=_rank), strict=True)
        known, words = min(filter(None, ids), default=None), "\n".join(dict.fromkeys(map(name_key, names)))
        yield entity, kind, names[0], sum(mentions), spread[entity], known, as_json(names[1:]), f"\n{words}\n"


def _rank(row: Any) -> tuple[bool, bool, int, int]:
    """A knowledge graph's name, then the full name that is used most."""
    _, _, name, known, mentions = row
    return known is None, is_abbreviation(name), -mentions, len(name)


# An abbreviation with several meanings is an entity of its own in each text.
_DUE = f"""
SELECT document, position, s.entity, coalesce(r.entity, s.key),
       iif(short AND r.entity AND meaning IS NULL, (SELECT digest FROM documents WHERE document = s.document), 0)
FROM sightings AS s LEFT JOIN redirects AS r USING (key) WHERE {{}} IN {LISTED} AND (r.entity OR s.entity != s.key)
"""

_MOVE = "UPDATE sightings SET entity = ? WHERE document = ? AND position = ?"

_SIGHTING = "(SELECT {} FROM sightings AS s WHERE s.document = statements.document AND s.position = {}_sighting)"

_FOLLOW_SIGHTINGS = f"""
UPDATE statements SET head = {_SIGHTING.format("entity", "head")}, tail = {_SIGHTING.format("entity", "tail")}
WHERE document IN {LISTED}
"""

# A fact without a direction is kept one way round, which is the same for all facts between two types.
_TURN = f"""
UPDATE statements SET
    (head, head_sighting, head_start, head_end, tail, tail_sighting, tail_start, tail_end) =
    (tail, tail_sighting, tail_start, tail_end, head, head_sighting, head_start, head_end)
WHERE document IN {LISTED} AND symmetric
AND ({_SIGHTING.format("type", "head")}, head) > ({_SIGHTING.format("type", "tail")}, tail)
"""

_SPREAD = f"SELECT entity, count(DISTINCT document) FROM sightings WHERE entity IN {LISTED} GROUP BY entity"

_NAMES = f"""
SELECT entity, type, name, min(id), sum(mentions) FROM sightings WHERE entity IN {LISTED}
GROUP BY entity, type, name ORDER BY entity, type, name
"""

_STATED = "FROM statements WHERE head = ?1 AND relation = ?2 AND tail = ?3"
_DOCUMENTS = f"(SELECT count(DISTINCT document) {_STATED} AND stance {{}} (SELECT min(stance) {_STATED}))"

# Most facts have one stance and one wording, and for those no subquery runs and Python is not called.
_FACT = f"""
INSERT INTO facts
SELECT head, relation, tail,
       (SELECT type FROM entities WHERE entity = ?1), (SELECT type FROM entities WHERE entity = ?3),
       max(symmetric),
       iif(
           max(accepted) OR (min(stance) = max(stance) AND min(wording) = max(wording)),
           max(score),
           fact_score((SELECT json_group_array(json_array(stance, wording, score)) {_STATED}))
       ),
       iif(min(stance) = max(stance), count(DISTINCT document), {_DOCUMENTS.format("=")}),
       iif(max(status = 'known'), 'known', max(status)), max(accepted), min(stance),
       iif(min(stance) = max(stance), 0, {_DOCUMENTS.format(">")})
{_STATED} GROUP BY head
"""
