"""The worst mistakes, each with the words around it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

from ontoloom.core.document import Document, Relation, Span, Triple
from ontoloom.core.edges import canonical
from ontoloom.metrics.matching import Claim, End, Key
from ontoloom.metrics.mistakes import Fault, Mistake, Subject, spans_of_end

MAX_ERRORS = 40
_CONTEXT, _MAX_PASSAGE, _MAX_WORD = 110, 500, 20


class Piece(NamedTuple):
    text: str
    roles: Sequence[str] = ()


class Statement(NamedTuple):
    """A label or a prediction in words, and where its ends stand. A mention has no tail."""

    type: str
    head: str
    tail: str | None
    marks: Mapping[str, Span]
    passage: Span | None = None
    end_types: tuple[str, ...] = ()


@dataclass(frozen=True)
class Error:
    """For a miss, `score` is what the model gave the label under its threshold, if anything."""

    fault: Fault
    document: str
    score: float | None
    predicted: Statement | None
    labelled: Statement | None
    pieces: Sequence[Piece]


def surest_wrong(subject: Subject) -> list[Error]:
    wrong = [(mistake.claim.score, mistake) for mistake in subject.mistakes if mistake.claim]
    errors: dict[object, Error] = {}
    for score, mistake in sorted(wrong, key=lambda item: -item[0]):
        error = _error(subject, mistake, score)
        # The mentions of one name share a score, and would fill the list.
        errors.setdefault((mistake.document, error.predicted and error.predicted[:3]), error)
        if len(errors) == MAX_ERRORS:
            break
    return list(errors.values())


def misses(subject: Subject) -> list[Error]:
    """The types take turns, the most missed first. Within a type the least suspected lead, from many documents."""
    sheets = subject.eager.sheets if subject.eager else []
    scores = {(row, claim.key): claim.score for row, sheet in enumerate(sheets) for claim in sheet.right}
    missed = [(m, m.label[0], scores.get((m.document, m.label))) for m in subject.mistakes if m.label and not m.claim]
    per_type = Counter(kind for _, kind, _ in missed)
    queues = {kind: [(m, score) for m, own, score in missed if own == kind] for kind, _ in per_type.most_common()}
    shown: Counter[int] = Counter()
    errors: list[Error] = []
    while len(errors) < min(MAX_ERRORS, len(missed)):
        for queue in filter(None, queues.values()):
            mistake, score = min(queue, key=lambda item: (item[1] or 0, shown[item[0].document]))
            queue.remove((mistake, score))
            shown[mistake.document] += 1
            errors.append(_error(subject, mistake, score))
            if len(errors) == MAX_ERRORS:
                break
    return errors


def _error(subject: Subject, mistake: Mistake, score: float | None) -> Error:
    truth, guess = subject.labelled[mistake.document], subject.predicted[mistake.document]
    predicted = _predicted(subject, guess, mistake.claim) if mistake.claim else None
    labelled = _labelled(subject, truth, mistake.label) if mistake.label else None
    shown = predicted or labelled
    assert shown is not None
    marks = dict(shown.marks)
    if labelled and mistake.fault is Fault.BOUNDS and labelled.tail is None:
        marks["label"] = labelled.marks["head"]
    pieces = list(_excerpt(truth.text, marks, shown.passage))
    return Error(mistake.fault, truth.id or f"document {mistake.document + 1}", score, predicted, labelled, pieces)


def _predicted(subject: Subject, guess: Document, claim: Claim) -> Statement:
    if subject.name == "relations":
        return _stated(guess, (guess.relations or [])[claim.position])
    return _labelled(subject, guess, claim.key)


def _labelled(subject: Subject, document: Document, key: Key) -> Statement:
    kind, place = key
    if subject.name == "mentions":
        return Statement(kind, document.text[slice(*place)], None, {"head": place})
    if subject.name == "relation types":
        return _edge(subject, document, place)
    head, tail = place
    own = (r for r in document.relations or () if r.type == kind and {r.head, r.tail} == {head.entity, tail.entity})
    return _between(document, kind, head, tail, next(own).evidence)


def _edge(subject: Subject, document: Document, edge: Triple) -> Statement:
    """With the ends of a relation of that type, if the document has one, or else with the passage that gave it."""
    entities, marks = document.entities or [], {}
    for r in sorted(document.relations or (), key=lambda r: r.score or 0):
        if canonical((entities[r.head].type, r.type, entities[r.tail].type), subject.symmetric) == edge:
            marks = dict(_stated(document, r).marks)
    passages = [(e.score, e.span) for e in document.type_evidence if canonical(e.type, subject.symmetric) == edge]
    return Statement(edge[1], edge[0], edge[2], marks, max(passages)[1] if passages else None)


def _stated(document: Document, r: Relation) -> Statement:
    return _between(document, r.type, End(r.head, r.head_mention), End(r.tail, r.tail_mention), r.evidence)


def _between(document: Document, kind: str, head: End, tail: End, evidence: Sequence[Span]) -> Statement:
    """Of the two ends' mentions, it takes those in the evidence, and then the closest."""

    def remoteness(pair: tuple[Span, Span]) -> tuple[int, int]:
        outside = sum(not any(start <= span[0] < end for start, end in evidence) for span in pair)
        return outside, abs(pair[0][0] - pair[1][0])

    spans = {"head": spans_of_end(document, head), "tail": spans_of_end(document, tail)}
    marks = {role: own[0] for role, own in spans.items() if own}
    if len(marks) == 2:
        marks["head"], marks["tail"] = min(product(spans["head"], spans["tail"]), key=remoteness)
    ends = {"head": (document.entities or [])[head.entity], "tail": (document.entities or [])[tail.entity]}
    names = [document.text[slice(*marks[role])] if role in marks else entity.name for role, entity in ends.items()]
    return Statement(kind, names[0], names[1], marks, end_types=tuple(entity.type for entity in ends.values()))


def _excerpt(text: str, marks: Mapping[str, Span], passage: Span | None) -> Iterator[Piece]:
    """The words around each mark, with what lies far between them left out. Marks may overlap."""
    first, last = passage or (0, len(text))
    wanted = [(start - _CONTEXT, end + _CONTEXT) for start, end in sorted(marks.values())]
    runs: list[list[int]] = []
    for start, end in wanted or [(first, min(last, first + _MAX_PASSAGE))]:
        start, end = _whole_words(text, max(start, 0), min(end, len(text)))
        if runs and start <= runs[-1][1] + _MAX_WORD:
            runs[-1][1] = max(runs[-1][1], end)
        else:
            runs.append([start, end])
    for start, end in runs:
        if start:
            yield Piece(" … ")
        cuts = sorted({start, end, *(at for span in marks.values() for at in span if start < at < end)})
        for left, right in pairwise(cuts):
            yield Piece(text[left:right], [role for role, span in marks.items() if span[0] <= left < span[1]])
    if runs[-1][1] < len(text):
        yield Piece("\N{NO-BREAK SPACE}…")


def _whole_words(text: str, start: int, end: int) -> Span:
    """The span widened to the nearest spaces, in a script that has them."""
    before = text.rfind(" ", max(start - _MAX_WORD, 0), start)
    after = text.find(" ", end, end + _MAX_WORD)
    if start <= _MAX_WORD:
        start = 0
    elif before >= 0:
        start = before + 1
    if len(text) - end <= _MAX_WORD:
        end = len(text)
    elif after >= 0:
        end = after
    return start, end
