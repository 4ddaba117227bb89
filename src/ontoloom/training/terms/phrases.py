"""Where terms may stand in a text: runs of a few words with no punctuation or function word among them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from ontoloom.core.document import Span
from ontoloom.runtime.tokens import Array

_MAX_WORDS, _MAX_WORD_CHARACTERS = 4, 100
_CHUNK = re.compile(r"\S+")
# "cisplatin-induced" is two words; "5-HT" and "N-methyl-D-aspartate" are one.
_JOINT = re.compile(r"(?<=[^\W\d_]{2})[-/](?=[^\W\d_]{3})|(?<=\w)-(?=[a-z]+(?:ed|ing|ent)\b)")
_SUBSTANCE = re.compile(r"[^\W_]|%")


@dataclass(frozen=True)
class Phrases:
    """Parallel arrays with a row per occurrence of a term, in text order."""

    passage: Array
    start: Array
    end: Array
    term: Array
    first: Array
    """The row of its first word alone."""
    last: Array
    before: Array
    """The row of the word that its run has before it, or -1."""
    after: Array

    def __len__(self) -> int:
        return len(self.term)


def term_key(written: str) -> str:
    """ALL is not "all", nor is Co "co"; other capitals only open a sentence or a title."""
    has_inner_capitals = sum(map(str.isupper, written)) > written.count(" ") + 1
    return written if has_inner_capitals or len(written) < 3 else written.lower()


def words_of(text: str) -> Iterator[Span]:
    for chunk in _CHUNK.finditer(text):
        if len(chunk[0]) > _MAX_WORD_CHARACTERS:
            continue
        start, end = _bare(text, *chunk.span())
        for joint in _JOINT.finditer(text, start, end):
            yield start, joint.start()
            start = joint.end()
        if start < end:
            yield start, end


def _bare(text: str, start: int, end: int) -> Span:
    """Without the punctuation around it. The brackets of "Fe(NO3)3" stay."""
    while word := text[start:end]:
        unclosed = word.count("(") + word.count("[") - word.count(")") - word.count("]")
        if word[-1] in ".,;:!?\"'”’" or (word[-1] in ")]" and unclosed < 0):
            end -= 1
        elif word[0] in "\"'“‘" or (word[0] in "([" and (unclosed > 0 or word[-1] in ")]")):
            start += 1
        else:
            break
    return start, end


def _runs(text: str) -> Iterator[list[Span]]:
    run: list[Span] = []
    for start, end in words_of(text):
        word = text[start:end]
        is_minor = word.lower() in ENGLISH_STOP_WORDS and not (word.isupper() and len(word) > 1)
        if is_minor or not _SUBSTANCE.search(word):
            continue
        if run and text[run[-1][1] : start] not in (" ", "-"):
            yield run
            run = []
        run.append((start, end))
    yield run


def find_phrases(texts: Sequence[str], least: int) -> tuple[list[str], Phrases]:
    """The terms and their places. One of several words must occur `least` times, or if that is 1, fill a whole run."""
    found, words = [], 0
    for number, text in enumerate(texts):
        for run in _runs(text):
            for first in range(len(run)):
                for last in range(first, min(first + _MAX_WORDS, len(run))):
                    start, end = run[first][0], run[last][1]
                    around = words + first - 1 if first else -1, words + last + 1 if last + 1 < len(run) else -1
                    found.append((term_key(text[start:end]), number, start, end, words + first, words + last, *around))
            words += len(run)
    counts, numbers = Counter(row[0] for row in found), dict[str, int]()
    rows = [
        (passage, start, end, numbers.setdefault(key, len(numbers)), first, last, before, after)
        for key, passage, start, end, first, last, before, after in found
        if first == last or counts[key] >= max(least, 2) or (least == 1 and before == after and last - first < 3)
    ]
    table = np.array(rows, np.int64).reshape(-1, 8).T
    table[4:] = np.append(np.flatnonzero(table[4] == table[5]), -1)[table[4:]]
    return list(numbers), Phrases(*table)
