"""Puts documents' rows into a graph and takes them out, in transactions that leave it whole."""

import sqlite3
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec

from ontoloom.core.document import Document, Entity, Relation, Span
from ontoloom.core.names import name_key
from ontoloom.core.sentences import sentences_around
from ontoloom.graph.database import LISTED, as_json, listed, number_of
from ontoloom.graph.decisions import Moves, marks_of
from ontoloom.graph.derived import Stale
from ontoloom.graph.identity import Identifier
from ontoloom.graph.marks import Marked, mention_of
from ontoloom.graph.rules import Rules
from ontoloom.graph.scoring import wording_of
from ontoloom.graph.stances import STANCES

_BATCH = 5000

decode_line = msgspec.json.Decoder(Document).decode


def numbers_of(document: Document) -> tuple[int, int]:
    """The document's number, and its text's. Neither depends on its labels or on the file that it came from."""
    digest = number_of(document.text)
    rest = msgspec.json.encode([document.id, document.pages, document.meta or None], order="sorted")
    return number_of(digest, rest), digest


def stored_rules(database: sqlite3.Connection) -> Rules:
    row = database.execute("SELECT value FROM settings WHERE name = 'rules'").fetchone()
    return msgspec.json.decode(row[0], type=Rules) if row else Rules()


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[Writer]:
    with database:
        database.execute("BEGIN IMMEDIATE")
        writer = Writer(database)
        yield writer
        writer.refresh()
        # For caches. Random, as a count would repeat in a graph that was made anew, or in a copy that went its own way.
        database.execute("INSERT OR REPLACE INTO settings VALUES ('state', hex(randomblob(16)))")


class Writer:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._stale, self._added = Stale(database), set[int]()

    def put(self, documents: Mapping[int, tuple[int, Document]], recipe: int) -> None:
        """Per number, a text's digest and the labelled document. It takes the place of one with that number."""
        (last,) = self._database.execute("SELECT coalesce(max(added), 0) FROM documents").fetchone()
        rows = (
            (number, document.id, digest, recipe, added, document.to_json())
            for added, (number, (digest, document)) in enumerate(documents.items(), last + 1)
        )
        self._database.executemany(_PUT, rows)
        self._label(documents)

    def remove(self, documents: Collection[int]) -> None:
        self._unlabel(documents)
        self._database.execute(_FORGET_FILES, listed(documents))
        for table in ("documents", "places"):
            self._database.execute(f"DELETE FROM {table} WHERE document IN {LISTED}", listed(documents))

    def set_rules(self, rules: Rules) -> None:
        database, before = self._database, stored_rules(self._database)
        if as_json(rules) == as_json(before):
            return
        database.execute("INSERT OR REPLACE INTO settings VALUES ('rules', ?)", (as_json(rules),))
        keys, rows = rules.name_keys() | before.name_keys(), database.execute("SELECT document, name FROM sightings")
        self.relabel({document for document, name in rows if name_key(name) in keys})

    def relabel(self, documents: Collection[int]) -> None:
        """Make their rows anew, after a change of rules or decisions."""
        touched = sorted(documents)
        for start in range(0, len(touched), _BATCH):
            query = f"SELECT document, digest, line FROM documents WHERE document IN {LISTED}"
            rows = self._database.execute(query, listed(touched[start : start + _BATCH]))
            self._label({number: (digest, decode_line(line)) for number, digest, line in rows})

    def refresh(self) -> None:
        self._stale.refresh(self._added)

    def _unlabel(self, documents: Collection[int]) -> None:
        self._stale.note(documents)
        numbers = listed(documents)
        self._stale.aliases.subtract(self._database.execute(_ALIASES, numbers))
        for table in ("sightings", "statements", "passages"):
            self._database.execute(f"DELETE FROM {table} WHERE document IN {LISTED}", numbers)

    def _label(self, documents: Mapping[int, tuple[int, Document]]) -> None:
        self._unlabel(documents)
        self._added.update(documents)
        tables: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        identify, move = Identifier(stored_rules(self._database)), Moves(self._database)
        marks = marks_of(self._database, {digest for digest, _ in documents.values()})
        for number, (digest, labelled) in sorted(documents.items()):
            document = Marked(labelled, marks[digest]).document() if digest in marks else labelled
            entities, known = document.entities or [], move(identify(document, digest), document, digest)
            self._stale.aliases.update([(alias, own.key) for own in known for alias in own.aliases])
            tables["sightings"] += [
                (number, position, e.type, e.name, e.sure_id, len(e.mentions), key, short, as_json(aliases), key)
                for position, (e, (key, aliases, short)) in enumerate(zip(entities, known, strict=True))
            ]
            relations = [_with_evidence(r, document) for r in document.relations or ()]
            tables["statements"] += [
                (
                    *(number, position, known[r.head].key, r.type, known[r.tail].key, r.symmetric),
                    *(1.0 if r.score is None else r.score, r.status),
                    *(r.head, *_mention(entities[r.head], r.head_mention)),
                    *(r.tail, *_mention(entities[r.tail], r.tail_mention)),
                    *(as_json(r.evidence), as_json(r.shown), r.accepted),
                    *(STANCES.index(r.stance), _wording(r, document.text, digest)),
                )
                for position, r in enumerate(relations)
            ]
            tables["passages"] += [
                (number, start, stop, bisect_right(document.pages, start) or None, document.text[start:stop], stance)
                for (start, stop), stance in _quoted(relations).items()
            ]
        for table, rows in tables.items():
            if rows:
                self._database.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


def _with_evidence(relation: Relation, document: Document) -> Relation:
    """Annotated corpora seldom name the sentence."""
    if relation.evidence:
        return relation
    ends = (relation.head, relation.head_mention), (relation.tail, relation.tail_mention)
    spans = (mention_of((document.entities or [])[entity], index).span for entity, index in ends)
    return msgspec.structs.replace(relation, evidence=sentences_around(document.text, spans))


def _wording(relation: Relation, text: str, digest: int) -> int:
    """Without evidence, the whole text is what states it."""
    return wording_of("".join([text[start:stop] for start, stop in relation.evidence])) if relation.evidence else digest


def _quoted(relations: Iterable[Relation]) -> dict[Span, int]:
    """Each sentence of evidence, with the lowest stance for which it is quoted."""
    stances: dict[Span, int] = {}
    for relation in relations:
        own = STANCES.index(relation.stance)
        for span in relation.evidence:
            stances[span] = min(own, stances.get(span, own))
    return stances


def _mention(entity: Entity, index: int | None) -> Span | tuple[None, None]:
    return entity.mentions[index or 0] if entity.mentions else (None, None)


_PUT = """
INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET recipe = excluded.recipe, line = excluded.line
"""
_FORGET_FILES = f"DELETE FROM files WHERE origin IN (SELECT origin FROM places WHERE document IN {LISTED})"
_ALIASES = f"SELECT alias.value, s.key FROM sightings AS s, json_each(s.aliases) AS alias WHERE document IN {LISTED}"
