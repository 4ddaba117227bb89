"""The `schema` job, and how a schema is saved without harm to an edited one."""

import logging
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.files import PathLike
from ontoloom.core.outputs import first_free
from ontoloom.core.schema import RelationType, Schema, is_edited
from ontoloom.formats.reading import OnError, Source
from ontoloom.graph.store import Graph
from ontoloom.graph.summary import scores_of
from ontoloom.graph.tally import tally
from ontoloom.jobs.cluster.resuming import resuming
from ontoloom.jobs.extract import Extraction, Watch, extraction
from ontoloom.jobs.sampling import Sample, report_unseen
from ontoloom.metrics.noise import KEEP, Support
from ontoloom.models.model import Model, load

log = logging.getLogger(__name__)


def find_schema(
    *sources: Source,
    model: Model | PathLike = "general",
    output: PathLike | None = None,
    sample: int | None = None,
    seed: int = 0,
    ray: str | None = None,
    on_error: OnError | None = None,
    watch: Watch = iter,
) -> Schema:
    """The types that the documents state, or that a random `sample` of them does; saved too if `output` is given.

    `ray` is as for `build`.
    """
    drawn = None if sample is None else Sample(sample, seed)
    skip = [] if output is None else [output]
    model = (model if isinstance(model, Model) else load(model)).for_graphs()
    with resuming(ray, output, sources) as cluster:
        run = extraction(
            sources, model=model, on_error=on_error, skip=skip, watch=watch, facts=False, choose=drawn, cluster=cluster
        )
        found = _counted(run)
        if drawn:
            report_unseen(drawn, found, run.model)
        if output is not None:
            save_schema(found, Path(output))
    return found


def _counted(run: Extraction) -> Schema:
    if run.model.scores_facts:
        # Counted through a temporary graph, so that it agrees with what `build` writes.
        with Graph() as graph:
            graph.add(run.documents, model=run.model.name)
            return graph_schema(graph, run.model)
    found = _sifted(*tally(run.documents), run.model)
    # Such a model sees an entity type only as the end of a relation type.
    ends = {end for kind in found.relation_types for end in kind.triple[::2]}
    return replace(found, entity_types=tuple(kind for kind in found.entity_types if kind.name in ends))


def graph_schema(graph: Graph, model: Model) -> Schema:
    """The errors of a model of relation types are known for those types, not for the facts that come of them."""
    found = graph.schema()
    if not model.scores_facts:
        return _sifted(found, tally(graph.documents())[1], model)
    return _sifted(found, {kind.triple: scores_of(graph.database, kind.triple) for kind in found.relation_types}, model)


def _sifted(found: Schema, support: Support, model: Model) -> Schema:
    """With the relation types that the model's errors could explain set apart. Other models' types stay as they are."""
    if not model.manifest.noise:
        return found
    known = {*model.manifest.config.triples}
    known |= {edge[::-1] for edge in known if edge[1] in model.manifest.config.symmetric}
    confidence = model.manifest.noise.confidence({edge: scores for edge, scores in support.items() if edge in known})
    kept: list[RelationType] = []
    doubtful: list[RelationType] = []
    for kind in found.relation_types:
        if kind.triple not in confidence:
            kept.append(kind)
        else:
            # Rounded down, so that the figure shown lies on the same side of the line as its type.
            judged = replace(kind, confidence=int(1000 * confidence[kind.triple]) / 1000)
            (kept if confidence[kind.triple] >= KEEP else doubtful).append(judged)
    return Schema(found.entity_types, tuple(kept), tuple(doubtful))


def with_edits(found: Schema, edited: Schema) -> Schema:
    """The counts and examples that were found, with the user's descriptions and renamings."""

    def matches(one: RelationType, other: RelationType) -> bool:
        return one.triple == other.triple or (one.symmetric and one.triple == other.triple[::-1])

    entity_types = [
        replace(kind, description=own.description, same_as=own.same_as)
        for kind in found.entity_types
        for own in [own for own in edited.entity_types if own.name == kind.name] or [kind]
    ]
    relation_types = [
        replace(kind, description=own.description, same_as=own.same_as)
        for kind in found.relation_types
        for own in [own for own in edited.relation_types if matches(kind, own)] or [kind]
    ]
    return Schema(tuple(entity_types), tuple(relation_types))


def unedited_path(path: Path) -> Path:
    """`path`, or if the file there was edited, the first name beside it whose file was not."""
    if not is_edited(path):
        return path
    return first_free(lambda number: path.with_stem(f"{path.stem}.new{number}"), lambda other: not is_edited(other))


def save_schema(schema: Schema, path: Path) -> Path:
    target = unedited_path(path)
    schema.save(target)
    if target != path:
        log.warning("%s was edited, so it is kept. The new counts are in %s.", path, target)
    return target
