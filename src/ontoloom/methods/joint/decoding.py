"""From the network's scores to mentions, and from windows to a labelled document."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document, Entity
from ontoloom.core.names import is_abbreviation
from ontoloom.methods.common.calibration import Scale, logit
from ontoloom.methods.common.mentions import ENTITY, FIRST
from ontoloom.methods.common.votes import Vote, elected
from ontoloom.methods.common.windows import InformedWindow
from ontoloom.methods.joint.features import is_candidate_span
from ontoloom.methods.joint.grouping import Mention, group_mentions, with_one_type_per_name
from ontoloom.methods.joint.reading import Encoded, JointReader
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array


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
        findings = []
        for passage, encoded in zip(passages, self.encode([passage.window for passage in passages]), strict=True):
            mentions, table = self._mentions(passage, encoded.span_logits)
            owned = [
                m for m, first in zip(mentions, table[:, FIRST].tolist(), strict=True) if first in passage.window.owned
            ]
            findings.append(Findings(owned, self._links(passage.window, mentions, table, encoded)))
        return findings

    def _mentions(self, passage: Passage[InformedWindow], logits: Array) -> tuple[list[Mention], Array]:
        tokens, config = passage.window.tokens, self.features.config
        # No span can reach the threshold unless one of its types does so against "no mention" alone.
        hopeful = np.flatnonzero(logits > logit(config.mention_threshold)) // logits.shape[2]
        first, width = np.divmod(np.unique(hopeful), logits.shape[1])
        odds = np.exp(np.minimum(logits[first, width].astype(np.float64), 500))
        scores = odds.max(1) / (1 + odds.sum(1))
        last = first + width
        good = (scores >= config.mention_threshold) & is_candidate_span(tokens, first, last)
        for start, end in (unread.span for unread in passage.unread):
            good &= (tokens.ends[np.minimum(last, len(tokens) - 1)] <= start) | (tokens.starts[first] >= end)

        candidates = zip(*(column[good].tolist() for column in (first, last, odds.argmax(1), scores)), strict=True)
        kept = _without_overlaps(list(candidates), config.nested)
        mentions = [
            Mention(int(tokens.starts[first]), int(tokens.ends[last]), config.entity_types[kind], score)
            for first, last, kind, score in kept
        ]
        mentions = with_one_type_per_name(passage.text, mentions, config.short_forms)
        entities = (
            range(len(mentions))
            if config.by_mention
            else group_mentions(passage.text, mentions, config.short_forms, config.glossed)
        )
        table = [
            (*span[:2], config.entity_types.index(mention.type), entity)
            for span, mention, entity in zip(kept, mentions, entities, strict=True)
        ]
        return mentions, np.array(table, np.int64).reshape(-1, 4)

    def _links(self, window: InformedWindow, mentions: list[Mention], table: Array, encoded: Encoded) -> list[Link]:
        config = self.features.config
        least = config.calibration.relations.score(config.relation_threshold)
        if not (votes := self.votes(window, table, encoded, least)):
            return []
        # A fact is no surer than the things that it joins.
        sureness = np.zeros(len(mentions))
        np.maximum.at(sureness, table[:, ENTITY], [mention.score for mention in mentions])
        at = {(mention.start, mention.end): mention for mention in mentions}
        return [
            Link(vote._replace(score=score), at[vote.head.span], at[vote.tail.span])
            for vote in votes
            if (score := float(vote.score * sureness[vote.head.entity] * sureness[vote.tail.entity])) >= least
        ]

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
        placed = [(vote, places.get(head[:3]), places.get(tail[:3])) for vote, head, tail in links]
        votes = ((vote, head, tail) for vote, head, tail in placed if head and tail)
        entities = [_entity(text, own, config.calibration.entities) for own in members.values()]
        return replace(document, entities=entities, relations=elected(votes, config, config.calibration.relations))


def _without_overlaps(spans: list[tuple[int, int, int, float]], nested: bool) -> list[tuple[int, int, int, float]]:
    """The surest spans (first, last, type, score) that do not clash, in text order."""
    kept: list[tuple[int, int, int, float]] = []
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
    names = [" ".join(text[mention.start : mention.end].split()) for mention in mentions]
    name = max(names, key=lambda name: (not is_abbreviation(name), len(name.rstrip("s")), -len(name), name))
    score = scale.chance(max(mention.score for mention in mentions))
    return Entity(mentions[0].type, name, tuple((m.start, m.end) for m in mentions), score=score)
