"""Triples from attention, with no entity labels (Christofidellis et al. 2020, appendix).

Shapes: H attention heads, L tokens, W words of the parse, C noun chunks.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document, Entity, Relation, Span, Triple
from ontoloom.core.names import name_key
from ontoloom.methods.coarse.config import Grounding
from ontoloom.runtime.parsing import Parse, Parser
from ontoloom.runtime.pipeline import Passage
from ontoloom.runtime.tokens import Array, Tokens
from ontoloom.runtime.windows import Window


class Attended(NamedTuple):
    """A relation type that a window states, with its attention [H, L]."""

    type: Triple
    score: float
    weights: Array


class Candidate(NamedTuple):
    """A noun chunk that could be an entity. Its `kind`, and its main `word` with that, are clues to its type."""

    span: Span
    sentence: Span
    name: str
    kind: str
    word: str


class Scene(NamedTuple):
    """A window's candidates, and each of its relation types with the weights [H, C] of those."""

    candidates: list[Candidate]
    types: list[Attended]


class Link(NamedTuple):
    head: Candidate
    tail: Candidate
    type: Triple
    score: float


def followed(weights: Array, grounding: Grounding | None) -> Array:
    """The chosen head's row of `weights`."""
    return weights.mean(0) if grounding is None or grounding.head is None else weights[grounding.head]


def chunk_weights(attention: Array, parse: Parse) -> Array:
    """From words [H, W] to noun chunks [H, C].

    A word weighs twice its own attention plus that of its neighbours in the parse. A chunk weighs the sum of its
    words, and those that are no stop words count twice.
    """
    children = np.flatnonzero(parse.parents != np.arange(len(parse.parents)))
    neighbours = np.zeros((len(parse.parents),) * 2)
    neighbours[children, parse.parents[children]] = neighbours[parse.parents[children], children] = 1
    words = (2 * attention + attention @ neighbours) * np.where(parse.is_stop_word, 1, 2)
    totals = np.pad(words.cumsum(1), ((0, 0), (1, 0)))
    return totals[:, [chunk.stop for chunk in parse.chunks]] - totals[:, [chunk.first for chunk in parse.chunks]]


def scenes(windows: Sequence[tuple[Passage[Window], list[Attended]]], parser: Parser) -> Iterator[Scene]:
    texts = (_as_read(passage) for passage, _ in windows)
    for (passage, types), parse in zip(windows, parser(texts), strict=True):
        tokens = passage.window.tokens
        word_of_token = np.searchsorted(parse.starts, tokens.starts - tokens.starts[0], "right") - 1
        to_words = word_of_token[:, None] == np.arange(len(parse.starts))
        candidates = dict(_candidates(passage, parse))
        yield Scene(
            list(candidates.values()),
            [one._replace(weights=chunk_weights(one.weights @ to_words, parse)[:, [*candidates]]) for one in types],
        )


def _as_read(passage: Passage[Window]) -> str:
    """The window's text, blank between its tokens: a run of emoji is no token here, but thousands to the parser."""
    tokens = passage.window.tokens
    pieces, done = [], int(tokens.starts[0])
    for start, end in zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True):
        pieces += [" " * (start - done), passage.text[max(start, done) : end]]
        done = max(done, end)
    return "".join(pieces)


def _candidates(passage: Passage[Window], parse: Parse) -> Iterator[tuple[int, Candidate]]:
    tokens = passage.window.tokens
    for number, (first, _, root) in enumerate(parse.chunks):
        # "He" names nothing, and in "the minister Abel Caballero" only the last two words do.
        if parse.kinds[root] == "PRON":
            continue
        first, last = parse.names[root] or (first, root)
        while first < root and parse.is_function_word[first]:
            first += 1
        span = int(tokens.starts[0] + parse.starts[first]), int(tokens.starts[0] + parse.ends[last])
        is_read = all(span[1] <= unread.span[0] or unread.span[1] <= span[0] for unread in passage.unread)
        if is_read and (name := " ".join(passage.text[slice(*span)].split())):
            kind = parse.kinds[root]
            yield number, Candidate(span, _sentence(tokens, span), name, kind, f"{kind} {parse.lemmas[root]}")


def _sentence(tokens: Tokens, span: Span) -> Span:
    first, last = tokens.sentences[np.searchsorted(tokens.starts, (span[0], span[1] - 1), "right") - 1]
    return tokens.sentence_span(first, last)


def pair_shares(candidates: Sequence[Candidate], found: Attended, grounding: Grounding) -> Array:
    """How the relation type is shared out among pairs of candidates; all zero if no two of them differ.

    With no affinities, the largest share is that of the two heaviest chunks.
    """
    weights = followed(found.weights, grounding).clip(1e-12)
    heads, tails = (weights * [_fit([one.kind], end, grounding) for one in candidates] for end in found.type[::2])
    names = np.array([name_key(one.name) for one in candidates], str)
    shares = np.triu(np.outer(heads, tails) + np.outer(tails, heads)) * (names[:, None] != names)
    return shares / (shares.sum() or 1)


def _fit(clues: Sequence[str], entity_type: str, grounding: Grounding) -> float:
    known = grounding.affinities.get(entity_type, {})
    return next((known[clue] for clue in (*clues, "") if clue in known), 1.0)


def links(scene: Scene, grounding: Grounding) -> Iterator[Link]:
    """A triple for each relation type. Where nothing tells head from tail, the head is the first in the text."""
    for found in scene.types:
        if (shares := pair_shares(scene.candidates, found, grounding)).any():
            pair = [scene.candidates[at] for at in divmod(int(shares.argmax()), len(shares))]
            # Words mislead in choosing the ends, as any word of the topic has an affinity, but tell them apart well.
            (a, b), (c, d) = ([_fit([one.word, one.kind], end, grounding) for end in found.type[::2]] for one in pair)
            head, tail = pair if a * d >= b * c else pair[::-1]
            yield Link(head, tail, found.type, round(found.score * float(shares.max()), 4))


def with_links(document: Document, found: Iterable[Link]) -> Document:
    """The document with the links as its relations, and their ends as its entities."""
    ordered = sorted(found, key=lambda link: -link.score)
    ends = [end for link in ordered for end in zip((link.head, link.tail), link.type[::2], strict=True)]
    groups: dict[tuple[str, str], dict[Span, str]] = {}
    for candidate, kind in sorted(ends):
        groups.setdefault((kind, name_key(candidate.name)), {})[candidate.span] = candidate.name
    places = {
        (kind, span): (entity, mention)
        for entity, ((kind, _), mentions) in enumerate(groups.items())
        for mention, span in enumerate(mentions)
    }
    relations: dict[tuple[int, int, str], Relation] = {}
    for head, tail, (head_type, name, tail_type), score in ordered:
        symmetric = name in document.symmetric
        pair = places[head_type, head.span], places[tail_type, tail.span]
        (one, one_mention), (other, other_mention) = sorted(pair) if symmetric else pair
        evidence = tuple(sorted({head.sentence, tail.sentence}))
        relation = Relation(one, other, name, score, evidence, one_mention, other_mention, symmetric=symmetric)
        relations.setdefault((one, other, name), relation)
    entities = [Entity(kind, next(iter(own.values())), tuple(own)) for (kind, _), own in groups.items()]
    return replace(document, entities=entities, relations=[relations[key] for key in sorted(relations)])
