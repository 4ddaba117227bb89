"""What a user should know about labelled data before a model is trained on it. It needs no encoder and no PyTorch."""

import logging
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise

import tokenizers

from ontoloom.core.document import Complete, Document, Entity, Negatives, Relation, Span
from ontoloom.core.edges import edges_of, symmetric_relations
from ontoloom.core.names import is_whole_words
from ontoloom.methods.common.mentions import FIRST, LAST, mention_table
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.features import is_candidate_span
from ontoloom.methods.joint.survey import survey
from ontoloom.metrics.edges import edge_name
from ontoloom.runtime.tokens import Tokenizer, Tokens
from ontoloom.training.data import FACT_METHODS

log = logging.getLogger(__name__)

_MOST_NAMED = 12
_FEW_LABELS = 5
_WINDOW = 510

_Label = tuple[Hashable, Hashable]
"""What a document must label exhaustively to deny it by leaving it out, and the label itself."""


def check_data(train: Sequence[Document], dev: Sequence[Document], method: str) -> None:
    """Logs the counts per type, and warns of what will cost accuracy or flatter the scores on dev."""
    has_spans = method in FACT_METHODS
    log.info("Data: %s documents to learn from, and %s in dev.", f"{len(train):,}", f"{len(dev):,}")
    both = [*train, *dev]
    symmetric = symmetric_relations(both)
    if has_spans:
        _show_counts("Mentions", _mention_types(train), _mention_types(dev))
        _show_counts("Relations", _relation_types(train), _relation_types(dev))
        for reason, places in _dropped(train, finds_mentions=method == "joint").items():
            log.warning("%s: %s, as in %s.", reason, f"{len(places):,}", _named(places[0]))
    else:
        _show_counts("Relation types", _edge_types(train, symmetric), _edge_types(dev, symmetric))
    if clashes := list(_contradictions(both, symmetric, has_spans)):
        log.warning(
            "Texts that are labelled in two ways: %s, as in %s and %s. Keep one version of each.",
            f"{len(clashes):,}",
            *map(_named, clashes[0]),
        )
    seen = set(map(_wording, train))
    if shared := [document for document in dev if _wording(document) in seen]:
        log.warning(
            "Dev documents whose text is in the training data too: %s of %s, as in %s. They flatter the scores on dev.",
            f"{len(shared):,}",
            f"{len(dev):,}",
            _named(shared[0]),
        )


def _named(document: Document) -> str:
    return document.id or repr(document.text[:40])


def _wording(document: Document) -> str:
    return "".join(document.text.casefold().split())


def _mention_types(documents: Iterable[Document]) -> Counter[str]:
    return Counter(entity.type for d in documents for entity in d.entities or () for _ in entity.mentions)


def _relation_types(documents: Iterable[Document]) -> Counter[str]:
    return Counter(relation.type for document in documents for relation in document.relations or ())


def _edge_types(documents: Iterable[Document], symmetric: set[str]) -> Counter[str]:
    return Counter(edge_name(edge) for document in documents for edge in edges_of(document, symmetric))


def _show_counts(title: str, train: Counter[str], dev: Counter[str]) -> None:
    log.info("%s: %s.", title, _listed(train) or "none")
    if rare := Counter({kind: count for kind, count in train.items() if count < _FEW_LABELS}):
        log.warning("%s with under %d labels, too few to learn well: %s.", title, _FEW_LABELS, _listed(rare))
    if unseen := Counter({kind: count for kind, count in dev.items() if kind not in train}):
        log.warning("%s that only dev has, so they count as missed: %s.", title, _listed(unseen))


def _listed(counts: Counter[str]) -> str:
    named = ", ".join(f"{kind} {count:,}" for kind, count in counts.most_common(_MOST_NAMED))
    return named if len(counts) <= _MOST_NAMED else f"{named}, and {len(counts) - _MOST_NAMED:,} more"


def _dropped(documents: Sequence[Document], finds_mentions: bool) -> dict[str, list[Document]]:
    """By reason, the document of each label that cannot be learned as it stands."""
    found = [(reason, document) for document in documents for reason in _unusable_links(document)]
    if finds_mentions:
        tokenised = list(map(_word_tokenizer(), (document.text for document in documents)))
        config = survey(documents, tokenised, _WINDOW)
        for document, words in zip(documents, tokenised, strict=True):
            found += [(reason, document) for reason in _unusable_spans(document, words, config)]
    by_reason: dict[str, list[Document]] = {}
    for reason, document in found:
        by_reason.setdefault(reason, []).append(document)
    return by_reason


def _word_tokenizer() -> Tokenizer:
    """Stands in for the encoder's, which may split a word further but never joins two."""
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"word": 0}, unk_token="word"))
    tokenizer.normalizer = tokenizers.normalizers.BertNormalizer(lowercase=False)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("word", 0), ("word", 0))
    return Tokenizer(tokenizer.to_str())


def _unusable_links(document: Document) -> Iterator[str]:
    entities = document.entities or []
    yield from ("Entities without mentions, which teach nothing" for entity in entities if not entity.mentions)
    for relation in document.relations or ():
        if not (entities[relation.head].mentions and entities[relation.tail].mentions):
            yield "Relations of entities without mentions, which teach nothing"
        elif relation.head == relation.tail:
            yield "Relations of an entity with itself, which teach nothing"


def _unusable_spans(document: Document, words: Tokens, config: JointConfig) -> Iterator[str]:
    entities = document.entities or []
    spans = [span for entity in entities for span in entity.mentions]
    for span in spans:
        if not is_whole_words(document.text, *span):
            yield "Mentions that cut a word, and are widened to all of it"
    table = mention_table(words, entities, config.entity_types)
    yield from ["Mentions that hold no word, which teach nothing"] * (len(spans) - len(table))
    for is_candidate, width in zip(
        is_candidate_span(words, table[:, FIRST], table[:, LAST]).tolist(),
        (table[:, LAST] - table[:, FIRST]).tolist(),
        strict=True,
    ):
        if not is_candidate:
            yield "Mentions that run across paragraphs, which cannot be found"
        elif width >= config.width:
            yield "Mentions that are far longer than the rest, which cannot be found"
    for one, other in pairwise(sorted({(first, last, kind) for first, last, kind, _ in table.tolist()})):
        if one[:2] == other[:2]:
            yield "Spans with a second type, of which one is learned"
        elif other[0] <= one[1] and not config.nested:
            yield "Mentions that overlap another, too rare for nesting to be learned"


def _contradictions(
    documents: Iterable[Document], symmetric: set[str], has_spans: bool
) -> Iterator[tuple[Document, Document]]:
    """For each text, one copy that has a label and one that denies it."""
    by_text: dict[str, list[Document]] = {}
    for document in documents:
        by_text.setdefault(document.text, []).append(document)
    for copies in by_text.values():
        if len(copies) > 1 and (clash := _clash(copies, symmetric, has_spans)):
            yield clash


def _clash(copies: Sequence[Document], symmetric: set[str], has_spans: bool) -> tuple[Document, Document] | None:
    holders: dict[Hashable, dict[Hashable, Document]] = {}
    claims = [_span_claims(d, symmetric) if has_spans else _edge_claims(d, symmetric) for d in copies]
    for document, (_, listed, _) in zip(copies, claims, strict=True):
        for scope, label in listed:
            holders.setdefault(scope, {}).setdefault(label, document)
    for document, (scopes, listed, denied) in zip(copies, claims, strict=True):
        # The search ends at the first label that is missing, so it costs no more than the copy's own labels.
        missing = (d for s in scopes for label, d in holders.get(s, {}).items() if (s, label) not in listed)
        refuted = (holders[scope][label] for scope, label in denied if label in holders.get(scope, ()))
        if holder := next(missing, None) or next(refuted, None):
            return holder, document
    return None


def _edge_claims(document: Document, symmetric: set[str]) -> tuple[set[Hashable], set[_Label], set[_Label]]:
    listed: set[_Label] = {(edge[1], edge) for edge in edges_of(document, symmetric)}
    return set((document.complete or Complete()).relations), listed, set()


def _span_claims(document: Document, symmetric: set[str]) -> tuple[set[Hashable], set[_Label], set[_Label]]:
    """The scopes that a document labels exhaustively, the labels that it lists, and those that it denies."""
    ends: list[frozenset[Span] | str] = [frozenset(e.mentions) or e.name for e in document.entities or ()]

    def labels(entities: Iterable[Entity], relations: Iterable[Relation]) -> set[_Label]:
        found: set[_Label] = {(("entity", entity.type), span) for entity in entities for span in entity.mentions}
        for relation in relations:
            pair = ends[relation.head], ends[relation.tail]
            for own in (pair, pair[::-1]) if relation.type in symmetric else (pair,):
                found |= {(("relation", relation.type), own), (own, relation.type)}
        return found

    complete, negatives = document.complete or Complete(), document.negatives or Negatives()
    scopes: set[Hashable] = {("entity", kind) for kind in complete.entities}
    if not document.pairs:
        scopes |= {("relation", kind) for kind in complete.relations}
    elif document.relations is not None:
        scopes |= {(ends[head], ends[tail]) for head, tail in document.pairs}
    listed = labels(document.entities or (), document.relations or ())
    return scopes, listed, labels(negatives.entities, negatives.relations)
