"""Runs a compiled network with OpenVINO, from any number of threads."""

import os
import threading
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ontoloom.core.errors import InputError
from ontoloom.runtime.privacy import silence_dependencies
from ontoloom.runtime.tokens import Array

Graph = Callable[[Mapping[str, Array]], tuple[Array, ...]]
"""One stage of a network, compiled or not: named arrays in, arrays out."""


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@cache
def _core() -> Any:
    silence_dependencies()
    import openvino

    return openvino.Core()


class CompiledGraph:
    def __init__(self, path: Path) -> None:
        # One thread per call scales best, and float32 between the int8 products gives every CPU the same sums.
        settings = {
            "NUM_STREAMS": usable_cores(),
            "INFERENCE_NUM_THREADS": usable_cores(),
            "ENABLE_CPU_PINNING": False,
            "INFERENCE_PRECISION_HINT": "f32",
        }
        try:
            self._model = _core().compile_model(path, "CPU", settings)
        except RuntimeError as error:
            raise InputError(f"{path}: missing or damaged. Copy the model's folder again.") from error
        self._lock = threading.Lock()
        self._idle: list[Any] = []

    def __call__(self, inputs: Mapping[str, Array]) -> tuple[Array, ...]:
        with self._lock:
            request = self._idle.pop() if self._idle else self._model.create_infer_request()
        outputs = request.infer(inputs, share_inputs=True).to_tuple()
        self._idle.append(request)
        return outputs
