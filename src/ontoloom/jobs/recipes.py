"""Keeps the facts of one model, schema and knowledge graph from being mixed with another's."""

import hashlib
import logging
import os
from collections.abc import Iterator, Sequence

import msgspec

from ontoloom.core.errors import UsageError
from ontoloom.core.schema import Schema
from ontoloom.formats.reading import Source
from ontoloom.graph.origins import Origins
from ontoloom.graph.records import Recipe
from ontoloom.graph.store import Graph
from ontoloom.knowledge.graph import KnowledgeGraph

log = logging.getLogger(__name__)


def recipe_of(
    model: str, digest: str, precision: float | None, schema: Schema | None, kg: KnowledgeGraph | None
) -> Recipe:
    recipe = Recipe(model, digest, kg=kg.name if kg else None, kg_digest=kg.digest if kg else None, precision=precision)
    if schema is None:
        return recipe
    same_as = {kind.name: kind.same_as for kind in schema.entity_types if kind.same_as}
    same_as |= {kind.relation: kind.same_as for kind in schema.relation_types if kind.same_as}
    return msgspec.structs.replace(recipe, schema_digest=_digest(schema), same_as=same_as)


def _digest(schema: Schema) -> str:
    """Counts, examples and descriptions change nothing that is extracted."""
    kinds = [
        sorted({(kind.name, kind.same_as or "") for kind in schema.entity_types}),
        sorted({(*kind.triple, kind.same_as or "", kind.symmetric) for kind in schema.relation_types}),
    ]
    return hashlib.sha256(msgspec.json.encode(kinds)).hexdigest()


def check_recipe(graph: Graph, recipe: Recipe, sources: Sequence[Source], rebuild: bool, is_named: bool) -> str:
    """With another recipe, all stored documents are read again: this says why, if it is what the user asked for.

    It is, with `rebuild`, or if the sources hold all of them and no option was left out. `is_named` tells whether
    the model was chosen, and is not merely the default.
    """
    changes = dict(change for old in graph.recipes() for change in _changes(old, recipe, is_named))
    if not changes:
        return ""
    paths = [source for source in sources if isinstance(source, str | os.PathLike)]
    told, count = f"{graph.path} was built with {', and with '.join(changes)}", f"{graph.counts().documents:,}"
    if not rebuild and (any(changes.values()) or not Origins(graph.database, graph.path).lie_within(paths)):
        raise UsageError(
            f"{told}. To add to it, give the same model, precision, schema and knowledge graph as before. "
            f"To read its {count} documents again in the new way, add --rebuild."
        )
    return f"{told}, so its {count} documents are read again."


def _changes(old: Recipe, new: Recipe, is_named: bool) -> Iterator[tuple[str, bool]]:
    """What the old one had, and whether the new one merely left its option out."""
    if old.model_digest != new.model_digest:
        is_other = old.model != new.model
        yield f"the model {old.model}" if is_other else f"another version of {old.model}", is_other and not is_named
    if old.precision != new.precision:
        yield f"--precision {old.precision:g}" if old.precision else "the usual precision", new.precision is None
    if old.schema_digest != new.schema_digest:
        had = "no" if not old.schema_digest else "another" if new.schema_digest else "a"
        yield f"{had} schema", not new.schema_digest
    if old.kg_digest != new.kg_digest:
        had = f"the knowledge graph {old.kg}" if old.kg != new.kg else f"another version of {old.kg}"
        yield had if old.kg else "no knowledge graph", not new.kg_digest


def warn_if_mixed(graph: Graph) -> None:
    if len(recipes := graph.recipes()) > 1:
        log.warning(
            "%s holds facts from different models, schemas or knowledge graphs (%s). "
            "If a build was cut short, run it again.",
            graph.path or "The graph",
            ", ".join(recipe.model for recipe in recipes),
        )
