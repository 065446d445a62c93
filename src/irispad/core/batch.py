"""Running one function over many inputs, in order, on as many cores as repay their start."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_TRIAL_SECONDS = 0.3
_SECONDS_THAT_REPAY_WORKERS = 3.0
_CHUNK_SECONDS = 0.1
_ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
)
_work: Callable[[Any], Any]


def run_batch(
    work: Callable[[Item], Outcome], items: Iterable[Item], total: int, jobs: int | None = None
) -> Iterator[Outcome]:
    """`map(work, items)`, lazily. With `jobs` None, a batch that proves long goes to all cores."""
    remaining = iter(items)
    done, spent = 0, 0.0
    for item in remaining:
        started = time.perf_counter()
        outcome = work(item)
        # The first item pays for imports and sessions, so it says little about the rest.
        spent += time.perf_counter() - started if done else 0.0
        done += 1
        yield outcome
        if jobs == 1 or spent < _TRIAL_SECONDS:
            continue
        each = spent / (done - 1)
        if jobs or each * (total - done) > _SECONDS_THAT_REPAY_WORKERS:
            import loky

            jobs = jobs or loky.cpu_count()
            if jobs > 1:
                yield from _in_workers(work, remaining, jobs, max(1, int(_CHUNK_SECONDS / each)))


def _in_workers(
    work: Callable[[Item], Outcome], items: Iterator[Item], jobs: int, chunk_size: int
) -> Iterator[Outcome]:
    import loky

    # loky, unlike multiprocessing, does not import the caller's script again in each worker.
    pool = loky.ProcessPoolExecutor(jobs, initializer=_keep, initargs=(work, os.getpid()), env=_ONE_THREAD)
    pending: deque[Any] = deque()
    try:
        while chunk := list(islice(items, chunk_size)):
            pending.append(pool.submit(_run_chunk, chunk))
            if len(pending) > 4 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
        pool.shutdown()


def _keep(work: Callable[[Any], Any], parent: int) -> None:
    import signal
    import threading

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


def _run_chunk(chunk: list[Any]) -> list[Any]:
    return [_work(item) for item in chunk]
