"""The `build` job: documents to a graph, with its schema and report beside it."""

import glob
import logging
import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError, OntoloomError, UsageError
from ontoloom.core.files import STANDARD_INPUT, PathLike
from ontoloom.core.outputs import drafts_of
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source, read
from ontoloom.graph.database import write_lock
from ontoloom.graph.rules import Rules
from ontoloom.graph.store import Graph
from ontoloom.jobs.cluster.connection import check_device, connected
from ontoloom.jobs.cluster.reading import reader_on
from ontoloom.jobs.extract import Watch, extraction, loaded_schema
from ontoloom.jobs.new_facts import write_new_facts
from ontoloom.jobs.recipes import check_recipe, recipe_of
from ontoloom.jobs.schema import graph_schema, save_schema, with_edits
from ontoloom.jobs.train import train
from ontoloom.jobs.updating import Inputs, run_update
from ontoloom.knowledge.graph import Knowledge, KnowledgeGraph, opened
from ontoloom.models.model import Model, load
from ontoloom.report.page import write_report
from ontoloom.report.templates import check_replaceable

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Outputs:
    graph: Path
    report: Path
    schema: Path
    new_facts: Path
    model: Path

    @classmethod
    def beside(cls, path: Path) -> _Outputs:
        if path.is_dir() or path.suffix.lower() in (".html", ".model"):
            raise UsageError(f"{path} cannot be the graph's file. Name a file such as graph.db.")
        return cls(path, *(path.with_suffix(suffix) for suffix in (".html", ".schema.yaml", ".new.csv", ".model")))

    def all(self) -> list[PathLike]:
        """With those of earlier builds. They may lie in a folder that is being read."""
        patterns = (glob.escape(own.stem) + "*" + own.suffix for own in (self.schema, self.new_facts))
        numbered = [path for pattern in patterns for path in self.graph.parent.glob(pattern)]
        sides = [f"{self.graph}{end}" for end in ("", "-wal", "-shm")]
        return [*sides, self.report, self.model, f"{self.model}.partial", f"{self.model}.teacher.jsonl", *numbered]


def build(
    *sources: Source,
    output: PathLike = "graph.db",
    model: Model | PathLike | None = None,
    schema: Schema | PathLike | None = None,
    kg: Knowledge = None,
    precision: float | None = None,
    rules: Rules | PathLike | None = None,
    prune: bool = False,
    rebuild: bool = False,
    learn: bool = False,
    teacher: str | None = None,
    settings: Mapping[str, Any] | None = None,
    device: str | None = None,
    ray: str | None = None,
    on_error: OnError | None = None,
    on_step: Callable[[int, int], None] | None = None,
    watch: Watch = iter,
) -> Graph:
    """Bring the graph at `output` up to date with the documents, write its schema and report, and return it open.

    `model` is `general` unless it is given. `precision` is the share of facts that is to be right, if not the usual.
    `rules` replace those that the graph has. With `prune`, documents that are gone from their files are dropped.
    With `rebuild`, all that another model, precision, schema or `kg` read are read again.
    If `kg` has facts, a table of those that it lacks is written too. With `learn`, a model is first trained on the
    documents, from those facts or else from `schema`; it starts from `model`, and `teacher`, `settings` and `on_step`
    are as for `train`.
    With `device="cuda"`, a model that is given by name runs on the GPU.
    With `ray`, which is `local`, `auto` or a head node's address, a Ray cluster reads and labels the documents.
    """
    check_device(ray, device)
    outputs = _Outputs.beside(Path(output))
    check_replaceable(outputs.report, "Give the graph another name")
    if (settings or teacher is not None) and not learn:
        raise UsageError("Settings and a teacher are for training. Add --learn, or leave them out.")
    if precision is not None and learn:
        raise UsageError(
            "Labels that are guessed cannot show how precise a model is. Leave out --precision, or --learn."
        )
    if not sources and (learn or not outputs.graph.exists()):
        raise UsageError("There is nothing to read. Name some files or folders.")
    known = opened(kg)
    skip = [*outputs.all(), *(known.paths if known else ())]
    skip += [own for own in (schema, rules) if isinstance(own, str | os.PathLike)]
    wanted = loaded_schema(schema)
    rules = rules if rules is None or isinstance(rules, Rules) else Rules.load(rules)

    with _opened_for_writing(outputs) as graph, connected(ray) as cluster:
        is_named = learn or model is not None
        if learn:
            if known is None and wanted is None:
                raise UsageError("--learn needs a table of facts as --kg, or types with examples as --schema.")
            by_schema = wanted is not None and (teacher is not None or not (known and known.index.signatures))
            if isinstance(model, Model):
                raise UsageError("Learning starts from a model's files. Give its name or folder, not the loaded model.")
            # A refusal should not have to wait for the training.
            check_recipe(graph, recipe_of(outputs.model.name, "", None, wanted, known), sources, rebuild, is_named)
            # Both passes read the documents, and meet the same faults.
            sources, on_error = _repeatable(sources, on_error), on_error and _once(on_error)
            train(
                *sources, output=outputs.model, kg=None if by_schema else known,
                schema=wanted if by_schema else None, teacher=teacher, start=model, method="joint", settings=settings,
                on_error=on_error, on_step=on_step, skip=skip, device=device,
            )  # fmt: skip
            model = outputs.model
            log.info("Model:  %s", model)
        reader = model if isinstance(model, Model) else load(model or "general", device or "cpu")
        if reason := reader.why_no_facts:
            raise OntoloomError(f"{reader.name} gives relation types, but no facts for a graph: {reason}.")
        recipe = recipe_of(reader.name, reader.digest, precision, wanted, known)
        reader = reader.at_precision(precision).for_graphs()
        if change := check_recipe(graph, recipe, sources, rebuild, is_named):
            log.info("%s", change)
        if rules is not None:
            graph.rules = rules

        def label(documents: Iterable[Document]) -> Iterable[Document]:
            return extraction(
                [documents], model=reader, schema=wanted, kg=known, watch=watch, cluster=cluster
            ).documents

        with graph.updating(recipe) as update:
            run_update(update, Inputs(sources, on_error, skip, reader_on(cluster)), label, prune)
        with graph.reading():
            _describe(graph, outputs, reader, wanted, known)
    return graph


@contextmanager
def _opened_for_writing(outputs: _Outputs) -> Iterator[Graph]:
    """After a failure the graph is closed, and removed if it is new and got no document."""
    with write_lock(outputs.graph):
        # With the lock held, these can only be what a killed build left.
        for path in (outputs.graph, outputs.report, outputs.schema, outputs.new_facts):
            for draft in drafts_of(path):
                draft.unlink()
        is_new = not outputs.graph.exists()
        graph = Graph(outputs.graph, create=True)
        try:
            yield graph
        except BaseException:
            with graph, graph.reading():
                is_empty = is_new and not graph.counts().documents
            if is_empty:
                outputs.graph.unlink()
            raise


def _describe(graph: Graph, outputs: _Outputs, model: Model, wanted: Schema | None, kg: KnowledgeGraph | None) -> None:
    # Types that the user asked for are not in doubt.
    found = graph.schema() if wanted else graph_schema(graph, model)
    schema = save_schema(with_edits(found, wanted) if wanted else found, outputs.schema)
    write_report(graph, found, outputs.report)
    if kg and kg.index.signatures:
        write_new_facts(graph, kg.index, outputs.new_facts)
    counts = graph.counts()
    log.info(
        "Graph:  %s (documents: %d, entities: %d, facts: %d%s)",
        *(outputs.graph, counts.documents, counts.entities, counts.facts),
        f"; set apart as negated or hedged: {counts.set_apart}" if counts.set_apart else "",
    )
    log.info("Schema: %s", schema)
    log.info("Report: %s", outputs.report)


def _repeatable(sources: Sequence[Source], on_error: OnError | None) -> tuple[Source, ...]:
    return tuple(
        source
        if isinstance(source, str | os.PathLike) and str(source) != STANDARD_INPUT
        else [*read(source, on_error=on_error)]
        for source in sources
    )


def _once(on_error: OnError) -> OnError:
    told = set[str]()

    def tell(error: InputError) -> None:
        if str(error) not in told:
            told.add(str(error))
            on_error(error)

    return tell
