"""What a writer is given: a graph as tables of rows."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal, Protocol

from ontoloom.core.document import Stance
from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema

Table = Literal["facts", "statements", "entities", "passages", "documents", "mentions"]

MARK = "Exported by Ontoloom"
"""Tells an earlier export, which may be replaced, from a file of the user's."""

_CLAIM: dict[str, type] = {
    **dict.fromkeys(["head", "relation", "tail"], str),
    "score": float,
    **dict.fromkeys(["status", "evidence", "document"], str),
    "page": int,
    **dict.fromkeys(["model", "head_type", "tail_type", "head_id", "tail_id", "head_uid", "tail_uid"], str),
    "symmetric": bool,
    "stance": str,
}
COLUMNS: dict[Table, dict[str, type]] = {
    "facts": _CLAIM | {"documents": int, "dissenting": int},
    "statements": _CLAIM
    | {"uid": str, "document_uid": str, "passage_uids": str}
    | dict.fromkeys(["head_start", "head_end", "tail_start", "tail_end"], int),
    "entities": {"uid": str, "name": str, "type": str, "id": str, "other_names": list}
    | {"mentions": int, "documents": int},
    "passages": {"uid": str, "document_uid": str, "start": int, "end": int, "page": int, "text": str},
    "documents": {"uid": str, "id": str, "model": str, "meta": str},
    "mentions": {"document_uid": str, "entity_uid": str, "mentions": int},
}
"""Any value but a key may be None. `passage_uids` are separated by spaces, and `meta` is JSON.

A `relation` is `marked` with its stance.
"""


class Content(Protocol):
    def rows(self, table: Table, columns: Iterable[str]) -> Iterator[Any]:
        """Tuples, always in the same order.

        Facts also offer `passage_uids`, those of their surest statements. Columns named `raw_…` are as the
        graph stores them, and faster to get.
        """

    def schema(self) -> Schema:
        """The types of these rows."""


def marked(relation: str, stance: Stance) -> str:
    """A tool that reads just head, relation and tail must not take a denial for a fact."""
    return relation if stance == "asserted" else f"{stance}: {relation}"


def check_table(table: str) -> None:
    if table not in COLUMNS:
        raise UsageError(f"There is no table {table!r}. Choose from {', '.join(COLUMNS)}.")
