"""Candidate relation types: the wording that keeps standing between terms of two types, grouped by meaning."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ontoloom.core.schema import EXAMPLES, RelationType, as_example
from ontoloom.runtime.tokens import Array
from ontoloom.training.terms.embedding import Embedder
from ontoloom.training.terms.kinds import MOST_TYPES, NUMBER, Kind
from ontoloom.training.terms.table import Terms

_WORDING = re.compile(r"[ -]((?:[^\W\d_]+ ){1,5})")
_FILLERS = {"a", "an", "the", "is", "are", "was", "were", "be", "been", "has", "have", "had", "then", "also"}
# These list things, or open another clause.
_CONJUNCTIONS = {"and", "or", "but", "that", "which", "while", "when", "than", "versus", "vs"}
_MOST_CHARACTERS, _LEAST_COUNT, _SAME_MEANING = 60, 3, 0.7


class _Link(NamedTuple):
    head: int
    tail: int
    """Rows of the phrases."""


def find_links(terms: Terms, kinds: Sequence[Kind], embedder: Embedder) -> list[RelationType]:
    """The most telling: those that are frequent, join many different terms, and seldom join other types."""
    owner = np.full(len(terms.names), -1)
    for number, kind in enumerate(kinds):
        owner[kind.members] = number
    found: dict[tuple[int, int], dict[str, list[_Link]]] = {}
    for wording, link in _links(terms, owner[terms.phrases.term] >= 0):
        head, tail = owner[terms.phrases.term[[*link]]].tolist()
        # What follows a number is its unit.
        if kinds[head].type.name != NUMBER:
            found.setdefault((head, tail), {}).setdefault(wording, []).append(link)
    uses = Counter[str]()
    for own in found.values():
        uses.update({wording: len(links) for wording, links in own.items()})
    meanings = dict(zip(uses, embedder.meanings(list(uses)), strict=True)) if uses else {}

    proposed = []
    for (head, tail), own in found.items():
        groups: dict[str, list[_Link]] = {}
        for wording in sorted(own, key=lambda wording: -len(own[wording])):
            leader = next((other for other in groups if meanings[other] @ meanings[wording] >= _SAME_MEANING), wording)
            groups.setdefault(leader, []).extend(own[wording])
        for wording, links in groups.items():
            if (variety := len({(*terms.phrases.term[[*link]],) for link in links})) >= _LEAST_COUNT:
                ends = kinds[head].type.name, kinds[tail].type.name
                examples = tuple(dict.fromkeys(_sentence(terms, one, embedder) for one in links[: 2 * EXAMPLES]))
                relation = RelationType(ends[0], wording, ends[1], len(links), examples=examples[:EXAMPLES])
                proposed.append((variety * len(own[wording]) / uses[wording], relation))
    return [kind for _, kind in sorted(proposed, key=lambda item: -item[0])[:MOST_TYPES]]


def _links(terms: Terms, is_typed: Array) -> Iterator[tuple[str, _Link]]:
    phrases, rows = terms.phrases, list[int]()
    for row in np.flatnonzero(is_typed).tolist():
        # Of the phrases that start at one word, the longest comes last.
        if rows and phrases.first[row] == phrases.first[rows[-1]]:
            rows[-1] = row
        elif not rows or phrases.first[row] > phrases.last[rows[-1]]:
            rows.append(row)
    for at, head in enumerate(rows):
        text, start = terms.texts[phrases.passage[head]], phrases.end[head]
        # The verb between two terms may itself be a term.
        for tail in rows[at + 1 : at + 3]:
            is_near = phrases.passage[tail] == phrases.passage[head] and phrases.start[tail] - start <= _MOST_CHARACTERS
            if is_near and (between := _WORDING.fullmatch(text, start, phrases.start[tail])):
                words = [word for word in between[1].lower().split() if word not in _FILLERS]
                if words and _CONJUNCTIONS.isdisjoint(words) and len({*words} - ENGLISH_STOP_WORDS) <= 1:
                    yield " ".join(words), _Link(head, tail)


def _sentence(terms: Terms, link: _Link, embedder: Embedder) -> str:
    text = terms.texts[terms.phrases.passage[link.head]]
    tokens = embedder.vocabulary.tokenizer(text)
    first, last = tokens.sentences[tokens.ends.searchsorted(terms.phrases.start[[*link]], "right")].tolist()
    return as_example(text[slice(*tokens.sentence_span(first, last))])
