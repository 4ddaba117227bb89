"""One table as Parquet."""

from collections.abc import Iterator
from itertools import batched
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ontoloom.formats.exports.content import COLUMNS, MARK, Content, Table

_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_(), list: pa.list_(pa.string())}
_GROUP_ROWS = 10_000


def write(content: Content, table: Table, path: Path) -> None:
    with path.open("wb") as file, pq.ParquetWriter(file, _schema(table), compression="zstd") as writer:
        for batch in _batches(content, table):
            writer.write_batch(batch)


def in_memory(content: Content, table: Table) -> pa.Table:
    return pa.Table.from_batches(_batches(content, table), _schema(table))


def is_own(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return pq.read_schema(file).metadata == {b"comment": MARK.encode()}
    except pa.ArrowInvalid:
        return False


def _schema(table: Table) -> pa.Schema:
    return pa.schema({name: _TYPES[kind] for name, kind in COLUMNS[table].items()}, {"comment": MARK})


def _batches(content: Content, table: Table) -> Iterator[pa.RecordBatch]:
    schema = _schema(table)
    for rows in batched(content.rows(table, schema.names), _GROUP_ROWS, strict=False):
        yield pa.record_batch(list(zip(*rows, strict=True)), schema=schema)
