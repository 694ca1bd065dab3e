"""How time and memory grow with the area of bumpy terrain, which has a vertex every 0.5 m."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import gamespace
from benchmarks.landscapes import write_terrain
from benchmarks.measure import Target, in_new_process, timed


def run(_corpus: Path) -> Iterator[str | Target]:
    yield "Baking and all default checks, with 12 nodes"
    seconds, gib = {}, {}
    for side in (64, 200, 500):
        with TemporaryDirectory() as folder:
            work = partial(_check, write_terrain(Path(folder), side))
            seconds[side], gib[side] = in_new_process(work)
        yield f"  {side} m: {seconds[side]:.1f} s of processor time, {gib[side]:.2f} GiB"
    yield Target("time, from 64 m to 200 m", seconds[200] / seconds[64], most=12)
    yield Target("200 m, peak memory in GiB", gib[200], most=1.5)
    yield Target("500 m, peak memory in GiB", gib[500], most=4)


def _check(folder: Path) -> float:
    with TemporaryDirectory() as small:
        gamespace.load(write_terrain(Path(small), 16)).check_all()  # imports and compiles
    return timed(lambda: gamespace.load(folder).check_all())[0].processor
