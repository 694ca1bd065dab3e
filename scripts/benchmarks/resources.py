"""A map of 2,000 nodes of which half are resources: its cost, and what the short cuts lose."""

import math
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import tomlkit

import gamespace
from benchmarks.landscapes import caves, forest, town, write_map
from benchmarks.measure import Target, Time, timed
from gamespace.arrays import Bools, Floats
from gamespace.graph import rebuild, sampling

NODES, FEW = 2000, 20
LANDSCAPES = {"town": partial(town, 1024), "caves": partial(caves, 1024)}
BUSY = 0.5  # of the most traffic


def run(_corpus: Path) -> Iterator[str | Target]:
    _check(partial(caves, 200), 240, 120)  # compiles
    yield f"Loading and all default checks, on 1024 x 1024 pixels with {NODES:,} nodes"
    for name, draw in LANDSCAPES.items():
        few, many = _check(draw, NODES, FEW), _check(draw, NODES, NODES // 2)
        yield f"  {name}: {few} with {FEW} resources, and {many} with {NODES // 2:,}"
        yield Target(f"{name}, times the processor time", many.processor / few.processor, most=4)


def errors(_corpus: Path) -> Iterator[str | Target]:
    yield f"With {NODES // 2:,} resources, against every route and a search for rounds in full"
    for name, draw in (LANDSCAPES | {"field": partial(forest, 1024, 100)}).items():
        with _written(draw, NODES, NODES // 2) as path:
            traffic, hauls = _answers(path)
            with (
                patch.object(sampling, "MOST_ROUTES", math.inf),
                patch.object(rebuild, "_LEAST_GAIN", -1),
            ):
                all_traffic, best_hauls = _answers(path)
        is_busy = all_traffic > BUSY * all_traffic.max()
        misses = np.abs(traffic[is_busy] / all_traffic[is_busy] - 1)
        yield (
            f"  {name}: busy spots are {misses.mean():.1%} off on average and {misses.max():.1%} "
            f"at worst, and rounds are up to {(1 - hauls / best_hauls).max():.2%} poorer"
        )
        peak = abs(traffic.max() / all_traffic.max() - 1)
        yield Target(f"{name}, error of the most traffic", peak, most=0.025)


def _check(draw: Callable[[], Bools], nodes: int, resources: int) -> Time:
    with _written(draw, nodes, resources) as path:
        return timed(lambda: gamespace.load(path).check_all())[0]


def _answers(path: Path) -> tuple[Floats, Floats]:
    """The traffic at each patch, and each team's value in `resource_chains`."""
    space = gamespace.load(path)
    shading = space.check("crossroads").drawing.shading
    assert shading is not None
    return np.asarray(shading.amounts), np.array([*space.check("resource_chains").values.values()])


@contextmanager
def _written(draw: Callable[[], Bools], nodes: int, resources: int) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = write_map(Path(folder), draw, nodes) / "gamespace.toml"
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        untagged = (name for name, entry in tables["nodes"].items() if "tags" not in entry)
        for at, name in enumerate(untagged):
            worth = {"value": 1 + at % 3, "respawn": 60} if at < resources else {}
            tables["nodes"][name] = {"at": tables["nodes"][name]["at"], **worth}
        path.write_text(tomlkit.dumps(tables), encoding="utf-8")
        yield path
