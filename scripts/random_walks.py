"""Check seeded random walks against brute force, and exit 1 if any is wrong.

    python -m scripts.random_walks [--maps 1000] [--seed FIRST]

Each seed draws one map. The walks between some 30 of its points are asked for in tables of several
shapes, and 20 of them also one by one, as a distance and as a route.
"""

import argparse
import math
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gamespace.arrays import Floats, Ints
from tests.support.maps import MapMaker
from tests.support.random_maps import EXTREME_FRAMES, FRAMES, TEAMS, RandomMap

ROUTES_A_MAP = 20
ROUTE_EXCESS = 0.03  # the most by which a route between two nodes may be longer than the walk


class Trial:
    """One seed's map, as one team walks it. Lengths from `least` to `most` are right."""

    def __init__(self, seed: int, maps: MapMaker) -> None:
        self.random = random = np.random.default_rng([seed, 1])
        self.recipe = {
            "bounds": self._one_of(*FRAMES, *EXTREME_FRAMES),
            "pixels": self._one_of(6, 10, 10, 10, 10, 14, 22),
            "slants": self._one_of(0, 0, 2, 5, 8),
            "gates": self._one_of(False, True),
            "links": self._one_of(0, 0, 1, 3, 6),
            "turn": self._one_of(0, 0, 0, 0, 45, round(random.uniform(0, 360), 1)),
        }
        self.drawn = drawn = RandomMap(seed, nodes=8, **self.recipe)
        self.team = self._one_of(*TEAMS)
        self.uses = self._one_of(0, 0, 0, 0, 0, 0, 1, 2) * (self.recipe["pixels"] <= 10)
        self.hop = self._one_of(1, 2, 3, 5) * np.abs(drawn.scale).max()
        hop = {"hop": {"distance": self.hop, "uses": self.uses}} if self.uses else {}
        self.space = drawn.load(maps, movement={"walk": hop})

        extra = drawn.on_floor(24)
        self.points = drawn.typed([*drawn.points, *extra])
        self.places = [*drawn.names, *self.points[len(drawn.names) :]]
        graph = drawn.graph(self.team, extra)
        self.is_open = np.array([bool(sides) for sides in graph.sides])
        self.noise = 1e-9 * self.space.case.map.diagonal + 100 * np.spacing(
            np.abs(self.points).max()
        )
        self.least = self.most = graph.distances()
        if self.uses:
            # Hops start at points spread along the walls, so brute force gives only bounds.
            # That no walk is too short is shown by its route.
            some_hops = graph.distances(0.9 * self.hop, self.uses)
            self.most = np.minimum(self.most, some_hops + self.uses * self.hop / 4)
            self.least = np.zeros_like(self.most)

    def _one_of(self, *options: Any) -> Any:
        return options[self.random.integers(len(options))]

    def faults(self) -> Iterator[str]:
        yield from self._tables()
        if not self.uses:
            yield from self._touching_walls()
        for walk in range(ROUTES_A_MAP):
            # On some maps, the first few walks join nodes. Their routes come from the cells.
            by_name = walk < 10 and self.drawn.size.sum() % 8 == 0
            count = len(self.drawn.names if by_name else self.points)
            start, goal = self.random.choice(count, 2, replace=False)
            for fault in self._walk(start, goal, by_name):
                yield f"{self._spell(start, goal)}: {fault}"

    def _tables(self) -> Iterator[str]:
        everything = np.arange(len(self.places))
        nodes = everything[: len(self.drawn.names)]
        yield from self._table(nodes, nodes, self.space.distances(self.team))
        found = self.space.distances(self.team, sources=self.places)
        yield from self._table(everything, everything, found)
        if self.uses:  # whatever a walk with hops measures, it must do so every time
            self.least = self.most = found
        for shape in ((1, 40), (40, 1), (3, 2), (150, 200)):
            starts, goals = (self.random.choice(everything, size) for size in shape)
            sources, targets = ([self.places[at] for at in some] for some in (starts, goals))
            found = self.space.distances(self.team, sources=sources, targets=targets)
            yield from self._table(starts, goals, found)

    def _touching_walls(self) -> Iterator[str]:
        """A point where walls touch counts for one side.

        If rounding puts it inside a wall, each walk starts from whichever side is nearer.
        """
        drawn, walls = self.drawn, self.drawn.walls[self.team]
        corners = np.unique(walls.corners.reshape(-1, 2), axis=0)
        corners = corners[((corners >= 0) & (corners <= drawn.size)).all(axis=1)].tolist()
        if not (pinches := [at for at in corners if len(walls.sectors(at)) > 1]):
            return
        graph, count = drawn.graph(self.team, pinches), len(drawn.names)
        nodes = [sides[0] if sides else -1 for sides in graph.sides[:count]]
        walks = np.pad(graph.walks(), (0, 1), constant_values=np.inf)[:, nodes]
        table = self.space.distances(self.team, sources=drawn.typed(pinches), targets=drawn.names)
        for pinch, sides, found in zip(pinches, graph.sides[count:], table, strict=True):
            right = np.vstack([walks[sides], walks[sides].min(axis=0)])
            if not self._within(found, right, right).all(axis=1).any():
                yield f"the walks of team {self.team} from {pinch}, {found}, are those of no side"

    def _table(self, starts: Ints, goals: Ints, found: Floats) -> Iterator[str]:
        least, most = (bound[np.ix_(starts, goals)] for bound in (self.least, self.most))
        # From a point on a shut gate to itself, both 0 and no way are fair answers.
        is_moot = np.equal.outer(starts, goals) & ~self.is_open[goals]
        for row, column in np.argwhere(~(self._within(found, least, most) | is_moot))[:1]:
            walk, shape = self._spell(starts[row], goals[column]), found.shape
            yield f"{walk}: a table of {shape[0]} x {shape[1]} gives {found[row, column]}"

    def _walk(self, start: int, goal: int, by_name: bool) -> Iterator[str]:
        ends = [(self.places if by_name else self.points)[at] for at in (start, goal)]
        least, most = self.least[start, goal], self.most[start, goal]
        if not self._within(distance := self.space.distance(*ends, self.team), least, most):
            yield f"distance gives {distance}"
        route = self.space.route(*ends, self.team)
        if not self._within(route.length, least, most * (1 + ROUTE_EXCESS * by_name)):
            yield f"the route's length is {route.length}"
        elif route:
            walked = self.drawn.walked(self.team, route, self.hop, self.uses)
            misses = np.array(route.points)[[0, -1]] - self.points[[start, goal]]
            if np.abs(misses).max() > self.noise or not self._within(walked, *[route.length] * 2):
                points = self.drawn.untyped(route.points).round(4).tolist()
                yield f"the route {points}, with jumps {route.jumps}, is no such walk"

    def _within(self, found: Any, least: Any, most: Any) -> Any:
        return (least - self.noise <= found) & (found <= most + self.noise)

    def _spell(self, start: int, goal: int) -> str:
        ends = self.drawn.untyped(self.points[[start, goal]]).round().astype(int).tolist()
        length = f"at most {self.most[start, goal]}" if self.uses else self.most[start, goal]
        return f"the walk of team {self.team} from {ends[0]} to {ends[1]} is {length}"


def try_seed(seed: int, maps: MapMaker) -> tuple[int, str | None]:
    """How many different walks were checked, and the first fault, in half pixels."""
    try:
        trial = Trial(seed, maps)
        fault = next((f"{fault} {trial.recipe}" for fault in trial.faults()), None)
    except Exception as error:  # a crash is a wrong answer too, and must name its seed
        return 0, repr(error)
    return math.perm(len(np.unique(trial.points, axis=0)), 2), fault


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--maps", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0, help="the first map's")
    options = parser.parse_args(arguments)
    walks = wrong = 0
    for seed in range(options.seed, options.seed + options.maps):
        with TemporaryDirectory() as folder:
            count, fault = try_seed(seed, MapMaker(Path(folder)))
        walks, wrong = walks + count, wrong + bool(fault)
        if fault:
            print(f"seed {seed}: {fault}", flush=True)
    print(
        f"{walks:,} walks, {options.maps * ROUTES_A_MAP:,} of them also as routes: "
        f"{wrong} of {options.maps:,} maps have a fault"
    )
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
