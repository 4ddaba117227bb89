"""A local entailment model, which says how far a passage bears out a claim."""

import hashlib
import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
import transformers

from ontoloom.core.errors import UsageError
from ontoloom.core.outputs import replacing
from ontoloom.models.hub import cached_first
from ontoloom.runtime.tokens import Array
from ontoloom.training.kernels import has_bfloat16
from ontoloom.training.loop import OnStep
from ontoloom.training.settings import ENTAILMENT_MODEL

log = logging.getLogger(__name__)

_REVISIONS = {ENTAILMENT_MODEL: "8e7e5af5983a0ddb1a5b45a38b129ab69e2258e8"}
_BATCH, _MAX_TOKENS = 32, 256


class Entailment:
    def __init__(self, name: str, device: str, answers: Path, on_step: OnStep | None) -> None:
        """The file `answers` keeps them for a run that resumes."""
        self._name, self._device, self._path, self._on_step = name, device, answers, on_step

    def __call__(self, questions: Sequence[tuple[str, str]]) -> Array:
        """The log odds of each claim, given the passage before it."""
        keys = [hashlib.sha256(ascii((self._name, question)).encode()).hexdigest()[:24] for question in questions]
        known = msgspec.json.decode(self._path.read_bytes()) if self._path.is_file() else {}
        unanswered = {key: question for key, question in zip(keys, questions, strict=True) if key not in known}
        order = sorted(unanswered, key=lambda key: sum(map(len, unanswered[key])))
        if order:
            log.info("Asking %s about %s pairs, on this machine.", Path(self._name).name, f"{len(order):,}")
        for start in range(0, len(order), _BATCH):
            batch = order[start : start + _BATCH]
            known.update(zip(batch, self._log_odds([unanswered[key] for key in batch]), strict=True))
            with replacing(self._path) as draft:
                draft.write_bytes(msgspec.json.encode(known))
            if self._on_step:
                self._on_step(start + len(batch), len(order))
        return np.array([known[key] for key in keys])

    @torch.inference_mode()
    def _log_odds(self, questions: Sequence[tuple[str, str]]) -> list[float]:
        model, tokenizer, label = self._loaded
        passages, claims = map(list, zip(*questions, strict=True))
        inputs = tokenizer(passages, claims, padding=True, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
        logits = model(**inputs.to(self._device)).logits.float().cpu()
        return (logits[:, label] - logits[:, torch.arange(logits.shape[1]) != label].logsumexp(1)).tolist()

    @cached_property
    def _loaded(self) -> tuple[Any, Any, int]:
        def fetch(local_files_only: bool) -> tuple[Any, Any]:
            options = _options(self._name, local_files_only)
            dtype = "bfloat16" if has_bfloat16(self._device) else "float32"
            model = transformers.AutoModelForSequenceClassification.from_pretrained(self._name, dtype=dtype, **options)
            # A "[SEP]" in a user's text is text.
            return model, transformers.AutoTokenizer.from_pretrained(self._name, split_special_tokens=True, **options)

        label = entailment_label(self._name)
        model, tokenizer = cached_first(self._name, fetch)
        return model.eval().to(self._device), tokenizer, label


def entailment_label(name: str) -> int:
    """Which of the model's outputs grants a claim. Only its configuration is fetched."""
    config = cached_first(name, lambda local: transformers.AutoConfig.from_pretrained(name, **_options(name, local)))
    labels = [number for label, number in config.label2id.items() if label.lower() == "entailment"]
    if not labels:
        raise UsageError(f"{name} has no label 'entailment'. Set entailment to a model such as {ENTAILMENT_MODEL}.")
    return int(labels[0])


def _options(name: str, local_files_only: bool) -> dict[str, Any]:
    return {"revision": _REVISIONS.get(name), "local_files_only": local_files_only, "trust_remote_code": False}
