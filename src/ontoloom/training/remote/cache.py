"""A teacher's answers as document lines, each marked with the model and schema that it is for."""

import codecs
import hashlib
import logging
import os
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Complete, Document
from ontoloom.core.errors import InputError
from ontoloom.core.schema import Schema
from ontoloom.formats.lines import to_document
from ontoloom.training.remote.prompt import described_types

log = logging.getLogger(__name__)


class Cache:
    def __init__(self, path: Path, schema: Schema, model: str) -> None:
        self.path, self._schema = path, schema
        self._mark = {"model": model, "schema": _digest(described_types(schema))}
        self._lock = threading.Lock()
        # A path that cannot be written must fail before any answer is paid for.
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("ab").close()

    def read(self, passages: Iterable[str]) -> dict[str, Document]:
        """The line of each passage that has one, and every line that the user added, which has no mark."""
        # By id, a line stays its passage's answer when the user edits its text.
        by_id = {_digest(passage): passage for passage in passages}
        found, others = {}, 0
        for number, document in self._lines():
            mark = (document.meta or {}).get("teacher")
            if mark not in (None, self._mark):
                others += 1
            elif (passage := by_id.get(document.id or _digest(document.text))) or mark is None:
                self._check_types(document, number)
                found[passage or document.text] = self._completed(document)
        if others:
            log.warning(f"{self.path}: {others:,} lines are for another schema or model. They are kept, but not used.")
        return found

    def add(self, document: Document, unusable: str | None = None) -> Document:
        meta = {"teacher": self._mark, **({"unusable": unusable} if unusable else {})}
        document = self._completed(replace(document, id=_digest(document.text), meta=meta))
        with self._lock, self.path.open("a+b") as file:
            # An editor may have left the last line without its end.
            file.seek(max(file.tell() - 1, 0))
            start = b"" if file.read(1) in (b"", b"\n") else b"\n"
            file.write(start + document.to_json().encode() + b"\n")
        return document

    def _completed(self, document: Document) -> Document:
        if document.complete or document.entities is None:
            return document
        relations = () if document.relations is None else self._schema.relations()
        return replace(document, complete=Complete(tuple(self._schema.type_names()), tuple(relations)))

    def _lines(self) -> Iterator[tuple[int, Document]]:
        content = self.path.read_bytes()
        for number, line in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True), 1):
            if not line.strip():
                continue
            try:
                yield number, to_document(msgspec.json.decode(line, type=dict[str, Any]))
            except (msgspec.DecodeError, UnicodeDecodeError) as error:
                if line.endswith((b"\n", b"\r")) or not line.startswith(b'{"text":"') or "truncated" not in str(error):
                    raise InputError(f"{self.path}, line {number}: {error}. Mend the line, or delete it.") from error
                log.warning(f"{self.path}: the last line was only half written, and is removed.")
                os.truncate(self.path, len(content) - len(line))

    def _check_types(self, document: Document, number: int) -> None:
        unknown = {entity.type for entity in document.entities or ()} - set(self._schema.type_names())
        unknown |= {relation.type for relation in document.relations or ()} - set(self._schema.relations())
        if unknown:
            raise InputError(f"{self.path}, line {number}: the schema has no type {min(unknown)!r}. Mend the line.")


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
