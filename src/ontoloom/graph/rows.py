"""A graph, or a filtered part of it, as streams of rows. They come in the order of the tables' keys."""

import sqlite3
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, Unpack

import msgspec

from ontoloom.core.schema import Schema
from ontoloom.formats.exports.content import Table, marked
from ontoloom.graph.filters import Filter, Filters
from ontoloom.graph.stances import STANCES
from ontoloom.graph.summary import ALL, counted_types, types_set_apart

FACT_STATEMENTS = 100
"""A fact lists the passages of this many statements at most, so that no row grows with the graph."""


class Rows:
    """Use it within `Graph.reading`. No row points at a row that the filter leaves out."""

    def __init__(self, database: sqlite3.Connection, **filters: Unpack[Filters]) -> None:
        self.database = database
        self.whole = counted_types(database, ALL)
        self.filter = Filter.of(self.whole, **filters)
        self._views, self._values = _views(self.filter)

    def schema(self) -> Schema:
        return self._kept

    def counts(self) -> tuple[int, int]:
        """Of entities and of facts."""
        return sum(k.count or 0 for k in self._kept.entity_types), sum(k.count or 0 for k in self._kept.relation_types)

    @cached_property
    def _kept(self) -> Schema:
        is_whole = self.filter == Filter() and not types_set_apart(self.database)
        return self.whole if is_whole else counted_types(self.database, self._views, self._values)

    def rows(self, table: Table, columns: Iterable[str]) -> Iterator[Any]:
        names, (source, order, expressions) = list(columns), _TABLES[table]
        query = f"{self._views}SELECT {', '.join(expressions[name] for name in names)} FROM {source} ORDER BY {order}"
        rows: Iterator[Any] = self.database.execute(query, self._values)
        for at, name in enumerate(names):
            if name in _DECODERS:
                rows = _decoded(rows, at, _DECODERS[name])
        return rows


def _decoded(rows: Iterator[Any], at: int, decode: Any) -> Iterator[Any]:
    for row in rows:
        cells = list(row)
        cells[at] = decode(cells[at])
        yield cells


def _views(chosen: Filter) -> tuple[str, dict[str, Any]]:
    """A clause that names the kept rows of each table, and its parameters."""
    values: dict[str, Any] = {"score": chosen.min_score}

    def among(column: str, names: tuple[str | int, ...]) -> str:
        own = {f"{column}{number}": name for number, name in enumerate(names)}
        values.update(own)
        # The plus keeps SQLite to a scan in the order of the key, which needs no sorting.
        return f"+{column} IN ({', '.join(f':{key}' for key in own)})" if names else "1"

    sure = "score >= :score" if chosen.min_score else "1"
    kept = dict.fromkeys(("facts", "statements", "entities", "sightings", "documents", "passages"), "1")
    kept["facts"] = kept["passages"] = stances = among("stance", chosen.stances)
    kept["statements"] = f"{stances} AND head != tail"
    if chosen != Filter():
        wanted = {
            "head_type": chosen.types,
            "tail_type": chosen.types,
            "relation": chosen.relations,
            "status": chosen.status,
        }
        kept["facts"] = " AND ".join([sure, stances, *(among(column, names) for column, names in wanted.items())])
        kept["statements"] = f"{stances} AND {_OF_KEPT_FACT}"
        kept["passages"] = _IS_EVIDENCE
        if chosen.is_about_facts:
            kept["entities"] = "entity IN (SELECT head FROM kept_facts UNION SELECT tail FROM kept_facts)"
            kept["documents"] = "document IN (SELECT document FROM kept_statements)"
            kept["sightings"] = f"{kept['documents']} AND +{kept['entities']}"
        elif chosen.types:
            kept["entities"] = kept["sightings"] = among("type", chosen.types)
            kept["documents"] = "document IN (SELECT document FROM kept_sightings)"
    views = (f"kept_{table} AS NOT MATERIALIZED (SELECT * FROM {table} WHERE {rule})" for table, rule in kept.items())
    return f"WITH {', '.join(views)} ", values


def _uid(column: str) -> str:
    return f"printf('%016x', {column})"


def _by_stance(row: str, texts: Iterable[str]) -> str:
    cases = " ".join(f"WHEN {number} THEN '{text}'" for number, text in enumerate(texts))
    return f"CASE {row}.stance {cases} END"


def _claim(row: str, source: str) -> dict[str, str]:
    """The columns that facts and statements share. `source` selects a value of the statement `s` that is shown."""
    of_ends = {"": "name", "_type": "type", "_id": _KNOWN_ID}
    return {
        **{column: f"{row}.{column}" for column in ("score", "status", "symmetric")},
        "relation": f"{_by_stance(row, [marked('', stance) for stance in STANCES])} || {row}.relation",
        "stance": _by_stance(row, STANCES),
        "raw_relation": f"{row}.relation",
        **{
            end + suffix: f"(SELECT {value} FROM entities WHERE entity = {row}.{end})"
            for end in _ENDS
            for suffix, value in of_ends.items()
        },
        **{f"{end}_uid": _uid(f"{row}.{end}") for end in _ENDS},
        **{f"raw_{end}": f"{row}.{end}" for end in _ENDS},
        **{column: source.format(value) for column, value in _OF_STATEMENT.items()},
    }


_ENDS = ("head", "tail")
_OF_KEPT_FACT = """EXISTS (
    SELECT 1 FROM kept_facts AS f
    WHERE f.head = statements.head AND f.relation = statements.relation AND f.tail = statements.tail
)"""
_IS_EVIDENCE = """document || '[' || start || ',' || stop || ']' IN (
    SELECT document || value FROM kept_statements, json_each(evidence)
)"""
# In a knowledge graph without ids, a thing's name stood in for one.
_KNOWN_ID = "nullif(id, name)"
_QUOTES = """json_each(s.evidence) AS span CROSS JOIN passages AS p
ON p.document = s.document AND p.start = json_extract(span.value, '$[0]') AND p.stop = json_extract(span.value, '$[1]')
"""
_OF_STATEMENT = {
    "evidence": f"(SELECT group_concat(p.text, ' … ') FROM {_QUOTES})",
    "page": f"(SELECT min(p.page) FROM {_QUOTES})",
    "document": "(SELECT id FROM documents WHERE document = s.document)",
    "model": "(SELECT model FROM documents CROSS JOIN recipes USING (recipe) WHERE document = s.document)",
}
# From [[0,25],[26,40]] to "uid-0-25 uid-26-40", several times as fast as by way of JSON.
_PASSAGE_UIDS = """replace(replace(
    replace(rtrim(s.evidence, '[]'), '],[', ' [['), ',', '-'), '[[', printf('%016x-', s.document)
)"""
_SUREST = """FROM statements AS s WHERE s.head = x.head AND s.relation = x.relation AND s.tail = x.tail
AND s.stance = x.stance ORDER BY s.score DESC, s.document, s.position LIMIT"""
_SUREST_PASSAGES = f"SELECT {_PASSAGE_UIDS} AS uids {_SUREST} {FACT_STATEMENTS}"

_TABLES: dict[Table, tuple[str, str, dict[str, str]]] = {
    "facts": (
        "kept_facts AS x",
        "x.head, x.relation, x.tail",
        _claim("x", f"(SELECT {{}} {_SUREST} 1)")
        | {"documents": "x.documents", "head_type": "x.head_type", "tail_type": "x.tail_type"}
        | {"dissenting": "x.dissenting", "raw_symmetric": "x.symmetric", "raw_stance": "x.stance"}
        | {"passage_uids": f"(SELECT group_concat(uids, ' ') FROM ({_SUREST_PASSAGES}))"},
    ),
    "statements": (
        "kept_statements AS s",
        "s.document, s.position",
        _claim("s", "{}")
        | {"uid": "printf('%016x-%d', s.document, s.position)", "document_uid": _uid("s.document")}
        | {"passage_uids": _PASSAGE_UIDS}
        | {f"raw_{column}": f"s.{column}" for column in ("document", "position", "evidence")}
        | {f"{end}_{side}": f"{end}_{side}" for end in _ENDS for side in ("start", "end")},
    ),
    "entities": (
        "kept_entities",
        "entity",
        {"uid": _uid("entity"), "id": _KNOWN_ID}
        | {column: column for column in ("name", "type", "other_names", "mentions", "documents")},
    ),
    "passages": (
        "kept_passages",
        "document, start, stop",
        {"uid": "printf('%016x-%d-%d', document, start, stop)", "document_uid": _uid("document"), "end": "stop"}
        | {column: column for column in ("start", "page", "text")},
    ),
    "documents": (
        "kept_documents CROSS JOIN recipes USING (recipe)",
        "document",
        {"uid": _uid("document"), "id": "id", "model": "model", "meta": "json_extract(line, '$.meta')"},
    ),
    "mentions": (
        "kept_sightings GROUP BY document, entity",
        "document, entity",
        {"document_uid": _uid("document"), "entity_uid": _uid("entity"), "mentions": "sum(mentions)"},
    ),
}


def _sorted_json(text: str | None) -> str | None:
    """The order of the keys, like an empty `meta`, makes no other document."""
    meta = text and msgspec.json.decode(text)
    return msgspec.json.encode(meta, order="sorted").decode() if meta else None


_DECODERS = {"other_names": msgspec.json.decode, "symmetric": bool, "meta": _sorted_json}
