"""The ways from one front to another that keep clear of the enemy's defences."""

from dataclasses import dataclass, replace

import numpy as np

from gamespace.arrays import as_points
from gamespace.memory import fingerprint
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.alternatives import Alternatives
from gamespace.navmesh.keep_out import KeepOut
from gamespace.navmesh.walks import Walk, Walks
from gamespace.principles.layer import Ring
from gamespace.principles.terms import (
    bases,
    floor_round,
    fronts,
    indices,
    spot,
    two_pixels,
)


@dataclass(frozen=True)
class GankPath:
    team: str
    origin: Node
    front: Node
    walk: Walk

    @property
    def weight(self) -> float:
        return self.front.weight / self.walk.length


@dataclass(frozen=True)
class Ganks:
    paths: dict[str, list[GankPath]]  # by team
    defenses: list[Ring]

    def into(self, team: str, front: Node) -> list[GankPath]:
        return [path for path in self.paths[team] if path.front.name == front.name]


def find_ganks(space: Space, ways: int, radius: float, apart: float) -> Ganks:
    """`radius` is the range of the defences that have none of their own."""

    def compute() -> Ganks:
        defenses = [
            Ring(spot(space, node), radius if node.radius is None else node.radius, node.team)
            for node in space.nodes.values()
            if node.is_defense and node.team in space.teams
        ]
        paths = {team: _paths(space, team, defenses, ways, apart) for team in space.teams}
        return Ganks(paths, defenses)

    key = ("ganks", ways, radius, apart)
    return space.remember(key, compute, lambda node: node.is_front or node.is_defense)


def _paths(
    space: Space, team: str, defenses: list[Ring], ways: int, apart: float
) -> list[GankPath]:
    walker, ends = space.walker(team), fronts(space, 2)
    walks, places, facing = walker.walks, walker.nodes[indices(ends)], space.ground.lattice.facing
    # Of walks that tie, a team takes the one nearer its own defences, or else its bases.
    own = [node for node in space.nodes.values() if node.is_defense and node.team == team]
    anchors = space.ground.nodes.points[indices(own or bases(space, team))]
    hostile = [ring for ring in defenses if ring.team != team and ring.radius]
    centres = np.array([ring.centre for ring in hostile])
    radii = np.array([ring.radius for ring in hostile])

    def into_each(walks: Walks) -> list[list[tuple[int, Walk]]]:
        choices = Alternatives(walks, places, anchors)
        return [choices.into(goal, ways, apart) for goal in range(len(ends))]

    def clear_of_defenses() -> list[list[tuple[int, Walk]]]:
        found = into_each(walks)
        if not hostile:
            return found
        # The corners of the polygon about a circle lie a little outside it.
        guarded = [floor_round(space, walks.floor, r.centre, 1.01 * r.radius) for r in hostile]
        circles = KeepOut(walks.floor, as_points(centres), radii, np.array(guarded), facing)
        wary = into_each(walks.shunning(circles))
        # Having to go round an enemy's turret, on either side, is not a gain of a path.
        return [paths[: len(free)] for paths, free in zip(wary, found, strict=True)]

    spots = fingerprint(places.rows, places.triangles, anchors, centres, radii)
    storey = space.profile().movement.height or space.diagonal  # what `floor_round` goes by
    key = ("gank paths", walks, spots, facing, storey, ways, apart)
    found = space.ground.memory.recall(key, clear_of_defenses)
    # A teleport from front to front has no length, and would score without limit.
    least = two_pixels(space)
    return [
        GankPath(
            team, ends[origin], front, walk if walk.length > least else replace(walk, length=least)
        )
        for front, paths in zip(ends, found, strict=True)
        for origin, walk in paths
    ]
