"""The one training loop. A method supplies its network, its batches and its dev score."""

import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from ontoloom.core.errors import OntoloomError
from ontoloom.core.outputs import replacing
from ontoloom.runtime.tokens import Array
from ontoloom.training.kernels import has_bfloat16, quick_kernels
from ontoloom.training.settings import Schedule

log = logging.getLogger(__name__)

OnStep = Callable[[int, int], None]
"""Called with the steps done and the steps in all."""

# While a network still errs on the texts themselves, harder ones are not worth a second pass.
_PLAIN_SHARE = 0.3
_SENTENCE_TOKENS = 32
_WARMUP = 0.08
_NEW_LAYERS_RATE = 1e-3


@dataclass(frozen=True)
class Task:
    network: nn.Module
    """Takes a batch, returns its loss."""
    pretrained: nn.Module
    """The part of the network that takes small steps."""
    lengths: Sequence[int]
    """Each example's number of tokens."""
    collate: Callable[[Sequence[int], np.random.Generator], Mapping[str, Array]]
    dev_score: Callable[[], float] | None
    """Without one, the last weights are kept."""
    optimizer: Mapping[str, Any] = field(default_factory=lambda: {"betas": (0.9, 0.98)})
    """Options of AdamW."""
    adversary: float = 0
    """How far a batch's `vectors` are moved against the network for a second pass, as a share of a word's vector."""
    dev_noise: float = 0
    """An earlier epoch is kept only if it scores more than this above the later ones."""


@dataclass(frozen=True)
class Checkpoint:
    """`fingerprint` stands for the data and settings; a file with another one is not resumed."""

    path: Path
    fingerprint: str
    seconds: float

    def load(self) -> dict[str, Any] | None:
        if not self.path.is_file():
            return None
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["fingerprint"] == self.fingerprint:
            return state
        log.warning("The unfinished run in %s had other data or settings; starting afresh.", self.path.parent)
        return None

    def save(self, state: Mapping[str, Any]) -> None:
        with replacing(self.path) as draft:
            torch.save({"fingerprint": self.fingerprint, **state}, draft)


def fit(
    task: Task, schedule: Schedule, checkpoint: Checkpoint, on_step: OnStep | None = None, device: str = "cpu"
) -> dict[str, Any]:
    """Train, leave the network on the CPU with its best weights, and return the facts of the run."""
    state = checkpoint.load()
    if state:
        log.info("Resuming from %s.", checkpoint.path.parent)
    if not state or "optimizer" in state:
        with _repeatable(), quick_kernels(task.network) if device == "cpu" else nullcontext():
            state = _train(task, schedule, checkpoint, state, on_step, device)
        checkpoint.save(state)
    task.network.cpu().eval().load_state_dict(state["best_weights"])
    return state["run"]


def _train(
    task: Task,
    schedule: Schedule,
    checkpoint: Checkpoint,
    state: dict[str, Any] | None,
    on_step: OnStep | None,
    device: str,
) -> dict[str, Any]:
    bfloat16 = has_bfloat16(device)
    network = task.network.to(device)
    pretrained = set(task.pretrained.parameters())
    rates = schedule.learning_rate, _NEW_LAYERS_RATE
    groups = [[p for p in network.parameters() if (p in pretrained) == wanted] for wanted in (True, False)]
    optimizer = torch.optim.AdamW([{"params": group} for group in groups], fused=True, **task.optimizer)
    steps = list(_steps(task.lengths, schedule))

    run: dict[str, Any] = {"device": device, "bfloat16": bfloat16, "best_epoch": 0, "best_score": -1.0}
    run["curve"] = []
    done, best_weights = 0, {}
    losses: list[float] = []
    if state:
        network.load_state_dict(state["weights"])
        optimizer.load_state_dict(state["optimizer"])
        done, best_weights, run, losses = state["done"], state["best_weights"], state["run"], state["losses"]

    started = saved = time.monotonic()
    for step in range(done, len(steps)):
        epoch, examples = steps[step]
        # Seeding each step by its number makes a resumed run equal to an unbroken one.
        random = np.random.default_rng([schedule.seed, epoch, step])
        torch.manual_seed(int(random.integers(2**62)))
        share = min((step + 1) / (_WARMUP * len(steps)), (1 - step / len(steps)) / (1 - _WARMUP), 1)
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * share
        batch = {name: torch.from_numpy(array).to(device) for name, array in task.collate(examples, random).items()}
        if not network.training:
            network.train()
        loss = _backward(network, batch, bfloat16, task.adversary if step >= _PLAIN_SHARE * len(steps) else 0)
        nn.utils.clip_grad_norm_(groups[0] + groups[1], 1.0)
        optimizer.step()
        optimizer.zero_grad()
        losses.append(loss.item())

        if step + 1 == len(steps) or steps[step + 1][0] != epoch:
            if not loss.isfinite():
                raise OntoloomError(f"Training diverged in epoch {epoch}. Set a lower learning_rate.")
            note, point = "", {"epoch": epoch, "loss": float(f"{fmean(losses):.4g}")}
            losses.clear()
            # While the rate is high the network is never at its best, so scoring it would only cost time.
            if 2 * epoch > schedule.epochs:
                network.eval()
                score = task.dev_score() if task.dev_score else 0.0
                if task.dev_score:
                    note, point["dev_score"] = f", dev score {score:.1f}", round(float(score), 2)
                if score >= run["best_score"] - task.dev_noise:
                    run |= {"best_epoch": epoch, "best_score": max(score, run["best_score"])}
                    best_weights = {name: value.to("cpu", copy=True) for name, value in network.state_dict().items()}
            run["curve"].append(point)
            left = (time.monotonic() - started) / (step + 1 - done) * (len(steps) - step - 1)
            log.info("Epoch %d of %d%s, %s left.", epoch, schedule.epochs, note, timedelta(seconds=round(left)))
        if time.monotonic() - saved >= checkpoint.seconds:
            current = {"weights": network.state_dict(), "optimizer": optimizer.state_dict(), "done": step + 1}
            checkpoint.save({"best_weights": best_weights, "run": run, "losses": losses} | current)
            saved = time.monotonic()
        if on_step:
            on_step(step + 1, len(steps))
    return {"best_weights": best_weights, "run": run}


def _backward(network: nn.Module, batch: dict[str, Tensor], bfloat16: bool, adversary: float) -> Tensor:
    """Adds the gradient of the batch, and that of its hardest near neighbour (Miyato et al. 2017)."""
    if adversary:
        batch["vectors"].requires_grad_()
    with torch.autocast(next(iter(batch.values())).device.type, torch.bfloat16, enabled=bfloat16):
        loss = network(batch)
    loss.backward()
    if adversary and (slope := batch["vectors"].grad) is not None:
        vectors = batch["vectors"].detach()
        # Measured against the text, so that it suits any encoder and any length.
        step = adversary * vectors.norm(dim=(1, 2), keepdim=True) / _SENTENCE_TOKENS**0.5
        moved = vectors + step * slope / slope.norm(dim=(1, 2), keepdim=True).clamp(min=1e-12)
        _backward(network, batch | {"vectors": moved}, bfloat16, 0)
    return loss


def _steps(lengths: Sequence[int], schedule: Schedule) -> Iterator[tuple[int, list[int]]]:
    """Every step's epoch and examples. A batch holds similar lengths, so that little of it is padding."""
    random = np.random.default_rng(schedule.seed)
    for epoch in range(1, schedule.epochs + 1):
        batches: list[list[int]] = [[]]
        tokens = 0
        for index in np.argsort(np.array(lengths) * random.uniform(0.92, 1.08, len(lengths))).tolist():
            if tokens and tokens + lengths[index] / 2 > schedule.batch_tokens:
                batches.append([])
                tokens = 0
            batches[-1].append(index)
            tokens += lengths[index]
        for index in random.permutation(len(batches)):
            yield epoch, batches[index]


@contextmanager
def _repeatable() -> Iterator[None]:
    """The fastest kernels, on a CPU too, add in no fixed order. The caller's own choice is put back afterwards."""
    deterministic: Any = torch.utils.deterministic
    before = torch.are_deterministic_algorithms_enabled(), deterministic.fill_uninitialized_memory
    torch.use_deterministic_algorithms(True)
    # Filling each new tensor only guards against reading one before it is written, and takes time.
    deterministic.fill_uninitialized_memory = False
    try:
        yield
    finally:
        torch.use_deterministic_algorithms(before[0])
        deterministic.fill_uninitialized_memory = before[1]
