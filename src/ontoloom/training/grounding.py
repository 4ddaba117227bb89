"""Learns how a model's attention is best turned into triples."""

import logging
from collections.abc import Sequence

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.edges import edges_of
from ontoloom.methods.coarse.affinities import Text, affinities
from ontoloom.methods.coarse.config import CnnConfig, Grounding
from ontoloom.methods.coarse.decoding import CoarseExtractor
from ontoloom.methods.coarse.triples import Scene, links, scenes, with_links
from ontoloom.metrics.overlap import overlap_scores
from ontoloom.models.model import Model
from ontoloom.runtime.languages import languages_of
from ontoloom.runtime.parsing import INSTALL, has_english, has_parser, load_parser
from ontoloom.runtime.pipeline import Passage

log = logging.getLogger(__name__)

_SAMPLE_CHARACTERS = 200_000


def grounded(model: Model, train: Sequence[Document], dev: Sequence[Document]) -> Model:
    """The model, able to give triples if it has attention and its texts can be parsed."""
    train, dev = _sample(train), _sample([document for document in dev if document.relations])
    if isinstance(model.manifest.config, CnnConfig) or not has_english(languages_of(d.text for d in train)):
        return model
    if not has_parser():
        log.warning("Without spaCy, the model will give relation types but no facts. %s", INSTALL)
        return model
    texts = [
        Text({end for edge in edges_of(document) for end in edge[::2]}, [c for scene in own for c in scene.candidates])
        for document, own in zip(train, scenes_of(model, train), strict=True)
    ]
    grounding = Grounding(None, affinities(texts))
    return model.configured(grounding=with_best_head(grounding, dev, scenes_of(model, dev)))


def _sample(documents: Sequence[Document]) -> Sequence[Document]:
    return documents[:: 1 + sum(len(document.text) for document in documents) // _SAMPLE_CHARACTERS]


def scenes_of(model: Model, documents: Sequence[Document]) -> list[list[Scene]]:
    """Per document, each of its windows."""
    extractor = model.extractor(facts=False)
    assert isinstance(extractor, CoarseExtractor)
    windows = [
        [
            (Passage(document.text, window, ()), extractor.attend([window.tokens])[0])
            for window in extractor.windows(document, model.vocabulary.tokenizer(document.text))
        ]
        for document in documents
    ]
    found = scenes([window for own in windows for window in own], load_parser())
    return [[next(found) for _ in own] for own in windows]


def with_best_head(grounding: Grounding, dev: Sequence[Document], found: Sequence[Sequence[Scene]]) -> Grounding:
    """The head that gets most of dev's triples right. If dev has none, the mean of all heads stays."""

    def accuracy(candidate: Grounding) -> float:
        predicted = (
            with_links(document, (link for scene in own for link in links(scene, candidate)))
            for document, own in zip(dev, found, strict=True)
        )
        return overlap_scores(dev, predicted).triples

    heads = max((len(one.weights) for own in found for scene in own for one in scene.types), default=0)
    return max((replace(grounding, head=head) for head in (None, *range(heads))), key=accuracy)
