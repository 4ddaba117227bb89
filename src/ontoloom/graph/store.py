"""A knowledge graph in one SQLite file."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, Self, Unpack

import msgspec

from ontoloom.core.document import Document, Status
from ontoloom.core.files import PathLike
from ontoloom.core.limits import QUERY_MEMORY_MB, QUERY_SECONDS
from ontoloom.core.schema import Schema
from ontoloom.formats.exports.content import Table
from ontoloom.graph import lookups, summary
from ontoloom.graph.database import LISTED, connect, explaining, listed, write_lock
from ontoloom.graph.decisions import reviewed
from ontoloom.graph.filters import Filters
from ontoloom.graph.paths import shortest_paths
from ontoloom.graph.records import Answer, Counts, Fact, Node, Recipe
from ontoloom.graph.review import Review
from ontoloom.graph.rows import Rows
from ontoloom.graph.rules import Rules
from ontoloom.graph.stances import StanceNames, stance_numbers
from ontoloom.graph.update import Update
from ontoloom.graph.writing import decode_line, stored_rules, transaction


class Graph:
    """Opens the graph at `path`; with `create`, makes it if need be. With no path, the graph is temporary."""

    def __init__(self, path: PathLike | None = None, *, create: bool = False) -> None:
        self.path = None if path is None else Path(path)
        with explaining(self.path):
            self.database = connect(self.path, create)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        """Within the block the graph stands still, whatever another program writes to it."""
        with explaining(self.path):
            self.database.execute("SAVEPOINT reading")
            try:
                yield self.database
            finally:
                if self.database.in_transaction:
                    self.database.execute("RELEASE reading")

    @contextmanager
    def updating(self, recipe: Recipe) -> Iterator[Update]:
        with explaining(self.path), write_lock(self.path):
            update = Update(self.database, self.path, recipe)
            yield update
            update.commit()

    def add(self, documents: Iterable[Document], *, model: str) -> None:
        """Add labelled documents. Each replaces the earlier ones that have its `id` and `source`."""
        with self.updating(Recipe(model, model)) as update:
            for document in documents:
                update.store(document)
            update.sweep()

    def remove(self, *ids: str) -> int:
        """Drop the documents with these ids, and whatever only they state. Returns how many there were."""
        with explaining(self.path), write_lock(self.path), transaction(self.database) as writer:
            rows = self.database.execute(f"SELECT document FROM documents WHERE id IN {LISTED}", listed(ids))
            writer.remove(numbers := [number for (number,) in rows])
        return len(numbers)

    @property
    def rules(self) -> Rules:
        """Which names are one entity, and which never are. Setting them merges and splits entities at once."""
        return stored_rules(self.database)

    @rules.setter
    def rules(self, rules: Rules) -> None:
        with explaining(self.path), write_lock(self.path), transaction(self.database) as writer:
            writer.set_rules(rules)

    def recipes(self) -> list[Recipe]:
        """What labelled the documents. There are several only after `add`, or while a rebuild is unfinished."""
        query = "SELECT details FROM recipes AS r WHERE EXISTS (SELECT 1 FROM documents WHERE recipe = r.recipe)"
        return [msgspec.json.decode(details, type=Recipe) for (details,) in self.database.execute(query)]

    def model_names(self) -> dict[str, str]:
        """The model's names for the types that a schema renamed."""
        return {name: own for recipe in self.recipes() for name, own in (recipe.same_as or {}).items()}

    def counts(self) -> Counts:
        sources = "documents", "entities", "facts", "facts WHERE stance > 0"
        query = "SELECT " + ", ".join(f"(SELECT count(*) FROM {source})" for source in sources)
        documents, entities, facts, set_apart = self.database.execute(query).fetchone()
        return Counts(documents, entities, facts - set_apart, set_apart)

    def documents(self, model: str | None = None) -> Iterator[Document]:
        """All, or those that one model read, in the order in which they were added. Decisions hold in their labels."""
        query = "SELECT digest, line FROM documents CROSS JOIN recipes USING (recipe) WHERE coalesce(model = ?, 1)"
        rows = self.database.execute(f"{query} ORDER BY added", (model,))
        return (reviewed(self.database, digest, decode_line(line)) for digest, line in rows)

    def document(self, uid: str) -> Document:
        """The one with a statement's `document_uid`."""
        return reviewed(self.database, *lookups.document(self.database, uid))

    @property
    def review(self) -> Review:
        return Review(self.database, self.path)

    def entities(self, *, type: str | None = None, limit: int | None = None, offset: int = 0) -> Iterator[Node]:
        """The most often mentioned first."""
        return lookups.nodes(self.database, *(("1", []) if type is None else ("type = ?", [type])), limit, offset)

    def entity(self, name: str, *, type: str | None = None) -> Node:
        """The one entity with this name, this knowledge graph's id, or this uid, even one from before a merge."""
        return lookups.find(self.database, name, type)

    def search(self, text: str, *, type: str | None = None, limit: int | None = 20, offset: int = 0) -> list[Node]:
        """The entities whose names hold all these words, or parts of words. Whole names come first."""
        with self.reading() as database:
            return lookups.search(database, text, type, limit, offset)

    def facts(
        self,
        *,
        type: lookups.TypePattern | None = None,
        min_score: float = 0,
        status: Status | None = None,
        stance: StanceNames = None,
        limit: int | None = None,
        offset: int = 0,
        statements: int | None = None,
    ) -> Iterator[Fact]:
        """The best supported first. `statements` limits each's.

        `type` is a head type, a relation and a tail type, of which any may be None. Facts that texts only negate or
        hedge are left out, unless `stance` names that or is "all".
        """
        choice = lookups.FactChoice(min_score, status, limit, offset, stance_numbers(stance))
        kinds = lookups.types_like(self.database, type or (None, None, None))
        return lookups.facts_among(self.database, kinds, None, choice, statements)

    def neighbours(
        self,
        entity: Node | str,
        *,
        relation: str | None = None,
        min_score: float = 0,
        status: Status | None = None,
        stance: StanceNames = None,
        limit: int | None = None,
        offset: int = 0,
        statements: int | None = 3,
    ) -> list[Fact]:
        """The facts that have the entity at either end, the best supported first."""
        choice = lookups.FactChoice(min_score, status, limit, offset, stance_numbers(stance))
        with self.reading() as database:
            kinds = None if relation is None else lookups.types_like(database, (None, relation, None))
            return list(lookups.facts_among(database, kinds, [self._number(entity)], choice, statements))

    def paths(
        self,
        start: Node | str,
        end: Node | str,
        *,
        max_length: int = 4,
        min_score: float = 0,
        stance: StanceNames = None,
        limit: int | None = 10,
    ) -> list[list[Fact]]:
        """The shortest chains of facts from one entity to another. A fact in a chain may point either way."""
        with self.reading() as database:
            ends = self._number(start), self._number(end)
            found = shortest_paths(database, *ends, max_length, min_score, stance_numbers(stance))
            return [[lookups.fact(database, step, 3) for step in path] for path in islice(found, limit)]

    def schema(self) -> Schema:
        """The types that occur, the most frequent first. Counts are of distinct entities and asserted facts."""
        with self.reading() as database:
            return summary.schema_of(database)

    def query(
        self,
        sparql: str,
        *,
        timeout: float = QUERY_SECONDS,
        memory: int = QUERY_MEMORY_MB,
        base: str | None = None,
        **filters: Unpack[Filters],
    ) -> Answer:
        """Read-only SPARQL over the triples of the RDF export. It is stopped after `timeout` s, or at `memory` MB."""
        from ontoloom.graph.sparql import answer

        with self.reading() as database:
            return answer(Rows(database, **filters), self.path, sparql, base=base, timeout=timeout, memory=memory)

    def to_networkx(self, **filters: Unpack[Filters]) -> Any:
        """A `MultiDiGraph` with uids for nodes, and relations for the keys of edges."""
        from ontoloom.formats.exports.objects import to_networkx

        with self.reading() as database:
            return to_networkx(Rows(database, **filters))

    def to_pandas(self, table: Table = "facts", **filters: Unpack[Filters]) -> Any:
        """A `DataFrame` of one of the tables that `export` writes."""
        from ontoloom.formats.exports.objects import to_pandas

        with self.reading() as database:
            return to_pandas(Rows(database, **filters), table)

    def _number(self, entity: Node | str) -> int:
        return int(lookups.find(self.database, entity).uid, 16)
