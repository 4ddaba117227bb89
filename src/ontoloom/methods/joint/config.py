"""What a `joint` model knows of mentions."""

from ontoloom.methods.common.config import FactsConfig
from ontoloom.methods.joint.memory import Memory


class JointConfig(FactsConfig, frozen=True, kw_only=True, tag="joint"):
    width: int
    """Tokens in the longest mention."""
    nested: bool
    """Whether a mention may lie inside another."""
    short_forms: tuple[str, ...]
    """The types whose names shorten to their last word, as people's do."""
    glossed: tuple[str, ...] = ()
    """The types in which a name in brackets is a synonym of the one before, as in "zidovudine (AZT)"."""
    by_mention: bool = False
    """Whether its data related single mentions, so that each is judged by itself and not with its entity's others."""
    marks_ends: bool = False
    """Whether the encoder is shown the entities of the pairs that are asked about."""
    memory: Memory | None = None
    mention_threshold: float = 0.5
