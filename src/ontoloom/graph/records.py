"""What a graph hands out."""

from collections.abc import Iterator

from ontoloom.core.document import Record, Span, Stance, Status, Triple

Value = str | int | float | bool | None


class Node(Record, frozen=True):
    """An entity, merged across documents. `uid` is the graph's own id for it, and `id` a knowledge graph's."""

    uid: str
    type: str
    name: str
    mentions: int
    documents: int
    id: str | None = None
    other_names: tuple[str, ...] = ()


class Quote(Record, frozen=True):
    """A sentence, with the offset and the page at which it starts in its document."""

    start: int
    text: str
    page: int | None = None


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
    document_uid: str = ""
    stance: Stance = "asserted"


class Fact(Record, frozen=True):
    """`statements` are those with the fact's own stance, the surest first, and `documents` counts their sources.

    `dissent` holds those with another stance, the negated first, and `dissenting` counts theirs.
    """

    head: Node
    relation: str
    tail: Node
    symmetric: bool
    score: float
    documents: int
    statements: tuple[Statement, ...]
    status: Status | None = None
    accepted: bool = False
    stance: Stance = "asserted"
    dissenting: int = 0
    dissent: tuple[Statement, ...] = ()


class Counts(Record, frozen=True):
    """`facts` are asserted. Those that texts only negate or hedge are `set_apart`."""

    documents: int
    entities: int
    facts: int
    set_apart: int = 0


class Recipe(Record, frozen=True):
    """What labelled some documents. The digests tell whether two are the same, and the names are for people."""

    model: str
    model_digest: str
    schema_digest: str | None = None
    kg: str | None = None
    kg_digest: str | None = None
    same_as: dict[str, str] | None = None
    """The model's names for the types that the schema renamed."""
    precision: float | None = None


class Changes(Record, frozen=True):
    """Numbers of documents. `gone` ones are no longer in their files, but were kept."""

    replaced: int
    dropped: int
    gone: int


class Decision(Record, frozen=True):
    number: int
    summary: str


class Sentence(Record, frozen=True):
    document_uid: str
    document: str | None
    span: Span
    text: str


class Estimate(Record, frozen=True):
    """A share from 0 to 1, its 95% interval, and the number of facts that it rests on."""

    precision: float
    low: float
    high: float
    sampled: int


class Answer(Record, frozen=True):
    """Going through it gives each row as a dictionary. IRIs are text, and an unbound variable is None."""

    columns: tuple[str, ...]
    rows: list[tuple[Value, ...]]
    prefixes: dict[str, str]

    def __iter__(self) -> Iterator[dict[str, Value]]:
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)
