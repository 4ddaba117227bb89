"""A page that shades each word by the attention that a relation type gave it."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ontoloom.core.document import Document, TypeEvidence
from ontoloom.report.templates import check_replaceable, write_page

MAX_PICTURES = 500


def drawn(documents: Iterable[Document], path: Path) -> Iterator[Document]:
    """Passes the documents on, and at their end writes the page for the first of them."""
    check_replaceable(path, "Give the page another name")
    return _drawn(documents, path)


def _drawn(documents: Iterable[Document], path: Path) -> Iterator[Document]:
    pictures: list[tuple[Document, TypeEvidence]] = []
    total = 0
    for document in documents:
        pictures += [(document, evidence) for evidence in document.type_evidence[: MAX_PICTURES - len(pictures)]]
        total += len(document.type_evidence)
        yield document
    write_page("attention.html", path, title=path.stem, pictures=pictures, total=total, shaded=_shaded, ends=_ends)


def _shaded(text: str, evidence: TypeEvidence) -> Iterator[tuple[str, float | None]]:
    """The passage in pieces: tokens with their weight beside the heaviest one's, and the gaps between them."""
    heaviest = max((weight for *_, weight in evidence.attention), default=0) or 1
    done = evidence.span[0]
    for start, end, weight in evidence.attention:
        yield text[done:start], None
        yield text[max(start, done) : end], weight / heaviest
        done = max(done, end)


def _ends(document: Document, evidence: TypeEvidence) -> Iterator[tuple[str, str]]:
    """The names in the facts that came of this attention."""
    entities, (start, end) = document.entities or [], evidence.span
    for relation in document.relations or ():
        head, tail = entities[relation.head], entities[relation.tail]
        edge = head.type, relation.type, tail.type
        is_of_type = evidence.type == edge or (relation.symmetric and evidence.type == edge[::-1])
        if is_of_type and all(start <= first and last <= end for first, last in relation.evidence):
            yield head.name, tail.name
