"""Spreads work over the processor's cores."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, TypeVar

from numba.core import config

from gamespace import progress

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_settings: Any = config


def in_parallel(work: Callable[[Job], Outcome], jobs: Iterable[Job]) -> Iterator[Outcome]:
    """`map`, on every core. Kernels release the interpreter's lock, so threads suffice.

    Jobs whose outcome is no longer wanted, as after Ctrl-C, stop at their next announcement.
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

    pool = ThreadPoolExecutor(min(cores, 8))
    try:
        yield from pool.map(lambda job: caller.copy().run(attempt, job), jobs)
    finally:
        is_over.set()
        pool.shutdown(wait=False, cancel_futures=True)
