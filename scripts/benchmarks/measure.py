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
from typing import TypeVar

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


def timed(work: Callable[[], Value], repeats: int = 1) -> tuple[float, Value]:
    """The least processor time of some runs, and a result. More cores give no advantage."""
    least = math.inf
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        value = work()
        least = min(least, time.process_time() - start)
    return least, value


def peak_gib(work: Callable[[], object]) -> float:
    """The most memory that a new process holds while it does the work, which must pickle."""
    # A process started directly from this one would inherit its peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_peak_after, work).result() / 2**30


def _peak_after(work: Callable[[], object]) -> int:
    work()
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
