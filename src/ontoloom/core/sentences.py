"""A text's sentences, where no model's tokens are at hand."""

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
