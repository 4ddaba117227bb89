"""A trained model, ready to read documents."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.files import PathLike
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.methods.joint.decoding import JointExtractor
from ontoloom.models.folder import GRAPH_FILES, Manifest, locate, read_manifest, read_vocabulary
from ontoloom.models.selection import Selection, select
from ontoloom.runtime import pipeline
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.compiled import CompiledGraph, Graph, usable_cores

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

    def extract(self, text: str | Document, *, schema: Schema | None = None) -> Document:
        """The text with its entities and relations."""
        (document,) = self.stream([text], schema=schema)
        return document

    def stream(self, documents: Iterable[str | Document], *, schema: Schema | None = None) -> Iterator[Document]:
        """`extract` for many texts: lazy, in order, and on all cores. Labels that they came with are replaced.

        Passages in a language that the model cannot read are logged, and listed in `Document.unread`.
        """
        if isinstance(documents, str):
            raise TypeError("stream takes many texts; for a single one, call extract")
        selection = None if schema is None else select(schema, self.schema, self.name)
        for problem in selection.problems if selection else ():
            log.warning("Schema: %s.", problem)
        return self._stream(documents, selection)

    def _stream(self, documents: Iterable[str | Document], selection: Selection | None) -> Iterator[Document]:
        config = self.manifest.config
        allowed = config.allowed(tuple(selection.relations) if selection else config.triples)
        for document in pipeline.run(
            JointExtractor(config, self.vocabulary, self.graphs, allowed),
            (Document(text) if isinstance(text, str) else text for text in documents),
            tokenizer=self.vocabulary.tokenizer,
            languages=self.manifest.languages,
            workers=self.workers,
        ):
            document = replace(document, relation_types=None, complete=None, negatives=None)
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
    graphs = {graph: CompiledGraph(folder / file) for graph, file in GRAPH_FILES.items()}
    # The name goes into graphs and reports, which get shared: a folder's path should not.
    name = folder.resolve().name if folder == Path(model) else str(model)
    return Model(name, manifest, read_vocabulary(folder, manifest), graphs, usable_cores())
