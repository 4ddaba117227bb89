"""From files to labelled documents: the first half of `extract`, `schema` and `build`."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontoloom.core.document import Document
from ontoloom.core.files import PathLike
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source, read_some
from ontoloom.models.model import Model, load

log = logging.getLogger(__name__)

Watch = Callable[[Iterable[Document]], Iterable[Document]]
"""Sees each finished document go by, as a progress display does."""


@dataclass(frozen=True)
class Extraction:
    model: Model
    schema: Schema | None
    documents: Iterable[Document]


def extraction(
    sources: Sequence[Source],
    *,
    model: Model | PathLike,
    schema: Schema | PathLike | None = None,
    on_error: OnError | None = None,
    skip: Collection[PathLike] = (),
    watch: Watch = iter,
    choose: Watch | None = None,
    facts: bool = True,
    attention: bool = False,
) -> Extraction:
    """`choose` picks the documents to be read by the model. `facts` and `attention` are those of `Model.stream`."""
    schema = schema if schema is None or isinstance(schema, Schema) else Schema.load(schema)
    documents = read_some(sources, on_error, skip)
    model = model if isinstance(model, Model) else load(model)
    found = watch(
        model.stream(choose(documents) if choose else documents, schema=schema, facts=facts, attention=attention)
    )
    if model.manifest.method == "joint":
        return Extraction(model, schema, _explained(found, model, schema))
    return Extraction(model, schema, _types_explained(found, model, facts))


def _types_explained(documents: Iterable[Document], model: Model, wants_facts: bool) -> Iterator[Document]:
    if wants_facts and (reason := model.why_no_facts):
        log.warning("%s gives relation types, but no facts: %s.", model.name, reason)
    stated = False
    for document in documents:
        stated |= bool(document.relation_types)
        yield document
    if not stated:
        log.warning(
            "%s saw none of its relation types. Try another model, or train one on texts like these.", model.name
        )


def _explained(documents: Iterable[Document], model: Model, schema: Schema | None) -> Iterator[Document]:
    """Passes the documents on, and says at the end why there is no fact in them, if there is none."""
    entities = relations = readable = 0
    for document in documents:
        entities += len(document.entities or ())
        relations += len(document.relations or ())
        readable += len(document.text.strip()) > 1.1 * document.unread_characters()
        yield document
    if relations:
        return
    types = ", ".join(kind.name for kind in (schema or model.schema).entity_types)
    advice = "Try another model, or train one on texts like these."
    if not entities and not readable:
        log.warning("No facts: the input has no text that %s can read.", model.name)
    elif not entities:
        log.warning("No facts: %s found no entity of the types %s. %s", model.name, types or "in the schema", advice)
    elif not (schema or model.schema).relation_types:
        log.warning("No facts: %s has no relation types.", "the schema" if schema else model.name)
    else:
        kept = " and the schema allows" if schema else ""
        log.warning(
            "No facts: among the entities found (%d), %s saw no relation that it knows%s. %s",
            entities,
            model.name,
            kept,
            advice,
        )
