"""The `train` job."""

import os
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ontoloom.core.document import Document
from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source
from ontoloom.graph.store import Graph
from ontoloom.jobs.extract import loaded_schema
from ontoloom.jobs.labelled import DataSets
from ontoloom.jobs.raw import read_with_raw
from ontoloom.jobs.reviewed import is_reviewed_graph, read_reviewed
from ontoloom.knowledge.graph import Knowledge, KnowledgeGraph, opened
from ontoloom.models.model import Model, load
from ontoloom.training.data import FACT_METHODS, split_dev, with_edges, with_entities
from ontoloom.training.data_check import check_data
from ontoloom.training.described.lesson import Described, described, knowing_starter
from ontoloom.training.inheritance import nearest_starter
from ontoloom.training.settings import ACCURATE_ENCODER, JointSettings, LearningSettings, Settings, parse_settings
from ontoloom.training.weak.passages import Matched, match

# With fewer, a graph's held-out facts say more than a tenth of the labelled documents would.
_ENOUGH_FOR_DEV = 100


def train(
    *data: Source | Graph,
    output: PathLike,
    dev: Source | None = None,
    kg: Knowledge = None,
    schema: Schema | PathLike | None = None,
    teacher: str | None = None,
    start: PathLike | None = None,
    method: str | None = None,
    encoder: str | None = None,
    size: str | None = None,
    seed: int = 0,
    device: str | None = None,
    settings: Mapping[str, Any] | None = None,
    on_error: OnError | None = None,
    on_step: Callable[[int, int], None] | None = None,
    skip: Collection[PathLike] = (),
) -> Model:
    """Train a model, save it in the folder `output`, and return it. A killed run resumes when called again.

    A graph among `data` teaches the decisions of its review.
    `method` is `joint`, or `types` if the data has `relation_types` and no relations.
    `start` is a model to learn on from: for `joint`, the nearest starter, unless an encoder or its layers are chosen.
    `size` is `fast`, a smaller `joint` network that learns from the `default` one, or `accurate`, a base-size encoder.
    `kg` is a knowledge graph, or its files. Its facts label the documents that have no labels; if there are none
    such, the network learns to consult it. It is not stored in the model.
    `schema` describes types to learn from the documents that have no labels. That is done on this machine, unless
    `teacher` is the URL of an OpenAI-compatible server, which is then sent a sample to label.
    `device` is `cpu` or `cuda`; without it, a GPU is used if there is one.
    `on_step` is told the steps done and the steps in all. Files in `skip` are passed over in a folder.
    """
    if seed < 0:
        raise UsageError(f"The seed is {seed}. Use 0 or more.")
    settings = {**(settings or {}), **({"size": size} if size else {})}
    # Without a method the data chooses between joint and types, and joint has every setting of the other.
    parsed = parse_settings(method or "joint", settings)
    if isinstance(parsed, JointSettings) and parsed.size == "accurate":
        if start or encoder:
            raise UsageError(f"The accurate size starts from {ACCURATE_ENCODER}. Leave out --from and --encoder.")
        encoder = ACCURATE_ENCODER
    require_training("Training")

    graph, folder = opened(kg), Path(output).resolve()
    skip = [*skip, *(graph.paths if graph else ()), folder, f"{folder}.partial", f"{folder}.teacher.jsonl"]
    skip += [schema] if isinstance(schema, str | os.PathLike) else []
    reviews: list[Any] = [source for source in data if is_reviewed_graph(source)]
    sources: list[Any] = [source for source in data if not is_reviewed_graph(source)]
    if len(reviews) > 1 or (reviews and method not in (None, "joint")):
        raise UsageError("Only joint learns from a review, and from one graph at a time. Leave out the rest.")
    lesson_from = _lesson_maker(graph, loaded_schema(schema), teacher, parsed, seed)
    if lesson_from and sources:
        data_sets, lesson = read_with_raw(sources, lesson_from, on_error, skip)
    else:
        data_sets, lesson = DataSets([]) if reviews and not sources else DataSets.read(sources, on_error, skip), None
    if schema is not None and not lesson:
        raise UsageError("--schema labels raw text, and these documents all have labels. Leave it out.")
    is_typed = not reviews and schema is None and data_sets.has_only_relation_types()
    method = method or ("types" if is_typed else "joint")
    parsed = parse_settings(method, settings)
    documents, held_out = _usable(data_sets, method, "training") if len(data_sets) else [], []
    if dev is not None:
        held_out = _usable(DataSets.read([dev], on_error), method, "dev")
    elif not (lesson or reviews) or len(documents) >= _ENOUGH_FOR_DEV:
        documents, held_out = split_dev(documents, seed)
    if graph and not lesson and method not in FACT_METHODS:
        raise UsageError(
            f"{method} learns nothing from a knowledge graph here. Leave out --kg, or use joint or rkbert."
        )
    if isinstance(parsed, JointSettings) and start is None and not (encoder or parsed.layers or parsed.feed_forward):
        # What a starter knows of names and relations carries over to other types, and it has half the layers.
        start = "general" if lesson or reviews else nearest_starter(documents)
        start = knowing_starter(lesson.schema) if isinstance(lesson, Described) else start

    parent = load(start) if reviews and start else None
    reviewed = read_reviewed(reviews[0], parent if parent and parent.scores_facts else None, seed) if reviews else None
    if reviewed:
        documents = with_entities([*documents, *reviewed.train], len(documents) + len(reviewed.train), "training")
        held_out += reviewed.held_out
    keeps_types = bool(reviewed and reviewed.keeps_types)
    # Rehearsed answers are no labels to check.
    if documents and not keeps_types:
        check_data(documents, held_out, method)

    # PyTorch takes seconds to import, so it waits until the data has been found sound.
    from ontoloom.methods.common.network import chosen_device
    from ontoloom.training.methods import train_model
    from ontoloom.training.run import Run

    device = chosen_device(device)
    run = Run(documents, held_out, folder, encoder, start, seed, on_step, graph, keeps_types=keeps_types, device=device)
    train_model(run, method, parsed, lesson)
    model = load(Path(output))
    if reviewed:
        reviewed.report(parent, model)
    return model


def require_training(job: str) -> None:
    needed = "torch", "transformers", "onnxscript", "sklearn", "httpx2", "tenacity"
    if missing := [name for name in needed if not find_spec(name)]:
        raise OntoloomError(f"{job} needs {', '.join(missing)}. In a clone, run: pip install '.[train]'")


def _lesson_maker(
    graph: KnowledgeGraph | None, schema: Schema | None, teacher: str | None, settings: Settings, seed: int
) -> Callable[[Iterable[Document]], Matched | Described] | None:
    if schema is None:
        if teacher is not None:
            raise UsageError("A teacher labels the types of a schema. Add --schema.")
        if graph and isinstance(settings, LearningSettings):
            return partial(match, kg=graph, minutes=settings.minutes, seed=seed)
        return None
    if graph or not isinstance(settings, JointSettings):
        raise UsageError("Only joint learns from a schema, and not from a graph as well. Leave out --method and --kg.")
    return partial(described, schema=schema, teacher=teacher, settings=settings, seed=seed)


def _usable(data: DataSets, method: str, role: str) -> list[Document]:
    if method in FACT_METHODS:
        return with_entities(data.with_entities(), len(data), role)
    return with_edges(data.with_edges(), len(data), role)
