"""What all sections share: targets, timing and peak memory."""

import gc
import math
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

Value = TypeVar("Value")


@dataclass(frozen=True)
class Target:
    """A figure, and the limit that it must keep to."""

    what: str
    figure: float
    least: float = -math.inf
    most: float = math.inf

    @property
    def is_met(self) -> bool:
        return self.least <= self.figure <= self.most

    def __str__(self) -> str:
        limit = f"at most {self.most:g}" if self.most < math.inf else f"at least {self.least:g}"
        return f"{'MET' if self.is_met else 'MISSED':7}{self.what}: {self.figure:.3g} ({limit})"


Section = Callable[[Path], Iterator[str | Target]]
"""Takes the corpus folder."""


class Time(NamedTuple):
    elapsed: float
    processor: float  # summed over all cores, and little moved by other programs


def timed(work: Callable[[], Value], repeats: int = 1) -> tuple[Time, Value]:
    """The seconds of the quickest of some runs, and a result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start, used = time.perf_counter(), time.process_time()
        value = work()
        times.append(Time(time.perf_counter() - start, time.process_time() - used))
    return min(times), value


def peak_gib(work: Callable[[], object]) -> float:
    """The most memory that a new process holds while it does the work, which must pickle."""
    # A process started directly from this one would inherit its peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_peak_after, work).result() / 2**30


def _peak_after(work: Callable[[], object]) -> int:
    work()
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
