"""A document's coarse labels: which edges of the schema it states, whether listed as such or implied by relations."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Triple


def symmetric_relations(documents: Iterable[Document]) -> set[str]:
    """The relations that are marked so, or that are listed both ways nearly every time."""
    marked: set[str] = set()
    listed: Counter[str] = Counter()
    mirrored: Counter[str] = Counter()
    for document in documents:
        marked.update(document.symmetric, (r.type for r in document.relations or () if r.symmetric))
        links = {(r.head, r.type, r.tail) for r in document.relations or ()}
        listed.update(kind for _, kind, _ in links)
        mirrored.update(kind for head, kind, tail in links if (tail, kind, head) in links)
    return marked | {kind for kind, count in listed.items() if count >= 6 and mirrored[kind] >= 0.8 * count}


def canonical(edge: Triple, symmetric: Collection[str]) -> Triple:
    """An edge without a direction has one name: that with its ends in alphabetical order."""
    head, relation, tail = edge
    return (tail, relation, head) if relation in symmetric and tail < head else edge


def has_edges(document: Document) -> bool:
    return document.relation_types is not None or document.relations is not None


def edges_of(document: Document, symmetric: Collection[str] = ()) -> list[Triple]:
    """Each edge once, in the order in which the document lists them."""
    entities = document.entities or []
    implied = [(entities[r.head].type, r.type, entities[r.tail].type) for r in document.asserted()]
    return list(dict.fromkeys(canonical(edge, symmetric) for edge in [*(document.relation_types or ()), *implied]))


def with_complete_edges(data_set: Sequence[Document]) -> list[Document]:
    """The documents that have coarse labels, with `complete` spelled out for those."""
    complete = Complete(relations=tuple(sorted({edge[1] for d in data_set for edge in edges_of(d)})))
    return [replace(d, complete=d.complete or complete) for d in data_set if has_edges(d)]
