"""The `evaluate` job."""

import logging

from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.formats.reading import OnError, Source
from ontoloom.jobs.extract import Watch
from ontoloom.jobs.labelled import read_data_sets
from ontoloom.metrics.matching import Comparison
from ontoloom.metrics.scores import Scores
from ontoloom.models.model import Model, load

log = logging.getLogger(__name__)


def evaluate(
    *data: Source,
    model: Model | PathLike,
    on_error: OnError | None = None,
    watch: Watch = iter,
) -> Scores:
    """Score a model's predictions from the raw text. Types that the data does not label are not scored."""
    model = model if isinstance(model, Model) else load(model)
    documents = [document.renamed(model.manifest.aliases) for document in read_data_sets(data, on_error)]
    labelled = [document for document in documents if document.entities is not None]
    if not any(entity.mentions for document in labelled for entity in document.entities or ()):
        raise InputError("The data has no entities with offsets to score against. Give a labelled file.")
    if len(labelled) < len(documents):
        log.warning("%d documents have no `entities`, and are not scored.", len(documents) - len(labelled))
    scores = Comparison(labelled, watch(model.stream(labelled))).scores()
    known = {*model.manifest.config.entity_types, *model.manifest.config.relations}
    if unknown := [name for name in (*scores.mentions.per_type, *scores.relations.per_type) if name not in known]:
        log.warning(
            "%s does not know these types, so their labels count as missed: %s.",
            model.name,
            ", ".join(unknown),
        )
    return scores
