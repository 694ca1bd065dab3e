"""Measure how much longer routes are than exact walks, over all pairs of evenly spread nodes.

    GAMESPACE_CORPUS=... python scripts/route_accuracy.py [--nodes 60 120 240] [--only NAME...]

Exits 1 unless, on every map, 99% of routes are within 1% and all are within 3%.
"""

import argparse
import json
import os
import sys
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

import gamespace
from gamespace.arrays import Floats

# The other images tell floor from wall by their shade.
RIFT_COLORS = (
    'colors = { "#ffffff" = "floor", "#007a0e" = "floor", "#0000ff" = "floor", '
    '"#ff0000" = "floor", "#404040" = "wall", "#00d2d6" = "wall", "#ffa500" = "wall" }'
)


class Excess(NamedTuple):
    """For each pair of nodes, the share by which a walk is longer than the shortest."""

    ways: Floats  # as A* finds them in the tables
    routes: Floats  # pulled taut, as users get them

    @property
    def is_accurate(self) -> bool:
        longest, shortest = self.routes.max(), min(self.routes.min(), self.ways.min())
        return bool(np.percentile(self.routes, 99) <= 0.01 and longest <= 0.03 and shortest > -1e-7)


def images(corpus: Path) -> dict[str, Path]:
    return {
        "rift_2020": corpus / "rift" / "rift_2020.png",
        **{path.parent.name: path for path in sorted(corpus.glob("maps/*/walkable.png"))},
        **{path.stem: path for path in sorted(corpus.glob("grids/*.png"))},
    }


def spread(image: Path, count: int) -> Floats:
    """Pixel centres on the largest stretch of white floor, each the farthest from those before."""
    with Image.open(image) as picture:
        islands = ndimage.label(np.asarray(picture.convert("L")) > 250)[0]
    largest = np.bincount(islands[islands > 0]).argmax()
    pixels = np.argwhere(islands == largest)[:, ::-1] + 0.5
    chosen, away = [len(pixels) // 2], np.full(len(pixels), np.inf)
    while len(chosen) < count:
        away = np.minimum(away, np.hypot(*(pixels - pixels[chosen[-1]]).T))
        chosen.append(int(away.argmax()))
    return np.asarray(pixels[chosen])


def measure(image: Path, count: int) -> Excess:
    """No node is a base, so no route is one of those that the tables make exact."""
    lines = ["[source]", f"image = {json.dumps(str(image.resolve()))}"]
    lines += [RIFT_COLORS] * (image.stem == "rift_2020") + ["[nodes]"]
    lines += [f"n{at} = {{ at = {xy} }}" for at, xy in enumerate(spread(image, count).tolist())]
    with TemporaryDirectory() as folder:
        Path(folder, "gamespace.toml").write_text("\n".join(lines), encoding="utf-8")
        space = gamespace.load(folder)
    exact, tables = space.distances(), space.case.agent().routes.tables
    rows = []
    for start, goal in combinations(range(count), 2):
        way, route = tables.search(start, goal), space.route(f"n{start}", f"n{goal}")
        rows.append(np.array([way.length if way else np.inf, route.length]) / exact[start, goal])
    return Excess(*(np.array(rows).T - 1))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--nodes", type=int, nargs="+", default=[60, 120, 240])
    parser.add_argument("--only", nargs="+", metavar="NAME", help="maps to measure")
    options = parser.parse_args()
    if not (corpus := os.environ.get("GAMESPACE_CORPUS")):
        parser.error("set GAMESPACE_CORPUS to the folder of real maps")
    known = images(Path(corpus))
    if unknown := set(options.only or ()) - set(known):
        parser.error(f"no map is called {min(unknown)}; there are {', '.join(known)}")

    print(f"{'':26}{'before pulling taut':>27}{'after':>27}")
    print(f"{'map':20}{'nodes':>6}" + f"{'median':>9}{'99th':>9}{'worst':>9}" * 2)
    passed = True
    for count in options.nodes:
        for name in options.only or known:
            excess = measure(known[name], count)
            figures = np.percentile(excess, [50, 99, 100], axis=1).T.ravel()
            row = f"{name:20}{count:6}" + "".join(f"{figure:z9.3%}" for figure in figures)
            print(row + "  FAIL" * (not excess.is_accurate), flush=True)
            passed &= excess.is_accurate
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
