"""JSON and JSON Lines: document lines, annotated corpora, and any other records that hold a text."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.formats import json_records, labelled, lines
from ontoloom.formats.documents.columns import Columns, RecordReader, choose_columns, names_main_text
from ontoloom.formats.rows import HEADER_WITHIN

SUFFIXES = (".json", ".jsonl", ".ndjson")

Item = Document | InputError


def read(path: Path, text: TextIO) -> Iterator[tuple[str, Item]]:
    """Each with its record's number, and with a second number if the record holds several."""
    annotated, by_columns = labelled.Records(path), RecordReader()
    records = json_records.records(path, text)
    first = list(islice(records, HEADER_WITHIN))
    sample = [record for _, _, record in first if isinstance(record, dict)]
    # Records leave out the keys that they have no value for, which must not change what the text is.
    usual_keys = dict.fromkeys(chain.from_iterable(sample))

    @lru_cache(maxsize=1000)
    def columns(further_keys: tuple[str, ...]) -> Columns:
        return choose_columns(str(path), [*(key for key in usual_keys if key != "text"), *further_keys], sample)

    def to_documents(record: Any) -> list[Document]:
        if isinstance(record, str) and record.strip():
            return [Document(record)]
        if not isinstance(record, dict):
            raise ValueError("it is neither an object nor a text")
        if (documents := annotated.from_json(record)) is not None:
            return documents
        if "text" in record:
            return [lines.to_document(record)]
        if (wrapped := _wrapped(record)) is not None:
            raise ValueError(f"its documents are in the list under {wrapped!r}, which must be the whole file")
        try:
            chosen = columns(tuple(key for key in record if key not in usual_keys))
        except ValueError as error:
            raise ValueError(f'it has no "text" key, and {error}') from error
        return [by_columns(chosen, record)]

    for unit, number, record in chain(first, records):
        try:
            items: Sequence[Item] = [record] if isinstance(record, InputError) else to_documents(record)
        except ValueError as error:
            items = [InputError(f"{path}, {unit} {number}: {error}. Correct that {unit}, or delete it.")]
        for part, one in enumerate(items, 1):
            yield f"{number}.{part}" if len(items) > 1 else str(number), one
    annotated.report()


def _wrapped(record: dict[str, Any]) -> str | None:
    """The key of a list of documents, as in a web service's answer. The answer's title must not pass for its text."""
    if any(names_main_text(key) and not _is_objects(value) for key, value in record.items()):
        return None
    return next(
        (key for key, value in record.items() if _is_objects(value) and any(map(names_main_text, value[0]))), None
    )


def _is_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
