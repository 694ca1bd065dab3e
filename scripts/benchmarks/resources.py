"""A map of 2,000 nodes of which half are resources, against the same map with few."""

import tomllib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import tomlkit

import gamespace
from benchmarks.landscapes import caves, town, write_map
from benchmarks.measure import Target, Time, timed
from gamespace.arrays import Bools

NODES, FEW = 2000, 20
LANDSCAPES = {"town": partial(town, 1024), "caves": partial(caves, 1024)}


def run(_corpus: Path) -> Iterator[str | Target]:
    _check(partial(caves, 200), 240, 120)  # compiles
    yield f"Loading and all default checks, on 1024 x 1024 pixels with {NODES:,} nodes"
    for name, draw in LANDSCAPES.items():
        few, many = _check(draw, NODES, FEW), _check(draw, NODES, NODES // 2)
        yield f"  {name}: {few} with {FEW} resources, and {many} with {NODES // 2:,}"
        yield Target(f"{name}, times the processor time", many.processor / few.processor, most=4)


def _check(draw: Callable[[], Bools], nodes: int, resources: int) -> Time:
    with TemporaryDirectory() as folder:
        path = write_map(Path(folder), draw, nodes) / "gamespace.toml"
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        untagged = (name for name, entry in tables["nodes"].items() if "tags" not in entry)
        for at, name in enumerate(untagged):
            worth = {"value": 1 + at % 3, "respawn": 60} if at < resources else {}
            tables["nodes"][name] = {"at": tables["nodes"][name]["at"], **worth}
        path.write_text(tomlkit.dumps(tables), encoding="utf-8")
        return timed(lambda: gamespace.load(path).check_all())[0]
