"""Sets the `joint` method up for the training loop."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from msgspec.structs import replace
from torch import nn

from ontoloom.core.document import Document
from ontoloom.core.errors import UsageError
from ontoloom.core.files import PathLike
from ontoloom.methods.joint.decoding import GRAPHS
from ontoloom.methods.joint.examples import Example, collate, make_examples
from ontoloom.methods.joint.network import JointNetwork, label_axes
from ontoloom.methods.joint.survey import survey
from ontoloom.models.folder import Manifest, locate, read_manifest, read_vocabulary
from ontoloom.models.model import Model
from ontoloom.runtime.tokens import Array
from ontoloom.training.calibration import best_dev_score
from ontoloom.training.encoders import DEFAULT_ENCODER, Encoder, blank_layers, check_script, load_encoder
from ontoloom.training.loop import Task
from ontoloom.training.settings import Settings
from ontoloom.training.weights import carry_over, read_weights

log = logging.getLogger(__name__)

_CALIBRATION_WINDOWS = 100


@dataclass(frozen=True)
class FloatGraph:
    """A stage of the network as it is in PyTorch, called as its compiled form is."""

    stage: nn.Module

    def __call__(self, inputs: Mapping[str, Array]) -> tuple[Array, ...]:
        device = next(self.stage.parameters()).device
        with torch.inference_mode():
            outputs = self.stage(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
        return tuple(output.cpu().numpy() for output in outputs)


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
    settings: Settings,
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
        encoder = Encoder(parent.encoder, blank_layers(parent.encoder), read_vocabulary(folder, parent))
    texts = [document.text for document in train]
    check_script(encoder, texts)
    tokenised = [encoder.vocabulary.tokenizer(text) for text in texts]
    config = survey(train, tokenised, encoder.max_window)
    if settings.window:
        config = replace(config, window=min(settings.window, encoder.max_window))
    network = JointNetwork(encoder.layers, encoder.size, config)
    if start is not None:
        old, new = label_axes(parent.config, {}), label_axes(config, parent.aliases)
        carry_over(network, read_weights(folder, parent), old, new)
    examples = make_examples(train, tokenised, config)
    log.info(
        "Learning %d entity types and %d relations from %d documents; %d more are dev.",
        *map(len, (config.entity_types, config.relations, train, dev)),
    )

    # Without languages the model reads all of dev, which is labelled and so cannot be noise.
    manifest = Manifest("joint", config, encoder.source, languages=())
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


def calibration_inputs(run: JointRun) -> list[dict[str, Array]]:
    """Windows from all over the training data, to fix the ranges of int8."""
    sample = run.examples[:: max(1, len(run.examples) // _CALIBRATION_WINDOWS)]
    return [run.model.vocabulary.encoder_inputs([example.tokens]) for example in sample]
