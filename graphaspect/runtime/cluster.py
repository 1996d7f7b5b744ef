"""The same shard functions on a Dask cluster. Workers get shards and send results; they never see the store."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from graphaspect.errors import GraphAspectError
from graphaspect.runtime.cluster_versions import check_versions, explain_refusal
from graphaspect.runtime.workers import Held, Result, Workers, WorkLostError

CONNECT_SECONDS = 5
WORKER_SECONDS = 20  # how long to wait for a first worker, or for one to replace the last
RETRIES = 2  # of work whose values were lost
POLL_SECONDS = 2  # between looks at the workers, while a result is awaited


class _Sealed:
    """Dask would look inside lists and dicts for its own keys and tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _keep(sealed: _Sealed) -> _Sealed:
    return sealed


def _call(*sealed: _Sealed) -> Any:
    function, *arguments = (each.value for each in sealed)
    return function(*arguments)


def _call_and_seal(*sealed: _Sealed) -> _Sealed:
    return _Sealed(_call(*sealed))


def _is_paused(dask_worker: Any) -> bool:
    return bool(dask_worker.status.name == "paused")


class ClusterWorkers(Workers):
    task_seconds = 0.002

    def __init__(self, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise GraphAspectError(
                "--scheduler needs Dask. Install graphaspect with its extra, as in: pip install '.[dask]'"
            ) from None
        logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters reaches the user as an error
        warnings.filterwarnings("ignore", "Sending large graph")
        warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
        self._address, self._distributed = address, distributed
        try:
            self._client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise GraphAspectError(
                f"Can't reach a Dask scheduler at {address} ({error}). Check the address, such as "
                "tcp://HOST:8786, and that `dask scheduler` runs there; or leave --scheduler out."
            ) from None
        except Exception as error:  # it answered, in a way that this Dask doesn't expect
            raise explain_refusal(address, error, CONNECT_SECONDS) from None
        try:
            self._take_seats()
        except BaseException:
            self.close()
            raise

    @property
    def seats(self) -> int:
        return len(self._seats)

    def hold(self, seat: int, value: Result) -> Held[Result]:
        # As data and not as a task, which the scheduler would keep: it would come to hold all the text.
        sealed, where = _Sealed(value), self._worker_at(seat)
        while True:
            with self._naming_failures(), suppress(TimeoutError):
                return Held(self._client.scatter(sealed, where, direct=False, hash=False, timeout=POLL_SECONDS))
            self._check_seats()

    def start(self, seat: int, function: Callable[..., Result], *arguments: Any) -> Held[Result]:
        sealed = (each.future if isinstance(each, Held) else _Sealed(each) for each in (function, *arguments))
        return Held(self._send(_call_and_seal, *sealed, workers=self._worker_at(seat)))

    def fetch(self, held: Held[Result]) -> Result:
        value: Result = self._await(held.future, self._check_seats).value
        return value

    def retrying(self, work: Callable[[], Result]) -> Result:
        for _ in range(RETRIES):
            self._take_seats()
            with suppress(WorkLostError):
                return work()
        self._take_seats()
        return work()

    def close(self) -> None:
        self._client.close()

    def _share(self, values: tuple[Any, ...]) -> tuple[Any, ...]:
        # As tasks and not scattered data, so that the scheduler can hand them out again if a worker dies.
        return tuple(self._send(_keep, _Sealed(value)) for value in values)

    def _submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        shard, *shared = arguments
        return self._send(_call, _Sealed(function), _Sealed(shard), *shared)

    def _send(self, function: Callable[..., Any], *arguments: Any, workers: list[str] | None = None) -> Any:
        with self._naming_failures():
            return self._client.submit(function, *arguments, pure=False, workers=workers)

    def _result(self, future: Any) -> Any:
        return self._await(future, self._threads)

    def _await(self, future: Any, check_workers: Callable[[], object]) -> Any:
        """Dask would wait for ever for a task that has no worker to run on."""
        while True:
            try:
                return future.result(timeout=POLL_SECONDS)
            except TimeoutError:
                check_workers()
            except (CancelledError, OSError, self._distributed.KilledWorker) as error:
                raise self._lost(type(error).__name__) from None

    def _take_seats(self) -> None:
        threads = self._threads()
        with self._naming_failures():
            check_versions(self._client)
        self._seats = [worker for worker, count in sorted(threads.items()) for _ in range(count)]
        self._paused_since: dict[str, float] = {}
        self.count = 2 * len(self._seats)  # one shard travels while another is worked on

    def _worker_at(self, seat: int) -> list[str]:
        return [self._seats[seat % len(self._seats)]]

    def _check_seats(self) -> None:
        if gone := set(self._seats) - set(self._threads()):
            raise self._lost(f"the worker {min(gone)} is gone")
        with self._naming_failures():
            paused = self._client.run(_is_paused, workers=sorted(set(self._seats)), on_error="ignore")
        now = time.monotonic()
        self._paused_since = {worker: self._paused_since.get(worker, now) for worker in paused if paused[worker]}
        for worker, since in self._paused_since.items():
            if now - since > WORKER_SECONDS:
                raise GraphAspectError(
                    f"The worker {worker} has paused for lack of memory, and the store is unchanged. "
                    "Start more workers, or give them a higher --memory-limit."
                )

    def _threads(self) -> dict[str, int]:
        """Each worker's number of threads, once there is a worker."""
        deadline = time.monotonic() + WORKER_SECONDS
        while time.monotonic() < deadline:
            with self._naming_failures():
                if threads := self._client.nthreads():
                    return dict(threads)
            time.sleep(0.2)
        raise GraphAspectError(f"The scheduler at {self._address} has no workers. Start some with `dask worker`.")

    @contextmanager
    def _naming_failures(self) -> Iterator[None]:
        try:
            yield
        except (CancelledError, OSError, RuntimeError, AttributeError, KeyError) as error:
            # The last two come from a closed client, which has no scheduler, and from a worker that has just left.
            raise self._lost(type(error).__name__) from None

    def _lost(self, cause: str) -> WorkLostError:
        return WorkLostError(
            f"The cluster at {self._address} failed ({cause}), and the store is unchanged. "
            "Look at its logs, for lack of memory above all, and try again."
        )
