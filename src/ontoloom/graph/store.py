"""A knowledge graph in one SQLite file."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import msgspec

from ontoloom.core.document import Document, Entity, Span, Status, Triple
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import EXAMPLES, EntityType, RelationType, Schema, as_example
from ontoloom.formats.knowledge.claims import Claim, Keep
from ontoloom.graph.claims import claims_of, with_kept_facts
from ontoloom.graph.merging import alias_keys, derive, entity_key
from ontoloom.graph.records import Counts, Fact, Node, Quote, Statement

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"OnLm")


class Graph:
    """Opens the graph at `path`; with `create`, makes it if need be. With no path, the graph is temporary."""

    def __init__(self, path: PathLike | None = None, *, create: bool = False) -> None:
        self.path = None if path is None else Path(path)
        if self.path and create:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        elif self.path and not self.path.is_file():
            raise InputError(f"{path}: no such graph. Make one with `ontoloom build`.")
        with self._explaining():
            self._database = sqlite3.connect(self.path or "", isolation_level=None)
            try:
                self._prepare(create or path is None)
            except BaseException:
                self.close()
                raise

    def _prepare(self, create: bool) -> None:
        application, version, tables = self._database.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if create and not tables:
            marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
            self._database.executescript(f"BEGIN; {marks} {Path(__file__).with_name('tables.sql').read_text()} COMMIT;")
        elif application != _APPLICATION_ID:
            raise InputError(f"{self.path}: a database, but not an Ontoloom graph. Name another file.")
        elif version > FORMAT_VERSION:
            raise InputError(f"{self.path}: a graph of format {version}, newer than this Ontoloom. Upgrade Ontoloom.")
        self._database.execute("PRAGMA foreign_keys = ON")

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            busy = getattr(error, "sqlite_errorname", "") == "SQLITE_BUSY"
            fix = "Wait for the other program that uses it" if busy else "Check the file and its disk, or name another"
            raise InputError(f"{self.path}: {error}. {fix}.") from error

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add(self, documents: Iterable[Document], *, model: str) -> None:
        """Add labelled documents, all or none. They replace earlier ones from the same file or with the same text."""
        with self._explaining(), self._database:
            self._database.execute("BEGIN IMMEDIATE")
            (earlier,) = self._database.execute("SELECT coalesce(max(document), 0) FROM documents").fetchone()
            for document in documents:
                origin = os.path.realpath(document.source) if document.source else document.id
                digest = hashlib.sha256(document.text.encode()).digest()
                self._database.execute(
                    "DELETE FROM documents WHERE (origin = ? OR digest = ?) AND document <= ?",
                    (origin, digest, earlier),
                )
                # A file that was named twice, say alone and through its folder, still counts once.
                row = self._database.execute(
                    "INSERT OR REPLACE INTO documents VALUES (NULL, ?, ?, ?, ?, ?)",
                    (document.id, origin, digest, model, document.to_json()),
                )
                self._add_labels(row.lastrowid, document)
            derive(self._database)

    def _add_labels(self, number: int | None, document: Document) -> None:
        text, entities = document.text, document.entities or []
        self._database.executemany(
            "INSERT INTO sightings VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    number,
                    position,
                    e.type,
                    e.name,
                    e.sure_id,
                    entity_key(e),
                    _json(alias_keys(e, text)),
                    len(e.mentions),
                )
                for position, e in enumerate(entities)
            ),
        )
        self._database.executemany(
            "INSERT INTO statements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    *(number, r.head, r.type, r.tail, r.symmetric, 1.0 if r.score is None else r.score),
                    *_mention(entities[r.head], r.head_mention),
                    *_mention(entities[r.tail], r.tail_mention),
                    _json([Quote(start, text[start:end]) for start, end in r.evidence]),
                    *(r.status, _json(r.shown)),
                )
                for r in document.relations or ()
                if r.stance == "asserted"
            ),
        )

    def counts(self) -> Counts:
        tables = Counts.__struct_fields__
        return Counts(*(self._database.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables))

    def documents(self, model: str | None = None) -> Iterator[Document]:
        """All, or those that one model read."""
        query = "SELECT line FROM documents WHERE coalesce(model = ?, 1) ORDER BY document"
        for (line,) in self._database.execute(query, (model,)):
            yield msgspec.json.decode(line, type=Document)

    def entities(self, *, type: str | None = None, limit: int | None = None) -> Iterator[Node]:
        """The most often mentioned first."""
        for row in self._database.execute(
            "SELECT type, name, mentions, documents, id FROM entities WHERE coalesce(type = ?, 1) "
            "ORDER BY mentions DESC, entity LIMIT coalesce(?, -1)",
            (type, limit),
        ):
            yield Node(*row)

    def facts(self, *, per_type: int | None = None, statements: int | None = None) -> Iterator[Fact]:
        """The best supported first. The options limit the facts per relation type, and the statements per fact."""
        for row in self._database.execute(_FACTS, (per_type,)):
            relation, symmetric, score, documents, numbers = row[10:]
            rows = self._database.execute(_STATEMENTS, (numbers, 1 if statements == 0 else statements))
            stated = tuple(_statement(*columns) for columns in rows)
            yield Fact(
                Node(*row[:5]), relation, Node(*row[5:10]), bool(symmetric), score, documents,
                stated[:statements], stated[0].status,
            )  # fmt: skip

    def claims(self) -> Iterator[Claim]:
        """The graph as a knowledge graph for other texts."""
        with self._explaining():
            yield from claims_of(self._database, self.documents())

    def copy_facts(self, path: Path, keep: Keep) -> None:
        """Make a graph of the facts whose claims are to be kept, with the documents that state them."""
        with self._explaining(), Graph(path, create=True) as part:
            for (model,) in self._database.execute("SELECT DISTINCT model FROM documents").fetchall():
                part.add(with_kept_facts(self._database, self.documents(model), keep), model=model)

    def support(self) -> dict[Triple, list[float]]:
        """Per relation type, the scores of its facts."""
        scores: dict[Triple, list[float]] = {}
        rows = self._database.execute(f"SELECT h.type, relation, t.type, score FROM {_FACTS_WITH_ENDS}")
        for head, relation, tail, score in rows:
            scores.setdefault((head, relation, tail), []).append(score)
        return scores

    def schema(self) -> Schema:
        """The types that occur, the most frequent first. Counts are of distinct entities and facts."""
        examples: dict[Triple, dict[str, None]] = {}
        for fact in self.facts(per_type=EXAMPLES, statements=1):
            sentence = as_example(" … ".join(quote.text for quote in fact.statements[0].evidence))
            sentence = sentence or as_example(f"{fact.head.name} {fact.relation} {fact.tail.name}")
            examples.setdefault((fact.head.type, fact.relation, fact.tail.type), {})[sentence] = None
        entity_types = self._database.execute("SELECT type, count(*) FROM entities GROUP BY 1 ORDER BY 2 DESC, 1")
        return Schema(
            tuple(
                EntityType(name, count, examples=tuple(node.name for node in self.entities(type=name, limit=5)))
                for name, count in entity_types
            ),
            tuple(
                RelationType(
                    head,
                    relation,
                    tail,
                    count,
                    bool(symmetric),
                    examples=tuple(examples[head, relation, tail]),
                )
                for head, relation, tail, count, symmetric in self._database.execute(_RELATION_TYPES)
            ),
        )


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _mention(entity: Entity, index: int | None) -> Span | tuple[None, None]:
    return entity.mentions[index or 0] if entity.mentions else (None, None)


def _statement(
    document: str | None, model: str, score: float, evidence: str, status: Status | None, shown: str, *offsets: int
) -> Statement:
    head, tail = (None if offsets[at] is None else (offsets[at], offsets[at + 1]) for at in (0, 2))
    quotes = msgspec.json.decode(evidence, type=tuple[Quote, ...])
    facts = msgspec.json.decode(shown, type=tuple[Triple, ...])
    return Statement(document, model, score, head, tail, quotes, status, facts)


_FACTS_WITH_ENDS = "facts AS f JOIN entities AS h ON h.entity = f.head JOIN entities AS t ON t.entity = f.tail"

_FACTS = f"""
WITH ranked AS (
    SELECT f.rowid AS fact, row_number() OVER (
        PARTITION BY h.type, relation, t.type ORDER BY f.documents DESC, score DESC, head, tail
    ) AS rank
    FROM {_FACTS_WITH_ENDS}
)
SELECT h.type, h.name, h.mentions, h.documents, h.id, t.type, t.name, t.mentions, t.documents, t.id,
       relation, symmetric, score, f.documents, statements
FROM {_FACTS_WITH_ENDS} JOIN ranked ON fact = f.rowid
WHERE coalesce(rank <= ?, 1) ORDER BY f.documents DESC, score DESC, head, relation, tail
"""

_STATEMENTS = """
SELECT id, model, score, evidence, status, shown, head_start, head_end, tail_start, tail_end
FROM statements JOIN documents USING (document) WHERE statement IN (SELECT value FROM json_each(?))
ORDER BY score DESC, id, evidence LIMIT coalesce(?, -1)
"""

_RELATION_TYPES = f"""
SELECT h.type, relation, t.type, count(*), max(symmetric) FROM {_FACTS_WITH_ENDS}
GROUP BY 1, 2, 3 ORDER BY 4 DESC, 1, 2, 3
"""
