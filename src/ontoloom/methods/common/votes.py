"""From a network's scores for pairs of mentions to a document's relations."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity, Relation, Span, Triple
from ontoloom.methods.common.calibration import Scale
from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.common.mentions import ENTITY, FIRST, LAST
from ontoloom.methods.common.windows import InformedWindow
from ontoloom.runtime.tokens import Array, Tokens


class End(NamedTuple):
    entity: int
    span: Span


class Vote(NamedTuple):
    """One window's score for one relation."""

    head: End
    tail: End
    type: str
    score: float
    evidence: tuple[Span, ...]
    shown: tuple[Triple, ...]

    @classmethod
    def of(cls, window: InformedWindow, ends: Array, relation: str, score: float, config: FactsConfig) -> Vote:
        """`ends` holds the head's row of the table of mentions, and the tail's."""
        tokens, rows = window.tokens, ends.tolist()
        head, tail = [End(row[ENTITY], tokens.span(row[FIRST], row[LAST])) for row in rows]
        return cls(head, tail, relation, score, _evidence(tokens, rows), _shown(window, rows, config))


def _evidence(tokens: Tokens, ends: Sequence[Sequence[int]]) -> tuple[Span, ...]:
    """The sentence that holds both mentions, or the sentence of each."""
    sentence = tokens.sentences.item
    (one, one_last), (other, other_last) = sorted([(sentence(end[FIRST]), sentence(end[LAST])) for end in ends])
    if other <= one_last:
        return (tokens.sentence_span(one, max(one_last, other_last)),)
    return tokens.sentence_span(one, one_last), tokens.sentence_span(other, other_last)


def _shown(window: InformedWindow, ends: Sequence[Sequence[int]], config: FactsConfig) -> tuple[Triple, ...]:
    if not window.hits or not config.knowledge:
        return ()
    told = [(branch.first, branch.last, branch.fact) for branch in window.branches]
    if config.knowledge.names:
        told += [(hit.first, hit.last, fact) for hit in window.hits for fact in hit.type_facts]
    return tuple(
        dict.fromkeys(fact for end in ends for first, last, fact in told if first <= end[LAST] and end[FIRST] <= last)
    )


def elected(
    votes: Iterable[tuple[Vote, tuple[int, int], tuple[int, int]]], config: FactsConfig, scale: Scale
) -> list[Relation]:
    """The surest vote for each relation. Each comes with its head and tail, as an entity and one of its mentions."""
    relations: dict[tuple[object, ...], Relation] = {}
    for vote, head, tail in sorted(votes, key=lambda item: -item[0].score):
        symmetric = vote.type in config.symmetric
        if symmetric and tail < head:
            head, tail = tail, head
        key = (*sorted((head[0], tail[0])),) if config.single_label else (head[0], tail[0], vote.type)
        if head[0] != tail[0] and key not in relations:
            relations[key] = Relation(
                *(head[0], tail[0], vote.type, scale.chance(vote.score), vote.evidence, head[1], tail[1]),
                symmetric=symmetric,
                shown=vote.shown,
            )
    return sorted(relations.values(), key=lambda relation: (relation.head, relation.tail, relation.type))


def answered(document: Document, votes: Sequence[Vote], config: FactsConfig) -> Document:
    """The user's entities, untouched, with relations. Of the `pairs` asked about, those that were classified stay."""
    entities = document.entities or []

    numbers = {End(at, span): n for at, entity in enumerate(entities) for n, span in enumerate(entity.mentions)}

    def place(end: End) -> tuple[int, int]:
        return end.entity, numbers[end] if end in numbers else _mention_at(entities[end.entity], end.span)

    scale = config.calibration.given
    least = 0 if config.always_related and document.pairs else scale.score(config.relation_threshold)
    relations = elected(((v, place(v.head), place(v.tail)) for v in votes if v.score >= least), config, scale)
    if not document.pairs:
        return replace(document, relations=relations)
    seen = {frozenset((vote.head.entity, vote.tail.entity)) for vote in votes}
    pairs = tuple(pair for pair in document.pairs if frozenset(pair) in seen)
    return replace(document, relations=relations, pairs=pairs, complete=Complete())


def _mention_at(entity: Entity, span: Span) -> int:
    """The span is that of whole words, so it may be wider than the mention."""
    overlaps = [min(end, span[1]) - max(start, span[0]) for start, end in entity.mentions]
    return overlaps.index(max(overlaps))
