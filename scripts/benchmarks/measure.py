"""What all sections share: targets, timing, peak memory and the drivers of native peers."""

import compileall
import gc
import math
import multiprocessing
import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import NamedTuple, TypeVar

import gamespace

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

    def __str__(self) -> str:
        return f"{self.elapsed:.2f} s ({self.processor:.2f} s of processor time)"


def timed(work: Callable[[], Value], repeats: int = 1) -> tuple[Time, Value]:
    """The seconds of the quickest of some runs, and a result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start, used = time.perf_counter(), time.process_time()
        value = work()
        times.append(Time(time.perf_counter() - start, time.process_time() - used))
    return min(times), value


def timed_process(*arguments: str, **settings: str) -> Time:
    """The seconds of a whole Python process, with some settings added to its environment."""
    # pip does this when it installs. A checkout with PYTHONDONTWRITEBYTECODE set never would.
    compileall.compile_dir(Path(gamespace.__file__).parent, quiet=1)
    command = [sys.executable, *arguments]
    start, before = time.perf_counter(), _used_by_children()
    subprocess.run(command, env=os.environ | settings, check=True, capture_output=True)
    return Time(time.perf_counter() - start, _used_by_children() - before)


def _used_by_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def typical(times: Iterable[Time]) -> Time:
    """The medians."""
    return Time(*map(median, zip(*times, strict=True)))


def built_driver(name: str, folder: str) -> Path:
    """Compiles a C++ file of this package against Debian's librecast-dev."""
    driver, source = Path(folder, name), Path(__file__).with_name(f"{name}.cpp")
    flags = ["-O2", "-I/usr/include/recastnavigation", "-lRecast", "-lDetour"]
    subprocess.run(["c++", str(source), "-o", str(driver), *flags], check=True)
    return driver


def in_new_process(work: Callable[[], Value]) -> tuple[Value, float]:
    """The result of some work that can be pickled, and the most GiB that its process held."""
    # A process started directly from this one would inherit its peak.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(_with_peak, work).result()


def _with_peak(work: Callable[[], Value]) -> tuple[Value, float]:
    value, unit = work(), 1 if sys.platform == "darwin" else 1024
    return value, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30
