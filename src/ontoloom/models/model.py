"""A trained model, ready to read documents."""

import dataclasses
import hashlib
import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypedDict, Unpack

import msgspec
import numpy as np
from msgspec.structs import replace

from ontoloom.core.document import Document
from ontoloom.core.edges import canonical
from ontoloom.core.errors import OntoloomError, UsageError
from ontoloom.core.files import PathLike
from ontoloom.core.schema import EntityType, RelationType, Schema
from ontoloom.knowledge.graph import KnowledgeGraph
from ontoloom.knowledge.type_names import TypeNames
from ontoloom.methods.coarse.config import CnnConfig
from ontoloom.methods.coarse.decoding import GRAPH, CoarseExtractor
from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.joint.config import JointConfig
from ontoloom.methods.joint.decoding import JointExtractor
from ontoloom.methods.joint.features import Features
from ontoloom.methods.joint.reading import BATCHES_PER_READ, JointClassifier, JointReader
from ontoloom.methods.rkbert.config import RkbertConfig
from ontoloom.methods.rkbert.decoding import RkbertClassifier
from ontoloom.models.folder import WEIGHTS, Manifest, graph_file, locate, read_manifest, read_vocabulary
from ontoloom.models.selection import Selection, select
from ontoloom.models.unread import reported
from ontoloom.runtime import pipeline
from ontoloom.runtime.batches import Vocabulary
from ontoloom.runtime.compiled import CompiledGraph, Graph, usable_cores
from ontoloom.runtime.parsing import INSTALL, has_english, has_parser, load_parser
from ontoloom.stance.marking import with_stance

log = logging.getLogger(__name__)


class Options(TypedDict, total=False):
    """Those of `Model.stream`."""

    schema: Schema | None
    kg: KnowledgeGraph | None
    given_entities: bool
    facts: bool
    attention: bool


@dataclass(frozen=True, repr=False)
class Model:
    name: str
    manifest: Manifest
    vocabulary: Vocabulary
    graphs: Mapping[str, Graph]
    workers: int
    folder: Path | None = None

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

    @cached_property
    def digest(self) -> str:
        """Of all that decides what it finds. Its name and its folder's place do not."""
        manifest = self.manifest
        digest = hashlib.sha256(msgspec.json.encode([manifest.config, manifest.languages, manifest.aliases]))
        for name in [*map(graph_file, manifest.graphs)] or [WEIGHTS]:
            digest.update((self.folder / name).read_bytes() if self.folder else b"")
        return digest.hexdigest()

    @property
    def scores_facts(self) -> bool:
        """Whether its network scores facts, and not just the relation types that a text states."""
        return isinstance(self.manifest.config, FactsConfig)

    @property
    def why_no_facts(self) -> str | None:
        """What keeps a model of relation types from finding the facts as well, with the remedy."""
        config = self.manifest.config
        if isinstance(config, FactsConfig) or (config.grounding and has_parser()):
            return None
        if isinstance(config, CnnConfig):
            return "the cnn method has no attention to follow. Train with --method types"
        if config.grounding:
            return f"they need spaCy's English parser. {INSTALL}"
        if not has_english(self.manifest.languages):
            return "the parser that they need reads only English. Label entities and relations, and train on those"
        return f"it was trained without spaCy's English parser. {INSTALL}, then train it again"

    def configured(self, **changes: Any) -> Model:
        return dataclasses.replace(
            self, manifest=replace(self.manifest, config=replace(self.manifest.config, **changes))
        )

    def at_precision(self, precision: float | None) -> Model:
        """The model with the lowest threshold at which that share of its facts was right on dev. `None` keeps it."""
        if precision is None:
            return self
        if not 0 < precision < 1:
            raise UsageError(f"The precision is {precision:g}. Give a share between 0 and 1, such as 0.9.")
        config = self.manifest.config
        if not isinstance(config, FactsConfig) or not config.calibration.precisions:
            raise UsageError(
                f"The precision of {self.name}'s facts has not been measured. Leave it out, "
                "or train a joint model with a --dev that labels 30 relations or more."
            )
        if (threshold := config.calibration.threshold_for(precision)) is None:
            reached = config.calibration.precisions[-1][0]
            raise UsageError(f"{self.name} reached a precision of {reached:g} at most on dev. Ask for that or less.")
        return self.configured(relation_threshold=threshold, graph_threshold=threshold)

    def for_graphs(self) -> Model:
        """A false fact in a graph does more harm than a missing one, so `build` asks more than F1 would."""
        config = self.manifest.config
        if isinstance(config, FactsConfig) and config.graph_threshold > config.relation_threshold:
            return self.configured(relation_threshold=config.graph_threshold)
        return self

    def extract(self, text: str | Document, **options: Unpack[Options]) -> Document:
        """The text with its entities and relations, or with what else `stream` describes."""
        (document,) = self.stream([text], **options)
        return document

    def stream(
        self,
        documents: Iterable[str | Document],
        *,
        schema: Schema | None = None,
        kg: KnowledgeGraph | None = None,
        given_entities: bool = False,
        facts: bool = True,
        attention: bool = False,
    ) -> Iterator[Document]:
        """`extract` for many texts: lazy, in order, and on all cores. Labels that they came with are replaced.

        With `given_entities`, the documents keep their entities, and the pairs among those are classified.
        With `kg`, entities are linked to it and facts are marked; a model that was trained with one also reads it.
        Passages in a language that the model cannot read are logged, and listed in `Document.unread`. So are
        reference lists, unless the entities are given.

        A model of relation types gives `relation_types` and `type_evidence`, the latter with each token's weight if
        `attention` is set. Unless `facts` is off or `why_no_facts` objects, it also gives entities and relations.
        """
        if isinstance(documents, str):
            raise TypeError("stream takes many texts; for a single one, call extract")
        config = self.manifest.config
        if attention and isinstance(config, FactsConfig | CnnConfig):
            raise UsageError(f"{self.name} has no attention per relation type. Use a types, seq2seq or rnn model.")
        if given_entities and not self.scores_facts:
            raise UsageError(f"{self.name} cannot classify given entities. Use a joint or rkbert model.")
        if not given_entities and isinstance(config, RkbertConfig):
            raise UsageError(f"{self.name} finds no entities. Use `extract --given-entities`, or a joint model.")
        selection = None if schema is None else select(schema, self.schema, self.name)
        for problem in selection.problems if selection else ():
            log.warning("Schema: %s.", problem)
        texts = (Document(text) if isinstance(text, str) else text for text in documents)
        names = self.manifest.aliases | (selection.model_names() if selection else {})
        asked = (d.with_entities_only().renamed(names) if given_entities else d.unlabelled() for d in texts)
        extractor = self.extractor(selection, kg=kg, given_entities=given_entities, facts=facts, attention=attention)
        found = self._stream(asked, extractor, selection)
        if kg is None:
            return found
        linker = kg.linker(self._type_names(selection), list((schema or self.schema).relation_types))
        return (linker.link(document, merge=not given_entities) for document in found)

    def extractor(
        self,
        selection: Selection | None = None,
        *,
        kg: KnowledgeGraph | None = None,
        given_entities: bool = False,
        facts: bool,
        attention: bool = False,
    ) -> pipeline.Extractor[Any]:
        config = self.manifest.config
        wanted = tuple(selection.relations) if selection else None
        if isinstance(config, JointConfig | RkbertConfig):
            guide = kg.guide(self.vocabulary.tokenizer, config.knowledge.branches) if kg and config.knowledge else None
            tables = config.allowed(wanted), config.allowed(wanted) if selection else config.askable()
            if isinstance(config, RkbertConfig):
                return RkbertClassifier(config, self.vocabulary, self.graphs[GRAPH], *tables, guide)
            reader = JointClassifier if given_entities else JointExtractor
            return reader(self.features(kg), self.graphs, *tables, guide)
        edges = {canonical(edge, config.symmetric) for edge in (config.triples if wanted is None else wanted)}
        allowed = np.array([edge in edges for edge in config.triples])
        parser = load_parser() if facts and not self.why_no_facts else None
        return CoarseExtractor(config, self.vocabulary, self.graphs[GRAPH], allowed, parser, attention)

    def features(self, kg: KnowledgeGraph | None) -> Features:
        """What a `joint` model's encoder is given."""
        config = self.manifest.config
        assert isinstance(config, JointConfig)
        if not (kg and config.knowledge):
            return Features(config, self.vocabulary, {})
        names = self._type_names(None)
        own = {kind: names.own(kind) for kind in ["", *kg.types]}
        slots = {kind: config.entity_types.index(name) for kind, name in own.items() if name in config.entity_types}
        return Features(config, self.vocabulary, slots)

    def _type_names(self, selection: Selection | None) -> TypeNames:
        """All that the model's types and relations are called: by itself, by data sets, by graphs, by the schema."""
        config = self.manifest.config
        learned = config.knowledge.types if isinstance(config, FactsConfig) and config.knowledge else {}
        names = learned | self.manifest.aliases | {name: name for name in (*config.entity_types, *config.relations)}
        if selection:
            renamed = {old: new for new, old in selection.model_names().items()}
            names = {name: renamed.get(own, own) for name, own in names.items()} | {n: n for n in renamed.values()}
        return TypeNames(names)

    def _stream(
        self, documents: Iterable[Document], extractor: pipeline.Extractor[Any], selection: Selection | None
    ) -> Iterator[Document]:
        found = pipeline.run(
            extractor,
            documents,
            tokenizer=self.vocabulary.tokenizer,
            languages=self.manifest.languages,
            workers=self.workers,
            batches_per_read=BATCHES_PER_READ if isinstance(extractor, JointReader) else 1,
        )
        for document in reported(found, self.name, self.manifest.languages):
            yield with_stance(selection.apply(document) if selection else document)


def load(model: PathLike = "general", device: str = "cpu") -> Model:
    """A model by a starter's name, its folder, or its Hugging Face repository. `device` may also be `cuda`."""
    folder = locate(model)
    manifest = read_manifest(folder)
    vocabulary = read_vocabulary(folder, manifest)
    # The name goes into graphs and reports, which get shared: a folder's path should not.
    name = folder.resolve().name if folder == Path(model) else str(model)
    if manifest.graphs and device == "cpu":
        graphs = {graph: CompiledGraph(folder / graph_file(graph)) for graph in manifest.graphs}
        return Model(name, manifest, vocabulary, graphs, usable_cores(), folder)
    if not find_spec("torch"):
        what = f"a {manifest.method} model" if device == "cpu" else f"the device {device}"
        raise OntoloomError(f"{name}: {what} needs PyTorch. In a clone, run: pip install '.[train]'")
    from ontoloom.models.floats import float_graphs

    floats = float_graphs(folder, manifest, vocabulary.table.shape[1], device)
    # PyTorch spreads each call over the cores by itself.
    return Model(name, manifest, vocabulary, floats, workers=1, folder=folder)
