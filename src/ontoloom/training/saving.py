"""Writes a model's folder, whole or not at all."""

import shutil
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from safetensors import safe_open
from safetensors.numpy import save as array_bytes
from safetensors.torch import save as tensor_bytes
from torch import nn

from ontoloom.core.errors import UsageError
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.joint.reading import GRAPHS
from ontoloom.models import folder as files
from ontoloom.models.card import model_card
from ontoloom.models.hub import hub_file
from ontoloom.models.model import Model
from ontoloom.models.weights import read_weights, write_difference


def check_output(output: Path) -> None:
    is_free = not output.exists() or (output.is_dir() and not any(output.iterdir()))
    if not is_free and not (output / files.MANIFEST).is_file():
        raise UsageError(f"{output} exists and is not a model. Name a new or empty folder.")


def write_parts(folder: Path, model: Model, network: nn.Module) -> None:
    """Everything but the compiled network and its description."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / files.TOKENIZER).write_text(model.vocabulary.tokenizer.definition, encoding="utf-8")
    # The library's own writer would make files that no other user, such as a server's, can read.
    (folder / files.WORDS).write_bytes(array_bytes({"words": model.vocabulary.table.astype(np.float16)}))
    (folder / files.WEIGHTS).write_bytes(tensor_bytes(network.state_dict()))


def describe(folder: Path, name: str, manifest: files.Manifest) -> None:
    files.write_manifest(folder, manifest)
    (folder / files.CARD).write_text(model_card(name, manifest), encoding="utf-8")


def publish(draft: Path, output: Path) -> None:
    """Put the finished model in place. Files that the user kept in an earlier model's folder stay there."""
    if output.exists():
        own = {path.name for path in draft.iterdir()} | set(map(files.graph_file, (*GRAPHS, GRAPH)))
        shutil.copytree(
            output,
            draft,
            symlinks=True,
            dirs_exist_ok=True,
            ignore=lambda at, _: own if Path(at) == output else (),
        )
        output.rename(draft.with_name("previous"))
    draft.rename(output)


def write_starter(source: Path, name: str, *, aliases: Mapping[str, str], credit: str) -> None:
    """Copy a model into the package, without the parts that come from the hub."""
    manifest = files.read_manifest(source)
    assert manifest.encoder is not None
    with safe_open(hub_file(manifest.encoder.name, "model.safetensors", manifest.encoder.revision), "numpy") as hub:
        (words,) = (key for key in hub.keys() if key.endswith("word_embeddings.weight"))  # noqa: SIM118 (no dict)
    starter = replace(manifest, hub_words=words, aliases=dict(aliases), training=manifest.training | {"data": credit})
    folder = files.STARTERS / name
    folder.mkdir(parents=True, exist_ok=True)
    for file in map(files.graph_file, manifest.graphs):
        shutil.copyfile(source / file, folder / file)
    write_difference(folder, starter, read_weights(source, manifest))
    describe(folder, name, starter)
