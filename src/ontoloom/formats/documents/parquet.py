"""Parquet files with a text column: a document per row."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
import pyarrow
from pyarrow.parquet import ParquetFile

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats.documents.columns import RecordReader, choose_columns
from ontoloom.formats.rows import HEADER_WITHIN

MAX_UNPACKED_BYTES = 2**30
MAX_VALUES = 50_000_000

_BATCH_BYTES = 2**28
_BATCH_ROWS = 1000


def read(path: Path, file: BinaryIO) -> Iterator[Document | InputError]:
    records = _records(path, file)
    if not (first := list(islice(records, HEADER_WITHIN))):
        return
    try:
        columns = choose_columns(str(path), list(first[0]), first)
    except ValueError as error:
        raise InputError(f"{path}: {error}. Name the column that is to be read text.") from error
    to_document = RecordReader()
    for number, record in enumerate(chain(first, records), 1):
        try:
            yield to_document(columns, record)
        except ValueError as error:
            yield InputError(f"{path}, row {number}: {error}. Correct that row, or delete it.")


def _records(path: Path, file: BinaryIO) -> Iterator[dict[str, Any]]:
    """With values as JSON has them: dates, decimals and bytes as text, and NaN as null."""
    too_large = InputError(
        f"{path}: over {MAX_UNPACKED_BYTES >> 20} MB or {MAX_VALUES:,} values when unpacked. "
        "Split it into smaller files."
    )
    try:
        table = ParquetFile(file)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        chunks = [group.column(column) for group in groups for column in range(group.num_columns)]
        sizes = [chunk.total_uncompressed_size for chunk in chunks]
        if sum(sizes) > MAX_UNPACKED_BYTES or sum(chunk.num_values for chunk in chunks) > MAX_VALUES:
            raise too_large
        # A value that repeats is stored once, so each row may be as large as the largest chunk.
        rows = min(max(_BATCH_BYTES // max([1, *sizes]), 1), _BATCH_ROWS)
        unpacked = 0
        for batch in table.iter_batches(rows, use_threads=False):
            if (unpacked := unpacked + batch.nbytes) > MAX_UNPACKED_BYTES:
                raise too_large
            yield from msgspec.json.decode(msgspec.json.encode(_without_nanoseconds(batch).to_pylist(), enc_hook=str))
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(f"{path}: not a readable Parquet file ({reason}). Write it again.") from error


def _without_nanoseconds(batch: Any) -> Any:
    """Python's own times cannot hold them."""
    fields = [
        field.with_type(pyarrow.timestamp("us", field.type.tz)) if pyarrow.types.is_timestamp(field.type) else field
        for field in batch.schema
    ]
    return batch if fields == list(batch.schema) else batch.cast(pyarrow.schema(fields), safe=False)
