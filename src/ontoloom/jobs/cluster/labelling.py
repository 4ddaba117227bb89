"""Has the workers label documents, in shares of a few seconds' work."""

import dataclasses
import hashlib
import logging
import os
import socket
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import tee
from pathlib import Path
from typing import NamedTuple

import msgspec

from ontoloom.core.document import Document
from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.outputs import replacing
from ontoloom.core.version import __version__
from ontoloom.formats.json_records import read_json
from ontoloom.jobs.cluster.messages import held_back
from ontoloom.jobs.cluster.shares import Cluster, packed
from ontoloom.knowledge.graph import opened
from ontoloom.models.folder import STARTERS, Manifest
from ontoloom.models.model import Model, Options, load
from ontoloom.models.unread import reported

log = logging.getLogger(__name__)

SHARE_CHARACTERS = 100_000
_LEAST_CHARACTERS = 50
# A book counts as no more shares than this, so that a wave of books still has work for every CPU.
_GREATEST_LOAD = 8


@dataclass(frozen=True)
class _Setup:
    """What a worker needs in order to load the same model and knowledge graph for itself."""

    digest: str
    model: str = field(compare=False)
    manifest: Manifest = field(compare=False)
    """With the thresholds that the job chose."""
    kg: list[Path] = field(compare=False)
    options: Options = field(compare=False)


class _Share(NamedTuple):
    questions: bytes | None
    """None if an earlier run has labelled them."""
    file: Path | None


def label_on(cluster: Cluster, model: Model, documents: Iterable[Document], options: Options) -> Iterator[Document]:
    """`model.stream`, with the same refusals and messages."""
    # It checks the options and warns of the schema's problems, here and once, where each share would do so again.
    model.stream([], **options)
    kg = options.get("kg")
    paths = [path.absolute() for path in kg.paths] if kg else []
    setup = _Setup(_digest(model, options), _source(model), model.manifest, paths, options | Options(kg=None))
    # Told from the documents themselves, so that kept shares are reported too.
    return reported(_labelled(cluster, setup, documents), model.name, model.manifest.languages)


def _source(model: Model) -> str:
    """What `load` takes on another node, which has its own copy of a starter and of a repository from the hub."""
    if model.folder is None:
        raise UsageError(f"{model.name} has no folder that workers could load it from. Save it, and give its folder.")
    if model.folder.parent == STARTERS:
        return model.folder.name
    return model.name if "/" in model.name else str(model.folder.resolve())


def _digest(model: Model, options: Options) -> str:
    """Of all that decides a document's labels."""
    kg = options.get("kg")
    parts = [__version__, model.digest, model.why_no_facts, {**options, "kg": kg.digest if kg else None}]
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()


def _labelled(cluster: Cluster, setup: _Setup, documents: Iterable[Document]) -> Iterator[Document]:
    def share_of(run: list[Document]) -> _Share:
        questions = msgspec.json.encode(run)
        if cluster.kept is None:
            return _Share(questions, None)
        # Named by its content and its setup, it cannot be taken for the labels of other input or another model.
        file = cluster.kept / f"{hashlib.sha256(setup.digest.encode() + questions).hexdigest()}.json"
        return _Share(None if file.exists() else questions, file)

    runs = packed(documents, lambda document: max(len(document.text), _LEAST_CHARACTERS), SHARE_CHARACTERS)
    ahead, behind = tee(map(share_of, runs))
    asked = (share.questions for share in ahead if share.questions)
    answers = cluster.map(partial(_label, setup), asked, lambda one: min(len(one) / SHARE_CHARACTERS, _GREATEST_LOAD))
    resumed = 0
    for questions, file in behind:
        if file and not questions:
            kept = read_json(file, list[Document])
            resumed += len(kept)
            yield from kept
            continue
        answer = next(answers)
        if file:
            # Only its owner may look into a folder of the user's texts.
            file.parent.mkdir(0o700, parents=True, exist_ok=True)
            with replacing(file) as draft:
                draft.write_bytes(answer)
        yield from msgspec.json.decode(answer, type=list[Document])
    if resumed:
        log.info("The labels of %s documents were kept from a run that was cut short.", f"{resumed:,}")


def _label(setup: _Setup, questions: bytes) -> Iterator[bytes]:
    """On a worker."""
    with held_back():
        model, options = _loaded(setup)
        labelled = list(model.stream(msgspec.json.decode(questions, type=list[Document]), **options))
    yield msgspec.json.encode(labelled)


@lru_cache(1)
def _loaded(setup: _Setup) -> tuple[Model, Options]:
    """Once in each worker's process, which Ray keeps from task to task."""
    # A task has one CPU, and the tokenizer would start a thread for each of the node's.
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    worker = f"The worker on {socket.gethostname()}"
    try:
        model = dataclasses.replace(load(setup.model), manifest=setup.manifest, workers=1)
        options = setup.options | Options(kg=opened(setup.kg))
    except OntoloomError as error:
        raise OntoloomError(
            f"{worker} needs a model's folder and --kg on a shared file system, at the same path. It says: {error}"
        ) from error
    if _digest(model, options) != setup.digest:
        raise OntoloomError(
            f"{worker} has another version of Ontoloom, its parser, the model or --kg. Give every node the same."
        )
    return model, options
