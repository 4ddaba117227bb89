"""From the network's scores to mentions, and from windows to a labelled document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document, Entity
from ontoloom.core.names import is_abbreviation
from ontoloom.methods.common.calibration import Scale, logit
from ontoloom.methods.common.mentions import ENTITY
from ontoloom.methods.common.votes import Vote, elected
from ontoloom.methods.common.windows import InformedWindow
from ontoloom.methods.joint.features import is_candidate_span
from ontoloom.methods.joint.grouping import Mention, group_mentions, with_one_type_per_name
from ontoloom.methods.joint.reading import Encoded, JointReader
from ontoloom.runtime.batches import bounds_of
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens

_Candidate = tuple[int, int, int, float]
"""A span's first token, its last, its type and its score."""


class Link(NamedTuple):
    vote: Vote
    head: Mention
    tail: Mention


class Findings(NamedTuple):
    """The mentions that a window owns, and the relations among all that it saw."""

    mentions: list[Mention]
    links: list[Link]


@dataclass(frozen=True)
class JointExtractor(JointReader):
    def read(self, passages: Sequence[Passage[InformedWindow]]) -> list[Findings]:
        config, windows = self.features.config, [passage.window for passage in passages]
        encoded = self.encode(windows)
        spans = [_without_overlaps(own, config.nested) for own in self._candidates(passages, encoded)]
        mentions, tables = zip(*map(self._mentions, passages, spans, strict=True), strict=True)
        least = config.calibration.relations.score(config.relation_threshold)
        votes = self.votes(windows, tables, encoded, least)
        return [
            Findings(
                [mention for mention, span in zip(mentions[at], spans[at], strict=True) if span[0] in window.owned],
                _links(votes[at], mentions[at], tables[at], least),
            )
            for at, window in enumerate(windows)
        ]

    def _candidates(
        self, passages: Sequence[Passage[InformedWindow]], encoded: Sequence[Encoded]
    ) -> list[list[_Candidate]]:
        """Per passage, the spans that reach the threshold."""
        threshold, parts = self.features.config.mention_threshold, [passage.window.tokens for passage in passages]
        logits, bounds = np.concatenate([own.span_logits for own in encoded]), bounds_of(parts)
        # No span can reach the threshold unless one of its types does so against "no mention" alone.
        hopeful = np.flatnonzero(logits > logit(threshold)) // logits.shape[2]
        first, width = np.divmod(hopeful[np.diff(hopeful, prepend=-1) > 0], logits.shape[1])
        odds = np.exp(np.minimum(logits[first, width].astype(np.float64), 500))
        scores = odds.max(1) / (1 + odds.sum(1))
        last, owner = first + width, bounds.searchsorted(first, "right") - 1
        good = (scores >= threshold) & (last < bounds[owner + 1]) & is_candidate_span(Tokens.joined(parts), first, last)

        candidates: list[list[_Candidate]] = [[] for _ in passages]
        columns = first - bounds[owner], last - bounds[owner], odds.argmax(1), scores
        spans = zip(*(column[good].tolist() for column in columns), strict=True)
        for at, span in zip(owner[good].tolist(), spans, strict=True):
            if not passages[at].unread or passages[at].reads(*parts[at].span(*span[:2])):
                candidates[at].append(span)
        return candidates

    def _mentions(self, passage: Passage[InformedWindow], spans: list[_Candidate]) -> tuple[list[Mention], Array]:
        tokens, config = passage.window.tokens, self.features.config
        mentions = [
            Mention(*tokens.span(first, last), config.entity_types[kind], score) for first, last, kind, score in spans
        ]
        mentions = with_one_type_per_name(passage.text, mentions, config.short_forms)
        entities = (
            range(len(mentions))
            if config.by_mention
            else group_mentions(passage.text, mentions, config.short_forms, config.glossed)
        )
        table = [
            (*span[:2], config.entity_types.index(mention.type), entity)
            for span, mention, entity in zip(spans, mentions, entities, strict=True)
        ]
        return mentions, np.array(table, np.int64).reshape(-1, 4)

    def assemble(self, document: Document, findings: Sequence[Findings]) -> Document:
        text, config = document.text, self.features.config
        mentions: list[Mention] = []
        for mention in (mention for window in findings for mention in window.mentions):
            # Two windows can disagree about a name that runs across the border between them.
            if config.nested or not mentions or mentions[-1].end <= mention.start:
                mentions.append(mention)
        members: dict[int, list[Mention]] = {}
        places: dict[tuple[int, int, str], tuple[int, int]] = {}
        numbers = group_mentions(text, mentions, config.short_forms, config.glossed)
        for mention, entity in zip(mentions, numbers, strict=True):
            places[mention[:3]] = entity, len(members.setdefault(entity, []))
            members[entity].append(mention)

        links = (link for window in findings for link in window.links)
        placed = ((vote, places.get(head[:3]), places.get(tail[:3])) for vote, head, tail in links)
        votes = ((vote, head, tail) for vote, head, tail in placed if head and tail)
        entities = [_entity(text, own, config.calibration.entities) for own in members.values()]
        return replace(document, entities=entities, relations=elected(votes, config, config.calibration.relations))


def _links(votes: Sequence[Vote], mentions: Sequence[Mention], table: Array, least: float) -> list[Link]:
    if not votes:
        return []
    # A fact is no surer than the things that it joins.
    sureness = [0.0] * len(mentions)
    for mention, entity in zip(mentions, table[:, ENTITY].tolist(), strict=True):
        sureness[entity] = max(sureness[entity], mention.score)
    at = {mention[:2]: mention for mention in mentions}
    seen: dict[Any, Any] = {}
    links = []
    for head, tail, relation, score, evidence, shown in votes:
        if (score := score * sureness[head.entity] * sureness[tail.entity]) >= least:
            # A book's links are all held until its end, and take half the memory if equal parts are one object.
            head, tail, evidence = (seen.setdefault(part, part) for part in (head, tail, evidence))
            links.append(Link(Vote(head, tail, relation, score, evidence, shown), at[head.span], at[tail.span]))
    return links


def _without_overlaps(spans: list[_Candidate], nested: bool) -> list[_Candidate]:
    """The surest spans that do not clash, in text order."""
    kept: list[_Candidate] = []
    covering: dict[int, list[tuple[int, int]]] = {}
    for span in sorted(spans, key=lambda span: -span[3]):
        first, last = span[:2]
        touched = (other for token in range(first, last + 1) for other in covering.get(token, ()))
        if all(nested and (start - first) * (end - last) <= 0 for start, end in touched):
            kept.append(span)
            for token in range(first, last + 1):
                covering.setdefault(token, []).append((first, last))
    return sorted(kept)


def _entity(text: str, mentions: list[Mention], scale: Scale) -> Entity:
    """An entity goes by its fullest name, and among spellings of that, by one that no sentence start capitalised."""
    names = {" ".join(text[mention.start : mention.end].split()) for mention in mentions}
    name = max(names, key=_fullness) if len(names) > 1 else names.pop()
    score = scale.chance(max([mention.score for mention in mentions]))
    return Entity(mentions[0].type, name, tuple((m.start, m.end) for m in mentions), score=score)


def _fullness(name: str) -> tuple[bool, int, int, str]:
    return not is_abbreviation(name), len(name.rstrip("s")), -len(name), name
