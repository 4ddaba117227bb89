"""What an existing model already knows of some labelled data: which starter to start from, and from which types."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.models.folder import STARTER_NAMES
from ontoloom.models.model import Model, load

_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 300, 40_000
_LEAST_SHARE, _LEAST_CASES = 0.4, 5


def nearest_starter(documents: Sequence[Document]) -> str:
    """The one that finds most of the labelled mentions; the first, unless another finds a good share of them."""
    first, *others = STARTER_NAMES
    shares = {name: _share_found(load(name), documents) for name in others}
    best = max(others, key=shares.__getitem__)
    return best if shares[best] >= _LEAST_SHARE and shares[best] > _share_found(load(first), documents) else first


def resembled(parent: Model, documents: Sequence[Document]) -> dict[str, str]:
    """For each entity type that the parent lacks, the one that it gives to most of that type's mentions, if any."""
    known = {*parent.manifest.config.entity_types, *parent.manifest.aliases}
    if all(entity.type in known for document in documents for entity in document.entities or ()):
        return {}
    return {
        kind: other
        for kind, own in _types_given(parent, documents).items()
        for other, count in own.most_common(2)[::-1]
        if other and kind not in known and count >= max(_LEAST_SHARE * own.total(), _LEAST_CASES)
    }


def _share_found(model: Model, documents: Sequence[Document]) -> float:
    cases = sum(_types_given(model, documents).values(), Counter[str | None]())
    return (cases.total() - cases[None]) / max(cases.total(), _LEAST_CASES)


def _types_given(model: Model, documents: Sequence[Document]) -> dict[str, Counter[str | None]]:
    """Per labelled type, what the model calls its mentions in a sample; `None` where it misses one."""
    characters = sum(len(document.text) for document in documents)
    sample = documents[:: 1 + max(characters // _SAMPLE_CHARACTERS, len(documents) // _SAMPLE_DOCUMENTS)]
    # Text that the model cannot read resembles nothing, and is no fault to warn of.
    reader = dataclasses.replace(model, manifest=replace(model.manifest, languages=()))
    cases: dict[str, Counter[str | None]] = {}
    for document, found in zip(sample, reader.stream(sample), strict=True):
        types = {span: entity.type for entity in found.entities or () for span in entity.mentions}
        for entity in document.entities or ():
            cases.setdefault(entity.type, Counter()).update(map(types.get, entity.mentions))
    return cases
