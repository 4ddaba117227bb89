"""The `evaluate` job."""

import dataclasses
import logging
from collections.abc import Sequence

from ontoloom.core.document import Document
from ontoloom.core.edges import canonical, has_edges, symmetric_relations
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source
from ontoloom.jobs.extract import Watch
from ontoloom.jobs.labelled import DataSets
from ontoloom.knowledge.graph import Knowledge, opened
from ontoloom.metrics.edges import EdgeComparison, edge_name
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.overlap import overlap_scores
from ontoloom.metrics.scores import Scores
from ontoloom.metrics.subdomains import schema_scores
from ontoloom.models.model import Model, load

log = logging.getLogger(__name__)


def evaluate(
    *data: Source,
    model: Model | PathLike,
    kg: Knowledge = None,
    given_entities: bool = False,
    on_error: OnError | None = None,
    watch: Watch = iter,
) -> Scores:
    """Score a model's predictions from the raw text. Types that the data does not label are not scored.

    The model is given the labelled entities if `given_entities` says so, if it finds none itself, or if every
    document asks about `pairs`.
    """
    model = model if isinstance(model, Model) else load(model)
    data_sets = DataSets.read(data, on_error)
    by_mentions = model.scores_facts and not data_sets.has_only_relation_types()
    labelled = data_sets.with_entities() if by_mentions else data_sets.with_edges()
    labelled = [document.renamed(model.manifest.aliases) for document in labelled]
    has_offsets = any(entity.mentions for document in labelled for entity in document.entities or ())
    if not labelled or (by_mentions and not has_offsets):
        wanted = "entities with offsets" if by_mentions else "relations or relation types"
        raise InputError(f"The data has no {wanted} to score against. Give a labelled file.")
    if len(labelled) < len(data_sets):
        key = "`entities`" if by_mentions else "`relation_types` or `relations`"
        log.warning("%d documents have no %s, and are not scored.", len(data_sets) - len(labelled), key)

    given_entities |= by_mentions and (model.manifest.method == "rkbert" or all(d.pairs for d in labelled))
    has_triples = has_offsets and any(document.relations for document in labelled)
    predicted = list(watch(model.stream(labelled, kg=opened(kg), given_entities=given_entities, facts=has_triples)))
    scores = Scores(len(labelled))
    if by_mentions:
        scores = Comparison(labelled, predicted, given_entities).scores()
        known = {*model.manifest.config.entity_types, *model.manifest.config.relations}
        _name_unknown(
            model, [name for name in (*scores.mentions.per_type, *scores.relations.per_type) if name not in known]
        )
    elif has_triples and not model.why_no_facts:
        scores = dataclasses.replace(scores, triples=overlap_scores(labelled, predicted))
    return scores if given_entities else _with_edge_scores(scores, labelled, predicted, model)


def _with_edge_scores(
    scores: Scores, labelled: Sequence[Document], predicted: Sequence[Document], model: Model
) -> Scores:
    rows = [row for row, document in enumerate(labelled) if has_edges(document)]
    symmetric = {*model.manifest.config.symmetric, *symmetric_relations(labelled)}
    comparison = EdgeComparison([labelled[row] for row in rows], [predicted[row] for row in rows], symmetric)
    if not (stated := frozenset().union(*comparison.stated)):
        return scores
    if not scores.matching:
        known = {canonical(edge, symmetric) for edge in model.manifest.config.triples}
        _name_unknown(model, [edge_name(edge) for edge in sorted(stated - known)])
    schemas = schema_scores(comparison, model.manifest.noise)
    return dataclasses.replace(scores, relation_types=comparison.score(), schemas=schemas)


def _name_unknown(model: Model, names: Sequence[str]) -> None:
    if names:
        log.warning("%s does not know these types, so their labels count as missed: %s.", model.name, ", ".join(names))
