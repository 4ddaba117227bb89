"""The stored decisions of a review, as the rest of the store reads them."""

import sqlite3
from collections import defaultdict
from collections.abc import Collection, Iterable

import msgspec

from ontoloom.core.document import Document, Record
from ontoloom.graph.database import LISTED, listed
from ontoloom.graph.identity import Identity
from ontoloom.graph.marks import Mark, Marked

_decode_marks = msgspec.json.Decoder(list[Mark]).decode


class Move(Record, frozen=True):
    """The sightings with this key get another. With a `name` or a text's `digest`, only those that have it."""

    key: int
    to: int
    name: str | None = None
    digest: int | None = None
    merges: bool = False


def marks_of(database: sqlite3.Connection, digests: Collection[int]) -> dict[int, list[Mark]]:
    marks = defaultdict[int, list[Mark]](list)
    query = f"SELECT digest, marks FROM marks WHERE digest IN {LISTED} ORDER BY digest, decision"
    for digest, own in database.execute(query, listed(digests)):
        marks[digest] += _decode_marks(own)
    return marks


def reviewed(database: sqlite3.Connection, digest: int, document: Document) -> Document:
    marks = marks_of(database, [digest])
    return Marked(document, marks[digest]).document() if marks else document


class Moves:
    """The merges and splits of entities, each of which works on what the earlier ones left."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._by_key: dict[int, list[tuple[int, Move]]] = defaultdict(list)
        for number, moves in database.execute("SELECT decision, moves FROM decisions WHERE moves != '[]' ORDER BY 1"):
            for move in msgspec.json.decode(moves, type=list[Move]):
                self._by_key[move.key].append((number, move))

    def __call__(self, identities: Iterable[Identity], document: Document, digest: int) -> list[Identity]:
        if not self._by_key:
            return list(identities)
        names = (entity.name for entity in document.entities or ())
        return [self._moved(identity, name, digest, 0) for identity, name in zip(identities, names, strict=True)]

    def _moved(self, identity: Identity, name: str, digest: int, after: int) -> Identity:
        for number, move in self._by_key.get(identity.key, ()):
            if number > after and move.name in (None, name) and move.digest in (None, digest):
                # What led to a merged key leads to the new one. What is split off takes no other name with it.
                brings = move.merges and move.digest is None
                aliases = sorted({*identity.aliases, identity.key} - {move.to}) if brings else []
                return self._moved(Identity(move.to, aliases), name, digest, number)
        return identity
