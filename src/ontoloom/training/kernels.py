"""Stand-ins for the parts of PyTorch that are slow to train with on a CPU."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

from ontoloom.methods.common.network import Dropout

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def has_bfloat16(device: str) -> bool:
    return torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()


@contextmanager
def quick_kernels(network: nn.Module) -> Iterator[None]:
    """They change nothing in what the network computes when it predicts."""
    if platform.libc_ver()[0] == "glibc":
        # Each step would give its large tensors back to the system, and the next would fault them in again.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**25)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**30)
    for name, module in list(network.named_modules()):
        if isinstance(module, nn.Dropout) and module.p:
            network.set_submodule(name, Dropout(module.p))
    transformers.AttentionInterface.register("float32", _float32_attention)
    transformers.AttentionMaskInterface.register("float32", sdpa_mask)
    encoders = [
        module
        for module in network.modules()
        if isinstance(module, transformers.PreTrainedModel) and module.config._attn_implementation == "sdpa"
    ]
    for encoder in encoders:
        encoder.set_attn_implementation("float32")
    try:
        yield
    finally:
        for encoder in encoders:
            encoder.set_attn_implementation("sdpa")


def _float32_attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any
) -> tuple[Tensor, None]:
    """In bfloat16, its backward pass compiles a kernel for each length, and takes two to five times as long."""
    with torch.autocast("cpu", enabled=False):
        return sdpa_attention_forward(module, query.float(), key.float(), value.float(), mask, **options)
