"""One pass of documents into a graph. It commits as it goes, and a pass that was cut short is finished by the next."""

import sqlite3
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.graph.database import LISTED, as_json, listed, number_of, uid_of
from ontoloom.graph.origins import Origins
from ontoloom.graph.records import Changes, Recipe
from ontoloom.graph.writing import decode_line, numbers_of, transaction

# A commit works out again each entity that it touches, which takes longer as the graph grows.
_WAIT_PER_COMMIT_TIME, _MIN_SECONDS, _MAX_SECONDS = 20, 1, 60
_MAX_WAITING_CHARACTERS = 20_000_000

_Place = tuple[str, str, int]


def recipe_number(recipe: Recipe) -> int:
    return number_of(recipe.model_digest, recipe.schema_digest or "", recipe.kg_digest or "", str(recipe.precision))


class Update:
    def __init__(self, database: sqlite3.Connection, path: Path | None, recipe: Recipe) -> None:
        self._database, self._recipe, self._number = database, recipe, recipe_number(recipe)
        self.origins = Origins(database, path)
        self._documents: dict[int, tuple[int, Document]] = {}
        self._places: list[_Place] = []
        self._characters, self._due = 0, time.monotonic() + _MIN_SECONDS
        self._seen = set[int]()
        """The places that this pass has met."""

    def unknown(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Those that a model has yet to read. A text that it has read before, in whatever file, keeps its labels."""
        for document in documents:
            number, digest = numbers_of(document)
            if self._is_at(self._place(document, number, digest)):
                continue
            if row := self._database.execute(_SAME_TEXT, (digest, self._number)).fetchone():
                own = {field: getattr(document, field) for field in ("id", "meta", "pages", "source")}
                self.store(replace(decode_line(row[0]), **own))
            else:
                yield document

    def outdated(self) -> Iterator[Document]:
        """The stored documents that another recipe labelled."""
        query = "SELECT document FROM documents WHERE recipe < ?1 OR recipe > ?1"
        for row in self._database.execute(query, (self._number,)).fetchall():
            (line,) = self._database.execute("SELECT line FROM documents WHERE document = ?", row).fetchone()
            yield decode_line(line)

    def store(self, document: Document, *, is_placed: bool = False) -> None:
        """`is_placed` is for the documents from `outdated`, whose files may no longer be where they were read."""
        number, digest = numbers_of(document)
        self._documents[number] = digest, document
        if not is_placed and not self._is_at(place := self._place(document, number, digest)):
            self._places.append(place)
        self._characters += len(document.text)
        if self._characters > _MAX_WAITING_CHARACTERS or time.monotonic() > self._due:
            self.commit()

    def commit(self) -> None:
        if not self._documents:
            return
        started, recipe = time.monotonic(), (self._number, self._recipe.model, as_json(self._recipe))
        with transaction(self._database) as writer:
            self._database.execute("INSERT OR REPLACE INTO recipes VALUES (?, ?, ?)", recipe)
            writer.put(self._documents, self._number)
            (last,) = self._database.execute("SELECT coalesce(max(place), 0) FROM places").fetchone()
            self._database.executemany("INSERT OR IGNORE INTO places VALUES (NULL, ?, ?, ?)", self._places)
            self._seen.update(row[0] for row in self._database.execute(_PLACES_AFTER, (last,)))
        self._documents, self._places, self._characters = {}, [], 0
        wait = _WAIT_PER_COMMIT_TIME * (time.monotonic() - started)
        self._due = time.monotonic() + min(max(wait, _MIN_SECONDS), _MAX_SECONDS)

    def sweep(self, prune: bool = False) -> Changes:
        """Drop what has been replaced or has moved; with `prune`, also what is gone from its file, or with it."""
        self.commit()
        database, read = self._database, self.origins.read
        replaced = {place for (place,) in database.execute(_NAMESAKES, listed(self._seen))} - self._seen
        rows = database.execute(_PLACES_IN, listed([*read, *self.origins.missing()]))
        gone = {place: origin for place, origin in rows if place not in self._seen and place not in replaced}
        moved = {place for place, twin in database.execute(_TWINS, listed(gone)) if twin in self._seen}
        kept = {} if prune else {place: origin for place, origin in gone.items() if place not in moved}
        # A file that has lost records is read each time, or a later pruning would not learn of them.
        stamps = {origin: stamp for origin, stamp in read.items() if stamp}
        for origin in kept.values():
            stamps.pop(origin, None)
        with transaction(database) as writer:
            dropped = database.execute(_DROP, listed(replaced | gone.keys() - kept.keys())).fetchall()
            database.execute(f"DELETE FROM files WHERE origin IN {LISTED}", listed({row[1] for row in dropped}))
            database.executemany("INSERT OR REPLACE INTO files VALUES (?, ?)", stamps.items())
            writer.remove([row[0] for row in database.execute(_HOMELESS, listed({row[0] for row in dropped}))])
        return Changes(len(replaced), len(gone) - len(moved) - len(kept), len(kept))

    def _place(self, document: Document, number: int, digest: int) -> _Place:
        """A default id starts with the file's name, which may be typed in many ways."""
        part = uid_of(digest) if document.id is None else document.id.removeprefix(document.source or "")
        return self.origins.of(document.source), part, number

    def _is_at(self, place: _Place) -> bool:
        query = "SELECT place FROM places WHERE origin = ? AND part = ? AND document = ?"
        if row := self._database.execute(query, place).fetchone():
            self._seen.add(row[0])
        return bool(row)


_SAME_TEXT = "SELECT line FROM documents INDEXED BY documents_by_digest WHERE digest = ? AND recipe = ?"
_PLACES_AFTER = "SELECT place FROM places WHERE place > ?"
_PLACES_IN = f"SELECT place, origin FROM places WHERE origin IN {LISTED}"
_NAMESAKES = f"""
SELECT place FROM places WHERE (origin, part) IN (SELECT origin, part FROM places WHERE place IN {LISTED})
"""
_DROP = f"DELETE FROM places WHERE place IN {LISTED} RETURNING document, origin"
_HOMELESS = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT document FROM places)"

_TWINS = f"""
SELECT p.place, twin.place FROM places AS p JOIN documents AS d USING (document)
JOIN documents AS same USING (digest) JOIN places AS twin ON twin.document = same.document WHERE p.place IN {LISTED}
"""
