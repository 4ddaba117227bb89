"""PyTorch parts that several methods use."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn

from ontoloom.core.errors import UsageError
from ontoloom.runtime.compiled import usable_cores
from ontoloom.runtime.tokens import Array

NEVER = -1e4
"""A logit that no softmax or maximum picks, and that bfloat16 can still add to."""


@dataclass(frozen=True)
class FloatGraph:
    """A stage of the network as it is in PyTorch, called as its compiled form is."""

    stage: nn.Module

    def __call__(self, inputs: Mapping[str, Array]) -> tuple[Array, ...]:
        device = next(self.stage.parameters()).device
        with torch.inference_mode():
            outputs = self.stage(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})
        return tuple(output.cpu().numpy() for output in outputs)


def chosen_device(device: str | None) -> str:
    """Without a choice, the GPU if there is one. PyTorch is also told of a limit on CPUs, which it does not see."""
    torch.set_num_threads(min(torch.get_num_threads(), usable_cores()))
    if device not in (None, "cpu", "cuda"):
        raise UsageError(f"There is no device {device!r}. Use cpu or cuda.")
    if device == "cuda" and not torch.cuda.is_available():
        cause = "sees no GPU. Check its driver" if torch.version.cuda else "is built without CUDA. Install a CUDA build"
        raise UsageError(f"PyTorch {cause}, or use --device cpu.")
    return device or ("cuda" if torch.cuda.is_available() else "cpu")


def load_weights(network: nn.Module, weights: Mapping[str, Array]) -> None:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})


class Dropout(nn.Module):
    """Draws eight elements' fates at once: on a CPU, PyTorch's own costs as much as the layer before it."""

    def __init__(self, rate: float = 0.1) -> None:
        super().__init__()
        self.dropped = round(256 * rate)

    def forward(self, states: Tensor) -> Tensor:
        if not self.training:
            return states
        draws = torch.randint(-(2**63), 2**63 - 1, (states.numel() // 8 + 1,), device=states.device)
        kept = draws.view(torch.uint8)[: states.numel()].view(states.shape) >= self.dropped
        return states * kept.to(states.dtype).mul_(256 / (256 - self.dropped))


def blank_encoder(settings: Mapping[str, Any]) -> nn.Module:
    """An encoder with random weights, to load a model's own into."""
    import transformers

    # An "implementation" can name code on the hub, and this configuration may come from a stranger's model.
    config = transformers.AutoConfig.for_model(**{k: v for k, v in settings.items() if "implementation" not in k})
    return layers_only(transformers.AutoModel.from_config(config, trust_remote_code=False))


def layers_only(model: Any) -> nn.Module:
    model.set_input_embeddings(nn.Identity())
    model.pooler = None
    return model


def encode_tree(encoder: Any, vectors: Tensor, positions: Tensor, visible: Tensor) -> Tensor:
    """The states of tokens that each have their own position, and see only those that `visible` [B, L, L] shows."""
    # RoBERTa and its kin count positions from after their padding token.
    start = getattr(encoder.embeddings, "padding_idx", -1) + 1
    positions = (positions + start).clamp(max=encoder.config.max_position_embeddings - 1)
    # Any mask but an additive one in four dimensions is taken to mean something else, without a word.
    return encoder(inputs_embeds=vectors, position_ids=positions, attention_mask=((1 - visible) * NEVER)[:, None])[0]


def zero_embedding(count: int, size: int) -> nn.Embedding:
    embedding = nn.Embedding(count, size)
    nn.init.zeros_(embedding.weight)
    return embedding


def hide_padding(values: Tensor, mask: Tensor | None) -> Tensor:
    """`values` [B, L, n], with padding so low that no softmax or maximum over L sees it."""
    return values if mask is None else values + ((1 - mask) * NEVER)[..., None]
