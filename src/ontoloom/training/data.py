"""The labelled documents of a run, split into those to learn from and those to choose by."""

import logging
import random
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from msgspec.structs import replace

from ontoloom.core.document import Complete, Document, Entity
from ontoloom.core.edges import edges_of
from ontoloom.core.errors import InputError

log = logging.getLogger(__name__)

FACT_METHODS = ("joint", "rkbert")
"""The methods that learn from entities and relations. The others learn from relation types."""

_DEV_SHARE, _MAX_DEV_DOCUMENTS = 0.1, 500
_MANY_NAMES, _FEW_NEW = 5000, 0.05


def with_entities(labelled: Sequence[Document], total: int, role: str) -> list[Document]:
    """The documents that teach `joint` or `rkbert` something; `total` were read."""
    labelled = [document for document in labelled if document.text.strip()]
    if not any(entity.mentions for document in labelled for entity in document.entities or ()):
        raise InputError(
            f"The {role} data has no entities with offsets. Give document lines with `entities`, "
            "or annotations such as brat, BioC or Label Studio's; for `relation_types` alone, use --method types; "
            "for raw text, give its facts as --kg."
        )
    if skipped := total - len(labelled):
        log.warning("%d of the %s documents have no text or no `entities`, and are left out.", skipped, role)
    return labelled


def with_edges(labelled: Sequence[Document], total: int, role: str) -> list[Document]:
    """The documents that teach relation types; `total` were read."""
    labelled = [document for document in labelled if document.text.strip()]
    if not any(map(edges_of, labelled)):
        raise InputError(
            f"The {role} data states no relation type. Give documents with `relation_types` or `relations`."
        )
    if skipped := total - len(labelled):
        log.warning("%d of the %s documents have no text or no relation labels, and are left out.", skipped, role)
    return labelled


def has_familiar_names(documents: Sequence[Document]) -> bool:
    """Whether a new text will hold few names that these lack: about as few as stand in just one (Good 1953)."""
    texts = {d.text: d.entities or () for d in documents}
    names = ({text[slice(*span)].lower() for e in entities for span in e.mentions} for text, entities in texts.items())
    counts = Counter(name for own in names for name in own)
    return counts.total() >= _MANY_NAMES and sum(count == 1 for count in counts.values()) < _FEW_NEW * counts.total()


def merged_rows(documents: Sequence[Document]) -> list[Document]:
    """Rows that ask about different pairs of one text as one document, which one pass can learn from."""
    rows: dict[object, list[Document]] = {}
    for at, document in enumerate(documents):
        is_row = document.pairs and document.relations is not None and not document.negatives
        rows.setdefault((document.text, document.complete) if is_row else at, []).append(document)
    return [_merged(own) if len(own) > 1 else own[0] for own in rows.values()]


def _merged(rows: Sequence[Document]) -> Document:
    entities: dict[Entity, int] = {}
    relations, pairs = [], []
    for row in rows:
        at = [entities.setdefault(entity, len(entities)) for entity in row.entities or ()]
        relations += [
            replace(relation, head=at[relation.head], tail=at[relation.tail]) for relation in row.relations or ()
        ]
        pairs += [(at[head], at[tail]) for head, tail in row.pairs]
    return replace(rows[0], entities=list(entities), relations=relations, pairs=tuple(pairs))


def split_entities(document: Document) -> Document:
    """With an entity per mention. Each relation must name its mentions, where an end has several."""
    entities = document.entities or []
    firsts = [0, *accumulate(max(len(entity.mentions), 1) for entity in entities)]
    single = [
        replace(entity, mentions=entity.mentions[at : at + 1])
        for entity in entities
        for at in range(max(len(entity.mentions), 1))
    ]
    relations = document.relations and [
        replace(
            relation,
            head=firsts[relation.head] + (relation.head_mention or 0),
            tail=firsts[relation.tail] + (relation.tail_mention or 0),
            head_mention=None,
            tail_mention=None,
        )
        for relation in document.relations
    ]
    return replace(document, entities=single, relations=relations)


def split_dev(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Whole documents go to dev, copies of a text stay together, and exhaustive labels are preferred."""
    texts = list(dict.fromkeys(document.text for document in documents))
    if len(texts) < 2:
        raise InputError("Training needs two or more labelled documents, to learn from and to check on.")
    random.Random(seed).shuffle(texts)
    exhaustive = {document.text for document in documents if (document.complete or Complete()).relations}
    size = min(max(round(_DEV_SHARE * len(texts)), 1), _MAX_DEV_DOCUMENTS)
    # Only exhaustive labels can show a prediction to be wrong, but training needs its share of them too.
    candidates = [text for text in texts if text in exhaustive]
    dev = set(candidates[: min(size, len(candidates) // 2)] or texts[:size])
    return [d for d in documents if d.text not in dev], [d for d in documents if d.text in dev]
