"""The `train` job."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ontoloom.core.document import Document
from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source
from ontoloom.jobs.labelled import DataSets
from ontoloom.knowledge.graph import Knowledge, opened
from ontoloom.models.model import Model, load
from ontoloom.training.data import split_dev, with_edges, with_entities
from ontoloom.training.settings import JointSettings, parse_settings

_FACT_METHODS = ("joint", "rkbert")


def train(
    *data: Source,
    output: PathLike,
    dev: Source | None = None,
    kg: Knowledge = None,
    start: PathLike | None = None,
    method: str | None = None,
    encoder: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    on_error: OnError | None = None,
    on_step: Callable[[int, int], None] | None = None,
) -> Model:
    """Train a model, save it in the folder `output`, and return it. A killed run resumes when called again.

    `method` is `joint`, or `types` if the data has `relation_types` and no relations.
    `start` is a model to learn on from: for `joint`, `general`, unless an encoder or its layers are chosen.
    `kg` is a knowledge graph, or its files, that the network learns to consult; it is not stored in the model.
    `on_step` is told the steps done and the steps in all.
    """
    if seed < 0:
        raise UsageError(f"The seed is {seed}. Use 0 or more.")
    if method is not None:
        parse_settings(method, settings or {})
    if missing := [name for name in ("torch", "transformers", "onnxscript") if not find_spec(name)]:
        raise OntoloomError(f"Training needs {', '.join(missing)}. In a clone, run: pip install '.[train]'")

    data_sets = DataSets.read(data, on_error)
    method = method or ("types" if data_sets.has_only_relation_types() else "joint")
    parsed = parse_settings(method, settings or {})
    documents = _usable(data_sets, method, "training")
    if dev is None:
        documents, held_out = split_dev(documents, seed)
    else:
        held_out = _usable(DataSets.read([dev], on_error), method, "dev")
    if (graph := opened(kg)) and method not in _FACT_METHODS:
        raise UsageError(f"{method} learns nothing from a knowledge graph. Leave out --kg, or use joint or rkbert.")
    if isinstance(parsed, JointSettings) and start is None and not (encoder or parsed.layers or parsed.feed_forward):
        # What the starter knows of names and relations carries over to other types, and it has half the layers.
        start = "general"

    # PyTorch takes seconds to import, so it waits until the data has been found sound.
    from ontoloom.training.methods import train_model
    from ontoloom.training.run import Run

    run = Run(documents, held_out, Path(output).resolve(), encoder, start, seed, on_step, graph)
    train_model(run, method, parsed)
    return load(Path(output))


def _usable(data: DataSets, method: str, role: str) -> list[Document]:
    if method in _FACT_METHODS:
        return with_entities(data.with_entities(), len(data), role)
    return with_edges(data.with_edges(), len(data), role)
