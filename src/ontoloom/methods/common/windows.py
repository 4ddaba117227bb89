"""A document's windows, with what the user supplies for each: entities, pairs, and knowledge."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ontoloom.core.document import Document
from ontoloom.knowledge.guide import Guide, Hit, hits_within
from ontoloom.knowledge.trees import Branch, fitting
from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.common.mentions import mention_table, mentions_within
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.runtime.windows import Window, cut_windows


@dataclass(frozen=True)
class InformedWindow(Window):
    mentions: Array
    """Those of the document's entities."""
    asked: Collection[tuple[int, int]]
    hits: Sequence[Hit]
    branches: Sequence[Branch]

    @property
    def size(self) -> int:
        return len(self.tokens) + sum(len(branch.ids) for branch in self.branches)


def informed_windows(
    document: Document, tokens: Tokens, config: FactsConfig, guide: Guide | None
) -> Iterator[InformedWindow]:
    mentions = mention_table(tokens, document.entities or (), config.entity_types)
    hits, asked = guide.hits(document.text, tokens) if guide else [], frozenset(document.pairs)
    # A pair that is asked about gets an answer even if a full stop lies between its ends.
    for window in cut_windows(tokens, config.window, config.by_sentence and not asked):
        place = window.offset, len(window.tokens)
        own = hits_within(hits, *place)
        inside, branches = mentions_within(mentions, *place), branches_of(own, len(window.tokens))
        yield InformedWindow(window.tokens, window.offset, window.owned, inside, asked, own, branches)


def branches_of(hits: Sequence[Hit], text_tokens: int) -> list[Branch]:
    return fitting([[Branch(hit.first, hit.last, *offer) for offer in hit.offers] for hit in hits], text_tokens)
