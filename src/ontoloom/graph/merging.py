"""Derives the graph's entities and facts from all documents, so that their order cannot matter."""

import sqlite3

from ontoloom.core.document import Entity
from ontoloom.core.names import is_abbreviation, name_key

_Key = tuple[str, str]


def entity_key(entity: Entity) -> str:
    return f"id:{entity.id}" if entity.sure_id else name_key(entity.name)


def aliases(entity: Entity, text: str) -> list[str]:
    """The names under which another document may know this entity. A bare surname is too common."""
    names = {entity.name, *(text[start:end] for start, end in entity.mentions)}
    return [name for name in names if " " in name_key(name) or is_abbreviation(name)]


def alias_keys(entity: Entity, text: str) -> list[str]:
    keys = set(map(name_key, aliases(entity, text)))
    if len(entity.name) > 3 and entity.name.rpartition(" ")[2].islower():
        keys.add(name_key(entity.name) + "s")
    return sorted(keys - {entity_key(entity)})


def derive(database: sqlite3.Connection) -> None:
    for table in ("entities", "entity_keys", "facts"):
        database.execute(f"DELETE FROM {table}")
    database.create_function("is_abbreviation", 1, is_abbreviation, deterministic=True)
    redirects = {(kind, alias): (kind, key) for kind, alias, key in database.execute(_UNAMBIGUOUS_ALIASES)}
    keys = database.execute("SELECT DISTINCT type, key FROM sightings").fetchall()
    roots = [_follow(key, redirects) for key in keys]
    numbers = {root: number for number, root in enumerate(sorted(set(roots)), 1)}
    database.executemany(
        "INSERT INTO entity_keys VALUES (?, ?, ?)",
        ((*key, numbers[root]) for key, root in zip(keys, roots, strict=True)),
    )
    database.execute(_ENTITIES)
    database.execute(_FACTS)


def _follow(key: _Key, redirects: dict[_Key, _Key]) -> _Key:
    trail = [key]
    while trail[-1] in redirects:
        following = redirects[trail[-1]]
        if following in trail:
            return min(trail[trail.index(following) :])
        trail.append(following)
    return trail[-1]


# "WHO" joins "World Health Organization" only if no document gives it another meaning.
_UNAMBIGUOUS_ALIASES = """
SELECT sightings.type, alias.value, min(sightings.key)
FROM sightings, json_each(sightings.aliases) AS alias
GROUP BY sightings.type, alias.value HAVING count(DISTINCT sightings.key) = 1
"""

_ENTITIES = """
WITH seen AS (SELECT * FROM sightings JOIN entity_keys USING (type, key)),
names AS (
    SELECT entity, name, row_number() OVER (
        PARTITION BY entity ORDER BY max(id) IS NULL, is_abbreviation(name), sum(mentions) DESC, length(name), name DESC
    ) AS rank
    FROM seen GROUP BY entity, name
),
totals AS (
    SELECT entity, type, sum(mentions) AS mentions, count(DISTINCT document) AS documents, min(id) AS id
    FROM seen GROUP BY entity
)
INSERT INTO entities SELECT entity, type, name, mentions, documents, id
FROM names JOIN totals USING (entity) WHERE rank = 1
"""

_FACTS = """
WITH stated AS (
    SELECT statement, s.document, relation, symmetric, score, hk.entity AS one, tk.entity AS other
    FROM statements AS s
    JOIN sightings AS h ON (h.document, h.position) = (s.document, s.head)
    JOIN sightings AS t ON (t.document, t.position) = (s.document, s.tail)
    JOIN entity_keys AS hk ON (hk.type, hk.key) = (h.type, h.key)
    JOIN entity_keys AS tk ON (tk.type, tk.key) = (t.type, t.key)
    WHERE hk.entity != tk.entity
)
INSERT INTO facts
SELECT iif(symmetric, min(one, other), one) AS head, relation, iif(symmetric, max(one, other), other) AS tail,
       max(symmetric), max(score), count(DISTINCT document), json_group_array(statement)
FROM stated GROUP BY head, relation, tail
"""
