"""The `train` job."""

from collections.abc import Callable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source
from ontoloom.jobs.labelled import read_data_sets
from ontoloom.models.model import Model, load
from ontoloom.training.data import labelled_only, split_dev
from ontoloom.training.settings import Settings


def train(
    *data: Source,
    output: PathLike,
    dev: Source | None = None,
    start: PathLike | None = None,
    method: str = "joint",
    encoder: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    on_error: OnError | None = None,
    on_step: Callable[[int, int], None] | None = None,
) -> Model:
    """Train a model, save it in the folder `output`, and return it. A killed run resumes when called again.

    `start` is a model to learn on from: `general`, unless an encoder or its layers are chosen.
    `on_step` is told the steps done and the steps in all.
    """
    if method != "joint":
        raise UsageError(f"There is no method {method!r}. Use joint.")
    if seed < 0:
        raise UsageError(f"The seed is {seed}. Use 0 or more.")
    parsed = Settings.parse(settings or {})
    if missing := [name for name in ("torch", "transformers", "onnxscript") if not find_spec(name)]:
        raise OntoloomError(f"Training needs {', '.join(missing)}. In a clone, run: pip install '.[train]'")

    if start is None and encoder is None and parsed.layers is None:
        # What the starter knows of names and relations carries over to other types, and it has half the layers.
        start = "general"
    documents = labelled_only(read_data_sets(data, on_error), "training")
    if dev is None:
        documents, held_out = split_dev(documents, seed)
    else:
        held_out = labelled_only(read_data_sets([dev], on_error), "dev")

    # PyTorch takes seconds to import, so it waits until the data has been found sound.
    from ontoloom.training.run import train_model

    folder = Path(output).resolve()
    train_model(documents, held_out, folder, settings=parsed, encoder=encoder, start=start, seed=seed, on_step=on_step)
    return load(Path(output))
