"""A graph that may be larger than memory: what it says of its things lies on disk, and its facts are streamed."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from ontoloom.formats.knowledge import claims
from ontoloom.formats.knowledge.claims import Claim, Term
from ontoloom.knowledge.concepts import is_parent, last_part, role_of

_TABLES = """
CREATE TABLE notes (thing TEXT, role TEXT, value TEXT);
CREATE TABLE wanted (thing TEXT PRIMARY KEY) WITHOUT ROWID;
"""
_NAMING = {claims.NAME: "1 name", claims.SYNONYM: "2 synonym"}


class Thing(NamedTuple):
    names: tuple[str, ...]
    """The preferred one first."""
    types: tuple[str, ...]


Shape = tuple[tuple[str, ...], str, tuple[str, ...]]
"""The head's types, the relation, and the tail's types."""


class Described(NamedTuple):
    head: Thing
    relation: str
    tail: Thing

    @property
    def shape(self) -> Shape:
        return self.head.types, self.relation, self.tail.types


class Outline:
    def __init__(self) -> None:
        # SQLite keeps a database without a name in a temporary file, and deletes that.
        self._database = sqlite3.connect("")
        self._database.executescript(_TABLES)
        self._role = lru_cache(2**14)(role_of)
        self.describes = False
        """Whether it has met a claim that is not a fact, but tells of one thing."""
        self._notes_on = lru_cache(2**16)(self._read_notes)

    def opening_facts(self, said: Iterable[Claim]) -> Iterator[Claim]:
        """Up to the first claim that `describes`. A plain table has none, and needs no notes."""
        for claim in said:
            if not self.is_fact(claim):
                self.describes = True
                return
            yield claim

    def take_notes(self, said: Iterable[Claim]) -> None:
        self._database.executemany("INSERT INTO notes VALUES (?, ?, ?)", self._notes(said))
        self._database.execute("CREATE INDEX notes_by_thing ON notes (thing, role, value)")
        self._notes_on.cache_clear()

    def close(self) -> None:
        self._database.close()

    def is_fact(self, claim: Claim) -> bool:
        head, relation, _ = claim
        return not (relation is claims.NOTHING or self._role(relation, bool(head.type)) or is_parent(relation.name))

    def described(self, fact: Claim) -> Described:
        head, relation, tail = fact
        return Described(self._thing(head), relation.name or self._label(relation.id), self._thing(tail))

    def _thing(self, term: Term) -> Thing:
        names, types = self._notes_on(_key(term)) if self.describes else ((), ())
        return Thing(
            ((term.name, *names) if term.name else names) or (last_part(term.id),),
            (term.type,) if term.type else tuple(self._label(kind) for kind in types),
        )

    def want(self, facts: Iterable[Claim]) -> None:
        """Note the ends and relations of these facts, and their types."""
        keys = ((_key(term),) for fact in facts for term in fact)
        self._database.executemany("INSERT OR IGNORE INTO wanted VALUES (?)", keys)
        self._database.execute(
            "INSERT OR IGNORE INTO wanted SELECT value FROM notes JOIN wanted USING (thing) WHERE role = 'type'"
        )

    def is_wanted(self, term: Term) -> bool:
        return bool(self._database.execute("SELECT 1 FROM wanted WHERE thing = ?", (_key(term),)).fetchone())

    def _notes(self, said: Iterable[Claim]) -> Iterator[tuple[str, str, str]]:
        for claim in said:
            if not self.is_fact(claim):
                head, relation, value = claim
                if (role := self._role(relation, bool(head.type))) is claims.TYPE:
                    yield _key(head), "type", _key(value)
                elif role in _NAMING:
                    yield _key(head), _NAMING[role], value.name
                elif role is claims.LISTED and head.type:
                    yield _key(head), "type", head.type

    def _read_notes(self, key: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
        rows = self._database.execute("SELECT role, value FROM notes WHERE thing = ? ORDER BY 1", (key,)).fetchall()
        return tuple(v for role, v in rows if role != "type"), tuple(v for role, v in rows if role == "type")

    def _label(self, key: str) -> str:
        return next(iter(self._notes_on(key)[0]), None) or last_part(key)


def _key(term: Term) -> str:
    return term.id or term.name
