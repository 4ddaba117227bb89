"""The table of the facts that a user's knowledge graph lacks. It is itself a knowledge graph."""

import io
import logging
from collections.abc import Iterator
from pathlib import Path

from ontoloom.core.outputs import first_free, replacing
from ontoloom.formats.exports import csv_table
from ontoloom.graph.records import Node
from ontoloom.graph.store import Graph
from ontoloom.knowledge.index import Index
from ontoloom.knowledge.novelty import new_facts
from ontoloom.knowledge.type_names import plain

log = logging.getLogger(__name__)

_HEADER = (
    *("head", "relation", "tail", "score", "documents", "evidence", "document", "resembles"),
    *("head_type", "tail_type", "head_id", "relation_id", "tail_id"),
)


def write_new_facts(graph: Graph, index: Index, path: Path) -> None:
    """An earlier table may have been reviewed, so one that differs is kept, and this one goes beside it."""
    rows, text = list(_rows(graph, index)), io.StringIO()
    csv_table.write_rows(text, _HEADER, rows)
    content = text.getvalue().encode(csv_table.ENCODING, "replace")
    target = first_free(
        lambda number: path.with_stem(path.stem + number),
        lambda own: not own.exists() or (own.is_file() and own.read_bytes() == content),
    )
    with replacing(target) as draft:
        draft.write_bytes(content)
    log.info("New:    %s (facts that the knowledge graph lacks: %d)", target, len(rows))


def _rows(graph: Graph, index: Index) -> Iterator[tuple[str, ...]]:
    relations = {plain(own.name): own for own in index.predicates if own.is_fact}
    for fact, resembles in new_facts(graph.facts(statements=1), index):
        best, own = fact.statements[0], relations.get(plain(fact.relation))
        yield (
            *(fact.head.name, own.name if own else fact.relation, fact.tail.name),
            *(f"{fact.score:.3f}", str(fact.documents), " … ".join(quote.text for quote in best.evidence)),
            *(best.document or "", " | ".join(resembles or ()), fact.head.type, fact.tail.type),
            *(_id(fact.head), own.id if own else "", _id(fact.tail)),
        )


def _id(node: Node) -> str:
    """In a table without ids, a thing's name stood in for one."""
    return node.id if node.id and node.id != node.name else ""
