"""Trains the `joint` method."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.errors import UsageError
from ontoloom.core.files import PathLike
from ontoloom.methods.common.network import FloatGraph
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.decoding import GRAPHS
from ontoloom.methods.joint.examples import Example, collate, make_examples
from ontoloom.methods.joint.network import JointNetwork, label_axes
from ontoloom.methods.joint.survey import survey
from ontoloom.metrics.matching import Comparison
from ontoloom.models.folder import Manifest, graph_file, locate, read_manifest
from ontoloom.models.model import Model
from ontoloom.training import saving
from ontoloom.training.calibration import best_dev_score, calibrated
from ontoloom.training.compiling import drop_masking, write_onnx
from ontoloom.training.encoders import DEFAULT_ENCODER, check_script, encoder_of, load_encoder
from ontoloom.training.loop import Task
from ontoloom.training.precision import Trial, compile_encoder
from ontoloom.training.run import Run
from ontoloom.training.settings import JointSettings, Pace
from ontoloom.training.weights import carry_over, read_weights

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class JointRun:
    model: Model
    """Predicts with the network's current weights."""
    network: JointNetwork
    examples: list[Example]
    task: Task


def prepare(
    train: Sequence[Document],
    dev: Sequence[Document],
    settings: JointSettings,
    *,
    encoder_name: str | None,
    start: PathLike | None,
) -> JointRun:
    if start is None:
        encoder = load_encoder(encoder_name or DEFAULT_ENCODER, settings.layers)
    elif encoder_name or settings.layers:
        raise UsageError("A model to start from brings its own encoder. Leave out --encoder and layers.")
    else:
        folder = locate(start)
        parent = read_manifest(folder)
        if not isinstance(parent.config, JointConfig):
            raise UsageError(f"{start} is a {parent.method} model, and joint starts only from joint. Leave out --from.")
        encoder = encoder_of(folder, parent)
        old = label_axes(parent.config, {})
    texts = [document.text for document in train]
    check_script(encoder, texts)
    tokenised = [encoder.vocabulary.tokenizer(text) for text in texts]
    config = survey(train, tokenised, encoder.max_window)
    if settings.window:
        config = replace(config, window=min(settings.window, encoder.max_window))
    network = JointNetwork(encoder.layers, encoder.size, config)
    if start is not None:
        carry_over(network, read_weights(folder, parent), old, label_axes(config, parent.aliases))
    examples = make_examples(train, tokenised, config)
    log.info(
        "Learning %d entity types and %d relations from %d documents; %d more are dev.",
        *map(len, (config.entity_types, config.relations, train, dev)),
    )

    # Without languages the model reads all of dev, which is labelled and so cannot be noise.
    manifest = Manifest(config, encoder.source, languages=())
    graphs = {name: FloatGraph(getattr(network, name)) for name in GRAPHS}
    model = Model("the model in training", manifest, encoder.vocabulary, graphs, workers=1)
    task = Task(
        network,
        pretrained=encoder.layers,
        lengths=[len(example.tokens) + 2 for example in examples],
        collate=lambda rows, random: collate(
            [examples[row] for row in rows],
            encoder.vocabulary,
            config,
            random,
        ),
        dev_score=lambda: best_dev_score(model, dev)[0],
    )
    return JointRun(model, network, examples, task)


def train_joint(run: Run, settings: JointSettings) -> None:
    joint = prepare(run.train, run.dev, settings, encoder_name=run.encoder, start=run.start)
    # A wider encoder takes smaller steps.
    rate = min(2e-4 * (384 / joint.model.vocabulary.table.shape[1]) ** 2, 1e-3)
    facts = run.fit(joint.task, settings, Pace(epochs=14, batch_tokens=400, learning_rate=rate), joint.model.manifest)

    log.info("Setting thresholds on dev, and compiling.")
    model, network = calibrated(joint.model, run.dev, settings.recall_weight), joint.network
    saving.write_parts(run.draft, model, network)
    drop_masking(network.spans.encoder)
    examples = network.example_inputs()
    write_onnx(network.pairs, examples["pairs"], run.draft / graph_file("pairs"))
    choice = compile_encoder(
        model,
        network.spans,
        examples["spans"],
        run.draft / graph_file("spans"),
        windows=[example.tokens for example in joint.examples],
        try_on_dev=lambda model: _try_on(run.dev, model),
    )
    facts |= {"recall_weight": settings.recall_weight, "dev_scores": choice.scores}
    run.finish(replace(model.manifest, precision=choice.precision), facts, choice.predicted)


def _try_on(dev: Sequence[Document], model: Model) -> Trial:
    predicted = list(model.stream(dev))
    scores = Comparison(dev, predicted).scores()
    return Trial(predicted, {"mention F1": round(scores.mentions.f1, 2), "relation F1": round(scores.relations.f1, 2)})
