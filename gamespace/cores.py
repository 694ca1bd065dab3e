"""Spreads work over the processor's cores. All parallel work goes through `in_parallel`."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any, TypeVar

import numba

from gamespace import progress

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_MOST_THREADS = 8
_settings: Any = numba.config


def in_parallel(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], most: int = _MOST_THREADS
) -> Iterator[Outcome]:
    """Like `map`, on every core up to `most`. Kernels release the interpreter's lock.

    Jobs announce their progress to the caller's listener. Those whose outcome is no longer wanted,
    as after Ctrl-C, stop at their next announcement. NUMBA_NUM_THREADS limits the cores.

    >>> list(in_parallel(abs, [-3, 1, -2]))
    [3, 1, 2]
    """
    jobs, cores = list(jobs), _settings.NUMBA_NUM_THREADS
    if min(len(jobs), cores) < 2:
        yield from map(work, jobs)
        return
    caller, is_over = copy_context(), threading.Event()

    def tell(text: str) -> None:
        if is_over.is_set():
            raise CancelledError
        caller.copy().run(progress.announce, text)

    def attempt(job: Job) -> Outcome:
        with progress.listening(tell):
            return work(job)

    pool = ThreadPoolExecutor(min(cores, most))
    try:
        pending = deque(pool.submit(caller.copy().run, attempt, job) for job in jobs)
        while pending:
            # Windows lets no Ctrl-C into a wait without a time limit.
            if wait([pending[0]], timeout=0.2).done:
                yield pending.popleft().result()
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)
