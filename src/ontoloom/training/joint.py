"""Trains the `joint` method."""

import dataclasses
import logging
from dataclasses import dataclass

from msgspec.structs import replace

from ontoloom.methods.common.network import FloatGraph
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.examples import Example, collate, make_examples
from ontoloom.methods.joint.network import JointNetwork, label_axes
from ontoloom.methods.joint.reading import GRAPHS
from ontoloom.methods.joint.survey import extended, survey
from ontoloom.models.folder import Manifest, graph_file
from ontoloom.models.model import Model, load
from ontoloom.training import saving
from ontoloom.training.calibration import Dev
from ontoloom.training.compiling import drop_masking, write_onnx
from ontoloom.training.data import has_familiar_names, merged_rows, split_entities
from ontoloom.training.distilling import Distillation, smaller
from ontoloom.training.encoders import Encoder, check_trees
from ontoloom.training.inheritance import resembled
from ontoloom.training.knowledge import fair_guides, knowledge_use
from ontoloom.training.loop import Task
from ontoloom.training.memory import with_memory
from ontoloom.training.narrowing import check_shrinkable, narrowed
from ontoloom.training.precision import compile_encoder
from ontoloom.training.run import Run
from ontoloom.training.settings import JointSettings, Pace
from ontoloom.training.start import Start
from ontoloom.training.substitution import Substitutes, Variants

log = logging.getLogger(__name__)

_DEV_NOISE, _ADVERSARY = 1.0, 0.7


@dataclass(frozen=True)
class JointRun:
    model: Model
    """Predicts with the network's current weights."""
    network: JointNetwork
    encoder: Encoder
    examples: list[Example]
    task: Task
    pace: Pace
    dev: Dev


def prepare(run: Run, settings: JointSettings) -> JointRun:
    start = Start.of(run, settings, "joint")
    encoder = start.encoder
    tokenizer = encoder.vocabulary.tokenizer
    tokenised = {document.text: tokenizer(document.text) for document in run.train}
    config = survey(run.train, [tokenised[document.text] for document in run.train], encoder.max_window)
    # Where the same names keep coming back, knowing them pays, and guarding against that only costs time.
    # Weak labels hold few names because the others were missed.
    memorises = settings.memorise
    if memorises is None:
        memorises = not (run.teaching or run.keeps_types) and has_familiar_names(run.train)
    pace = Pace((12 if settings.size == "accurate" else 14) * (1 + memorises), 400, encoder.scaled_rate(2e-4))
    if run.keeps_types and start.parent and isinstance(known := start.parent[1].config, JointConfig):
        config, pace = extended(known, config), Pace(6, 800, encoder.scaled_rate(5e-5))
    config = replace(
        config,
        window=min(settings.window or config.window, encoder.max_window),
        knowledge=knowledge_use(run.kg, run.train, names=settings.names, branches=settings.branches),
    )
    # A review's relations hold between whole entities, whatever its parent's did.
    is_split = config.by_mention and not run.keeps_types
    documents = list(map(split_entities, run.train)) if is_split else merged_rows(run.train)
    guides, dev_kg = fair_guides(run.kg, config.knowledge, tokenizer, documents, run.dev)
    examples = make_examples(
        documents, [tokenised[document.text] for document in documents], guides, config, settings.missed
    )
    variants = Variants(examples)
    if run.kg and config.knowledge and settings.substitution:
        substitutes = Substitutes(run.kg.index, config.knowledge.types, run.seed)
        variants.add_copies(documents, guides, substitutes, config, settings.missed)
    if settings.feed_forward:
        encoder = narrowed(encoder, settings.feed_forward, [example.tokens for example in examples])
    network = JointNetwork(encoder.layers, encoder.size, config)
    start.carry_over(network, config, label_axes, resembled(load(run.start), run.train) if run.start else None)
    if config.knowledge and config.knowledge.branches:
        check_trees(encoder)
    if settings.size == "fast":
        check_shrinkable(encoder)

    model = _float_model(config, network, encoder)
    features = model.features(run.kg)
    completeness, is_weak = (run.teaching.dev_completeness, run.teaching.is_dev) if run.teaching else (1, False)
    dev = Dev(run.dev, dev_kg, all(document.pairs for document in run.dev), completeness, is_weak)
    task = Task(
        network,
        pretrained=encoder.layers,
        lengths=[len(example.tokens) + 2 for example in examples],
        collate=lambda rows, random: collate(
            [variants.draw(row, random) for row in rows], features, random, not memorises
        ),
        dev_score=lambda: dev.best_score(model)[0],
        adversary=(0 if memorises else _ADVERSARY) if settings.adversary is None else settings.adversary,
        dev_noise=_DEV_NOISE,
    )
    return JointRun(model, network, encoder, examples, task, pace, dev)


def _float_model(config: JointConfig, network: JointNetwork, encoder: Encoder) -> Model:
    # Without languages the model reads all of dev, which is labelled and so cannot be noise.
    manifest = Manifest(config, encoder.source, languages=())
    graphs = {name: FloatGraph(getattr(network, name)) for name in GRAPHS}
    return Model("the model in training", manifest, encoder.vocabulary, graphs, workers=1)


def pupil_of(teacher: JointRun) -> JointRun:
    """The run in which a smaller network learns from this trained one."""
    config = teacher.model.manifest.config
    assert isinstance(config, JointConfig)
    network, encoder = smaller(teacher.network, teacher.encoder, [example.tokens for example in teacher.examples])
    model = _float_model(config, network, encoder)
    task = dataclasses.replace(
        teacher.task,
        network=Distillation(network, teacher.network),
        pretrained=encoder.layers,
        dev_score=lambda: teacher.dev.best_score(model)[0],
    )
    return JointRun(
        model, network, encoder, teacher.examples, task, Pace(16, 400, encoder.scaled_rate(4e-4)), teacher.dev
    )


def train_joint(run: Run, settings: JointSettings) -> None:
    joint = prepare(run, settings)
    config = joint.model.manifest.config
    log.info(
        "Learning %d entity types and %d relations from %d documents; %d more are dev.",
        *map(len, (config.entity_types, config.relations, run.train, run.dev)),
    )
    identity = joint.model.manifest, settings.substitution, settings.missed, settings.adversary, settings.memorise
    facts = run.fit(joint.task, settings, joint.pace, identity)
    if settings.size == "fast":
        log.info("Teaching a smaller network what that one has learned.")
        joint = pupil_of(joint)
        facts = run.fit(joint.task, settings, joint.pace, (identity, facts), number=2)

    log.info("Setting thresholds on dev, and compiling.")
    model, network = joint.model, joint.network
    if all(document.pairs for document in run.train):
        model = with_memory(model, joint.examples, joint.dev)
    if run.keeps_types and run.start:
        model = joint.dev.as_eager_as(load(run.start), model)
    else:
        model = joint.dev.calibrated(model, settings.recall_weight)
    saving.write_parts(run.draft, model, network)
    drop_masking(network.spans.encoder)
    examples = network.example_inputs()
    write_onnx(network.pairs, examples["pairs"], run.draft / graph_file("pairs"))
    choice = compile_encoder(
        model,
        network.spans,
        examples["spans"],
        run.draft / graph_file("spans"),
        windows=[example.window for example in joint.examples],
        inputs=model.features(run.kg),
        try_on_dev=joint.dev.trial,
    )
    facts |= {"size": settings.size, "recall_weight": settings.recall_weight, "dev_scores": choice.scores}
    run.finish(replace(model.manifest, precision=choice.precision), facts, choice.predicted)
