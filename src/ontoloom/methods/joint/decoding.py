"""From the network's scores to mentions and relations, and from windows to a labelled document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Relation, Span
from ontoloom.core.names import is_abbreviation
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.features import FIRST, LAST, candidate_pairs, is_candidate_span
from ontoloom.methods.joint.grouping import Mention, group_mentions, with_one_type_per_name
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.compiled import Graph
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.runtime.windows import Window, cut_windows

GRAPHS = ("spans", "pairs")


class Link(NamedTuple):
    head: Mention
    tail: Mention
    type: str
    score: float
    evidence: tuple[Span, ...]


class Findings(NamedTuple):
    """The mentions that a window owns, and the relations among all that it saw."""

    mentions: list[Mention]
    links: list[Link]


@dataclass(frozen=True)
class JointExtractor:
    config: JointConfig
    vocabulary: Vocabulary
    graphs: Mapping[str, Graph]
    allowed: Array
    batch_tokens: int = 256

    def windows(self, tokens: Tokens) -> Iterable[Window]:
        return cut_windows(tokens, self.config.window, self.config.by_sentence)

    def read(self, passages: Sequence[Passage]) -> list[Findings]:
        windows = [passage.window.tokens for passage in passages]
        logits, states, context = self.graphs["spans"](self.vocabulary.encoder_inputs(windows))
        findings = []
        for row, passage in enumerate(passages):
            mentions, table = self._mentions(passage, logits[row])
            encoded = {"states": states[row], "context": context[row]}
            owned = [
                m for m, first in zip(mentions, table[:, FIRST].tolist(), strict=True) if first in passage.window.owned
            ]
            findings.append(Findings(owned, self._links(windows[row], mentions, table, encoded)))
        return findings

    def _mentions(self, passage: Passage, logits: Array) -> tuple[list[Mention], Array]:
        tokens, config = passage.window.tokens, self.config
        logits = logits[: len(tokens)]
        # No span can reach the threshold unless one of its types does so against "no mention" alone.
        hopeful = np.flatnonzero(logits > _logit(config.mention_threshold)) // logits.shape[2]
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
        entities = group_mentions(passage.text, mentions, config.short_forms, config.glossed)
        table = [
            (*span[:2], config.entity_types.index(mention.type), entity)
            for span, mention, entity in zip(kept, mentions, entities, strict=True)
        ]
        return mentions, np.array(table, np.int64).reshape(-1, 4)

    def _links(self, tokens: Tokens, mentions: list[Mention], table: Array, encoded: dict[str, Array]) -> list[Link]:
        if len(mentions) < 2 or not len((pairs := candidate_pairs(tokens, table, self.config, self.allowed)).rows):
            return []
        inputs = encoded | {"mentions": table, "rows": pairs.rows, "slots": pairs.slots}
        (pooled,), (directed,) = self.graphs["pairs"]({name: array[None] for name, array in inputs.items()})
        pair, direction, relation = np.nonzero(pairs.allowed & (pooled > _logit(self.config.relation_threshold)))
        slots = pairs.slots[pair, direction]
        best = slots[np.arange(len(slots)), np.where(slots < 0, -np.inf, directed[slots, relation[:, None]]).argmax(1)]
        heads, tails = pairs.rows[best // 2, best % 2], pairs.rows[best // 2, 1 - best % 2]
        # A fact is no surer than the things that it joins.
        sureness = np.zeros(len(mentions))
        np.maximum.at(sureness, table[:, -1], [mention.score for mention in mentions])
        scores = sureness[pairs.entities[pair]].prod(1) / (1 + np.exp(-pooled[pair, direction, relation]))
        return [
            Link(
                mentions[head],
                mentions[tail],
                self.config.relations[kind],
                score,
                _evidence(tokens, table[[head, tail]]),
            )
            for head, tail, kind, score in zip(heads, tails, relation, scores.tolist(), strict=True)
            if score >= self.config.relation_threshold
        ]

    def assemble(self, document: Document, findings: Sequence[Findings]) -> Document:
        text = document.text
        mentions: list[Mention] = []
        for mention in (mention for window in findings for mention in window.mentions):
            # Two windows can disagree about a name that runs across the border between them.
            if self.config.nested or not mentions or mentions[-1].end <= mention.start:
                mentions.append(mention)
        members: dict[int, list[Mention]] = {}
        places: dict[tuple[int, int, str], tuple[int, int]] = {}
        numbers = group_mentions(text, mentions, self.config.short_forms, self.config.glossed)
        for mention, entity in zip(mentions, numbers, strict=True):
            places[mention[:3]] = entity, len(members.setdefault(entity, []))
            members[entity].append(mention)

        relations: dict[tuple[int, int, str], Relation] = {}
        for link in sorted((link for window in findings for link in window.links), key=lambda link: -link.score):
            head, tail = places.get(link.head[:3]), places.get(link.tail[:3])
            if head is None or tail is None or head[0] == tail[0]:
                continue
            symmetric = link.type in self.config.symmetric
            if symmetric and tail < head:
                head, tail = tail, head
            relation = Relation(
                head[0],
                tail[0],
                link.type,
                round(link.score, 4),
                link.evidence,
                head[1],
                tail[1],
                symmetric=symmetric,
            )
            relations.setdefault((relation.head, relation.tail, relation.type), relation)
        entities = [_entity(text, own) for own in members.values()]
        return replace(document, entities=entities, relations=[relations[key] for key in sorted(relations)])


def _logit(probability: float) -> float:
    return float(np.log(probability / (1 - probability)))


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


def _evidence(tokens: Tokens, ends: Array) -> tuple[Span, ...]:
    """The sentence that holds both mentions, or the sentence of each."""
    (one, one_last), (other, other_last) = sorted(tokens.sentences[ends[:, [FIRST, LAST]]].tolist())
    runs = [(one, max(one_last, other_last))] if other <= one_last else [(one, one_last), (other, other_last)]
    return tuple(tokens.sentence_span(*run) for run in runs)


def _entity(text: str, mentions: list[Mention]) -> Entity:
    """An entity goes by its fullest name, and among spellings of that, by one that no sentence start capitalised."""
    names = [" ".join(text[mention.start : mention.end].split()) for mention in mentions]
    name = max(names, key=lambda name: (not is_abbreviation(name), len(name.rstrip("s")), -len(name), name))
    score = round(max(mention.score for mention in mentions), 4)
    return Entity(mentions[0].type, name, tuple((m.start, m.end) for m in mentions), score=score)
