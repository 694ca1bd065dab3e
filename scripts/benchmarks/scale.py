"""How time and memory grow with the pixels, the corners and the nodes, and the hardest maps."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import gamespace
from benchmarks.landscapes import caves, forest, ragged, town, write_map
from benchmarks.measure import Target, in_new_process, timed
from gamespace.arrays import Bools

Landscape = tuple[Callable[[], Bools], int]  # with the number of nodes

TENFOLD: dict[str, tuple[Landscape, Landscape]] = {
    "pixels": ((partial(town, 1295), 100), (partial(town, 4096), 100)),
    "corners, more caves": ((partial(caves, 648, 20), 100), (partial(caves, 2048, 63), 100)),
    "corners, more forest": ((partial(forest, 648, 500), 100), (partial(forest, 2048, 5000), 100)),
    "nodes": ((partial(caves, 1024), 100), (partial(caves, 1024), 1000)),
}
MOST_FACTOR = 20  # a search's n log n, on data that no longer fits the processor's cache

FIELD = "open field, 5,000 trees"
LARGE: dict[str, Callable[[], Bools]] = {
    "town": partial(town, 4096),
    "caves": partial(caves, 4096),
    "ragged caves": partial(ragged, 4096, 12),
    FIELD: partial(forest, 4096, 5000),
}


class Cost(NamedTuple):
    corners: int
    elapsed: float
    processor: float
    gib: float

    def __str__(self) -> str:
        time = f"{self.elapsed:.1f} s ({self.processor:.1f} s of processor time)"
        return f"{self.corners:,} corners, {time}, {self.gib:.2f} GiB"


def run(_corpus: Path) -> Iterator[str | Target]:
    _cost(partial(caves, 200), 500)  # compiles, also the kernels that only many nodes need
    yield "Loading and all default checks, on a made-up map and on one with ten times the..."
    for what, (small, large) in TENFOLD.items():
        before, after = _cost(*small), _cost(*large)
        yield f"  {what}: {before}; then {after}"
        yield Target(f"{what}, time", after.processor / before.processor, most=MOST_FACTOR)
        yield Target(f"{what}, memory", after.gib / before.gib, most=10)
    yield "The same on 4096 x 4096 pixels with 500 nodes"
    costs = {}
    for what, draw in LARGE.items():
        costs[what] = cost = _cost(draw, 500)
        yield f"  {what}: {cost}"
        yield Target(f"{what}, peak memory in GiB", cost.gib, most=2)
    field, streets = costs[FIELD], costs["town"]
    yield f"  open field over town, in processor time: {field.processor / streets.processor:.1f}"
    yield Target(f"{FIELD}, time over the town's", field.elapsed / streets.elapsed, most=10)


def _cost(draw: Callable[[], Bools], nodes: int) -> Cost:
    with TemporaryDirectory() as folder:
        figures, gib = in_new_process(partial(_check, write_map(Path(folder), draw, nodes)))
    return Cost(*figures, gib)


def _check(folder: Path) -> tuple[int, float, float]:
    gamespace.load(Path(__file__).parents[2] / "maps" / "twin_rivers").check_all()  # imports

    def work() -> int:
        space = gamespace.load(folder)
        space.check_all()
        return space.case.agent().pathfinder.corner_count

    time, corners = timed(work)
    return corners, *time
