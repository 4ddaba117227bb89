"""The `evaluate` job."""

import dataclasses
import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ontoloom.core.document import Document
from ontoloom.core.edges import canonical, has_edges, symmetric_relations
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source
from ontoloom.jobs.extract import Watch
from ontoloom.jobs.labelled import DataSets
from ontoloom.knowledge.graph import Knowledge, opened
from ontoloom.methods.common.config import FactsConfig
from ontoloom.metrics.edges import EdgeComparison, edge_name
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.mistakes import Subject
from ontoloom.metrics.overlap import overlap_scores
from ontoloom.metrics.scores import Scores
from ontoloom.metrics.subdomains import schema_scores
from ontoloom.models import unread
from ontoloom.models.model import Model, load
from ontoloom.report.evaluation import check_page, write_evaluation
from ontoloom.report.evaluation_charts import THRESHOLDS

log = logging.getLogger(__name__)


def evaluate(
    *data: Source,
    model: Model | PathLike,
    kg: Knowledge = None,
    precision: float | None = None,
    given_entities: bool = False,
    report: PathLike | None = None,
    device: str = "cpu",
    on_error: OnError | None = None,
    watch: Watch = iter,
) -> Scores:
    """Score a model's predictions from the raw text. Types that the data does not label are not scored.

    The model is given the labelled entities if `given_entities` says so, if it finds none itself, or if every
    document asks about `pairs`. `report` names an HTML page to write, with the confusions, curves and worst errors.
    """
    if report is not None:
        check_page(Path(report))
    model = (model if isinstance(model, Model) else load(model, device)).at_precision(precision)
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
    graph = opened(kg)
    predicted = list(watch(model.stream(labelled, kg=graph, given_entities=given_entities, facts=has_triples)))
    scores = Scores(len(labelled))
    if by_mentions:
        comparison = Comparison(labelled, predicted, given_entities)
        scores = comparison.scores()
        known = {*model.manifest.config.entity_types, *model.manifest.config.relations}
        _name_unknown(
            model, [name for name in (*scores.mentions.per_type, *scores.relations.per_type) if name not in known]
        )
    elif has_triples and not model.why_no_facts:
        scores = dataclasses.replace(scores, triples=overlap_scores(labelled, predicted))
    edges = _compare_edges(labelled, predicted, model)
    if not given_entities:
        scores = _with_edge_scores(scores, edges, model)
    if report is None:
        return scores

    # Scores are rounded and votes compete, so filtering this reading would not give exactly the one above.
    eager, threshold = _eager(model, given_entities and all(document.pairs for document in labelled))
    with _unread_said_once():
        generous = list(watch(eager.stream(labelled, kg=graph, given_entities=given_entities, facts=False)))
    if by_mentions:
        subjects = [
            Subject.of_mentions(comparison, labelled, predicted),
            Subject.of_relations(comparison, labelled, predicted, Comparison(labelled, generous, given_entities)),
        ]
    else:
        subjects = [Subject.of_edges(edges, labelled, predicted, _compare_edges(labelled, generous, model))]
    names = [Path(source).name for source in data if isinstance(source, str | os.PathLike)]
    write_evaluation(Path(report), model, names, scores, subjects, threshold)
    return scores


def _eager(model: Model, is_asked: bool) -> tuple[Model, float]:
    """The model at a low threshold, and the threshold that it applies to this data by itself."""
    config = model.manifest.config
    if isinstance(config, FactsConfig):
        own = 0.0 if config.always_related and is_asked else config.relation_threshold
        return model.configured(relation_threshold=min(config.relation_threshold, THRESHOLDS[0])), own
    return model.configured(threshold=min(config.threshold, THRESHOLDS[0])), config.threshold


@contextmanager
def _unread_said_once() -> Iterator[None]:
    """The first reading has named each passage in a foreign language."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    unread.log.addFilter(drop)
    try:
        yield
    finally:
        unread.log.removeFilter(drop)


def _compare_edges(labelled: Sequence[Document], predicted: Sequence[Document], model: Model) -> EdgeComparison:
    rows = [row for row, document in enumerate(labelled) if has_edges(document)]
    symmetric = {*model.manifest.config.symmetric, *symmetric_relations(labelled)}
    return EdgeComparison([labelled[row] for row in rows], [predicted[row] for row in rows], symmetric)


def _with_edge_scores(scores: Scores, comparison: EdgeComparison, model: Model) -> Scores:
    if not (stated := frozenset().union(*comparison.stated)):
        return scores
    if not scores.matching:
        known = {canonical(edge, comparison.symmetric) for edge in model.manifest.config.triples}
        _name_unknown(model, [edge_name(edge) for edge in sorted(stated - known)])
    schemas = schema_scores(comparison, model.manifest.noise)
    return dataclasses.replace(scores, relation_types=comparison.score(), schemas=schemas)


def _name_unknown(model: Model, names: Sequence[str]) -> None:
    if names:
        log.warning("%s does not know these types, so their labels count as missed: %s.", model.name, ", ".join(names))
