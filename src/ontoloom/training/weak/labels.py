"""Turns matched passages into labelled documents, each relation with the chance that the passage states it."""

import dataclasses
import logging
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity, Relation, Triple
from ontoloom.core.names import name_key, people
from ontoloom.knowledge.alignment import Aligner, Listed, Named
from ontoloom.knowledge.type_names import TypeNames
from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.joint.grouping import Mention, group_mentions
from ontoloom.models.model import load
from ontoloom.training.estimates import Support, Teaching
from ontoloom.training.run import Run
from ontoloom.training.settings import JointSettings, Settings
from ontoloom.training.start import Start
from ontoloom.training.weak.chances import chances, feature_matrix, scored
from ontoloom.training.weak.clues import Adviser, candidates
from ontoloom.training.weak.names import all_names, trusted
from ontoloom.training.weak.passages import Matched, Passage, hold_out, learnable

log = logging.getLogger(__name__)

_MISSED_NAMES = 0.75
_LEAST_CHANCE, _LIKELY = 0.05, 0.4
# Types that a relation joins this rarely come of a name that was taken for the wrong thing.
_RARE_TYPES = 0.02


class _Text(NamedTuple):
    passage: Passage
    document: Document
    meanings: list[set[int]]
    """Per entity."""

    def listed(self, head: int, relation: str, tail: int) -> set[Listed]:
        heads, tails = self.meanings[head], self.meanings[tail]
        return {f for f in self.passage.facts if f.relation == relation and f.head in heads and f.tail in tails}


class _Verdict(NamedTuple):
    relation: Relation
    facts: Set[Listed]
    """Those of the graph that it is, if any."""
    if_listed: float
    if_unlisted: float


def with_weak_labels(run: Run, matched: Matched, settings: JointSettings, hide: bool = True) -> Run:
    """The run with the passages among its documents. If it has no dev, some of them are that.

    With `hide`, their labels are just the graph's facts, which training does not see.
    """
    passages, aligner = matched.passages, matched.aligner
    triples = _triples({fact for passage in passages for fact in passage.facts}, aligner)
    names = all_names(passages, trusted(passages), run, replace(settings, missed=_MISSED_NAMES))
    texts = [_Text(passage, *grouped(passage.text, own)) for passage, own in zip(passages, names, strict=True)]
    log.info("Weighing which passages state a fact, listed or not.")
    verdicts, completeness = _verdicts(texts, triples, run, settings)

    dev = set() if run.dev else hold_out(passages, run.seed)
    hidden = {fact for at in dev for fact in passages[at].facts if hide}
    types = {entity.type for text in texts for entity in text.document.entities or ()}
    complete = Complete(tuple(sorted(types)), tuple(completeness))
    own_names = _labelled_names(run, [*complete.entities, *complete.relations])

    def labelled(at: int) -> Document:
        relations = _held_out(verdicts[at]) if at in dev and hide else _likely(verdicts[at], hidden)
        return replace(texts[at].document, relations=list(relations), complete=complete).renamed(own_names)

    train, held_out = [labelled(at) for at in range(len(texts)) if at not in dev], [*map(labelled, sorted(dev))]
    stated = sum(verdict.if_listed if verdict.facts else verdict.if_unlisted for at in dev for verdict in verdicts[at])
    listed = sum(len(document.relations or ()) for document in held_out)
    support = _support(passages, aligner, completeness, hidden)
    teaching = Teaching(
        {own_names.get(name, name): own for name, own in support.items()},
        min(listed / stated, 1) if listed else 1.0,
        is_dev=bool(dev),
        budget=matched.budget,
        source=matched.graph,
    )
    return dataclasses.replace(run, train=[*run.train, *train], dev=run.dev or held_out, teaching=teaching)


def with_weak_types(run: Run, matched: Matched, settings: Settings) -> Run:
    """The same for a method of relation types, which takes a label as true or false."""
    own = JointSettings(batch_tokens=settings.batch_tokens, checkpoint_seconds=settings.checkpoint_seconds)
    finding = dataclasses.replace(run, start=None if run.encoder else "general")
    taught = with_weak_labels(finding, matched, own, hide=False)

    def sure(document: Document) -> Document:
        relations = [r for r in document.relations or () if r.score is None or r.score >= _LIKELY]
        return replace(document, relations=document.relations and relations)

    return dataclasses.replace(taught, train=[*map(sure, taught.train)], dev=[*map(sure, taught.dev)], start=run.start)


def _triples(facts: Set[Listed], aligner: Aligner) -> tuple[Triple, ...]:
    relations, totals = learnable(facts), Counter(fact.relation for fact in facts)
    counts = Counter((aligner.type_of(f.head), f.relation, aligner.type_of(f.tail)) for f in facts)
    return tuple(sorted(t for t, count in counts.items() if t[1] in relations and count >= _RARE_TYPES * totals[t[1]]))


def grouped(text: str, names: Sequence[Named]) -> tuple[Document, list[set[int]]]:
    """Names are one entity if the graph or the rules for mentions say so. With each entity's concepts."""
    mentions = [Mention(*name[:3], 1) for name in names]
    members: dict[int, list[Named]] = {}
    firsts: dict[tuple[int, ...], int] = {}
    numbers = group_mentions(text, mentions, people({name.type for name in names}))
    joined = {n: firsts.setdefault(name.concepts, n) for name, n in zip(names, numbers, strict=True) if name.concepts}
    for name, number in zip(names, numbers, strict=True):
        members.setdefault(joined.get(number, number), []).append(name)
    entities = [Entity(own[0].type, text[slice(*own[0][:2])], tuple(n[:2] for n in own)) for own in members.values()]
    meanings = [{concept for name in own for concept in name.concepts} for own in members.values()]
    return Document(text, entities=entities), meanings


def _verdicts(
    texts: Sequence[_Text], triples: tuple[Triple, ...], run: Run, settings: JointSettings
) -> tuple[list[list[_Verdict]], dict[str, float]]:
    """Per text, the relations that it may state; and per relation, the share of the stated ones that is listed."""
    encoder, entities = Start.of(run, settings, "joint").encoder, [text.document.entities or [] for text in texts]
    types = tuple(sorted({end for triple in triples for end in triple[::2]}))
    relations = tuple(sorted({relation for _, relation, _ in triples}))
    window = encoder.max_window
    config = FactsConfig(
        entity_types=types, relations=relations, symmetric=(), triples=triples, window=window, reach=window
    )
    adviser = None if run.start is None else Adviser(load(run.start), types)
    pairs = list(candidates([text.document for text in texts], config, encoder.vocabulary.tokenizer, adviser))
    ends = [(entities[pair.document][pair.head], entities[pair.document][pair.tail]) for pair in pairs]
    features = feature_matrix(pairs)

    judged, scores = [], []
    for name in relations:
        rows = [row for row, (head, tail) in enumerate(ends) if (head.type, name, tail.type) in triples]
        facts = [texts[pairs[row].document].listed(pairs[row].head, name, pairs[row].tail) for row in rows]
        things = [frozenset(name_key(entity.name) for entity in ends[row]) for row in rows]
        scores.append(scored(features[rows], np.array([bool(own) for own in facts], bool), things, run.seed))
        judged.append((name, rows, facts))

    verdicts: list[list[_Verdict]] = [[] for _ in texts]
    completeness = {}
    for (name, rows, facts), found in zip(judged, chances(scores), strict=True):
        completeness[name] = found.completeness
        for row, own, *both in zip(rows, facts, found.if_listed.tolist(), found.if_unlisted.tolist(), strict=True):
            if own or both[1] >= _LEAST_CHANCE / 5:
                verdicts[pairs[row].document].append(_Verdict(Relation(*pairs[row][1:3], name), own, *both))
    return verdicts, completeness


def _likely(verdicts: Sequence[_Verdict], hidden: Set[Listed]) -> Iterator[Relation]:
    for relation, facts, if_listed, if_unlisted in verdicts:
        if (chance := if_listed if facts - hidden else if_unlisted) >= _LEAST_CHANCE:
            yield replace(relation, score=round(chance, 2))


def _held_out(verdicts: Sequence[_Verdict]) -> Iterator[Relation]:
    return (verdict.relation for verdict in verdicts if verdict.facts and verdict.if_listed >= 0.5)


def _labelled_names(run: Run, names: Sequence[str]) -> dict[str, str]:
    """What documents that came with labels call the graph's types."""
    used = {label.type for d in (*run.train, *run.dev) for own in (d.entities, d.relations) for label in own or ()}
    known = TypeNames({name: name for name in used})
    meant = {name: own for name in names if (own := known.own(name))}
    return {name: own for name, own in meant.items() if [*meant.values()].count(own) == 1}


def _support(
    passages: Sequence[Passage], aligner: Aligner, completeness: dict[str, float], hidden: Set[Listed]
) -> dict[str, Support]:
    predicates, listed = aligner.index.predicates, Counter[str]()
    for predicate, count in enumerate(np.bincount(aligner.index.facts()[:, 1]).tolist()):
        listed += Counter({predicates[predicate].name: count})
    found = Counter(fact.relation for fact in {fact for passage in passages for fact in passage.facts})
    holding = Counter(name for passage in passages for name in {fact.relation for fact in passage.facts})
    held_out = Counter(fact.relation for fact in hidden)
    return {
        name: Support(listed[name], found[name], holding[name], held_out[name], completeness.get(name))
        for name in sorted(listed, key=lambda name: (-found[name], name))
    }
