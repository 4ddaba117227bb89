"""A trained model, ready to read documents."""

import dataclasses
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.edges import canonical
from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.methods.coarse.config import CnnConfig
from ontoloom.methods.coarse.decoding import GRAPH, CoarseExtractor
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.decoding import JointExtractor
from ontoloom.models.folder import WEIGHTS, Manifest, graph_file, locate, read_manifest, read_vocabulary
from ontoloom.models.selection import Selection, select
from ontoloom.runtime import pipeline
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.compiled import CompiledGraph, Graph, usable_cores
from ontoloom.runtime.parsing import INSTALL, has_english, has_parser, load_parser

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Model:
    name: str
    manifest: Manifest
    vocabulary: Vocabulary
    graphs: Mapping[str, Graph]
    workers: int

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    @property
    def schema(self) -> Schema:
        """Every type that the model can find."""
        config = self.manifest.config
        return Schema(
            tuple(EntityType(name) for name in config.entity_types),
            tuple(RelationType(*triple, symmetric=triple[1] in config.symmetric) for triple in config.triples),
        )

    @property
    def why_no_facts(self) -> str | None:
        """What keeps a model of relation types from finding the facts as well, with the remedy."""
        config = self.manifest.config
        if isinstance(config, JointConfig) or (config.grounding and has_parser()):
            return None
        if isinstance(config, CnnConfig):
            return "the cnn method has no attention to follow. Train with --method types"
        if config.grounding:
            return f"they need spaCy's English parser. {INSTALL}"
        if not has_english(self.manifest.languages):
            return "the parser that they need reads only English. Label entities and relations, and train on those"
        return f"it was trained without spaCy's English parser. {INSTALL}, then train it again"

    def configured(self, **changes: Any) -> "Model":
        return dataclasses.replace(
            self, manifest=replace(self.manifest, config=replace(self.manifest.config, **changes))
        )

    def extract(
        self, text: str | Document, *, schema: Schema | None = None, facts: bool = True, attention: bool = False
    ) -> Document:
        """The text with its entities and relations, or with what else `stream` describes."""
        (document,) = self.stream([text], schema=schema, facts=facts, attention=attention)
        return document

    def stream(
        self,
        documents: Iterable[str | Document],
        *,
        schema: Schema | None = None,
        facts: bool = True,
        attention: bool = False,
    ) -> Iterator[Document]:
        """`extract` for many texts: lazy, in order, and on all cores. Labels that they came with are replaced.

        Passages in a language that the model cannot read are logged, and listed in `Document.unread`.

        A model of relation types gives `relation_types` and `type_evidence`, the latter with each token's weight if
        `attention` is set. Unless `facts` is off or `why_no_facts` objects, it also gives entities and relations.
        """
        if isinstance(documents, str):
            raise TypeError("stream takes many texts; for a single one, call extract")
        if attention and isinstance(self.manifest.config, JointConfig | CnnConfig):
            raise UsageError(f"{self.name} has no attention per relation type. Use a types, seq2seq or rnn model.")
        selection = None if schema is None else select(schema, self.schema, self.name)
        for problem in selection.problems if selection else ():
            log.warning("Schema: %s.", problem)
        return self._stream(documents, self.extractor(selection, facts=facts, attention=attention), selection)

    def extractor(
        self, selection: Selection | None = None, *, facts: bool, attention: bool = False
    ) -> pipeline.Extractor[Any]:
        config = self.manifest.config
        wanted = tuple(selection.relations) if selection else config.triples
        if isinstance(config, JointConfig):
            return JointExtractor(config, self.vocabulary, self.graphs, config.allowed(wanted))
        edges = {canonical(edge, config.symmetric) for edge in wanted}
        allowed = np.array([edge in edges for edge in config.triples])
        parser = load_parser() if facts and not self.why_no_facts else None
        return CoarseExtractor(config, self.vocabulary, self.graphs[GRAPH], allowed, parser, attention)

    def _stream(
        self, documents: Iterable[str | Document], extractor: pipeline.Extractor[Any], selection: Selection | None
    ) -> Iterator[Document]:
        for document in pipeline.run(
            extractor,
            (Document(text) if isinstance(text, str) else text.unlabelled() for text in documents),
            tokenizer=self.vocabulary.tokenizer,
            languages=self.manifest.languages,
            workers=self.workers,
        ):
            if document.unread:
                self._report_unread(document)
            yield selection.apply(document) if selection else document

    def _report_unread(self, document: Document) -> None:
        log.warning(
            "%s: %s of its %s characters, from offset %d, are in %s and were not read: %s reads %s. "
            "Translate the text, or train a model on that language.",
            document.id or "The text",
            f"{document.unread_characters():,}",
            f"{len(document.text):,}",
            document.unread[0].span[0],
            " and ".join(dict.fromkeys(passage.language for passage in document.unread)),
            self.name,
            " and ".join(self.manifest.languages),
        )


def load(model: PathLike = "general") -> Model:
    """A model by a starter's name, its folder, or its Hugging Face repository."""
    folder = locate(model)
    manifest = read_manifest(folder)
    vocabulary = read_vocabulary(folder, manifest)
    # The name goes into graphs and reports, which get shared: a folder's path should not.
    name = folder.resolve().name if folder == Path(model) else str(model)
    if manifest.graphs or isinstance(manifest.config, JointConfig):
        graphs = {graph: CompiledGraph(folder / graph_file(graph)) for graph in manifest.graphs}
        return Model(name, manifest, vocabulary, graphs, usable_cores())
    if not find_spec("torch"):
        raise OntoloomError(f"{name}: a {manifest.method} model needs PyTorch. In a clone, run: pip install '.[train]'")
    from ontoloom.methods.coarse.readers import blank_reader
    from ontoloom.methods.common.network import FloatGraph

    graph = FloatGraph.load(blank_reader(manifest.config, vocabulary.table.shape[1]), folder / WEIGHTS)
    # PyTorch spreads each call over the cores by itself.
    return Model(name, manifest, vocabulary, {GRAPH: graph}, workers=1)
