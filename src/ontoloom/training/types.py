"""Trains the `types` method."""

import logging

import torch
from msgspec.structs import replace

from ontoloom.core.errors import UsageError
from ontoloom.methods.coarse.config import TypesConfig
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.types.network import TypesNetwork, label_axes
from ontoloom.models.folder import graph_file, locate, read_manifest
from ontoloom.training import saving
from ontoloom.training.coarse import Lesson, float_model, survey, try_on, with_best_threshold
from ontoloom.training.compiling import drop_masking
from ontoloom.training.encoders import DEFAULT_ENCODER, check_script, encoder_of, load_encoder
from ontoloom.training.grounding import grounded
from ontoloom.training.narrowing import narrowed
from ontoloom.training.precision import compile_encoder
from ontoloom.training.run import Run
from ontoloom.training.settings import Pace, TypesSettings
from ontoloom.training.weights import carry_over, read_weights

log = logging.getLogger(__name__)

# Of the default encoder, a fifth is kept: finding a text's topics needs words more than it needs depth.
_LAYERS, _FEED_FORWARD = 2, 512
_WORD_GAIN = 3.0
_NARROWING_TOKENS = 6000


def train_types(run: Run, settings: TypesSettings) -> None:
    if run.start is None:
        layers = settings.layers or (None if run.encoder else _LAYERS)
        encoder = load_encoder(run.encoder or DEFAULT_ENCODER, layers)
    elif run.encoder or settings.layers or settings.feed_forward:
        raise UsageError("A model to start from brings its own encoder. Leave out --encoder, layers and feed_forward.")
    else:
        folder = locate(run.start)
        parent = read_manifest(folder)
        if not isinstance(parent.config, TypesConfig):
            raise UsageError(
                f"{run.start} is a {parent.method} model, and types starts only from types. Leave out --from."
            )
        encoder = encoder_of(folder, parent)
    check_script(encoder, [document.text for document in run.train])
    config, examples = survey(TypesConfig, run.train, encoder.vocabulary.tokenizer, settings, encoder.max_window)
    windows = [window for example in examples for window in example.windows]
    if width := settings.feed_forward or (None if run.encoder or run.start else _FEED_FORWARD):
        sample = windows[:: 1 + sum(map(len, windows)) // _NARROWING_TOKENS]
        encoder = narrowed(encoder, width, [encoder.vocabulary.encoder_inputs([window]) for window in sample])
    network = TypesNetwork(encoder.layers, encoder.size, len(config.triples))
    if run.start is not None:
        old, new = (label_axes([*map(repr, own.triples)]) for own in (parent.config, config))
        carry_over(network, read_weights(folder, parent), old, new)

    lesson = Lesson.of(float_model(config, network, encoder.vocabulary, encoder.source), network, examples, _WORD_GAIN)
    pace = Pace(epochs=14, batch_tokens=200, learning_rate=min(2.5e-4 * (384 / encoder.size) ** 2, 1e-3))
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
        try_on_dev=lambda model: try_on(run.dev, model),
    )
    facts |= {"recall_weight": settings.recall_weight, "dev_scores": choice.scores}
    run.finish(replace(model.manifest, precision=choice.precision), facts, choice.predicted)
