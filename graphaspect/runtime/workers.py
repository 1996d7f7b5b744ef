"""Runs a shard function over many shards, on threads or on a Dask cluster."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from graphaspect.errors import GraphAspectError, UsageError

Result = TypeVar("Result")
WAITING_SHARDS = 2  # they keep the workers busy while the writer stores a result; set by timing a large ingest


class WorkLostError(GraphAspectError):
    """A cluster has lost something that it held."""


@dataclass(frozen=True)
class Held(Generic[Result]):
    """A value that stays with the workers, and may not be ready yet."""

    future: Any


class Workers:
    """A pool of threads, with two ways to use it.

    `map` streams shards through it. `hold`, `start` and `fetch` keep values at a *seat* from one task to the next: any
    number, which a cluster takes to mean one thread of one worker.
    """

    task_seconds = 0.0001  # about what it takes to hand out a task and take its result

    def __init__(self, threads: int | None = None) -> None:
        if threads is not None and threads < 1:
            raise UsageError(f"--threads must be at least 1, not {threads}.")
        self.count = threads or available_cores()
        self._pool = ThreadPoolExecutor(self.count)

    def map(self, function: Callable[..., Result], shards: Iterable[Any], *shared: Any) -> Iterator[Result]:
        """Yield `function(shard, *shared)` for each shard, in order, with only a few shards in memory at once.

        The function is a pure one at a module's top level.
        """
        running: deque[Any] = deque()
        shared = self._share(shared)
        for shard in shards:
            running.append(self._submit(function, shard, *shared))
            if len(running) > self.count + WAITING_SHARDS:
                yield self._result(running.popleft())
        while running:
            yield self._result(running.popleft())

    @property
    def seats(self) -> int:
        return self.count

    def seats_for(self, seconds: float) -> int:
        """How many seats finish this much work soonest, given that tasks are handed out one by one."""
        return max(1, min(self.seats, math.ceil(math.sqrt(seconds / self.task_seconds))))

    def hold(self, seat: int, value: Result) -> Held[Result]:
        future: Future[Result] = Future()
        future.set_result(value)
        return Held(future)

    def start(self, seat: int, function: Callable[..., Result], *arguments: Any) -> Held[Result]:
        """Call the function at a seat, once the arguments that are `Held` are ready, with their values."""
        # Tasks begin in order, so one that waits here waits for one that has begun.
        return Held(
            self._pool.submit(lambda: function(*(self.fetch(a) if isinstance(a, Held) else a for a in arguments)))
        )

    def fetch(self, held: Held[Result]) -> Result:
        value: Result = held.future.result()
        return value

    def retrying(self, work: Callable[[], Result]) -> Result:
        """Run work that holds values, again from its start if they are lost. Threads lose nothing."""
        return work()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _share(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        return values

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._pool.submit(function, *arguments)

    def _result(self, future: Any) -> Any:
        return future.result()


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
