"""Runs a task over a stream of shares with Ray Data, in order and in bounded memory."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Event, Thread
from typing import Any

from ontoloom.core.errors import OntoloomError

BLOCK_BYTES = 2**20
# In shares a CPU. The first wave is short, so that results appear soon and no two waves end together.
_FIRST_WAVE, _WAVE = 4, 16
_SECONDS_TO_STOP = 10


def packed[T](items: Iterable[T], weight: Callable[[T], float], limit: float) -> Iterator[list[T]]:
    """Runs of items, each ending with the item that takes its weight to the limit."""
    remaining = iter(items)
    while run := _taken(remaining, weight, limit):
        yield run


def _taken[T](items: Iterator[T], weight: Callable[[T], float], limit: float) -> list[T]:
    run = []
    for item in items:
        run.append(item)
        if (limit := limit - weight(item)) <= 0:
            break
    return run


class Cluster:
    """One job's use of the cluster that Ray is connected to. `kept` is a folder for the shares that are labelled."""

    def __init__(self, kept: Path | None) -> None:
        self.kept = kept
        self._closed = Event()
        self._threads: list[Thread] = []

    def map[S, T](
        self, task: Callable[[S], Iterable[T]], shares: Iterable[S], load: Callable[[S], float]
    ) -> Iterator[T]:
        """All that the task yields for each share. `load` is 1 for a share of the usual size.

        A dataset cannot be fed while it runs, so the shares go in waves, a dataset each. Two run at a time: the CPUs
        that the end of one leaves idle work on the next. Ray runs a task again if its worker or its result is lost.
        """
        import ray

        remaining, size = iter(shares), _FIRST_WAVE
        running: deque[Iterator[T]] = deque()
        # Asked for each wave, as nodes may come and go.
        while wave := _taken(remaining, load, size * max(ray.cluster_resources().get("CPU", 0), 1)):
            running.append(self._started(task, wave))
            size = _WAVE
            if len(running) > 1:
                yield from running.popleft()
        while running:
            yield from running.popleft()

    def close(self) -> None:
        self._closed.set()
        for thread in self._threads:
            thread.join(_SECONDS_TO_STOP)

    def _started[S, T](self, task: Callable[[S], Iterable[T]], wave: list[S]) -> Iterator[T]:
        import ray.data

        dataset = ray.data.from_items([pickle.dumps(share) for share in wave], override_num_blocks=len(wave))
        context = dataset.context
        context.execution_options.preserve_order = True
        context.target_max_block_size = BLOCK_BYTES
        context.enable_progress_bars = False
        blocks: SimpleQueue[Any] = SimpleQueue()
        dataset = dataset.flat_map(partial(_rows, task), num_cpus=1)
        thread = Thread(target=self._collect, args=(dataset, blocks), daemon=True)
        self._threads = [*filter(Thread.is_alive, self._threads), thread]
        thread.start()
        return _results(blocks)

    def _collect(self, dataset: Any, blocks: SimpleQueue[Any]) -> None:
        """Takes each result's reference at once: a task that had to wait for its reader would hold on to its CPU."""
        try:
            for bundle in dataset.iter_internal_ref_bundles():
                if self._closed.is_set():
                    raise OntoloomError("The job has left its cluster. Take all of its documents before that.")
                for block in bundle.block_refs:
                    blocks.put(block)
            blocks.put(None)
        except Exception as error:
            # Whatever it is, the thread that waits for the results has to raise it.
            blocks.put(error)


def _rows(task: Callable[[Any], Iterable[Any]], row: dict[str, bytes]) -> Iterator[dict[str, bytes]]:
    """On a worker. A user's error travels as a result, since Ray would wrap it and write it to its logs."""
    try:
        for result in task(pickle.loads(row["item"])):
            yield {"item": pickle.dumps(result)}
    except OntoloomError as error:
        yield {"item": pickle.dumps(error)}


def _results(blocks: SimpleQueue[Any]) -> Iterator[Any]:
    import ray

    while (block := blocks.get()) is not None:
        if isinstance(block, Exception):
            raise block
        for row in ray.get(block).to_pylist():
            if isinstance(result := pickle.loads(row["item"]), OntoloomError):
                raise result
            yield result
