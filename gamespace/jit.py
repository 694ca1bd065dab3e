"""How kernels are compiled, cached and run.

Kernels allocate nothing: callers pass the arrays to fill. That spares numba's reference counting,
which is most of its compile time and of the cost of a call between kernels.
"""

import os
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import config, event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_settings: Any = config
_swapping_folder = threading.Lock()

FULL = -1
"""What a kernel returns when the arrays that it was given are too small."""


def kernel(function: Function) -> Function:
    """Compiles a function that Python calls, and keeps the machine code for later runs."""
    part = function.__module__.partition(".")[2].partition(".")[0]
    with _swapping_folder:
        users_folder, _settings.CACHE_DIR = _settings.CACHE_DIR, _cache_folder(part)
        try:
            return cast(Function, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
        finally:
            _settings.CACHE_DIR = users_folder


def helper(function: Function) -> Function:
    """Lets kernels call a function. To Python it stays the plain function."""
    jitable: Function = register_jitable(**_OPTIONS)(function)
    return jitable


@cache
def _cache_folder(part: str) -> str:
    # Numba notices a change in a kernel's own file, but not in the helpers that it calls.
    # Those are in its own part of the package, or in navmesh.
    package = Path(__file__).parent
    paths = {path for name in (part, "navmesh") for path in (package / name).rglob("*.py")}
    sources = (path.read_bytes() for path in sorted(paths))
    stamp = zlib.crc32(b"".join(source for source in sources if b"\n@helper" in source))
    return str(Path(_settings.CACHE_DIR or package / "__pycache__", f"kernels-{stamp:08x}"))


def with_room(attempt: Callable[[int], Outcome | None], room: int) -> Outcome:
    """Calls `attempt` with more and more room until its output fits."""
    while (outcome := attempt(room)) is None:
        room *= 4
    return outcome


def in_parallel(work: Callable[[Job], Outcome], jobs: Iterable[Job]) -> Iterator[Outcome]:
    """`map`, on every core. Kernels release the interpreter's lock, so threads suffice."""
    jobs = list(jobs)
    if len(jobs) < 2:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(min(len(jobs), os.cpu_count() or 1, 8))
    try:
        yield from pool.map(work, jobs)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def on_first_compile(callback: Callable[[], None]) -> Iterator[None]:
    """Calls back once, if the block needs a kernel that is not in the cache."""

    class Once(event.Listener):
        called = False

        def on_start(self, _: object) -> None:
            if not self.called:
                self.called = True
                callback()

        def on_end(self, _: object) -> None:
            pass

    with event.install_listener("numba:compile", Once()):
        yield
