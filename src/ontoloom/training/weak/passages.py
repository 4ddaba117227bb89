"""The passages of a corpus to learn from, and those to hold out. None of this needs PyTorch, so it fails at once."""

import heapq
import logging
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from statistics import median

import sentencex

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.core.schema import as_example
from ontoloom.knowledge.alignment import Aligner, Listed, Named
from ontoloom.knowledge.graph import KnowledgeGraph
from ontoloom.knowledge.words import WORD

log = logging.getLogger(__name__)

MIN_FACTS = 10
"""A relation with fewer of its facts in the texts is not learned."""

# What two laptop cores get through with the default model. By the clock, a seed would not give the same model twice.
TOKENS_A_MINUTE, WORDS_A_MINUTE = 100_000, 15_000
# An abstract stays whole.
_MAX_WHOLE, _PASSAGE_CHARACTERS = 4000, 1500
# Passages without a fact show what is not one, and which names the graph lacks.
_REST_SHARE = 0.3
_DEV_SHARE, _MIN_DEV, _MAX_DEV = 0.1, 20, 400
_RARE = 3
_EXAMPLES = 4


class TooFewMatches(InputError):
    """A graph and some texts have too little in common to learn from."""


@dataclass(frozen=True)
class Passage:
    text: str
    names: Sequence[Named]
    facts: Set[Listed]
    words: int

    @cached_property
    def ends(self) -> set[int]:
        return {end for fact in self.facts for end in (fact.head, fact.tail)}


@dataclass(frozen=True)
class Matched:
    passages: Sequence[Passage]
    aligner: Aligner
    graph: str
    budget: float
    """The tokens that all epochs together may take."""


class _Shelf:
    """Keeps the passages with the lowest tickets, up to a number of words."""

    def __init__(self, words: float) -> None:
        self._room, self._heap = words, list[tuple[float, int, Passage]]()

    def add(self, ticket: float, number: int, passage: Passage) -> None:
        heapq.heappush(self._heap, (-ticket, number, passage))
        self._room -= passage.words
        while self._room < 0 and len(self._heap) > 1:
            self._room += heapq.heappop(self._heap)[2].words

    def kept(self, words: float) -> list[tuple[int, Passage]]:
        kept = []
        for _, number, passage in sorted(self._heap, reverse=True):
            if words <= 0:
                break
            words -= passage.words
            kept.append((number, passage))
        return kept


def match(documents: Iterable[Document], kg: KnowledgeGraph, minutes: float, seed: int) -> Matched:
    """In one pass: as much text as that time allows, mostly passages that name both ends of a fact."""
    aligner, words = Aligner(kg.index), WORDS_A_MINUTE * minutes
    chance, matched, rest = random.Random(seed), _Shelf(words), _Shelf(words)
    times, named, seen, total = Counter[Listed](), set[int](), 0, 0
    for seen, (text, size) in enumerate(_distinct_passages(documents), 1):
        passage = Passage(text, *aligner.align(text), size)
        named.update(concept for name in passage.names for concept in name.concepts)
        times.update(passage.facts)
        total += size
        # Every fact's first passage comes before any fact's second.
        turn = min((times[fact] for fact in passage.facts), default=0)
        (matched if passage.facts else rest).add(turn + chance.random(), seen, passage)
    _check_matches(aligner, times.keys(), named)

    others = rest.kept(_REST_SHARE * words)
    kept = matched.kept(words - sum(passage.words for _, passage in others))
    kept += rest.kept(words - sum(passage.words for _, passage in kept))
    log.info("The texts name both ends of %s of the graph's facts.", f"{len(times):,}")
    if len(kept) < seen:
        log.info(
            "Learning from %s of their %s words, those with facts first. For more, set `minutes`.",
            *(f"{count:,}" for count in (sum(passage.words for _, passage in kept), total)),
        )
    return Matched([passage for _, passage in sorted(kept)], aligner, kg.name, TOKENS_A_MINUTE * minutes)


def sampled(documents: Iterable[Document], words: float, seed: int) -> list[str]:
    """In one pass: random passages of about that many words in all, in the order of the texts."""
    chance, shelf, total = random.Random(seed), _Shelf(words), 0
    for number, (text, size) in enumerate(_distinct_passages(documents)):
        shelf.add(chance.random(), number, Passage(text, (), set(), size))
        total += size
    kept = [passage for _, passage in sorted(shelf.kept(words))]
    if not any(character.isalnum() for passage in kept for character in passage.text):
        raise InputError("The documents hold no text. Name files that do.")
    if (size := sum(passage.words for passage in kept)) < total:
        log.info("Working with a random %s of the texts' %s words.", f"{size:,}", f"{total:,}")
    return [passage.text for passage in kept]


def _distinct_passages(documents: Iterable[Document]) -> Iterator[tuple[str, int]]:
    """Each with its number of words."""
    seen = set[int]()
    for text in (passage for document in documents for passage in _passages(document.text)):
        if hash(text) not in seen and (size := len(WORD.findall(text))):
            seen.add(hash(text))
            yield text, size


def _passages(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > _MAX_WHOLE:
        piece = text[start : start + _MAX_WHOLE]
        cuts = [sentence["start_index"] for sentence in sentencex.get_sentence_boundaries("en", piece)[1:]]
        cut = min(cuts or [piece.rfind(" ") + 1 or len(piece)], key=lambda at: abs(at - _PASSAGE_CHARACTERS))
        yield piece[:cut]
        start += cut
    yield text[start:]


def learnable(facts: Iterable[Listed]) -> list[str]:
    """The relations that enough of these distinct facts are of."""
    return sorted(name for name, count in Counter(fact.relation for fact in facts).items() if count >= MIN_FACTS)


def _check_matches(aligner: Aligner, found: Iterable[Listed], named: Set[int]) -> None:
    found = set(found)
    if learnable(found):
        return
    index, facts = aligner.index, aligner.index.facts()
    if not len(facts):
        raise TooFewMatches(
            "The knowledge graph is a vocabulary, with no facts to learn. Add a table of facts to --kg."
        )
    sample = [Listed(h, index.predicates[r].name, t) for h, r, t in facts[:: max(1, len(facts) // 1000)].tolist()]
    absent = [index.labels[end] for fact in sample for end in fact[::2] if end not in named]
    apart = [
        f"{index.labels[fact.head]} + {index.labels[fact.tail]}"
        for fact in sample
        if fact not in found and named >= set(fact[::2])
    ]
    examples = [
        f" {heading}: {', '.join(repr(as_example(name)) for name in list(dict.fromkeys(own))[:_EXAMPLES])}."
        for heading, own in (("Names that are not in the texts", absent), ("Names that never meet", apart))
        if own
    ]
    raise TooFewMatches(
        f"The texts name both ends of {len(found)} of the graph's {len(facts):,} facts, and learning needs "
        f"{MIN_FACTS} of one relation.{''.join(examples)} "
        "Spell the names as the texts do, add a vocabulary of synonyms to --kg, or add texts or facts."
    )


def hold_out(passages: Sequence[Passage], seed: int) -> set[int]:
    """The numbers of the dev passages. Their facts will be hidden from training, so they are of the rarer kind."""
    times = Counter(fact for passage in passages for fact in passage.facts)
    commonest = [max((times[fact] for fact in passage.facts), default=0) for passage in passages]
    limit = max(_RARE, median(count for count in commonest if count))
    share = min(max(_DEV_SHARE, _MIN_DEV / len(passages)), _MAX_DEV / len(passages), 0.25)
    # A fifth of the facts at most: few facts in many passages would otherwise all be hidden.
    room, hidden = max(len(times) // 5, 1), set[Listed]()
    order = random.Random(seed).sample(range(len(passages)), len(passages))
    matched, rest = ([at for at in order if bool(commonest[at]) == wanted] for wanted in (True, False))
    dev: list[int] = []
    for at in sorted(matched, key=lambda at: commonest[at] > limit):
        if len(dev) < share * len(matched) and (not dev or len(hidden | passages[at].facts) <= room):
            dev.append(at)
            hidden |= passages[at].facts
    return {*dev, *rest[: round(len(rest) * len(dev) / len(matched))]}
