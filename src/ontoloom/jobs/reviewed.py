"""Training data from the decisions of a review, and how a model does on those that it has not learned from."""

import logging
import random
from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike as OsPath
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document
from ontoloom.core.errors import InputError
from ontoloom.core.excerpts import excerpt
from ontoloom.core.files import PathLike
from ontoloom.graph.lessons import Lesson, lessons, unreviewed
from ontoloom.graph.marks import Marked
from ontoloom.graph.store import Graph
from ontoloom.knowledge.files import is_graph
from ontoloom.methods.common.calibration import Calibration
from ontoloom.metrics.matching import Comparison
from ontoloom.models.model import Model

log = logging.getLogger(__name__)

_MIN_LESSONS, _HELD_OUT_SHARE, _MAX_HELD_OUT, _MANY_TEXTS = 10, 0.15, 300, 10
_MIN_REHEARSED, _MAX_REHEARSED = 50, 300
_LEAST_SCORE = 0.05
_OWN_DOMAIN_SHARE, _ENOUGH_FINISHED = 0.1, 50


def is_reviewed_graph(source: object) -> bool:
    return isinstance(source, Graph) or (
        isinstance(source, str | OsPath) and Path(source).is_file() and is_graph(Path(source))
    )


@dataclass(frozen=True)
class Reviewed:
    train: list[Document]
    held_out: list[Document]
    keeps_types: bool
    """Whether the model is to go on finding all that the one it starts from finds."""

    def report(self, before: Model | None, after: Model) -> None:
        for when, model in (("Before", before), ("After", after)):
            if model:
                scores = Comparison(self.held_out, model.stream(self.held_out)).scores().relations
                log.info(
                    "%s, on %d held-out passages: it finds %d of the %d right facts, and %d wrong ones (F1 %.1f).",
                    *(when, len(self.held_out), scores.right, scores.labelled),
                    *(scores.predicted - scores.right, scores.f1),
                )


def read_reviewed(source: Graph | PathLike, parent: Model | None, seed: int) -> Reviewed:
    with nullcontext(source) if isinstance(source, Graph) else Graph(source) as graph, graph.reading() as database:
        # A model that keeps its own names can be used with the same schema file as before.
        names = graph.model_names()
        found = [own._replace(decided=own.decided.renamed(names)) for own in lessons(database)]
        if len(found) < _MIN_LESSONS:
            raise InputError(
                f"{graph.path or 'The graph'} has decisions on {len(found)} passages, and training needs "
                f"{_MIN_LESSONS}. Review more with `ontoloom serve`."
            )
        others = list(unreviewed(database, min(max(len(found), _MIN_REHEARSED), _MAX_REHEARSED)))
    taught, held_out = _split(found, seed)
    keeps = parent is not None and _has_more_to_keep(parent, found)
    every = _types_in([own.decided for own in found])
    if parent and keeps:
        config = parent.manifest.config
        every = Complete((*every.entities, *config.entity_types), (*every.relations, *config.relations))
        log.info(
            "Learning from %d reviewed passages, and rehearsing what %s knows on others.", len(taught), parent.name
        )
        train = _rehearsed(parent, [own for own in taught if not own.is_finished], others, names)
    else:
        log.info("Learning from %d reviewed passages. The model will know only their types.", len(taught))
        train = [own.decided for own in taught if not own.is_finished]

    def with_complete(own: Lesson) -> Document:
        return replace(own.decided, complete=every) if own.is_finished else own.decided

    train += [with_complete(own) for own in taught if own.is_finished]
    return Reviewed(train, list(map(with_complete, held_out)), keeps)


def _split(found: Sequence[Lesson], seed: int) -> tuple[list[Lesson], list[Lesson]]:
    """By document, unless there are few of those."""
    by_text = len({own.text for own in found}) >= _MANY_TEXTS
    groups: dict[str, list[Lesson]] = {}
    for own in found:
        groups.setdefault(own.text if by_text else own.decided.text, []).append(own)
    taught, held_out = list[Lesson](), list[Lesson]()
    for group in random.Random(seed).sample(list(groups.values()), len(groups)):
        has_room = len(held_out) + len(group) / 2 < min(_HELD_OUT_SHARE * len(found), _MAX_HELD_OUT)
        (held_out if has_room else taught).extend(group)
    return (taught, held_out) if held_out else (taught[1:], taught[:1])


def _types_in(documents: Sequence[Document]) -> Complete:
    entities = {entity.type for document in documents for entity in document.entities or ()}
    return Complete(tuple(sorted(entities)), tuple(sorted({r.type for d in documents for r in d.relations or ()})))


def _has_more_to_keep(parent: Model, found: Sequence[Lesson]) -> bool:
    """Not if finished sentences show another domain than the parent's, or show all of its relations themselves."""
    config, finished = parent.manifest.config, [own.decided for own in found if own.is_finished]
    known = [entity.type in config.entity_types for document in finished for entity in document.entities or ()]
    is_covered = len(finished) >= _ENOUGH_FINISHED and set(config.relations) <= set(_types_in(finished).relations)
    return not is_covered and sum(known) >= _OWN_DOMAIN_SHARE * len(known)


def _without_denials(document: Document) -> Document:
    """Training takes each relation that it is given as stated, so neither a negated nor a hedged one may be there."""
    return replace(document, relations=document.relations and document.asserted())


def _rehearsed(parent: Model, loose: Sequence[Lesson], others: Sequence[str], names: dict[str, str]) -> list[Document]:
    """The parent's own labels, each with its network's score, so that only the decisions in them move the network."""
    eager = parent.configured(relation_threshold=_LEAST_SCORE, calibration=Calibration())
    texts, in_graph = list(dict.fromkeys(own.text for own in loose)), {old: new for new, old in names.items()}
    predicted = dict(zip(texts, map(_without_denials, eager.stream(texts)), strict=True))
    rest = list(map(_without_denials, eager.stream(others)))
    # A type that it finds nowhere is left out of the loss, as it would otherwise only ever be told "no".
    complete = _types_in([*predicted.values(), *rest])

    def corrected() -> Iterator[Document]:
        for own in loose:
            marked = Marked(predicted[own.text].renamed(in_graph), own.marks)
            yield excerpt(marked.document(), own.span).renamed(names)

    return [replace(document, complete=complete) for document in (*corrected(), *rest) if document.text.strip()]
