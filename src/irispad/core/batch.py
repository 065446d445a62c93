"""Running one function over many inputs, in order: here, on as many cores as repay it, or on a cluster."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

Workers: TypeAlias = int | str | None
"""A number of processes, a Dask scheduler's address, or None for all cores if the batch proves long."""

_TRIAL_SECONDS = 0.1
_SECONDS_THAT_REPAY_WORKERS = 2.0
_MOST_IN_A_CHUNK = 2000


def run_batch(
    work: Callable[[Item], Outcome], items: Iterable[Item], total: int, jobs: Workers = None
) -> Iterator[Outcome]:
    """`map(work, items)`, lazily."""
    remaining = iter(items)
    if isinstance(jobs, str):
        yield from _in_workers(work, remaining, total, jobs)
    spent = 0.0
    for done, item in enumerate(remaining):
        started = time.perf_counter()
        outcome = work(item)
        # The first item pays for imports and sessions, so it says little about the rest.
        spent += time.perf_counter() - started if done else 0.0
        yield outcome
        left = total - done - 1
        if (
            jobs != 1
            and spent > _TRIAL_SECONDS
            and (jobs or spent / done * left > _SECONDS_THAT_REPAY_WORKERS)
        ):
            from irispad.core.pools import core_count

            jobs = jobs or core_count()
            if jobs != 1:
                yield from _in_workers(work, remaining, left, jobs)


def _in_workers(
    work: Callable[[Item], Outcome], items: Iterator[Item], left: int, jobs: int | str
) -> Iterator[Outcome]:
    from irispad.core.pools import cluster, processes

    with cluster(work, jobs) if isinstance(jobs, str) else processes(work, jobs) as pool:
        pending: deque[Any] = deque()
        size = 1
        try:
            while True:
                while len(pending) < 3 * pool.size() and (chunk := list(islice(items, size))):
                    pending.append(pool.submit(chunk))
                    left -= len(chunk)
                if not pending:
                    return
                outcomes, seconds = pending.popleft().result()
                yield from outcomes
                # Chunks shrink towards the end, so that all workers finish together.
                fitting = int(pool.chunk_seconds * len(outcomes) / (seconds + 1e-6))
                size = max(
                    1,
                    min(
                        fitting,
                        8 * len(outcomes),
                        max(left // (2 * pool.size()), fitting // 16),
                        _MOST_IN_A_CHUNK,
                    ),
                )
        finally:
            for future in pending:
                future.cancel()
