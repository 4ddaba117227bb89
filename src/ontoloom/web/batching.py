"""A bounded queue whose threads each take on together their share of what is waiting, and never wait for more."""

import asyncio
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from ontoloom.web.failures import busy

THREAD_NAME = "batcher"
_CHECK_SECONDS = 0.5

IsGone = Callable[[], Awaitable[bool]]
"""Tells whether the client has stopped waiting."""


@dataclass(frozen=True)
class _Waiting[T, R]:
    task: T
    size: int
    result: Future[R] = field(default_factory=Future)


class Batcher[T, R]:
    """`work` gives a result per task. `batch` and `capacity` bound the sizes taken at once, and waiting."""

    def __init__(self, work: Callable[[list[T]], Sequence[R]], *, threads: int, batch: int, capacity: int) -> None:
        self._work, self._batch, self._capacity = work, batch, capacity
        self._shares = 2 * threads if threads > 1 else 1
        self._pool = ThreadPoolExecutor(threads, THREAD_NAME)
        self._waiting = deque[_Waiting[T, R]]()
        self._size, self._lock = 0, threading.Lock()

    def __len__(self) -> int:
        with self._lock:
            return sum(not waiting.result.cancelled() for waiting in self._waiting)

    async def run(self, task: T, size: int, is_gone: IsGone) -> R:
        waiting = _Waiting[T, R](task, size)
        with self._lock:
            if self._size + size > self._capacity:
                raise busy("The model's queue is full")
            self._size += size
            self._waiting.append(waiting)
        self._pool.submit(self._take_turn)
        result = asyncio.wrap_future(waiting.result)
        # Clients that give up and ask again would otherwise keep the model busy with answers that no one reads.
        while not (await asyncio.wait([result], timeout=_CHECK_SECONDS))[0]:
            if await is_gone() and waiting.result.cancel():
                raise busy("The request was dropped, as its connection had closed")
        return result.result()

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _take_turn(self) -> None:
        taken: list[_Waiting[T, R]] = []
        size = 0
        with self._lock:
            # Were it to take most, the other threads would stand idle until its clients had their answers.
            room = min(self._batch, self._size // self._shares)
            while self._waiting and (not taken or size + self._waiting[0].size <= room):
                taken.append(self._waiting.popleft())
                size += taken[-1].size
            self._size -= size
        if wanted := [waiting for waiting in taken if waiting.result.set_running_or_notify_cancel()]:
            self._settle(wanted)

    def _settle(self, batch: list[_Waiting[T, R]]) -> None:
        try:
            results = self._work([waiting.task for waiting in batch])
        # A panic in a library that is written in Rust is no `Exception`.
        except BaseException as error:
            if len(batch) == 1:
                batch[0].result.set_exception(error)
            else:
                # Only the task that is at fault should fail.
                for waiting in batch:
                    self._settle([waiting])
        else:
            for waiting, result in zip(batch, results, strict=True):
                waiting.result.set_result(result)
