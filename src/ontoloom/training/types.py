"""Trains the `types` method."""

import logging

import torch
from msgspec.structs import replace

from ontoloom.methods.coarse.config import TypesConfig
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.types.network import TypesNetwork, label_axes
from ontoloom.models.folder import graph_file
from ontoloom.training import saving
from ontoloom.training.coarse import Lesson, float_model, survey, try_on, with_best_threshold
from ontoloom.training.compiling import drop_masking
from ontoloom.training.grounding import grounded
from ontoloom.training.narrowing import narrowed
from ontoloom.training.precision import compile_encoder
from ontoloom.training.run import Run
from ontoloom.training.settings import Pace, TypesSettings
from ontoloom.training.start import Start

log = logging.getLogger(__name__)

# Of the default encoder, a fifth is kept: finding a text's topics needs words more than it needs depth.
_LAYERS, _FEED_FORWARD = 2, 512
_WORD_GAIN = 3.0


def train_types(run: Run, settings: TypesSettings) -> None:
    is_default = not run.encoder and run.start is None
    start = Start.of(run, settings, "types", default_layers=_LAYERS if is_default else None)
    encoder = start.encoder
    config, examples = survey(TypesConfig, run.train, encoder.vocabulary.tokenizer, settings, encoder.max_window)
    windows = [window for example in examples for window in example.windows]
    if width := settings.feed_forward or (_FEED_FORWARD if is_default else None):
        encoder = narrowed(encoder, width, windows)
    network = TypesNetwork(encoder.layers, encoder.size, len(config.triples))
    start.carry_over(network, config, lambda own, _: label_axes([*map(repr, own.triples)]))

    lesson = Lesson.of(float_model(config, network, encoder.vocabulary, encoder.source), network, examples, _WORD_GAIN)
    pace = Pace(epochs=14, batch_tokens=200, learning_rate=encoder.scaled_rate(2.5e-4))
    facts = run.fit(lesson.task(run.dev, encoder.layers), settings, pace, lesson.start.manifest)

    log.info("Setting the threshold on dev, and compiling.")
    model = grounded(with_best_threshold(lesson.model(), run.dev, settings.recall_weight), run.train, run.dev)
    saving.write_parts(run.draft, model, network)
    drop_masking(network.encoder)
    choice = compile_encoder(
        model,
        network,
        {"vectors": torch.zeros(2, 9, encoder.size), "shapes": torch.zeros(2, 9, dtype=torch.long)},
        run.draft / graph_file(GRAPH),
        windows=windows,
        inputs=model.vocabulary.encoder_inputs,
        try_on_dev=lambda model: try_on(run.dev, model),
    )
    facts |= {"recall_weight": settings.recall_weight, "dev_scores": choice.scores}
    run.finish(replace(model.manifest, precision=choice.precision), facts, choice.predicted)
