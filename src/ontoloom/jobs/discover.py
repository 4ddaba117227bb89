"""The `schema --discover` job: a schema from a corpus's own terms, with no model that knows its types."""

import logging
from pathlib import Path

from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source, read_some
from ontoloom.jobs.sampling import Sample
from ontoloom.jobs.schema import save_schema
from ontoloom.jobs.train import require_training
from ontoloom.training.weak.passages import sampled

log = logging.getLogger(__name__)

WORDS = 200_000
"""More text finds the same types, and takes longer."""


def discover_schema(
    *sources: Source,
    output: PathLike | None = None,
    sample: int | None = None,
    seed: int = 0,
    device: str = "cpu",
    on_error: OnError | None = None,
) -> Schema:
    """Candidate types to rename, merge and prune; saved too if `output` is given. Counts are of the text looked at."""
    if seed < 0:
        raise UsageError(f"The seed is {seed}. Use 0 or more.")
    require_training("Discovery")
    documents = read_some(sources, on_error, [] if output is None else [output])
    passages = sampled(documents if sample is None else Sample(sample, seed)(documents), WORDS, seed)

    from ontoloom.methods.common.network import chosen_device
    from ontoloom.training.encoders import check_script
    from ontoloom.training.terms.embedding import Embedder
    from ontoloom.training.terms.kinds import LEAST_COUNT, find_kinds
    from ontoloom.training.terms.links import find_links
    from ontoloom.training.terms.table import find_terms

    log.info("Finding the terms of %s passages, and grouping them.", f"{len(passages):,}")
    embedder = Embedder(None, chosen_device(device))
    try:
        check_script(embedder.encoder, passages)
    except InputError as error:
        # Its advice is to choose another encoder, which only training can.
        raise InputError(
            "Discovery reads English, and these texts are in another script. Write the schema yourself, and learn it "
            "with `ontoloom train --schema --teacher` and an --encoder that reads them."
        ) from error
    terms = find_terms(passages, embedder, LEAST_COUNT)
    kinds = find_kinds(terms, seed)
    schema = Schema(tuple(kind.type for kind in kinds), tuple(find_links(terms, kinds, embedder)))
    log.info(
        "%d entity types and %d relation types are proposed. Rename, merge and prune them, then run: "
        "ontoloom build TEXTS --schema FILE --learn",
        *map(len, (schema.entity_types, schema.relation_types)),
    )
    if output is not None:
        save_schema(schema, Path(output))
    return schema
