"""A training run from labelled documents to a model's folder."""

import dataclasses
import hashlib
import logging
import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
import torch
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.files import PathLike
from ontoloom.models.folder import GRAPH_FILES, Manifest, write_manifest
from ontoloom.models.model import load
from ontoloom.runtime.languages import languages_of
from ontoloom.training import saving
from ontoloom.training.calibration import calibrated, dev_scores
from ontoloom.training.compiling import drop_masking, write_onnx
from ontoloom.training.joint import JointRun, calibration_inputs, prepare
from ontoloom.training.loop import Checkpoint, OnStep, fit
from ontoloom.training.quantising import quantised
from ontoloom.training.settings import Schedule, Settings

log = logging.getLogger(__name__)

MAX_INT8_LOSS = 1.0


def train_model(
    train: Sequence[Document],
    dev: Sequence[Document],
    output: Path,
    *,
    settings: Settings,
    encoder: str | None,
    start: PathLike | None,
    seed: int,
    on_step: OnStep | None,
) -> None:
    saving.check_output(output)
    torch.manual_seed(seed)
    run = prepare(train, dev, settings, encoder_name=encoder, start=start)
    tokens, size = sum(run.task.lengths), run.model.vocabulary.table.shape[1]
    schedule = Schedule.derive(settings, tokens=tokens, encoder_size=size, seed=seed)

    work = output.with_name(output.name + ".partial")
    # Where the files lie may change between two attempts at one run; what they hold may not.
    contents = [[replace(d, id=None, source=None) for d in documents] for documents in (train, dev)]
    identity = msgspec.json.encode([contents, schedule, run.model.manifest, str(start)])
    checkpoint = Checkpoint(work / "checkpoint.pt", hashlib.sha256(identity).hexdigest(), settings.checkpoint_seconds)
    work.mkdir(parents=True, exist_ok=True)
    facts = fit(run.task, schedule, checkpoint, on_step)

    log.info("Setting thresholds on dev, and compiling.")
    run = dataclasses.replace(run, model=calibrated(run.model, dev, settings.recall_weight))
    draft = work / "model"
    saving.write_parts(draft, run.model, run.network)
    manifest = _compile(run, dev, draft)
    training: dict[str, object] = {
        "documents": len(train),
        "dev_documents": len(dev),
        "tokens": tokens,
        "recall_weight": settings.recall_weight,
    }
    training |= {"layers": manifest.encoder.config.get("num_hidden_layers")} | dataclasses.asdict(schedule)
    training |= {key: facts[key] for key in ("best_epoch", "device", "bfloat16")} | manifest.training
    if start is not None:
        training["started_from"] = Path(start).name
    languages = languages_of(document.text for document in train)
    saving.describe(draft, output.name, replace(manifest, languages=languages, training=training))
    saving.publish(draft, output)
    shutil.rmtree(work)


def _compile(run: JointRun, dev: Sequence[Document], draft: Path) -> Manifest:
    """Write the int8 network; if it is worse on dev than the float one, write that instead."""
    drop_masking(run.network.spans.encoder)
    examples = run.network.example_inputs()
    spans = examples["spans"], draft / GRAPH_FILES["spans"]
    write_onnx(run.network.pairs, examples["pairs"], draft / GRAPH_FILES["pairs"])
    write_onnx(quantised(run.network.spans, calibration_inputs(run)), *spans)
    write_manifest(draft, run.model.manifest)
    f1 = {}
    for precision, model in (("float32", run.model), ("int8", load(draft))):
        scores = dev_scores(model, dev)
        f1[precision] = {"mentions": round(scores.mentions.f1, 2), "relations": round(scores.relations.f1, 2)}
        log.info("F1 on dev in %s: mentions %.1f, relations %.1f.", precision, *f1[precision].values())
    manifest = replace(run.model.manifest, training={"dev_f1": f1})
    loss = max(f1["float32"][name] - f1["int8"][name] for name in f1["int8"])
    if loss <= MAX_INT8_LOSS:
        return replace(manifest, precision="int8")
    log.warning("int8 loses %.1f points of F1 on dev, so the model keeps float32, which is slower.", loss)
    write_onnx(run.network.spans, *spans)
    return manifest
