"""The `subgraph` job: the part of a knowledge graph that some texts are about."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Document, Record, Triple
from ontoloom.core.edges import edges_of
from ontoloom.core.errors import InputError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.outputs import check_output, replacing
from ontoloom.formats.knowledge.claims import Claim
from ontoloom.formats.reading import OnError, Source, read_some
from ontoloom.jobs.extract import Watch
from ontoloom.knowledge.files import check_exists, claims_in, copy_part
from ontoloom.knowledge.fitting import Fits, fits_schema, fits_wording
from ontoloom.knowledge.outline import Outline
from ontoloom.knowledge.topic import Topic
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.models.model import Model, load

log = logging.getLogger(__name__)

# A fact too many costs a row; a fact too few is lost to whatever reads the part.
_THRESHOLD = 0.1
_OTHER_WORKBOOKS = (".xls", ".xlsm", ".xlsb", ".ods")


class Cut(Record, frozen=True):
    """How many facts were written, of how many."""

    kept: int
    facts: int


def subgraph(
    kg: PathLike,
    *about: Source,
    output: PathLike,
    model: Model | PathLike | None = None,
    near: bool = False,
    on_error: OnError | None = None,
    watch: Watch = iter,
) -> Cut:
    """Write the facts of the file `kg` that fit the texts' schema, in that file's format. It may exceed memory.

    The graph's own names find the schema, and `model` adds to it. With `near`, a fact must also have an end that
    the texts name.
    """
    path, target = Path(kg), Path(output)
    _check_paths(path, target, about)
    documents = list(read_some(about, on_error, [path, target]))
    topic = Topic(document.text for document in documents)
    reader = model if isinstance(model, Model) else load(model or "general")
    schema = None if model is None else _schema(documents, reader, watch)

    with closing(Outline()) as outline:

        def facts() -> Iterator[Claim]:
            return filter(outline.is_fact, claims_in(path))

        named = fits_wording(map(outline.described, outline.opening_facts(claims_in(path))), topic, reader.vocabulary)
        if outline.describes:
            outline.take_notes(claims_in(path))
            named = fits_wording(map(outline.described, facts()), topic, reader.vocabulary)
        # A model misses the relations that it has seldom seen, and the graph's names those that no text spells out.
        seen = fits_schema(schema or ())
        fits = (lambda fact: named(fact) or seen(fact)) if schema else named
        chooser = _Chooser(outline, fits, topic if near else None)
        if outline.describes:
            outline.want(filter(chooser.wants, facts()))
        with replacing(target) as draft:
            copy_part(path, draft, chooser.keep)
            if not chooser.kept:
                raise InputError(f"{path}: {_why_none(chooser.facts, schema, near)} Nothing was written.")
    log.info("%s: %s of the %s facts.", target, f"{chooser.kept:,}", f"{chooser.facts:,}")
    return Cut(chooser.kept, chooser.facts)


class _Chooser:
    def __init__(self, outline: Outline, fits: Fits, near: Topic | None) -> None:
        self._outline, self._fits, self._near = outline, fits, near
        self.kept = self.facts = 0

    def wants(self, claim: Claim) -> bool:
        fact = self._outline.described(claim)
        return self._fits(fact) and (not self._near or any(map(self._near.naming, fact.head.names + fact.tail.names)))

    def keep(self, claim: Claim) -> bool:
        """A name, type or parent goes with the facts about its thing."""
        if not self._outline.is_fact(claim):
            return self._outline.is_wanted(claim[0])
        wanted = self.wants(claim)
        self.facts, self.kept = self.facts + 1, self.kept + wanted
        return wanted


def _check_paths(path: Path, target: Path, about: Iterable[Source]) -> None:
    check_exists(path)
    suffix = ".xlsx" if path.suffix.lower() in _OTHER_WORKBOOKS else path.suffix.lower()
    if target.suffix.lower() != suffix or target.is_dir():
        raise UsageError(f"The part has the format of {path}, so {target} cannot hold it. Name a {suffix} file.")
    check_output(target, [path, *about])


def _schema(documents: Iterable[Document], model: Model, watch: Watch) -> set[Triple]:
    config = model.manifest.config
    if isinstance(config, RkbertConfig):
        raise UsageError(f"{model.name} finds no schema. Use a types or joint model, or none.")
    setting = "relation_threshold" if model.scores_facts else "threshold"
    eager = model.configured(**{setting: min(getattr(config, setting), _THRESHOLD)})
    edges = {edge for document in watch(eager.stream(documents, facts=False)) for edge in _discussed(document)}
    return edges | {edge[::-1] for edge in edges if edge[1] in config.symmetric}


def _discussed(document: Document) -> list[Triple]:
    """A text that denies or doubts a relation is about it all the same."""
    relations = [replace(relation, stance="asserted") for relation in document.relations or ()]
    return edges_of(replace(document, relations=relations))


def _why_none(facts: int, schema: set[Triple] | None, near: bool) -> str:
    if not facts:
        return "it is a vocabulary, with no facts to choose from. Name a table of facts or RDF."
    unless = ", or leave out --near" * near
    if schema is None:
        return f"none of its facts fits the names and words of the texts. Give more texts or a --model{unless}."
    seen = ", ".join(sorted({relation for _, relation, _ in schema})[:8]) or "none"
    return (
        f"none of its facts fits the relations that the model saw in the texts ({seen}). "
        f"Give more texts, or a model that knows the graph's relation names{unless}."
    )
