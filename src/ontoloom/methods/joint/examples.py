"""Labelled documents as training windows, and those as batches."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ontoloom.core.document import Complete, Document, Entity, Negatives, Relation
from ontoloom.knowledge.guide import Guide
from ontoloom.methods.common.mentions import ENTITY, mention_table, mentions_within
from ontoloom.methods.common.pairs import Pairs, candidate_pairs
from ontoloom.methods.common.windows import InformedWindow, branches_of, informed_windows
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.features import IN_FIRST_END, IN_OTHER_END, Features, is_candidate_span
from ontoloom.runtime.batches import stack
from ontoloom.runtime.tokens import Array, Tokens

_LEAST_MISSED = 0.05
_WORD_DROPOUT = 0.05
_NAME_DROPOUT = 0.15
_MARK_DROPOUT = 0.15
# A model is to work with a graph that lacks names, and with none.
_GRAPH_DROPOUT, _HIT_DROPOUT = 0.2, 0.15


@dataclass(frozen=True)
class Example:
    origin: tuple[int, int]
    """The number of its document, and of its window in that."""
    window: InformedWindow
    false_mentions: Array
    pairs: Pairs
    listed: Mapping[int, float]
    """By index into the flattened `pairs.allowed`, the labelled relations, with the chance that each is true."""
    false: Array
    """The indices of those known to be false."""
    entities_missed: Array
    """Per type, the chance that a true label is not listed in this document."""
    relations_missed: Array

    @property
    def tokens(self) -> Tokens:
        return self.window.tokens

    @property
    def mentions(self) -> Array:
        return self.window.mentions

    def listed_cells(self) -> Array:
        """Shaped as `pairs.allowed`."""
        cells = np.zeros(self.pairs.allowed.shape, np.float32)
        cells.flat[list(self.listed)] = list(self.listed.values())
        return cells


def make_examples(
    documents: Sequence[Document],
    tokenised: Sequence[Tokens],
    guides: Sequence[Guide | None],
    config: JointConfig,
    assumed: float,
) -> list[Example]:
    """The documents must have `complete` spelled out. A relation's score is the chance that it is true.

    Where no document labels a type exhaustively, the share `assumed` of its labels is taken to be missing.
    """
    allowed = config.allowed()
    complete = [document.complete or Complete() for document in documents]
    entities_missed = _missed(
        documents, config.entity_types, [c.entities for c in complete], lambda d: d.entities, assumed
    )
    relations_missed = _missed(
        documents, config.relations, [c.relations for c in complete], lambda d: d.relations, assumed
    )
    relations_missed[[bool(d.pairs) and d.relations is not None for d in documents]] = 0
    examples = []
    for at, (document, tokens, guide) in enumerate(zip(documents, tokenised, guides, strict=True)):
        negatives = document.negatives or Negatives()
        false_mentions = mention_table(tokens, negatives.entities, config.entity_types)
        for number, window in enumerate(informed_windows(document, tokens, config, guide)):
            pairs = candidate_pairs(window.tokens, window.mentions, config, allowed, window.asked)
            examples.append(
                Example(
                    (at, number),
                    window,
                    mentions_within(false_mentions, window.offset, len(window.tokens)),
                    pairs,
                    dict(_cells(pairs, document.relations or (), config)),
                    np.array([cell for cell, _ in _cells(pairs, negatives.relations, config)], np.int64),
                    entities_missed[at],
                    relations_missed[at],
                )
            )
    return examples


def _missed(
    documents: Sequence[Document],
    types: Sequence[str],
    complete: Sequence[Sequence[str]],
    labels_of: Callable[[Document], Sequence[Entity | Relation] | None],
    assumed: float,
) -> Array:
    """[document, type]: 0 where the type is complete, else how much rarer its labels are than where it is.

    This is the label frequency of learning from positive and unlabelled data (Elkan and Noto 2008).
    """
    shape = len(documents), max(len(types), 1)
    is_complete, counts = np.zeros(shape, bool), np.zeros(shape)
    for row, document in enumerate(documents):
        listed = Counter(label.type for label in labels_of(document) or ())
        exhaustive = set(complete[row])
        is_complete[row, : len(types)] = [name in exhaustive for name in types]
        counts[row, : len(types)] = [listed[name] for name in types]
    is_labelled = np.array([[labels_of(document) is not None] for document in documents])
    sizes = np.array([[len(document.text)] for document in documents])
    partial = is_labelled & ~is_complete
    seen, full = (counts * partial).sum(0), (counts * is_complete).sum(0)
    expected = (sizes * partial).sum(0) * full / np.maximum((sizes * is_complete).sum(0), 1)
    rate = np.where(full > 0, np.maximum(1 - seen / (expected + 1), _LEAST_MISSED), assumed)
    return np.select([is_complete, partial & (seen > 0)], [0, rate], 1).astype(np.float32)


def _cells(pairs: Pairs, relations: Iterable[Relation], config: JointConfig) -> Iterator[tuple[int, float]]:
    rows = {(low, high): row for row, (low, high) in enumerate(pairs.entities.tolist())}
    for relation in relations:
        row = rows.get((min(relation.head, relation.tail), max(relation.head, relation.tail)))
        if row is not None and relation.type in config.relations:
            backward = relation.head > relation.tail and relation.type not in config.symmetric
            cell = (2 * row + backward) * len(config.relations) + config.relations.index(relation.type)
            yield cell, 1.0 if relation.score is None else relation.score


def collate(
    examples: Sequence[Example], features: Features, random: np.random.Generator, hides_words: bool = True
) -> dict[str, Array]:
    """The arrays that `JointNetwork` takes. `mask` covers the text, and not its branches."""
    config = features.config
    batch = features([_forgetful(example.window, random) for example in examples])
    sizes = np.array([[len(example.tokens) + 2] for example in examples])
    batch["mask"] = (np.arange(batch["shapes"].shape[1]) < sizes).astype(np.float32)
    dropout = np.zeros_like(batch["mask"])
    spans, span_missed, listed, pair_missed = [], [], [], []
    for row, example in enumerate(examples):
        dropout[row, 1 : len(example.tokens) + 1] = _WORD_DROPOUT
        # Hiding names teaches the network to read their context, as it must for names that it never saw.
        for first, last in example.mentions[:, :2].tolist():
            dropout[row, first + 1 : last + 2] = _NAME_DROPOUT
        table, missed = _span_labels(example, config.width)
        spans.append(np.insert(table, 0, row, 1))
        span_missed.append(missed)
        listed.append(example.listed_cells())
        pair_missed.append(np.broadcast_to(example.relations_missed, example.pairs.allowed.shape).copy())
        pair_missed[-1].flat[example.false] = 0
    # Such a model is also to find entities itself, and to classify all the pairs of a text in one pass.
    if config.marks_ends:
        batch["marks"][random.random(len(examples)) < _MARK_DROPOUT, :, IN_FIRST_END : IN_OTHER_END + 1] = 0
    batch["vectors"][random.random(dropout.shape) < hides_words * dropout] = 0
    mentions = stack([e.mentions for e in examples])
    for row, example in enumerate(examples):
        mentions[row, len(example.mentions) :, ENTITY] = -1
    return batch | {
        "spans": np.concatenate(spans),
        "span_missed": np.concatenate(span_missed),
        "mentions": mentions,
        "rows": stack([e.pairs.rows for e in examples]),
        "slots": stack([e.pairs.slots for e in examples]),
        "allowed": stack([e.pairs.allowed for e in examples]),
        "listed": stack(listed),
        "pair_missed": stack(pair_missed),
    }


def _forgetful(window: InformedWindow, random: np.random.Generator) -> InformedWindow:
    if not window.hits:
        return window
    rate = 1 if random.random() < _GRAPH_DROPOUT else _HIT_DROPOUT
    # A name that a graph lacks is missing each time that it occurs.
    kept = {concepts: random.random() >= rate for concepts in dict.fromkeys(hit.concepts for hit in window.hits)}
    hits = [hit for hit in window.hits if kept[hit.concepts]]
    return replace(window, hits=hits, branches=branches_of(hits, len(window.tokens)))


def _span_labels(example: Example, widths: int) -> tuple[Array, Array]:
    """Each candidate span as (first token, width, 1 + type or 0), and its chance per type of being missed."""
    firsts = np.arange(len(example.tokens))[:, None]
    first, width = np.nonzero(is_candidate_span(example.tokens, firsts, firsts + np.arange(widths)))
    labels = np.zeros((len(firsts), widths), np.int64)
    missed = np.tile(example.entities_missed, (len(firsts), widths, 1))
    for start, end, kind, _ in example.mentions.tolist():
        labels[start, end - start : end - start + 1] = kind + 1
    for start, end, kind, _ in example.false_mentions.tolist():
        missed[start, end - start : end - start + 1, kind] = 0
    return np.stack([first, width, labels[first, width]], 1), missed[first, width]
