"""What a run starts from: a pretrained encoder, or a model of the same method."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import nn

from ontoloom.core.errors import UsageError
from ontoloom.models.folder import Manifest, locate, read_manifest
from ontoloom.models.weights import read_weights
from ontoloom.training.carrying import LabelAxes, carry_over
from ontoloom.training.encoders import DEFAULT_ENCODER, Encoder, check_script, encoder_of, load_encoder
from ontoloom.training.run import Run
from ontoloom.training.settings import EncoderSettings


@dataclass(frozen=True)
class Start:
    encoder: Encoder
    parent: tuple[Path, Manifest] | None = None

    @classmethod
    def of(cls, run: Run, settings: EncoderSettings, method: str, default_layers: int | None = None) -> Start:
        if run.start is None:
            start = cls(load_encoder(run.encoder or DEFAULT_ENCODER, settings.layers or default_layers))
        elif run.encoder or settings.layers or settings.feed_forward:
            raise UsageError(
                "A model to start from brings its own encoder. Leave out --encoder, layers and feed_forward."
            )
        else:
            folder = locate(run.start)
            parent = read_manifest(folder)
            if parent.method != method:
                raise UsageError(
                    f"{run.start} is a {parent.method} model, and {method} starts only from {method}. Leave out --from."
                )
            start = cls(encoder_of(folder, parent), (folder, parent))
        check_script(start.encoder, [document.text for document in run.train])
        return start

    def carry_over(
        self,
        network: nn.Module,
        config: Any,
        axes: Callable[[Any, Mapping[str, str]], LabelAxes],
        like: Mapping[str, str] | None = None,
    ) -> None:
        """Give a network the parent's weights, if there is a parent. `axes` takes a configuration and aliases.

        `like` has the parent's type that a new one is to start from.
        """
        if self.parent:
            folder, parent = self.parent
            new = axes(config, {**(like or {}), **parent.aliases})
            carry_over(network, read_weights(folder, parent), axes(parent.config, {}), new)
