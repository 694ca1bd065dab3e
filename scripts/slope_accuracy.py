"""Measure how much longer walks over slopes are than those of an exact geodesic solver.

    GAMESPACE_CORPUS=... python -m scripts.slope_accuracy [--only NAME...]

Exits 1 unless all are within 0.5% on built levels and 1% on hills, and none is too short.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

import gamespace
from gamespace.arrays import Floats
from gamespace.navmesh import DistanceField, NavMesh, Pathfinder, Places
from tests.support import exact_geodesics

BUILT, HILLS = 0.005, 0.01
ARENA_AGENT = "radius = 15, height = 56, climb = 18, slope = 45.6"
RECAST_AGENT = "radius = 0.6, height = 2, climb = 0.9"


class Excess(NamedTuple):
    """For each pair of points that a walk joins, the share by which it is too long."""

    tables: Floats
    fields: Floats

    def is_within(self, share: float) -> bool:
        return bool(np.min(self) > -1e-6 and np.max(self) <= share)


def hills(side: int, roughness: float = 0.0, height: float = 1.0) -> NavMesh:
    """A square of `side` metres with a vertex every 0.5 m: waves, and noise on top of them."""
    count = 2 * side + 1
    x, y = np.indices((count, count)).reshape(2, -1) / 2
    heights = height * (2 * np.sin(x / 4) * np.cos(y / 5) + 0.5 * np.sin(x / 2 + y / 3))
    heights += np.random.default_rng(0).normal(0, roughness, len(x))
    first = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1)
    triangles = first + np.array([0, count, 1, 1, count, count + 1])
    return NavMesh(x + 1j * y, heights, triangles.reshape(-1, 3))


def baked(model: Path, agent: str, up: str = "y") -> NavMesh:
    source = f'source = {{ mesh = {json.dumps(str(model.resolve()))}, up = "{up}" }}'
    with TemporaryDirectory() as folder:
        text = f"{source}\nmovement.run = {{ {agent} }}"
        Path(folder, "gamespace.toml").write_text(text, encoding="utf-8")
        return gamespace.load(folder).case.agent().mesh


def floors(corpus: Path) -> dict[str, tuple[Callable[[], NavMesh], float]]:
    """How to make each floor, and the share by which its walks may be too long."""
    skybridge, meshes = Path(__file__).parents[1] / "maps" / "skybridge", corpus / "meshes"
    return {
        "skybridge": (lambda: gamespace.load(skybridge).case.agent().mesh, BUILT),
        **{
            model.parent.name: (partial(baked, model, ARENA_AGENT, "z"), BUILT)
            for model in sorted(corpus.glob("arenas/*/level.glb"))
        },
        **{
            name: (partial(baked, meshes / f"{name}.obj", RECAST_AGENT), share)
            for name, share in (("dungeon", BUILT), ("nav_test", BUILT), ("undulating", HILLS))
        },
        "gentle_hills": (partial(hills, 56, height=0.2), HILLS),
        "steep_hills": (partial(hills, 56), HILLS),
        "rough_hills": (partial(hills, 56, roughness=0.12), HILLS),
    }


def scattered(mesh: NavMesh, count: int, seed: int = 0) -> Places:
    """Places spread evenly over the island with the most triangles, which a void's floor is not."""
    random = np.random.default_rng(seed)
    areas = mesh.areas * (mesh.islands == np.bincount(mesh.islands).argmax())
    triangles = random.choice(len(mesh), count, p=areas / areas.sum())
    weights, corners = random.dirichlet([2, 2, 2], count), mesh.triangles[triangles]
    points, heights = (
        (weights * each[corners]).sum(axis=1) for each in (mesh.points, mesh.heights)
    )
    return Places(points, heights, triangles)


def exact_walks(mesh: NavMesh, places: Places, sources: int | None = None) -> Floats:
    vertices = np.column_stack([mesh.points.real, mesh.points.imag, mesh.heights])
    return np.asarray(
        exact_geodesics.distances(vertices, mesh.triangles, places.positions, sources)
    )


def measure(mesh: NavMesh, sources: int, targets: int) -> Excess:
    places, pathfinder = scattered(mesh, sources + targets), Pathfinder(mesh)
    exact, ends = exact_walks(mesh, places, sources)[:, sources:], places[sources:]
    fields = [DistanceField(pathfinder, places[at]).lengths(ends) for at in range(sources)]
    return Excess(pathfinder.distances(places[:sources], ends) / exact - 1, fields / exact - 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", nargs="+", metavar="NAME", help="floors to measure")
    options = parser.parse_args()
    if not (corpus := os.environ.get("GAMESPACE_CORPUS")):
        parser.error("set GAMESPACE_CORPUS to the folder of real maps")
    known = floors(Path(corpus))
    if unknown := set(options.only or ()) - set(known):
        parser.error(f"no floor is called {min(unknown)}; there are {', '.join(known)}")

    print(f"{'':24}{'tables':>18}{'fields':>18}")
    print(f"{'floor':14}{'triangles':>10}" + f"{'median':>9}{'worst':>9}" * 2)
    passed = True
    for name in options.only or known:
        make, share = known[name]
        mesh = make()
        excess = measure(mesh, sources=5, targets=200)
        figures = np.percentile(excess, [50, 100], axis=(1, 2)).T.ravel()
        row = f"{name:14}{len(mesh):10,}" + "".join(f"{figure:z9.3%}" for figure in figures)
        print(row + "  FAIL" * (not excess.is_within(share)), flush=True)
        passed &= excess.is_within(share)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
