"""Trains the methods of Christofidellis et al. 2020: `seq2seq` and its ensemble, `cnn` and `rnn`."""

import dataclasses
import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from msgspec.structs import replace

from ontoloom.core.document import Triple
from ontoloom.core.errors import InputError, UsageError
from ontoloom.methods.coarse.config import CnnConfig, RnnConfig, Seq2seqConfig
from ontoloom.methods.coarse.examples import Example
from ontoloom.methods.coarse.network import Reader
from ontoloom.methods.coarse.readers import blank_reader
from ontoloom.methods.seq2seq.network import HEADS, Crowd, Transformer
from ontoloom.methods.seq2seq.ordering import breadth_first, by_degree
from ontoloom.models.model import Model
from ontoloom.runtime.batches import Vocabulary
from ontoloom.training import saving
from ontoloom.training.coarse import Lesson, float_model, survey, try_on, with_best_threshold
from ontoloom.training.grounding import grounded
from ontoloom.training.run import Run
from ontoloom.training.settings import BaselineSettings, Pace, Seq2seqSettings, Settings
from ontoloom.training.words import word_vocabulary

log = logging.getLogger(__name__)

PACE = Pace(epochs=9, batch_tokens=250, learning_rate=5e-4)
_ADAM = {"betas": (0.9, 0.999), "weight_decay": 0.0}
MAX_WINDOW = 510


def train_baseline(run: Run, settings: BaselineSettings, method: str) -> None:
    vocabulary = _vocabulary(run, settings.vectors)
    kind: type[CnnConfig | RnnConfig] = CnnConfig if method == "cnn" else RnnConfig
    config, examples = survey(kind, run.train, vocabulary.tokenizer, settings, MAX_WINDOW)
    reader = blank_reader(config, vocabulary.table.shape[1])
    model, facts = _fit(run, float_model(config, reader, vocabulary), reader, examples, settings)
    model = with_best_threshold(model, run.dev, settings.recall_weight)
    _finish(run, model, reader, facts | {"recall_weight": settings.recall_weight})


def train_seq2seq(run: Run, settings: Seq2seqSettings) -> None:
    vocabulary = _vocabulary(run, settings.vectors)
    if (size := vocabulary.table.shape[1]) % HEADS:
        raise InputError(f"{settings.vectors}: {HEADS} heads cannot share {size} dimensions. Use vectors of 300.")
    config, examples = survey(Seq2seqConfig, run.train, vocabulary.tokenizer, settings, MAX_WINDOW)
    # Greedy decoding has decided; a score only says how surely.
    config = replace(config, threshold=0.0)
    orders = _orders(config.triples, settings)
    members = []
    facts: dict[str, Any] = {}
    for number, (root, order) in enumerate(orders.items()):
        if len(orders) > 1:
            log.info("Ordering %d of %d, from %s.", number + 1, len(orders), root)
        torch.manual_seed(run.seed + number)
        reader = Transformer(size, len(config.triples), config.window)
        start = float_model(replace(config, roots=(root,)), reader, vocabulary)
        model, own = _fit(run, start, reader, _in_order(examples, config.triples, order), settings, number)
        accuracy = try_on(run.dev, model).scores["accuracy"] if len(orders) > 1 else 0
        members.append((accuracy, root, reader, model.vocabulary.table))
        facts = facts or own
    members.sort(key=lambda member: -member[0])
    if len(members) > 1:
        facts["dev_accuracy_by_root"] = {root: accuracy for accuracy, root, _, _ in members}
    _, roots, readers, tables = zip(*members[: settings.keep], strict=True)
    crowd, vocabulary = Crowd(readers).eval(), Vocabulary(vocabulary.tokenizer, np.hstack(tables))
    _finish(run, float_model(replace(config, roots=roots), crowd, vocabulary), crowd, facts)


def _orders(edges: Sequence[Triple], settings: Seq2seqSettings) -> dict[str | None, list[Triple] | None]:
    """The order of each Transformer to train, by its root: the user's first, then the best connected."""
    if (settings.keep or 0) > settings.orderings:
        raise UsageError(f"keep is {settings.keep}, but only {settings.orderings} are trained. Raise orderings.")
    if settings.order == "none":
        if settings.root or settings.orderings > 1:
            raise UsageError("With order=none there is no root, and one network. Leave out root and orderings.")
        return {None: None}
    roots = by_degree(edges)
    if settings.root is not None and settings.root not in roots:
        raise UsageError(f"The data has no entity type {settings.root!r}. Set root to one of {', '.join(roots)}.")
    if settings.orderings > len(roots):
        raise UsageError(f"The data has {len(roots)} entity types to start from. Set orderings to at most that.")
    roots.sort(key=lambda root: root != settings.root)
    return {root: breadth_first(edges, root) for root in roots[: settings.orderings]}


def _in_order(examples: Sequence[Example], edges: Sequence[Triple], order: Sequence[Triple] | None) -> list[Example]:
    if order is None:
        # A file may list its labels sorted, which would be an order too.
        random = np.random.default_rng(0)
        return [dataclasses.replace(e, labels=random.permutation(e.labels).tolist()) for e in examples]
    ranks = {edge: rank for rank, edge in enumerate(order)}
    return [dataclasses.replace(e, labels=sorted(e.labels, key=lambda label: ranks[edges[label]])) for e in examples]


def _vocabulary(run: Run, vectors: str | None) -> Vocabulary:
    if run.encoder or run.start:
        raise UsageError("This method learns from words alone. Leave out --encoder and --from, or use --method types.")
    return word_vocabulary((document.text for document in run.train), Path(vectors) if vectors else None, run.seed)


def _fit(
    run: Run, start: Model, reader: Reader, examples: Sequence[Example], settings: Settings, number: int = 0
) -> tuple[Model, dict[str, Any]]:
    table = start.vocabulary.table
    # The Transformer multiplies its word vectors by this (Vaswani et al. 2017), and so their steps too.
    lesson = Lesson.of(start, reader, examples, word_gain=table.shape[1] ** 0.5)
    identity = start.manifest, hashlib.sha256(table.tobytes()).hexdigest()
    task = dataclasses.replace(lesson.task(run.dev, pretrained=lesson.learner), optimizer=_ADAM)
    facts = run.fit(task, settings, PACE, identity, number)
    return lesson.model(), facts


def _finish(run: Run, model: Model, reader: Reader, facts: dict[str, Any]) -> None:
    model = grounded(model, run.train, run.dev)
    trial = try_on(run.dev, model)
    saving.write_parts(run.draft, model, reader)
    run.finish(model.manifest, facts | {"dev_scores": {"float32": trial.scores}}, trial.predicted)
