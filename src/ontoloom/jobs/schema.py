"""The `schema` job, and how a schema is saved without harm to an edited one."""

import logging
from itertools import count
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.schema import RelationType, Schema, is_edited
from ontoloom.graph.store import Graph
from ontoloom.jobs.extract import Extraction

log = logging.getLogger(__name__)


def corpus_schema(extraction: Extraction) -> Schema:
    """Counted through a temporary graph, so that it agrees with what `build` writes."""
    with Graph() as graph:
        graph.add(extraction.documents, model=extraction.model.name)
        return graph.schema()


def with_edits(found: Schema, edited: Schema) -> Schema:
    """The counts and examples that were found, with the user's descriptions and renamings."""

    def matches(one: RelationType, other: RelationType) -> bool:
        return one.triple == other.triple or (one.symmetric and one.triple == other.triple[::-1])

    entity_types = [
        replace(kind, description=own.description, same_as=own.same_as)
        for kind in found.entity_types
        for own in [own for own in edited.entity_types if own.name == kind.name] or [kind]
    ]
    relation_types = [
        replace(kind, description=own.description, same_as=own.same_as)
        for kind in found.relation_types
        for own in [own for own in edited.relation_types if matches(kind, own)] or [kind]
    ]
    return Schema(tuple(entity_types), tuple(relation_types))


def unedited_path(path: Path) -> Path:
    """`path`, or if the file there was edited, the first name beside it whose file was not."""
    others = (path.with_name(f"{path.stem}.new{number if number > 1 else ''}{path.suffix}") for number in count(1))
    return next(other for other in others if not is_edited(other)) if is_edited(path) else path


def save_schema(schema: Schema, path: Path) -> Path:
    target = unedited_path(path)
    schema.save(target)
    if target != path:
        log.warning("%s was edited, so it is kept. The new counts are in %s.", path, target)
    return target
