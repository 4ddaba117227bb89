"""What a model's folder holds, and how one is found by name."""

import re
from pathlib import Path
from typing import Any, Literal

import msgspec
from safetensors import SafetensorError, safe_open

from ontoloom.core.document import Record
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.core.version import __version__
from ontoloom.formats.json_records import read_json
from ontoloom.methods.coarse.config import AnyCoarseConfig, TypesConfig
from ontoloom.methods.coarse.decoding import GRAPH
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.reading import GRAPHS
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.metrics.noise import Noise
from ontoloom.models.hub import hub_file
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.tokens import Tokenizer

FORMAT_VERSION = 1
MANIFEST, CARD, TOKENIZER = "model.json", "README.md", "tokenizer.json"
WORDS, WEIGHTS, DIFFERENCE = "words.safetensors", "weights.safetensors", "difference.safetensors"

STARTERS = Path(__file__).parent / "starters"
STARTER_NAMES = ("general", "biomed")

_REPOSITORY = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class EncoderSource(Record, frozen=True):
    name: str
    revision: str | None
    config: dict[str, Any]


class Manifest(Record, frozen=True, omit_defaults=False):
    config: JointConfig | RkbertConfig | AnyCoarseConfig
    encoder: EncoderSource | None
    languages: tuple[str, ...]
    precision: Literal["int8", "float32"] = "float32"
    aliases: dict[str, str] = msgspec.field(default_factory=dict)
    """What data sets call the model's types."""
    hub_words: str | None = None
    """In a starter: the word table's name among the encoder's weights on the hub."""
    noise: Noise | None = None
    training: dict[str, Any] = msgspec.field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    written_by: str = __version__

    @property
    def method(self) -> str:
        return str(self.config.__struct_config__.tag)

    @property
    def graphs(self) -> tuple[str, ...]:
        """The compiled stages. A method that has none runs in PyTorch."""
        return (
            GRAPHS if isinstance(self.config, JointConfig) else (GRAPH,) if isinstance(self.config, TypesConfig) else ()
        )


class _Versioned(msgspec.Struct):
    format_version: int


def graph_file(graph: str) -> str:
    return f"{graph}.onnx"


def locate(model: PathLike) -> Path:
    """The folder of a starter's name, a path, or a repository on the hub."""
    path = Path(model)
    if isinstance(model, str) and model in STARTER_NAMES:
        return STARTERS / model
    if (path / MANIFEST).is_file():
        return path
    # A mistyped path to a folder that is plainly local must not be sent to the hub as a name.
    if isinstance(model, str) and _REPOSITORY.fullmatch(model) and not path.parent.exists():
        folder = hub_file(model, MANIFEST).parent
        for name in (TOKENIZER, WORDS, WEIGHTS, *map(graph_file, read_manifest(folder).graphs)):
            hub_file(model, name, revision=folder.name)
        return folder
    raise InputError(
        f"{model}: not a model. Name a starter ({', '.join(STARTER_NAMES)}), "
        "a folder written by `ontoloom train`, or a Hugging Face repository."
    )


def read_manifest(folder: Path) -> Manifest:
    if (version := read_json(folder / MANIFEST, _Versioned).format_version) > FORMAT_VERSION:
        raise InputError(f"{folder}: a model of format {version}, newer than this Ontoloom. Upgrade Ontoloom.")
    return read_json(folder / MANIFEST, Manifest)


def write_manifest(folder: Path, manifest: Manifest) -> None:
    (folder / MANIFEST).write_bytes(msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")


def read_vocabulary(folder: Path, manifest: Manifest) -> Vocabulary:
    tokenizer, words = folder / TOKENIZER, folder / WORDS
    if manifest.encoder and manifest.hub_words:
        tokenizer, words = (
            hub_file(manifest.encoder.name, name, manifest.encoder.revision)
            for name in (TOKENIZER, "model.safetensors")
        )
    try:
        with safe_open(words, framework="numpy") as tensors:
            table = tensors.get_tensor(manifest.hub_words or "words")
    except (OSError, SafetensorError) as error:
        raise InputError(f"{words}: missing or damaged. Copy the model's folder again.") from error
    try:
        return Vocabulary(Tokenizer(tokenizer.read_text(encoding="utf-8")), table)
    except Exception as error:
        # The tokenizers library raises nothing more specific.
        raise InputError(f"{tokenizer}: missing or damaged. Copy the model's folder again.") from error
