"""Derives a `joint` model's labels, limits and rules for names from its training data."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.names import name_key, people
from ontoloom.methods.common.mentions import FIRST, LAST, mention_table
from ontoloom.methods.common.survey import survey_facts
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.grouping import Mention, bracketed
from ontoloom.metrics.matching import relates_entities
from ontoloom.runtime.tokens import Tokens

_MIN_WIDTH, _MAX_WIDTH = 12, 48


def survey(documents: Sequence[Document], tokenised: Sequence[Tokens], max_window: int) -> JointConfig:
    facts = survey_facts(documents, tokenised, max_window)
    widths, overlaps = [], 0
    for document, tokens in zip(documents, tokenised, strict=True):
        table = mention_table(tokens, document.entities or (), facts["entity_types"])
        spans = np.unique(table[:, [FIRST, LAST]], axis=0)
        widths += (spans[:, 1] - spans[:, 0] + 1).tolist()
        overlaps += int((spans[1:, 0] <= spans[:-1, 1]).sum())
    return JointConfig(
        **facts,
        width=int(np.clip(np.quantile(widths or [0], 0.999), _MIN_WIDTH, _MAX_WIDTH)),
        nested=overlaps > 0.01 * len(widths),
        short_forms=_short_forms(documents, facts["entity_types"]),
        glossed=_glossed(documents),
        by_mention=not relates_entities(documents) and not any(d.pairs or d.negatives for d in documents),
        marks_ends=_asks_one_pair_per_text(documents),
    )


def extended(known: JointConfig, found: JointConfig) -> JointConfig:
    """A model's own configuration, with the types that some further data has."""
    fields = ("entity_types", "relations", "symmetric", "triples", "short_forms")
    joined = {field: tuple(sorted({*getattr(known, field), *getattr(found, field)})) for field in fields}
    return replace(known, **joined, width=max(known.width, found.width))


def _asks_one_pair_per_text(documents: Sequence[Document]) -> bool:
    """Rows with one text share a pass, in which no two entities can be singled out."""
    texts = {document.text for document in documents}
    return all(document.pairs for document in documents) and len(texts) >= 0.95 * len(documents)


def _glossed(documents: Sequence[Document]) -> tuple[str, ...]:
    """The types in which a name in brackets is labelled as the same entity as the name before it."""
    cases: dict[str, list[bool]] = {}
    for document in documents:
        entities = document.entities or ()
        owners = {Mention(*span, e.type, 1): at for at, e in enumerate(entities) for span in e.mentions}
        mentions = sorted(owners)
        for index in bracketed(document.text, mentions):
            before, after = mentions[index : index + 2]
            if before.type == after.type:
                cases.setdefault(before.type, []).append(owners[before] == owners[after])
    return tuple(sorted(kind for kind, same in cases.items() if len(same) >= 20 and np.mean(same) >= 0.85))


def _short_forms(documents: Sequence[Document], entity_types: Sequence[str]) -> tuple[str, ...]:
    """The types in which a name's last word, standing alone, is labelled as the same entity."""
    cases: Counter[str] = Counter()
    same: Counter[str] = Counter()
    for document in documents:
        owners = {
            (entity.type, name_key(document.text[start:end])): index
            for index, entity in enumerate(document.entities or ())
            for start, end in entity.mentions
        }
        for (kind, name), owner in owners.items():
            if " " in name and (short := (kind, name.rpartition(" ")[2])) in owners:
                cases[kind] += 1
                same[kind] += owners[short] == owner
    # Data that never groups mentions says nothing here, but a type's name may.
    return tuple(
        kind for kind in entity_types if people([kind]) or (cases[kind] >= 20 and same[kind] >= 0.85 * cases[kind])
    )
