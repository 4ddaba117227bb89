"""From files to labelled documents: the first half of `extract`, `schema` and `build`."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ontoloom.core.document import Document
from ontoloom.core.files import PathLike
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import OnError, Source, read_some
from ontoloom.jobs.cluster.labelling import label_on
from ontoloom.jobs.cluster.reading import reader_on
from ontoloom.jobs.cluster.shares import Cluster
from ontoloom.jobs.given import GivenCheck
from ontoloom.knowledge.graph import Knowledge, opened
from ontoloom.methods.common.config import FactsConfig
from ontoloom.models.folder import STARTER_NAMES
from ontoloom.models.model import Model, Options, load

log = logging.getLogger(__name__)

ROUTES = (
    "For texts of another domain, try another --model, or learn one with `ontoloom build --learn`, from your facts "
    "(--kg) or from types with examples (--schema). `ontoloom schema --discover` proposes such types."
)
# On their own kinds of text, the starters find a fact in every few hundred characters.
_CHARACTERS_A_FACT = 5000

Watch = Callable[[Iterable[Document]], Iterable[Document]]
"""Sees each finished document go by, as a progress display does."""


@dataclass(frozen=True)
class Extraction:
    model: Model
    schema: Schema | None
    documents: Iterable[Document]


def loaded_schema(schema: Schema | PathLike | None) -> Schema | None:
    return schema if schema is None or isinstance(schema, Schema) else Schema.load(schema)


def extraction(
    sources: Sequence[Source],
    *,
    model: Model | PathLike,
    schema: Schema | PathLike | None = None,
    kg: Knowledge = None,
    given_entities: bool = False,
    on_error: OnError | None = None,
    skip: Collection[PathLike] = (),
    watch: Watch = iter,
    choose: Watch | None = None,
    facts: bool = True,
    attention: bool = False,
    cluster: Cluster | None = None,
) -> Extraction:
    """`choose` picks the documents to be read by the model. The other options are those of `Model.stream`."""
    schema = loaded_schema(schema)
    graph = opened(kg)
    skip = [*skip, *(graph.paths if graph else ())]
    documents: Iterable[Document] = read_some(sources, on_error, skip, reader_on(cluster))
    model = model if isinstance(model, Model) else load(model)
    if not graph and (used := model.manifest.training.get("knowledge_graph")):
        log.info("%s was trained with %s, and does better with --kg.", model.name, used)
    check = GivenCheck(model, schema, on_error) if given_entities else None
    documents = choose(documents) if choose else documents
    documents = check.questions(documents) if check else documents
    options = Options(schema=schema, kg=graph, given_entities=given_entities, facts=facts, attention=attention)
    found = watch(label_on(cluster, model, documents, options) if cluster else model.stream(documents, **options))
    if check:
        return Extraction(model, schema, check.answers(found))
    if model.scores_facts:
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
    entities = relations = readable = characters = 0
    for document in documents:
        entities += len(document.entities or ())
        relations += len(document.relations or ())
        readable += len(document.text.strip()) > 1.1 * document.unread_characters()
        characters += len(document.text) - document.unread_characters()
        yield document
    if relations:
        if model.name in STARTER_NAMES and not schema and characters > max(relations, 4) * _CHARACTERS_A_FACT:
            log.warning("%s finds few facts in these texts (%d). %s", model.name, relations, ROUTES)
        return
    types = ", ".join(kind.name for kind in (schema or model.schema).entity_types)
    advice = ROUTES
    if not entities and not readable:
        log.warning("No facts: the input has no text that %s can read.", model.name)
    elif not entities:
        log.warning("No facts: %s found no entity of the types %s. %s", model.name, types or "in the schema", advice)
    elif not (schema or model.schema).relation_types:
        log.warning("No facts: %s has no relation types.", "the schema" if schema else model.name)
    else:
        kept = " and the schema allows" if schema else ""
        if isinstance(config := model.manifest.config, FactsConfig) and config.relation_threshold >= 0.5:
            lower = "In `build` and `extract`, a lower --precision keeps less sure ones."
            advice = f"{lower} {advice}" if config.calibration.precisions else advice
        log.warning(
            "No facts: among the entities found (%d), %s saw no relation that it knows%s. %s",
            entities,
            model.name,
            kept,
            advice,
        )
