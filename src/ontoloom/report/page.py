"""Fills the report's template from a graph."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

from ontoloom.core.schema import RelationType, Schema
from ontoloom.graph.records import Quote, Statement
from ontoloom.graph.store import Graph
from ontoloom.report import drawing
from ontoloom.report.templates import STATIC, write_page

MAX_FACTS, MAX_STATEMENTS, MAX_DRAWN = 3000, 3, 30

_HUES = (212, 28, 145, 330, 268, 52, 185, 0, 95, 240)


def write_report(graph: Graph, schema: Schema, path: Path) -> None:
    kinds = schema.relation_types + schema.doubtful_relation_types
    share = _share_per_type(kinds)
    facts = {kind.triple: list(graph.facts(type=kind.triple, limit=share, statements=MAX_STATEMENTS)) for kind in kinds}
    script = (STATIC / "report.js").read_text(encoding="utf-8")
    write_page(
        "report.html",
        path,
        title=path.stem,
        counts=graph.counts(),
        schema=schema,
        facts=facts,
        shown=sum(map(len, facts.values())),
        anchors={triple: f"type-{number}" for number, triple in enumerate(facts)},
        hues={kind.name: _HUES[at % len(_HUES)] for at, kind in enumerate(schema.entity_types)},
        picture=drawing.draw(schema.relation_types[:MAX_DRAWN]),
        layout=drawing,
        pieces=_pieces,
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _share_per_type(kinds: Sequence[RelationType]) -> int:
    """The most facts per relation type that keep the page within MAX_FACTS; rare types then appear whole."""
    counts = sorted(kind.count or 0 for kind in kinds)
    room = MAX_FACTS
    for at, count in enumerate(counts):
        if count > (share := room // (len(counts) - at)):
            return max(share, 1)
        room -= count
    return MAX_FACTS


def _pieces(quote: Quote, statement: Statement) -> Iterator[tuple[str, str | None]]:
    """The quote in pieces, each with the end of the fact that it names, if any."""
    ends = {
        role: range(span[0] - quote.start, span[1] - quote.start)
        for role, span in (("head", statement.head), ("tail", statement.tail))
        if span
    }
    cuts = {min(max(at, 0), len(quote.text)) for span in ends.values() for at in (span.start, span.stop)}
    for start, stop in pairwise(sorted({0, len(quote.text), *cuts})):
        yield quote.text[start:stop], next((role for role, span in ends.items() if start in span), None)
