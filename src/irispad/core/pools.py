"""Workers for a batch: processes on this machine, or a Dask cluster. Each gets the work once."""

import os
import pickle
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import loky

from irispad.core.errors import IrispadError, needing_extra

ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
_CONNECT_SECONDS = 10
_WAIT_FOR_WORKERS_SECONDS = 120

Work = Callable[[Any], Any]
_work: Work


@dataclass(frozen=True)
class Pool:
    submit: Callable[[list[Any]], Any]
    """Gives a future of the chunk's outcomes and the seconds that they took."""
    size: Callable[[], int]
    chunk_seconds: float


def core_count() -> int:
    """The cores that this process may use, a container's limit included."""
    return int(loky.cpu_count())


@contextmanager
def processes(work: Work, count: int) -> Iterator[Pool]:
    # loky, unlike multiprocessing, does not import the caller's script again in each worker.
    pool = loky.ProcessPoolExecutor(count, initializer=_keep, initargs=(work, os.getpid()), env=ONE_THREAD)
    try:
        yield Pool(lambda chunk: pool.submit(_run_kept, chunk), lambda: count, chunk_seconds=0.2)
    except BrokenExecutor as error:
        raise IrispadError(
            "a worker process was killed, perhaps for lack of memory; try fewer --jobs"
        ) from error
    finally:
        pool.shutdown()


@contextmanager
def cluster(work: Work, address: str) -> Iterator[Pool]:
    with needing_extra("cluster"):
        import distributed

    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise IrispadError(f"no Dask scheduler answers at {address}") from error

    @lru_cache(maxsize=1)
    def threads(_: int) -> int:
        return max(1, sum(client.nthreads().values()))

    with client:
        try:
            client.wait_for_workers(1, timeout=_WAIT_FOR_WORKERS_SECONDS)
            # A task and not scattered data, so that the scheduler can make it again when a worker dies.
            kept = client.submit(pickle.loads, pickle.dumps(work), pure=False)
            yield Pool(
                lambda chunk: client.submit(_run_pickled, kept, pickle.dumps(chunk), pure=False),
                lambda: threads(int(time.monotonic() / 10)),
                chunk_seconds=0.5,
            )
        except (distributed.KilledWorker, CancelledError, OSError) as error:
            raise IrispadError(f"the cluster at {address} has no worker left, or went away") from error


def _keep(work: Work, parent: int) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with, args=(parent,), daemon=True).start()


def _leave_with(parent: int) -> None:
    """End this worker if its parent is killed."""
    started_under = os.getppid()
    while os.getppid() in (parent, started_under):
        time.sleep(1)
    os._exit(1)


def _run(work: Work, chunk: list[Any]) -> tuple[list[Any], float]:
    started = time.perf_counter()
    return [work(item) for item in chunk], time.perf_counter() - started


def _run_kept(chunk: list[Any]) -> tuple[list[Any], float]:
    return _run(_work, chunk)


def _run_pickled(work: Work, chunk: bytes) -> tuple[list[Any], float]:
    # As bytes, because Dask would search every field of every entry for tasks.
    return _run(work, pickle.loads(chunk))
