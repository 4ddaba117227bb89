"""A training run's data and its work in progress, from the first checkpoint to the model's folder."""

import dataclasses
import hashlib
import math
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.files import PathLike
from ontoloom.knowledge.graph import KnowledgeGraph
from ontoloom.methods.common.config import FactsConfig
from ontoloom.metrics.noise import Noise
from ontoloom.models.folder import Manifest, locate, read_manifest
from ontoloom.runtime.languages import languages_of
from ontoloom.training import saving
from ontoloom.training.estimates import Teaching
from ontoloom.training.loop import Checkpoint, OnStep, Task, fit
from ontoloom.training.settings import Pace, Schedule, Settings


@dataclass(frozen=True)
class Run:
    train: Sequence[Document]
    dev: Sequence[Document]
    output: Path
    encoder: str | None = None
    start: PathLike | None = None
    seed: int = 0
    on_step: OnStep | None = None
    kg: KnowledgeGraph | None = None
    """A graph for the network to consult."""
    teaching: Teaching | None = None
    """If a graph or a teacher labelled some of the documents."""
    keeps_types: bool = False
    """Whether it only corrects the model that it starts from, and so keeps its types and limits."""
    device: str = "cpu"

    @property
    def work(self) -> Path:
        return self.output.with_name(self.output.name + ".partial")

    @property
    def draft(self) -> Path:
        return self.work / "model"

    def fit(self, task: Task, settings: Settings, pace: Pace, identity: object, number: int = 0) -> dict[str, Any]:
        """Train the run's network of that `number`, and return the facts for its card.

        A checkpoint is resumed only if the data, the schedule and `identity` are as they were.
        """
        budget = self.teaching.budget if self.teaching else math.inf
        schedule = Schedule.derive(settings, pace, tokens=sum(task.lengths), seed=self.seed + number, budget=budget)
        # Where the files lie may change between two attempts at one run; what they hold may not.
        contents = [[replace(d, id=None, source=None) for d in documents] for documents in (self.train, self.dev)]
        given = [contents, schedule, identity, str(self.start), self.kg and self.kg.digest]
        fingerprint = hashlib.sha256(msgspec.json.encode(given)).hexdigest()
        self.work.mkdir(parents=True, exist_ok=True)
        path = self.work / f"checkpoint{number or ''}.pt"
        facts = fit(
            task, schedule, Checkpoint(path, fingerprint, settings.checkpoint_seconds), self.on_step, self.device
        )
        kept = {key: facts[key] for key in ("best_epoch", "device", "bfloat16", "curve")}
        return {"tokens": sum(task.lengths)} | dataclasses.asdict(schedule) | kept

    def finish(self, manifest: Manifest, facts: dict[str, Any], predicted: Sequence[Document]) -> None:
        """Describe the model in `draft` and put it in place. `predicted` is what it makes of dev."""
        training = {"documents": len(self.train), "dev_documents": len(self.dev)} | facts
        if self.start is not None:
            training["started_from"] = Path(self.start).name
        if self.kg is not None:
            training["knowledge_graph"] = self.kg.name
        if self.teaching:
            training |= {"labelled_by": self.teaching.source, "relations": self.teaching.report(self.dev, predicted)}
        # Against a graph's facts, a right prediction that the graph lacks would count as an error.
        is_judged = not (self.teaching and self.teaching.is_dev)
        training |= {} if is_judged else {"weak_dev": True}
        noise = (
            Noise.measure(self.dev, as_stored(predicted, manifest), manifest.config.symmetric) if is_judged else None
        )
        languages = languages_of(document.text for document in self.train)
        if self.keeps_types and self.start:
            # Decisions are on the cases in doubt, so they show nothing of how often a model errs.
            parent = read_manifest(locate(self.start))
            noise, languages = parent.noise, tuple(dict.fromkeys((*parent.languages, *languages)))
            manifest = replace(manifest, aliases=parent.aliases)
        manifest = replace(
            manifest,
            languages=languages,
            noise=noise,
            training=training,
        )
        saving.describe(self.draft, self.output.name, manifest)
        saving.publish(self.draft, self.output)
        shutil.rmtree(self.work)


def as_stored(predicted: Sequence[Document], manifest: Manifest) -> list[Document]:
    """With the relations that `build` and `schema` would keep."""
    least = manifest.config.graph_threshold if isinstance(manifest.config, FactsConfig) else 0
    return [
        replace(d, relations=d.relations and [r for r in d.relations if (r.score or 0) >= least]) for d in predicted
    ]
