"""What there is to learn a schema from. None of this needs PyTorch, so it fails at once."""

import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.errors import InputError
from ontoloom.core.schema import EntityType, Schema
from ontoloom.knowledge.type_names import TypeNames, is_catch_all
from ontoloom.models.folder import STARTER_NAMES, Manifest, locate, read_manifest
from ontoloom.training.settings import JointSettings
from ontoloom.training.weak.passages import TOKENS_A_MINUTE, WORDS_A_MINUTE, sampled

log = logging.getLogger(__name__)

# Half of the time goes to the labels.
_TRAINING_SHARE, _QUESTIONS_A_MINUTE = 0.5, 150


@dataclass(frozen=True)
class Described:
    passages: Sequence[str]
    schema: Schema
    """It lists every entity type."""
    teacher: str | None
    """The URL of a server that is to label a sample."""
    budget: float
    """The tokens that all epochs together may take."""
    questions: int


def described(
    documents: Iterable[Document], schema: Schema, teacher: str | None, settings: JointSettings, seed: int
) -> Described:
    listed = _merged(schema.entity_types)
    # Relations may still call a renamed type by the model's name, and a deleted type takes its relations with it.
    renamed = {k.same_as: k.name for k in schema.entity_types if k.same_as} | {name: name for name in listed}
    listed = listed or {name: EntityType(name) for name in schema.type_names()}
    if not listed:
        raise InputError("The schema has no types to learn. Add some, or make one with `ontoloom schema --discover`.")
    kinds = [
        replace(k, head=renamed.get(k.head, k.head), tail=renamed.get(k.tail, k.tail)) for k in schema.relation_types
    ]
    usable = [kind for kind in dict.fromkeys(kinds) if {kind.head, kind.tail} <= listed.keys()]
    if left_out := [kind.relation for kind in kinds if kind not in usable]:
        log.warning("Schema: these relations are left out, as entity_types lacks an end: %s.", ", ".join(left_out))
    passages = sampled(documents, WORDS_A_MINUTE * settings.minutes, seed)
    if len(passages) < 2:
        raise InputError("The documents hold only one passage, which is too little to learn from. Add texts.")
    if teacher is None:
        _warn_of_absent_examples(listed.values(), passages)
    budget, questions = _TRAINING_SHARE * TOKENS_A_MINUTE * settings.minutes, _QUESTIONS_A_MINUTE * settings.minutes
    return Described(passages, Schema(tuple(listed.values()), tuple(usable)), teacher, budget, round(questions))


def _merged(kinds: Sequence[EntityType]) -> dict[str, EntityType]:
    """Proposed types are merged by giving them one name."""
    merged: dict[str, EntityType] = {}
    for kind in kinds:
        first = merged.get(kind.name, kind)
        examples = dict.fromkeys(filter(None, map(str.strip, (*first.examples, *kind.examples))))
        description, same_as = first.description or kind.description, first.same_as or kind.same_as
        merged[kind.name] = replace(first, description=description, same_as=same_as, examples=tuple(examples))
    return merged


def _warn_of_absent_examples(kinds: Iterable[EntityType], passages: Sequence[str]) -> None:
    text = "\n".join(passages).lower()
    absent = [
        kind.name
        for kind in kinds
        if kind.examples and not any(re.search(rf"(?<!\w){re.escape(e.lower())}(?!\w)", text) for e in kind.examples)
    ]
    if absent:
        log.warning("The texts hold no example of %s. Copy five to ten names from them.", ", ".join(absent))


def knowing_starter(schema: Schema) -> str:
    """The one that knows most of the schema's entity types by name, and the first if none knows more."""
    return max(STARTER_NAMES, key=lambda name: len(namesakes(schema.entity_types, read_manifest(locate(name)))))


def namesakes(kinds: Sequence[EntityType], manifest: Manifest) -> dict[str, str]:
    own = manifest.config.entity_types
    names = TypeNames({alias: name for alias, name in manifest.aliases.items() if name in own} | {n: n for n in own})
    meant = {
        kind.name: names.own(kind.same_as or kind.name) for kind in kinds if kind.same_as or not is_catch_all(kind.name)
    }
    # "Drug" and "Compound" cannot both be the model's chemicals.
    return {name: known for name, known in meant.items() if known and [*meant.values()].count(known) == 1}
