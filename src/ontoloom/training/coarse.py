"""What training is for every method that learns from relation types alone."""

import dataclasses
import logging
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from torch import nn

from ontoloom.core.document import Document
from ontoloom.core.edges import edges_of, symmetric_relations
from ontoloom.methods.coarse.config import AnyCoarseConfig
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.coarse.examples import Example, collate, make_examples, words_of
from ontoloom.methods.coarse.network import Learner, Reader
from ontoloom.methods.common.network import FloatGraph
from ontoloom.metrics.edges import EdgeComparison
from ontoloom.models.folder import EncoderSource, Manifest
from ontoloom.models.model import Model
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import Array, Tokenizer
from ontoloom.runtime.windows import are_lone_sentences, window_size
from ontoloom.training.calibration import LOWEST_THRESHOLD, best_threshold
from ontoloom.training.loop import Task
from ontoloom.training.precision import Trial
from ontoloom.training.settings import Settings

log = logging.getLogger(__name__)


def survey[C: AnyCoarseConfig](
    kind: type[C], documents: Sequence[Document], tokenizer: Tokenizer, settings: Settings, max_window: int
) -> tuple[C, list[Example]]:
    """The model's labels and limits, as the data gives them, and the data as examples."""
    tokenised = [tokenizer(document.text) for document in documents]
    symmetric = symmetric_relations(documents)
    triples = tuple(sorted({edge for document in documents for edge in edges_of(document, symmetric)}))
    config = kind(
        triples=triples,
        symmetric=tuple(sorted(symmetric & {relation for _, relation, _ in triples})),
        window=min(settings.window, max_window) if settings.window else window_size(tokenised, max_window),
        by_sentence=are_lone_sentences(tokenised),
    )
    log.info("Learning %d relation types from %d documents.", len(triples), len(documents))
    return config, make_examples(documents, tokenised, config)


def float_model(
    config: AnyCoarseConfig, reader: Reader, vocabulary: Vocabulary, encoder: EncoderSource | None = None
) -> Model:
    # Without languages the model reads all of dev, which is labelled and so cannot be noise.
    manifest = Manifest(config, encoder, languages=())
    return Model("the model in training", manifest, vocabulary, {GRAPH: FloatGraph(reader)}, workers=1)


@dataclass(frozen=True)
class Lesson:
    """One network with its examples. `start` is the model before any step."""

    start: Model
    learner: Learner
    examples: Sequence[Example]
    words: Array

    @classmethod
    def of(cls, start: Model, reader: Reader, examples: Sequence[Example], word_gain: float) -> Lesson:
        words = words_of(examples, start.vocabulary)
        return cls(start, Learner(reader, len(words), start.vocabulary.table.shape[1], word_gain), examples, words)

    def model(self) -> Model:
        """The model as it now is, with what was learned of words added to its table."""
        table = self.start.vocabulary.table.astype(np.float32)
        table[self.words] += self.learner.gain * self.learner.change.weight.detach().cpu().numpy()
        return dataclasses.replace(self.start, vocabulary=Vocabulary(self.start.vocabulary.tokenizer, table))

    def task(self, dev: Sequence[Document], pretrained: nn.Module) -> Task:
        return Task(
            self.learner,
            pretrained=pretrained,
            lengths=[len(example) for example in self.examples],
            collate=lambda rows, _: collate([self.examples[row] for row in rows], self.start.vocabulary, self.words),
            dev_score=lambda: float(np.mean(list(try_on(dev, self.model()).scores.values()))),
        )


def try_on(dev: Sequence[Document], model: Model) -> Trial:
    predicted = list(model.stream(dev, facts=False))
    score = EdgeComparison(dev, predicted, model.manifest.config.symmetric).score()
    return Trial(predicted, {"accuracy": round(score.accuracy, 2), "F1": round(score.f1, 2)})


def with_best_threshold(model: Model, dev: Sequence[Document], recall_weight: float) -> Model:
    eager = model.configured(threshold=LOWEST_THRESHOLD)
    comparison = EdgeComparison(dev, eager.stream(dev, facts=False), model.manifest.config.symmetric)
    return model.configured(threshold=best_threshold(comparison.ledger, recall_weight))
