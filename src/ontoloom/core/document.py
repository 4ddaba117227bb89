"""A text with its labels: the one form that everything reads and writes."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from ontoloom.core.names import spans_of

Span = tuple[int, int]
"""Start and exclusive end, in code points of the document's text."""

Triple = tuple[str, str, str]
"""Head, relation, tail: the ends are types in a schema, and names in a fact."""

Status = Literal["known", "new", "conflicting"]

Stance = Literal["asserted", "negated", "hedged"]

SURE_LINK = 0.8


class Record(msgspec.Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True):
    """An immutable value that is checked when it is read from JSON or YAML."""


class Entity(Record, frozen=True):
    type: str
    name: str = ""
    mentions: tuple[Span, ...] = ()
    id: str | None = None
    score: float | None = None
    other_ids: tuple[str, ...] = ()
    link_score: float | None = None
    """If a knowledge graph gave the id: 1 where it lists the name, less where its entry is only the nearest."""

    @property
    def sure_id(self) -> str | None:
        """The id, unless it is a guess. A guess renames and merges nothing, so a wrong one makes no fact wrong."""
        return self.id if self.link_score is None or self.link_score >= SURE_LINK else None


class Relation(Record, frozen=True):
    """`head` and `tail` index the document's entities; `head_mention` and `tail_mention`, their mentions."""

    head: int
    tail: int
    type: str
    score: float | None = None
    evidence: tuple[Span, ...] = ()
    head_mention: int | None = None
    tail_mention: int | None = None
    stance: Stance = "asserted"
    symmetric: bool = False
    status: Status | None = None
    """How the fact stands to the user's knowledge graph, if one was given."""
    shown: tuple[Triple, ...] = ()
    """That graph's facts about the two ends that the network had before it."""
    accepted: bool = False
    """Whether a reviewer has confirmed it."""


class Complete(Record, frozen=True, omit_defaults=False):
    """The types labelled exhaustively. Of any other type, what is not listed is unknown, not false."""

    entities: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()


class Negatives(Record, frozen=True):
    """Labels known to be false. The relations index the document's own entities."""

    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()


class Unread(Record, frozen=True):
    """A passage that a model left alone."""

    span: Span
    language: str | None = None
    """Set if the reason is a language that the model was not trained on."""
    part: Literal["references"] | None = None
    """Set if the reason is the passage's role in the document. Nothing is amiss then."""


class TypeEvidence(Record, frozen=True):
    """A passage in which a model saw a relation type. `attention` has a start, an end and a weight per token."""

    type: Triple
    score: float
    span: Span
    attention: tuple[tuple[int, int, float], ...] = ()


class Document(Record, frozen=True):
    """For labels, `None` means "not labelled" and an empty list means "none"."""

    text: str
    id: str | None = None
    entities: list[Entity] | None = None
    relations: list[Relation] | None = None
    relation_types: list[Triple] | None = None
    complete: Complete | None = None
    negatives: Negatives | None = None
    meta: dict[str, Any] | None = None
    pages: tuple[int, ...] = ()
    source: str | None = None
    unread: tuple[Unread, ...] = ()
    type_evidence: tuple[TypeEvidence, ...] = ()
    symmetric: tuple[str, ...] = ()
    """The relations in `relation_types` whose two ends may change places."""
    pairs: tuple[tuple[int, int], ...] = ()
    """The heads and tails that are asked about. If there are any, just those are labelled, and classified."""

    def __post_init__(self) -> None:
        entities = self.entities or []
        negatives = self.negatives or Negatives()
        for entity in (*entities, *negatives.entities):
            self._check_spans(entity.mentions, f"a mention of {entity.name or entity.type!r}")
        for evidence in self.type_evidence:
            self._check_spans([evidence.span], f"the evidence of {evidence.type[1]!r}")
        for end in (end for pair in self.pairs for end in pair if not 0 <= end < len(entities)):
            raise ValueError(f"`pairs` points at entity {end}, but there are {len(entities)}, counted from 0")
        for relation in (*(self.relations or ()), *negatives.relations):
            self._check_spans(relation.evidence, f"the evidence of {relation.type!r}")
            for end, mention in (
                (relation.head, relation.head_mention),
                (relation.tail, relation.tail_mention),
            ):
                if not 0 <= end < len(entities):
                    raise ValueError(
                        f"relation {relation.type!r} points at entity {end}, "
                        f"but there are {len(entities)}, counted from 0"
                    )
                if mention is not None and not 0 <= mention < len(entities[end].mentions):
                    raise ValueError(f"relation {relation.type!r} points at a mention that entity {end} lacks")

    def _check_spans(self, spans: Iterable[Span], owner: str) -> None:
        for start, end in spans:
            if not 0 <= start < end <= len(self.text):
                raise ValueError(
                    f"{owner} is at [{start}, {end}], not a span of the text's {len(self.text)} characters"
                )

    def to_json(self) -> str:
        """The document line, without its line end."""
        return msgspec.json.encode(self).decode()

    def _repr_html_(self) -> str:
        from ontoloom.report.notebook import document_picture

        return document_picture(self)

    def asserted(self) -> list[Relation]:
        """The relations that the text neither denies nor hedges."""
        return [relation for relation in self.relations or () if relation.stance == "asserted"]

    def facts(self) -> list[tuple[str, str, str]]:
        """Each asserted relation as head name, relation type, tail name."""
        entities = self.entities or []
        return [(entities[r.head].name, r.type, entities[r.tail].name) for r in self.asserted()]

    def unlabelled(self) -> Document:
        return Document(self.text, self.id, meta=self.meta, pages=self.pages, source=self.source)

    def with_entities_only(self) -> Document:
        """The question that the document puts: its entities, those without offsets wherever their names stand."""
        entities = [e if e.mentions else replace(e, mentions=spans_of(e.name, self.text)) for e in self.entities or ()]
        return replace(self.unlabelled(), entities=entities, pairs=self.pairs)

    def foreign_passages(self) -> list[Unread]:
        return [passage for passage in self.unread if passage.language]

    def unread_characters(self) -> int:
        return characters_in(self.unread)

    def renamed(self, names: Mapping[str, str]) -> Document:
        """The same labels, with every entity and relation type that is in `names` under its new name."""

        def rename(labels: Iterable[Any]) -> list[Any]:
            return [replace(label, type=names.get(label.type, label.type)) for label in labels]

        def rename_types(types: Iterable[str]) -> Any:
            return tuple(names.get(name, name) for name in types)

        complete, negatives = self.complete, self.negatives
        return replace(
            self,
            entities=self.entities and rename(self.entities),
            relations=self.relations and rename(self.relations),
            relation_types=self.relation_types and [rename_types(triple) for triple in self.relation_types],
            symmetric=rename_types(self.symmetric),
            complete=complete and Complete(rename_types(complete.entities), rename_types(complete.relations)),
            negatives=negatives and Negatives(tuple(rename(negatives.entities)), tuple(rename(negatives.relations))),
        )


def characters_in(passages: Iterable[Unread]) -> int:
    return sum(passage.span[1] - passage.span[0] for passage in passages)


def with_complete(data_set: Iterable[Document]) -> list[Document]:
    """Spell out `complete` where it is absent: every type that the data set uses, for what is labelled."""
    documents = list(data_set)
    entities = tuple(sorted({e.type for d in documents for e in d.entities or ()}))
    relations = tuple(sorted({r.type for d in documents for r in d.relations or ()}))
    return [
        replace(
            document,
            complete=document.complete
            or Complete(
                entities if document.entities is not None else (),
                relations if document.relations is not None else (),
            ),
        )
        for document in documents
    ]
