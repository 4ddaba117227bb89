"""What to put before a reviewer next."""

import heapq
import math
import random
import re
import sqlite3
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ontoloom.core.document import Document, Span
from ontoloom.core.excerpts import overlap
from ontoloom.core.names import UNSPACED
from ontoloom.core.sentences import sentence_spans
from ontoloom.graph import lookups
from ontoloom.graph.database import uid_of
from ontoloom.graph.decisions import marks_of
from ontoloom.graph.marks import Finished
from ontoloom.graph.records import Fact, Sentence
from ontoloom.graph.writing import decode_line

_STATEMENTS, _CANDIDATES_PER_FACT = 3, 30
_POOL_CHARACTERS = 600_000
# Past this length a sentence is a list or a table, and tires more than it teaches.
_MAX_WORDS = 70
_WORD = re.compile(rf"[{UNSPACED}]{{2}}|[^\W\d_{UNSPACED}]{{3,}}")
_STEM = 7


def doubtful_facts(database: sqlite3.Connection, limit: int) -> list[Fact]:
    """Those whose score is nearest to even and that several documents state, spread over relations and entities."""
    rows = database.execute(_DOUBTFUL, (limit * _CANDIDATES_PER_FACT,)).fetchall()
    times = Counter[object]()
    chosen = _greedily(
        rows,
        limit,
        worth=lambda row: (row[3] + 1e-3) / math.prod(math.sqrt(1 + times[part]) for part in row[:3]),
        take=lambda row: times.update(row[:3]),
    )
    return [lookups.fact(database, row[:3], _STATEMENTS) for row in chosen]


def random_facts(database: sqlite3.Connection, limit: int) -> list[Fact]:
    """In a random order, so that any first few of them are a fair sample too."""
    rows = database.execute(f"SELECT head, relation, tail FROM facts {_UNDECIDED} ORDER BY random() LIMIT ?", [limit])
    return [lookups.fact(database, row, _STATEMENTS) for row in rows.fetchall()]


class _Candidate(NamedTuple):
    sentence: Sentence
    words: frozenset[str]
    labels: float


def telling_sentences(database: sqlite3.Connection, limit: int) -> list[Sentence]:
    """Those with the most to label: unsure mentions and relations, and the corpus's terms that are not yet covered."""
    candidates, covered, spread = list[_Candidate](), Counter[str](), Counter[str]()
    texts: set[str] = set()
    for number, document, finished in _pool(database):
        own_words = set[str]()
        for span, labels in _labels_worth(document, sentence_spans(document.text)).items():
            text = document.text[slice(*span)]
            words = _WORD.findall(text.lower())
            own_words |= (stems := frozenset(word[:_STEM] for word in words))
            if any(overlap(span, done) for done in finished):
                covered.update(stems)
            elif 0 < len(words) <= _MAX_WORDS and text not in texts:
                sentence = Sentence(uid_of(number), document.id, span, text)
                candidates.append(_Candidate(sentence, stems, labels))
            texts.add(text)
        spread.update(own_words)
    # A word of one document may never come again, and one of most documents is no term.
    most = max(spread.values(), default=1)
    weights = {word: 1 - count / (most + 1) if count > 1 else 0.5 for word, count in spread.items()}
    chosen = _greedily(
        candidates,
        limit,
        worth=lambda one: one.labels + math.fsum(weights[word] / (1 + covered[word]) for word in one.words) / 3,
        take=lambda one: covered.update(one.words),
    )
    return [one.sentence for one in chosen]


def _pool(database: sqlite3.Connection) -> Iterator[tuple[int, Document, list[Span]]]:
    """Of a large graph, a sample that changes as the review goes on. Documents' numbers are as good as random."""
    (decisions,) = database.execute("SELECT count(*) FROM decisions").fetchone()
    start, room = random.Random(decisions).getrandbits(63), _POOL_CHARACTERS
    for side in (">=", "<"):
        query = f"SELECT document, digest, line FROM documents WHERE document {side} ? ORDER BY document"
        for number, digest, line in database.execute(query, (start,)):
            if room <= 0:
                return
            document, marks = decode_line(line), marks_of(database, [digest])[digest]
            room -= len(document.text)
            yield number, document, [mark.span for mark in marks if isinstance(mark, Finished)]


def _labels_worth(document: Document, sentences: Sequence[Span]) -> dict[Span, float]:
    """A label that the model is sure of still counts: where it sees many, there are many more that it missed."""
    labels = [(own, e.score) for e in document.entities or () for own in e.mentions]
    labels += [(own, r.score) for r in document.relations or () for own in r.evidence]
    worth = dict.fromkeys(sentences, 0.0)
    for (start, _), score in labels if sentences else ():
        at = max(bisect_right(sentences, start, key=lambda span: span[0]) - 1, 0)
        worth[sentences[at]] += 1.5 - (1 if score is None else score)
    return worth


def _greedily[T](items: Sequence[T], limit: int, worth: Callable[[T], float], take: Callable[[T], None]) -> list[T]:
    """Taking an item can only lower the others' worth, so an old figure is a bound, and most need no new one."""
    heap, chosen = [(-worth(item), at) for at, item in enumerate(items)], list[T]()
    heapq.heapify(heap)
    while heap and len(chosen) < limit:
        at = heapq.heappop(heap)[1]
        if heap and (entry := (-worth(items[at]), at)) > heap[0]:
            heapq.heappush(heap, entry)
        else:
            take(items[at])
            chosen.append(items[at])
    return chosen


_UNDECIDED = "WHERE stance = 0 AND NOT accepted"

_DOUBTFUL = f"""
SELECT head, relation, tail, score * (1 - score) * (2 - 1.0 / documents) AS doubt FROM facts
{_UNDECIDED} ORDER BY doubt DESC, head, relation, tail LIMIT ?
"""
