"""The `train` job."""

from collections.abc import Callable, Collection, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ontoloom.core.document import Document
from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source
from ontoloom.jobs.labelled import DataSets
from ontoloom.jobs.raw import read_with_graph
from ontoloom.knowledge.graph import Knowledge, opened
from ontoloom.models.model import Model, load
from ontoloom.training.data import FACT_METHODS, split_dev, with_edges, with_entities
from ontoloom.training.data_check import check_data
from ontoloom.training.settings import JointSettings, LearningSettings, parse_settings

# With fewer, a graph's held-out facts say more than a tenth of the labelled documents would.
_ENOUGH_FOR_DEV = 100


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
    skip: Collection[PathLike] = (),
) -> Model:
    """Train a model, save it in the folder `output`, and return it. A killed run resumes when called again.

    `method` is `joint`, or `types` if the data has `relation_types` and no relations.
    `start` is a model to learn on from: for `joint`, `general`, unless an encoder or its layers are chosen.
    `kg` is a knowledge graph, or its files. Its facts label the documents that have no labels; if there are none
    such, the network learns to consult it. It is not stored in the model.
    `on_step` is told the steps done and the steps in all. Files in `skip` are passed over in a folder.
    """
    if seed < 0:
        raise UsageError(f"The seed is {seed}. Use 0 or more.")
    # Without a method the data chooses between joint and types, and joint has every setting of the other.
    parsed = parse_settings(method or "joint", settings or {})
    if missing := [name for name in ("torch", "transformers", "onnxscript", "sklearn") if not find_spec(name)]:
        raise OntoloomError(f"Training needs {', '.join(missing)}. In a clone, run: pip install '.[train]'")

    graph, folder = opened(kg), Path(output).resolve()
    skip = [*skip, *(graph.paths if graph else ()), folder, f"{folder}.partial"]
    if graph and isinstance(parsed, LearningSettings):
        data_sets, matched = read_with_graph(data, graph, parsed.minutes, seed, on_error, skip)
    else:
        data_sets, matched = DataSets.read(data, on_error, skip), None
    method = method or ("types" if data_sets.has_only_relation_types() else "joint")
    parsed = parse_settings(method, settings or {})
    documents, held_out = _usable(data_sets, method, "training") if len(data_sets) else [], []
    if dev is not None:
        held_out = _usable(DataSets.read([dev], on_error), method, "dev")
    elif not matched or len(documents) >= _ENOUGH_FOR_DEV:
        documents, held_out = split_dev(documents, seed)
    if graph and not matched and method not in FACT_METHODS:
        raise UsageError(
            f"{method} learns nothing from a knowledge graph here. Leave out --kg, or use joint or rkbert."
        )
    if isinstance(parsed, JointSettings) and start is None and not (encoder or parsed.layers or parsed.feed_forward):
        # What the starter knows of names and relations carries over to other types, and it has half the layers.
        start = "general"

    if documents:
        check_data(documents, held_out, method)

    # PyTorch takes seconds to import, so it waits until the data has been found sound.
    from ontoloom.training.methods import train_model
    from ontoloom.training.run import Run

    train_model(Run(documents, held_out, folder, encoder, start, seed, on_step, graph), method, parsed, matched)
    return load(Path(output))


def _usable(data: DataSets, method: str, role: str) -> list[Document]:
    if method in FACT_METHODS:
        return with_entities(data.with_entities(), len(data), role)
    return with_edges(data.with_edges(), len(data), role)
