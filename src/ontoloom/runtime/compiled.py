"""Runs a compiled network with ONNX Runtime, from any number of threads."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import loky

from ontoloom.core.errors import InputError
from ontoloom.runtime.privacy import silence_dependencies
from ontoloom.runtime.tokens import Array

Graph = Callable[[Mapping[str, Array]], Sequence[Array]]
"""One stage of a network, compiled or not: named arrays in, arrays out."""


def usable_cores() -> int:
    """A container's quota counts too: more threads than that would be stopped in turns."""
    return loky.cpu_count()


class CompiledGraph:
    def __init__(self, path: Path) -> None:
        silence_dependencies()
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # A window per core scales better than all cores on one window, and adds in a fixed order.
        options.intra_op_num_threads = 1
        # A memory plan is kept for each shape seen, and nearly every window has another.
        options.enable_mem_pattern = False
        options.log_severity_level = 3
        try:
            # The fused form of a residual sum and its normalisation takes four times as long as the two.
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
        except Exception as error:
            # ONNX Runtime's errors share no base class.
            raise InputError(f"{path}: missing or damaged. Copy the model's folder again.") from error

    def __call__(self, inputs: Mapping[str, Array]) -> Sequence[Array]:
        return self._session.run(None, inputs)
