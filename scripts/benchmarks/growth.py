"""How each check's time grows with the resources and the teams, against the map half the size."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import gamespace
from benchmarks.measure import Target, timed
from gamespace.checks.framework.registry import all_checks

# Each is (resources, teams).
SERIES = {
    "25, 50, 100 and 200 resources, 2 teams": [(25, 2), (50, 2), (100, 2), (200, 2)],
    "2, 4 and 8 teams, 200 resources": [(200, 2), (200, 4), (200, 8)],
}
MOST_PER_DOUBLING = 8  # cubic growth; exponential growth passes any such factor
BLINK = 0.02  # seconds; shorter times are mostly noise, and count as this

SIDE, BLOCK = 300, 20  # pixels


def run(_corpus: Path) -> Iterator[str | Target]:
    with TemporaryDirectory() as folder:
        sizes = dict.fromkeys(size for series in SERIES.values() for size in series)
        paths = {size: _write_map(Path(folder), *size) for size in sizes}
        gamespace.load(paths[25, 2]).check_all()  # compiles
        times = {size: _times(path) for size, path in paths.items()}

    for title, series in SERIES.items():
        yield f"Processor seconds for each check after a fresh load: {title}"
        factors = {}
        for name in times[series[0]]:
            row = [times[size][name] for size in series]
            factors[name] = max(after / max(before, BLINK) for before, after in pairwise(row))
            yield f"  {name:24}" + "".join(f"{seconds:8.2f}" for seconds in row)
        name = max(factors, key=factors.__getitem__)
        yield Target(
            f"largest factor for one doubling ({name})", factors[name], most=MOST_PER_DOUBLING
        )


def _times(path: Path) -> dict[str, float]:
    times = {}
    for name in all_checks():
        seconds, result = timed(partial(gamespace.load(path).check, name))
        if result.status == "skipped":
            raise SystemExit(f"The benchmark's map cannot time {name}: {result.message}")
        times[name] = seconds.processor
    return times


def _write_map(folder: Path, resources: int, teams: int) -> Path:
    """A town of square blocks. The teams stand in a ring, each with a node of every kind."""
    is_street = (np.arange(SIDE) + BLOCK // 4) % BLOCK < BLOCK // 2
    floor = is_street[:, None] | is_street
    Image.fromarray(floor).save(folder / "town.png")
    spots = np.argwhere(floor) + 0.5

    def on_ring(radius: float, turn: float) -> list[float]:
        angle = 2 * np.pi * turn / teams
        wanted = SIDE * (0.5 + radius * np.array([np.cos(angle), np.sin(angle)]))
        return [float(x) for x in spots[np.hypot(*(spots - wanted).T).argmin()] + 0.25]

    lines = ['source = { image = "town.png" }', "movement.walk = { speed = 5 }"]
    lines += [
        "checks.symmetry = {}",
        "checks.gank_length = {}",
        "checks.spawn_sight = { range = 60 }",
    ]
    lines += ["checks.spawn_trap = { players = 3, reach = 5 }"]
    lines += ['timings = [{ from = "base0", to = "front0", seconds = [1, 99] }]', "[nodes]"]
    for at in range(teams):
        lines += [
            f'base{at} = {{ at = {on_ring(0.45, at)}, team = "t{at}", tags = ["base"] }}',
            f'spawn{at} = {{ at = {on_ring(0.45, at + 0.1)}, team = "t{at}", tags = ["base"] }}',
            f'flag{at} = {{ at = {on_ring(0.38, at)}, team = "t{at}", tags = ["objective"] }}',
            f'tower{at} = {{ at = {on_ring(0.3, at)}, team = "t{at}", tags = ["defense"] }}',
            f'front{at} = {{ at = {on_ring(0.3, at + 0.5)}, tags = ["front"] }}',
        ]
    for at, spot in enumerate(np.random.default_rng(0).permutation(spots)[:resources].tolist()):
        lines.append(
            f"camp{at} = {{ at = {spot}, value = {1 + at % 3}, respawn = 60, radius = 4 }}"
        )
    path = folder / f"town_{resources}_{teams}.toml"
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
