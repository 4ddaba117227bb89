"""Which keys are one entity. That depends only on which documents there are, never on their order."""

import sqlite3
from collections import Counter
from collections.abc import Collection, Mapping
from itertools import groupby

from ontoloom.graph.database import LISTED, listed

# In a large corpus, some text gives even "HIV" another meaning.
_CLEAR_SHARE = 0.9


def redirect(database: sqlite3.Connection, changes: Mapping[tuple[int, int], int]) -> set[int]:
    """Count aliases in or out, each with its key. Returns the keys that may now be another entity."""
    rows = sorted((*pair, change) for pair, change in changes.items() if change)
    database.executemany(_COUNT, rows)
    database.executemany(_FORGET, (row[:2] for row in rows if row[2] < 0))
    aliases = listed({row[0] for row in rows})
    before = dict(database.execute(f"SELECT key, meaning FROM redirects WHERE key IN {LISTED}", aliases))
    counts = database.execute(f"SELECT * FROM aliases WHERE alias IN {LISTED} ORDER BY alias", aliases)
    after = {
        alias: _meaning(alias, Counter({key: count for _, key, count in own}))
        for alias, own in groupby(counts, key=lambda row: row[0])
    }
    changed = {alias for alias, _ in before.items() ^ after.items()}
    database.executemany("DELETE FROM redirects WHERE key = ?", ((key,) for key in changed - after.keys()))
    database.executemany(
        "INSERT OR REPLACE INTO redirects VALUES (?, ?, ?)",
        ((key, after[key], after[key] or key) for key in sorted(changed & after.keys())),
    )
    affected = {key for (key,) in database.execute(_LEADING_TO, listed(changed))}
    _follow_all(database, affected)
    return affected


def _meaning(alias: int, keys: Counter[int]) -> int | None:
    """The name "WHO" joins "World Health Organization" unless documents give it other meanings too."""
    if alias in keys:
        return alias
    ((key, count),) = keys.most_common(1)
    return key if count > _CLEAR_SHARE * keys.total() else None


def _follow_all(database: sqlite3.Connection, keys: Collection[int]) -> None:
    rows = database.execute(_LED_TO, listed(keys)).fetchall()
    meanings = {key: meaning for key, meaning, _ in rows if meaning is not None}
    ends = ((_follow(key, meanings), key, entity) for key, _, entity in rows)
    database.executemany("UPDATE redirects SET entity = ? WHERE key = ?", (e[:2] for e in ends if e[0] != e[2]))


def _follow(key: int, meanings: Mapping[int, int]) -> int:
    trail = [key]
    while trail[-1] in meanings:
        following = meanings[trail[-1]]
        if following in trail:
            return min(trail[trail.index(following) :])
        trail.append(following)
    return trail[-1]


_COUNT = "INSERT INTO aliases VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET sightings = sightings + excluded.sightings"
_FORGET = "DELETE FROM aliases WHERE alias = ? AND key = ? AND sightings = 0"

_LEADING_TO = """
WITH RECURSIVE found (key) AS (
    SELECT value FROM json_each(?) UNION SELECT r.key FROM found JOIN redirects AS r ON r.meaning = found.key
)
SELECT key FROM found
"""

_LED_TO = """
WITH RECURSIVE found (key) AS (
    SELECT value FROM json_each(?) UNION SELECT meaning FROM found JOIN redirects USING (key)
)
SELECT key, meaning, entity FROM found JOIN redirects USING (key)
"""
