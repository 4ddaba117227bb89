"""Turns raw passages and a schema into labelled documents."""

import dataclasses
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document
from ontoloom.core.errors import InputError
from ontoloom.core.schema import Schema
from ontoloom.knowledge.alignment import Named
from ontoloom.models.model import load
from ontoloom.training.data import split_dev
from ontoloom.training.described.entailment import Entailment
from ontoloom.training.described.growth import grown_mentions
from ontoloom.training.described.known import Known
from ontoloom.training.described.lesson import Described
from ontoloom.training.described.relations import Judges, stated_relations
from ontoloom.training.estimates import Teaching
from ontoloom.training.remote.teacher import Teacher, labelled_by
from ontoloom.training.run import Run
from ontoloom.training.settings import JointSettings
from ontoloom.training.start import Start
from ontoloom.training.terms.embedding import Embedder
from ontoloom.training.terms.table import find_terms
from ontoloom.training.weak.labels import grouped
from ontoloom.training.weak.names import all_names
from ontoloom.training.weak.passages import Passage

log = logging.getLogger(__name__)

_LEAST_MENTION_CHANCE = 0.15
_LIKELY, _FEW = 0.5, 10


def with_schema_labels(run: Run, lesson: Described, settings: JointSettings) -> Run:
    """The run with the passages among its documents. If it has no dev, some of them are that."""
    if lesson.teacher is not None:
        teacher = Teacher(lesson.teacher, settings.teacher_model, settings.teacher_words)
        cache = run.output.with_name(run.output.name + ".teacher.jsonl")
        documents = labelled_by(teacher, lesson.passages, lesson.schema, cache, run.seed)
        source = f"a teacher's server, running {teacher.model or 'its only model'}"
    else:
        documents = _labelled_here(run, lesson, settings)
        source = f"a schema's examples, and {Path(settings.entailment).name}"
    _report(documents, lesson.schema)
    train, dev = (documents, []) if run.dev else split_dev(documents, run.seed)
    teaching = Teaching({}, 1, is_dev=bool(dev), budget=lesson.budget, source=source)
    return dataclasses.replace(run, train=[*run.train, *train], dev=run.dev or [*map(_sure, dev)], teaching=teaching)


def _labelled_here(run: Run, lesson: Described, settings: JointSettings) -> list[Document]:
    schema = lesson.schema
    texts = [
        *dict.fromkeys(
            [*lesson.passages, *(text for kind in schema.relation_types for text in kind.examples if text.strip())]
        )
    ]
    tokenizer = Start.of(run, settings, "joint").encoder.vocabulary.tokenizer
    known = Known(load(run.start) if run.start else None, schema, texts)
    if known.types:
        log.info("%s knows these types already: %s.", Path(run.start or "").name, ", ".join(known.types))
    names = known.mentions
    if new := [kind for kind in schema.entity_types if kind.name not in known.types]:
        log.info("Finding the terms that are like the examples of %s.", ", ".join(kind.name for kind in new))
        embedder = Embedder(run.encoder, run.device)
        grown = grown_mentions(find_terms(texts, embedder), new, embedder, _LEAST_MENTION_CHANCE)
        names = [_apart([*taken, *(name for name, _ in own)]) for taken, own in zip(names, grown, strict=True)]
    if any(names):
        passages = [Passage(text, own, set(), 0) for text, own in zip(texts, names, strict=True)]
        names = all_names(passages, names, run, settings)
    documents = [grouped(text, own)[0] for text, own in zip(texts, names, strict=True)]

    run.work.mkdir(parents=True, exist_ok=True)
    entailment = Entailment(settings.entailment, run.device, run.work / "entailment.json", run.on_step)
    judges = Judges(entailment, known, lesson.questions, run.seed)
    relations = stated_relations(documents, schema.relation_types, tokenizer, judges)
    complete = Complete(tuple(schema.type_names()), tuple(schema.relations()))
    return [replace(d, relations=own, complete=complete) for d, own in zip(documents, relations, strict=True)]


def _apart(wanted: Iterable[Named]) -> list[Named]:
    """Those that overlap no earlier one."""
    used, kept = set[int](), []
    for name in wanted:
        if used.isdisjoint(range(name.start, name.end)):
            used.update(range(name.start, name.end))
            kept.append(name)
    return sorted(kept)


def _sure(document: Document) -> Document:
    relations = [r for r in document.relations or () if r.score is None or r.score >= _LIKELY]
    return replace(document, relations=relations)


def _report(documents: Sequence[Document], schema: Schema) -> None:
    """The commonest names show at a glance whether a type was understood."""
    names = {kind: Counter[str]() for kind in schema.type_names()}
    for entity in (entity for document in documents for entity in document.entities or ()):
        names[entity.type][entity.name or ""] += len(entity.mentions)
    if not any(names.values()):
        raise InputError("Nothing in the texts is like the schema's entity types. Give examples that the texts hold.")
    for kind, own in names.items():
        log.info("%s: %s mentions. %s", kind, f"{own.total():,}", "; ".join(name for name, _ in own.most_common(6)))
    facts = Counter(relation.type for document in documents for relation in _sure(document).relations or ())
    for relation in schema.relations():
        log.info("%s: %s statements.", relation, f"{facts[relation]:,}")
    counts = {kind: own.total() for kind, own in names.items()} | {name: facts[name] for name in schema.relations()}
    if rare := [name for name, count in counts.items() if count < _FEW]:
        log.warning("Too few cases were found to learn these: %s. Add examples, or reword them.", ", ".join(rare))
