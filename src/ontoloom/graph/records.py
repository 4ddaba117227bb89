"""What a graph hands out."""

from ontoloom.core.document import Record, Span, Status, Triple


class Node(Record, frozen=True):
    """An entity, merged across documents."""

    type: str
    name: str
    mentions: int
    documents: int
    id: str | None = None


class Quote(Record, frozen=True, array_like=True):
    """A sentence, and the offset at which it starts in its document."""

    start: int
    text: str


class Statement(Record, frozen=True):
    """One document's statement of a fact. `head` and `tail` are offsets in that document's text."""

    document: str | None
    model: str
    score: float
    head: Span | None
    tail: Span | None
    evidence: tuple[Quote, ...]
    status: Status | None = None
    shown: tuple[Triple, ...] = ()


class Fact(Record, frozen=True):
    """`score` and `status` are those of its surest statement, which comes first in `statements`."""

    head: Node
    relation: str
    tail: Node
    symmetric: bool
    score: float
    documents: int
    statements: tuple[Statement, ...]
    status: Status | None = None


class Counts(Record, frozen=True):
    documents: int
    entities: int
    facts: int
