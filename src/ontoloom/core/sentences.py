"""A text's sentences, where no model's tokens are at hand."""

from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache

import sentencex

from ontoloom.core.document import Span


def sentence_spans(text: str) -> list[Span]:
    """Without the space around them."""
    spans = []
    for sentence in sentencex.get_sentence_boundaries("en", text):
        start, end = sentence["start_index"], sentence["end_index"]
        if words := text[start:end].lstrip():
            spans.append((end - len(words), end - len(words) + len(words.rstrip())))
    return spans


_spans_of_last = lru_cache(1)(sentence_spans)


def sentences_around(text: str, mentions: Iterable[Span | None]) -> tuple[Span, ...]:
    """The sentences that these mentions lie in, in text order."""
    spans, numbers = _spans_of_last(text), set[int]()
    for start, end in filter(None, mentions):
        first, last = (bisect_right(spans, at, key=lambda span: span[0]) - 1 for at in (start, end - 1))
        numbers.update(range(max(first, 0), last + 1))
    return tuple(spans[number] for number in sorted(numbers))
