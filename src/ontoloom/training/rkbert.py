"""Trains the `rkbert` method."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np

from ontoloom.core.document import Complete, Document
from ontoloom.core.errors import InputError, UsageError
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.common.mentions import ENTITY
from ontoloom.methods.common.network import FloatGraph
from ontoloom.methods.common.survey import survey_facts
from ontoloom.methods.rkbert.config import PARTS, RkbertConfig
from ontoloom.methods.rkbert.features import MARKERS, Question, inputs, questions
from ontoloom.methods.rkbert.network import Classifier, Learner
from ontoloom.models.folder import Manifest
from ontoloom.models.model import Model
from ontoloom.runtime.tokens import Array
from ontoloom.training import saving
from ontoloom.training.calibration import Dev
from ontoloom.training.encoders import check_trees
from ontoloom.training.knowledge import fair_guides, knowledge_use
from ontoloom.training.loop import Task
from ontoloom.training.narrowing import narrowed
from ontoloom.training.run import Run
from ontoloom.training.settings import Pace, RkbertSettings
from ontoloom.training.start import Start

log = logging.getLogger(__name__)


def train_rkbert(run: Run, settings: RkbertSettings) -> None:
    if run.start is not None:
        raise UsageError("rkbert starts from an encoder. Leave out --from.")
    if not any(document.relations for document in run.train):
        raise InputError("The training data has no relations for rkbert to learn. Label some, or use --method joint.")
    encoder = Start.of(run, settings, "rkbert").encoder
    check_trees(encoder)
    vocabulary = encoder.vocabulary
    tokenised = [vocabulary.tokenizer(document.text) for document in run.train]
    limit = encoder.max_window - MARKERS
    surveyed = survey_facts(run.train, tokenised, limit)
    surveyed["window"] = min(settings.window or surveyed["window"], limit)
    config = RkbertConfig(
        **surveyed,
        **{part: getattr(settings, part) for part in PARTS},
        knowledge=knowledge_use(run.kg, run.train, names=False, branches=settings.branches),
    )
    guides, dev_kg = fair_guides(run.kg, config.knowledge, vocabulary.tokenizer, run.train, run.dev)
    allowed = config.allowed()
    examples = [
        example
        for document, tokens, guide in zip(run.train, tokenised, guides, strict=True)
        for example in _labelled(document, questions(document, tokens, config, allowed, guide), config)
    ]
    if not examples:
        raise InputError(
            "No labelled pair has both its ends in one window. Give the entities offsets, or raise window."
        )
    if settings.feed_forward:
        encoder = narrowed(encoder, settings.feed_forward, [question.tokens for question, _ in examples])
    classifier = Classifier(encoder.layers, encoder.size, config)
    log.info(
        "Learning %d relations from %d pairs; %d documents are dev.", *map(len, (config.relations, examples, run.dev))
    )

    def collate(rows: Sequence[int], _: np.random.Generator) -> dict[str, Array]:
        batch, labels = zip(*(examples[row] for row in rows), strict=True)
        return inputs(batch, vocabulary, config) | {"labels": np.array(labels)}

    manifest = Manifest(config, encoder.source, languages=())
    model = Model("the model in training", manifest, vocabulary, {GRAPH: FloatGraph(classifier)}, workers=1)
    dev = Dev(run.dev, dev_kg, given_entities=True)
    lengths = [question.size + 2 + MARKERS for question, _ in examples]
    task = Task(Learner(classifier), encoder.layers, lengths, collate, lambda: dev.best_score(model)[0])
    # For bert-base, this is the paper's rate.
    rate = encoder.scaled_rate(2e-4)
    facts = run.fit(task, settings, Pace(epochs=7, batch_tokens=350, learning_rate=rate), manifest)

    model = dev.calibrated(model, settings.recall_weight)
    trial = dev.trial(model)
    saving.write_parts(run.draft, model, classifier)
    facts |= {"recall_weight": settings.recall_weight, "dev_scores": {"float32": trial.scores}}
    run.finish(model.manifest, facts, trial.predicted)


def _labelled(document: Document, asked: Iterator[Question], config: RkbertConfig) -> Iterator[tuple[Question, int]]:
    """A pair comes once for each of its relations; or as "none", if the document would have listed any."""
    listed: dict[tuple[int, int], list[int]] = {}
    for r in (r for r in document.relations or () if r.type in config.relations):
        for ends in {(r.head, r.tail), (r.tail, r.head)} if r.type in config.symmetric else [(r.head, r.tail)]:
            listed.setdefault(ends, []).append(config.relations.index(r.type))
    is_exhaustive = document.relations is not None and (
        document.pairs or set((document.complete or Complete()).relations) >= set(config.relations)
    )
    none = [len(config.relations)] if is_exhaustive and not config.always_related else []
    for question in asked:
        head, tail = question.ends[:, ENTITY].tolist()
        yield from ((question, label) for label in listed.get((head, tail), none))
