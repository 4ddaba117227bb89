"""The settings of a training run. Each is derived from the data unless it is given."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import msgspec

from ontoloom.core.document import Record
from ontoloom.core.errors import UsageError

_Count = Annotated[int, msgspec.Meta(ge=1)]

# The schedule's anchor: a corpus of this many tokens takes _EPOCHS epochs of _STEPS steps.
_TOKENS, _EPOCHS, _STEPS = 40_000, 14, 100


class Settings(Record, frozen=True):
    epochs: _Count | None = None
    batch_tokens: _Count | None = None
    learning_rate: Annotated[float, msgspec.Meta(gt=0, le=1)] | None = None
    layers: _Count | None = None
    window: Annotated[int, msgspec.Meta(ge=16)] | None = None
    recall_weight: Annotated[float, msgspec.Meta(gt=0, le=100)] = 1.0
    checkpoint_seconds: Annotated[float, msgspec.Meta(ge=0)] = 60

    @classmethod
    def parse(cls, values: Mapping[str, Any]) -> "Settings":
        if unknown := [key for key in values if key not in cls.__struct_fields__]:
            raise UsageError(f"There is no setting {unknown[0]!r}. Use one of {', '.join(cls.__struct_fields__)}.")
        try:
            return msgspec.convert(values, cls, strict=False)
        except msgspec.ValidationError as error:
            raise UsageError(f"A setting has a wrong value: {error}.") from error


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_tokens: int
    learning_rate: float
    seed: int

    @classmethod
    def derive(cls, settings: Settings, *, tokens: int, encoder_size: int, seed: int) -> "Schedule":
        """More data gets larger batches and fewer epochs; a wider encoder gets smaller steps."""
        scale = tokens / _TOKENS
        return cls(
            epochs=settings.epochs or min(max(round(_EPOCHS * scale**-0.25), 4), 60),
            batch_tokens=settings.batch_tokens or min(max(round(_TOKENS / _STEPS * math.sqrt(scale)), 64), 4096),
            learning_rate=settings.learning_rate or min(2e-4 * (384 / encoder_size) ** 2, 1e-3),
            seed=seed,
        )
