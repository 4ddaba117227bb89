"""A random sample of a corpus, and what its schema may still lack."""

import heapq
import logging
import random
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ontoloom.core.document import Document
from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema
from ontoloom.models.model import Model

log = logging.getLogger(__name__)


@dataclass
class Sample:
    size: int
    seed: int
    among: int = 0
    """How many documents it was drawn from."""

    def __post_init__(self) -> None:
        if self.size < 1:
            raise UsageError(f"A sample of {self.size} documents shows nothing. Ask for 1 or more.")

    def __call__(self, documents: Iterable[Document]) -> list[Document]:
        """In one pass, and with no more than the sample in memory."""
        chance = random.Random(self.seed)

        def ticket(_: Document) -> float:
            self.among += 1
            return chance.random()

        return heapq.nsmallest(self.size, (document for document in documents), ticket)


class Unseen(NamedTuple):
    types: float
    """How many relation types the corpus has beyond the sample's (Chao 1984)."""
    share: float
    """The share of the corpus's statements that are of those types (Good 1953)."""


def unseen(found: Schema, sampled_share: float) -> Unseen:
    """What was seen just once tells how much was not seen at all. Each type counts as far as it is believed."""
    kinds = [
        (kind.count or 0, 1 if kind.confidence is None else kind.confidence)
        for kind in (*found.relation_types, *found.doubtful_relation_types)
    ]
    once, twice = (sum(confidence for count, confidence in kinds if count == times) for times in (1, 2))
    if not once or sampled_share >= 1:
        return Unseen(0, 0)
    # In this form the estimate falls to zero as the sample nears the whole corpus (Chao and Lin 2012).
    types = once**2 / (2 * (twice + 1) + once * sampled_share / (1 - sampled_share))
    return Unseen(types, (1 - sampled_share) * once / sum(count * confidence for count, confidence in kinds))


def report_unseen(sample: Sample, found: Schema, model: Model) -> None:
    if sample.among <= sample.size:
        log.info("The sample is the whole corpus, of %s documents.", f"{sample.among:,}")
    elif not found.relation_types:
        log.info("A sample of %s documents is too small to estimate from. Take a larger one.", f"{sample.size:,}")
    else:
        types, share = unseen(found, sample.size / sample.among)
        log.info(
            "A sample of %s of the %s documents. Still unseen, by estimate: %d relation types, "
            "which make up %.1f%% of what the corpus states.",
            f"{sample.size:,}",
            f"{sample.among:,}",
            min(round(types), len(model.manifest.config.triples) - len(found.relation_types)),
            100 * share,
        )
