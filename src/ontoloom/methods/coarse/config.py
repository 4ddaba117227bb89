"""What a model of relation types knows and how it reads."""

from ontoloom.core.document import Record, Triple


class Grounding(Record, frozen=True, omit_defaults=False):
    """How attention becomes triples."""

    head: int | None
    """The attention head to follow; `None` takes the mean of all."""
    affinities: dict[str, dict[str, float]]
    """Per entity type, how well a noun chunk with each clue fits it, from 0 to 1."""


class CoarseConfig(Record, frozen=True, omit_defaults=False, tag_field="method"):
    triples: tuple[Triple, ...]
    symmetric: tuple[str, ...]
    window: int
    """Tokens read at once."""
    by_sentence: bool
    threshold: float = 0.5
    grounding: Grounding | None = None

    @property
    def entity_types(self) -> tuple[str, ...]:
        return tuple(sorted({end for triple in self.triples for end in triple[::2]}))

    @property
    def relations(self) -> tuple[str, ...]:
        return tuple(sorted({relation for _, relation, _ in self.triples}))


class TypesConfig(CoarseConfig, frozen=True, tag="types"):
    pass


class Seq2seqConfig(CoarseConfig, frozen=True, tag="seq2seq"):
    roots: tuple[str | None, ...] = ()
    """Per Transformer, the best first: the entity type that its order starts from, or `None` if it has no order."""


class CnnConfig(CoarseConfig, frozen=True, tag="cnn"):
    pass


class RnnConfig(CoarseConfig, frozen=True, tag="rnn"):
    pass


AnyCoarseConfig = TypesConfig | Seq2seqConfig | CnnConfig | RnnConfig
