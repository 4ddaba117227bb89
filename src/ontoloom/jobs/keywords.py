"""Coarse labels from tagged entities and keywords: the recipe of PubMed-DU (Christofidellis et al. 2020)."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import sentencex

from ontoloom.core.document import Document, Span, Triple
from ontoloom.core.errors import InputError
from ontoloom.core.files import PathLike
from ontoloom.formats.keywords import Keywords, read_keywords
from ontoloom.runtime.parsing import Parse, Parser, load_parser

log = logging.getLogger(__name__)

RELATION = "to"
MAX_SENTENCE_CHARACTERS, MAX_SENTENCE_MENTIONS = 5_000, 200


class _Mention(NamedTuple):
    span: Span
    type: str
    entity: int


def label_by_keywords(documents: Iterable[Document], keywords: PathLike) -> Iterator[Document]:
    """Each sentence as a document, with `x.to.y` where a keyword lies on the path between an x and a y."""
    return _labelled(documents, read_keywords(Path(keywords)), load_parser())


def _labelled(documents: Iterable[Document], keywords: Keywords, parser: Parser) -> Iterator[Document]:
    tagged: set[str] = set()
    counts: Counter[bool] = Counter()
    for document in documents:
        if document.entities is None:
            raise InputError(f"{document.id}: no entities are tagged. Give a PubTator file, or what `extract` wrote.")
        tagged.update(entity.type for entity in document.entities)
        for sentence in _sentences(document, keywords, parser):
            counts[bool(sentence.relation_types)] += 1
            yield sentence
    if absent := sorted({name for pair in keywords for name in pair} - tagged):
        log.warning(
            "No entity has the type %s. The data has %s.", ", ".join(absent), ", ".join(sorted(tagged)) or "none"
        )
    log.info("%d of %d sentences have a relation type.", counts[True], counts.total())


def _sentences(document: Document, keywords: Keywords, parser: Parser) -> Iterator[Document]:
    sentences = list(_split(document))
    hopeful = [number for number, (_, mentions) in enumerate(sentences) if any(_pairs(mentions, keywords))]
    parses = dict(zip(hopeful, parser(sentences[number][0] for number in hopeful), strict=True))
    for number, (text, mentions) in enumerate(sentences):
        edges = sorted(set(_edges(text, mentions, parses[number], keywords))) if number in parses else []
        yield Document(
            text, f"{document.id}:{number + 1}", relation_types=edges, symmetric=(RELATION,), meta=document.meta
        )


def _split(document: Document) -> Iterator[tuple[str, list[_Mention]]]:
    """The sentences, with their mentions at offsets of their own. No sentence ends inside a mention."""
    entities = enumerate(document.entities or ())
    waiting = sorted((_Mention(span, e.type, at) for at, e in entities for span in e.mentions), reverse=True)
    cuts = [sentence["start_index"] for sentence in sentencex.get_sentence_boundaries("en", document.text)]
    start, own = 0, []
    for end in (*cuts[1:], len(document.text)):
        while waiting and waiting[-1].span[0] < end:
            own.append(waiting.pop())
        if any(mention.span[1] > end for mention in own):
            continue
        if len(own) > 1 and (end - start > MAX_SENTENCE_CHARACTERS or len(own) > MAX_SENTENCE_MENTIONS):
            raise InputError(
                f"{document.id}, offset {start}: a sentence of over {MAX_SENTENCE_CHARACTERS:,} characters "
                f"or {MAX_SENTENCE_MENTIONS} mentions. Split it."
            )
        if text := document.text[start:end].rstrip():
            yield text, [m._replace(span=(m.span[0] - start, m.span[1] - start)) for m in own]
        start, own = end, []


def _pairs(mentions: list[_Mention], keywords: Keywords) -> Iterator[tuple[_Mention, _Mention]]:
    for one, other in combinations(sorted(mentions, key=lambda mention: mention.type), 2):
        if one.entity != other.entity and (one.type, other.type) in keywords:
            yield one, other


def _edges(text: str, mentions: list[_Mention], parse: Parse, keywords: Keywords) -> Iterator[Triple]:
    climbs = {mention: _climb(parse, mention.span) for mention in mentions}
    for one, other in _pairs(mentions, keywords):
        up, down = climbs[one], climbs[other]
        # With no word above both, the parser has taken them for parts of two sentences.
        if (top := next((word for word in up if word in down), None)) is None:
            continue
        for word in (*up[: up.index(top) + 1], *down[: down.index(top)]):
            start, end = parse.starts[word], parse.ends[word]
            is_named = any(first <= start and end <= last for first, last in (one.span, other.span))
            if not is_named and keywords[one.type, other.type] & {text[start:end].lower(), parse.lemmas[word]}:
                yield one.type, RELATION, other.type


def _climb(parse: Parse, span: Span) -> list[int]:
    """From a mention's highest word up to its sentence's root."""
    climbs = []
    for word in np.flatnonzero((parse.starts < span[1]) & (parse.ends > span[0])).tolist():
        climb = [word]
        while parse.parents[climb[-1]] != climb[-1]:
            climb.append(int(parse.parents[climb[-1]]))
        climbs.append(climb)
    return min(reversed(climbs), key=len, default=[])
