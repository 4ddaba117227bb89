"""The settings of a training run. Each is derived from the data unless it is given."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal

import msgspec

from ontoloom.core.document import Record
from ontoloom.core.errors import UsageError

_Count = Annotated[int, msgspec.Meta(ge=1)]
_Branches = Annotated[int, msgspec.Meta(ge=0, le=16)]

ACCURATE_ENCODER = "FacebookAI/roberta-base"
ENTAILMENT_MODEL = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
_USUAL_TOKENS = 40_000


class Settings(Record, frozen=True):
    epochs: _Count | None = None
    batch_tokens: _Count | None = None
    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    window: Annotated[int, msgspec.Meta(ge=16)] | None = None
    checkpoint_seconds: Annotated[float, msgspec.Meta(ge=0)] = 60


class ThresholdSettings(Settings, frozen=True):
    recall_weight: Annotated[float, msgspec.Meta(gt=0, le=100)] = 1.0


class EncoderSettings(ThresholdSettings, frozen=True):
    layers: _Count | None = None
    feed_forward: _Count | None = None


class LearningSettings(EncoderSettings, frozen=True):
    """Those of the methods that can learn from raw text and a knowledge graph."""

    minutes: Annotated[float, msgspec.Meta(ge=0.1, le=100_000)] = 20


class JointSettings(LearningSettings, frozen=True):
    size: Literal["fast", "default", "accurate"] = "default"
    adversary: Annotated[float, msgspec.Meta(ge=0, le=10)] | None = None
    memorise: bool | None = None
    missed: Annotated[float, msgspec.Meta(ge=0, lt=1)] = 0.5
    names: bool = True
    branches: _Branches = 0
    substitution: bool = True
    entailment: str = ENTAILMENT_MODEL
    teacher_model: str | None = None
    teacher_words: _Count = 30_000


class RkbertSettings(EncoderSettings, frozen=True):
    branches: _Branches = 2
    lstm: bool = True
    markers: bool = True
    entity_inputs: bool = True
    relative_positions: bool = True
    visible_matrix: bool = True


class TypesSettings(LearningSettings, frozen=True):
    pass


class BaselineSettings(ThresholdSettings, frozen=True):
    vectors: str | None = None


class Seq2seqSettings(Settings, frozen=True):
    vectors: str | None = None
    order: Literal["bfs", "none"] = "bfs"
    root: str | None = None
    orderings: _Count = 1
    keep: _Count | None = None


METHODS: dict[str, type[Settings]] = {
    "joint": JointSettings,
    "types": TypesSettings,
    "rkbert": RkbertSettings,
    "seq2seq": Seq2seqSettings,
    "cnn": BaselineSettings,
    "rnn": BaselineSettings,
}


def parse_settings(method: str, values: Mapping[str, Any]) -> Settings:
    if method not in METHODS:
        raise UsageError(f"There is no method {method!r}. Use one of {', '.join(METHODS)}.")
    keys = METHODS[method].__struct_fields__
    if unknown := [key for key in values if key not in keys]:
        raise UsageError(f"There is no setting {unknown[0]!r} for {method}. Use one of {', '.join(keys)}.")
    try:
        return msgspec.convert(values, METHODS[method], strict=False)
    except msgspec.ValidationError as error:
        raise UsageError(f"A setting has a wrong value: {error}.") from error


@dataclass(frozen=True)
class Pace:
    """How a method trains on a corpus of the usual size."""

    epochs: int
    batch_tokens: int
    learning_rate: float


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_tokens: int
    learning_rate: float
    seed: int

    @classmethod
    def derive(cls, settings: Settings, pace: Pace, *, tokens: int, seed: int, budget: float = math.inf) -> Schedule:
        """More data gets larger batches and fewer epochs. `budget` limits the tokens of all epochs together."""
        scale = tokens / _USUAL_TOKENS
        return cls(
            epochs=settings.epochs or min(max(round(min(pace.epochs * scale**-0.25, budget / tokens)), 4), 60),
            batch_tokens=settings.batch_tokens or min(max(round(pace.batch_tokens * math.sqrt(scale)), 64), 4096),
            learning_rate=settings.learning_rate or pace.learning_rate,
            seed=seed,
        )
