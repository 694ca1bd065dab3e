"""The ways from one front to another that keep clear of the enemy's defences."""

from dataclasses import dataclass, replace

import numpy as np

from gamespace.arrays import Floats, Points, as_points
from gamespace.checks.framework.drawing import Line, Ring
from gamespace.checks.measures.terms import (
    NEAR,
    bases,
    floor_round,
    fronts,
    indices,
    spot,
)
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Pathfinder, Places, Walk
from gamespace.navmesh.paths import Alternatives, KeepOut


@dataclass(frozen=True)
class GankPath:
    """One team's way from the front `origin` into another front."""

    team: str
    origin: Node
    front: Node
    walk: Walk

    @property
    def weight(self) -> float:
        return self.front.weight / self.walk.length

    def line(self, case: Case, *, is_fault: bool = False) -> Line:
        label = str(case.travel(self.walk.length))
        return Line(self.walk.places.positions, self.team, label, is_fault, key="gank path")


@dataclass(frozen=True)
class Ganks:
    """Every team's gank paths, and the defences that they keep clear of."""

    paths: dict[str, list[GankPath]]  # by team
    defenses: list[Ring]

    def into(self, team: str, front: Node) -> list[GankPath]:
        return [path for path in self.paths[team] if path.front.name == front.name]


@dataclass(frozen=True)
class GankRules:
    """The settings that decide what a gank path is."""

    ways: int
    radius: float  # the range of the defences that have none of their own
    apart: float


def find_ganks(case: Case, rules: GankRules) -> Ganks:
    paths = {team: gank_paths_of(case, team, rules) for team in case.teams}
    return Ganks(paths, _defenses(case, rules))


def gank_paths_of(case: Case, team: str, rules: GankRules, handicap: float = 0.0) -> list[GankPath]:
    """One team's paths into every front.

    Under a `handicap`, a length that may be negative, enemy defences reach that much farther, and
    each path is that much longer and must stray that much more from the others.
    """
    narrowed = case.narrowed(lambda node: node.is_front or node.is_defense)
    return narrowed.cached(_paths, team, rules, handicap)


def _defenses(case: Case, rules: GankRules) -> list[Ring]:
    return [
        Ring(
            spot(case, node),
            rules.radius if node.radius is None else node.radius,
            node.team,
            key="defense range",
        )
        for node in case.nodes.values()
        if node.is_defense and node.team in case.teams
    ]


def _paths(case: Case, team: str, rules: GankRules, handicap: float) -> list[GankPath]:
    agent, ends = case.agent(team), fronts(case, 2)
    # A teleport from front to front has no length, and would score without limit.
    least = NEAR * case.map.diagonal
    between = agent.distances_among(indices(ends)) + np.diag(np.full(len(ends), np.inf))
    apart = (rules.apart + handicap / between.min(axis=0).clip(min=least)).clip(min=rules.apart / 2)
    hostile = [ring for ring in _defenses(case, rules) if ring.team != team and ring.radius]
    # Of walks that tie, a team takes the one nearer its own defences, or else its bases.
    own = [node for node in case.nodes.values() if node.is_defense and node.team == team]
    found = case.map.cache.call(
        _clear_of_defenses,
        agent.pathfinder,
        agent.nodes[indices(ends)],
        anchors=case.map.node_places.points[indices(own or bases(case, team))],
        hostile=[
            replace(ring, radius=ring.radius + handicap)
            for ring in hostile
            if ring.radius > -handicap
        ],
        facing=case.map.lattice.facing,
        storey_height=case.profile.storey_height,
        ways=rules.ways,
        apart=apart,
    )
    return [
        GankPath(
            team, ends[origin], front, replace(walk, length=max(walk.length + handicap, least))
        )
        for front, paths in zip(ends, found, strict=True)
        for origin, walk in paths
    ]


def _clear_of_defenses(
    pathfinder: Pathfinder,
    ends: Places,
    *,
    anchors: Points,
    hostile: list[Ring],
    facing: complex,
    storey_height: float,
    ways: int,
    apart: Floats,
) -> list[list[tuple[int, Walk]]]:
    """For each of the `ends`, the walks into it, each with the index of the end it starts at."""

    def into_each(finder: Pathfinder) -> list[list[tuple[int, Walk]]]:
        choices = Alternatives(finder, ends, anchors)
        return [choices.into(goal, ways, apart[goal]) for goal in range(len(ends))]

    found, mesh = into_each(pathfinder), pathfinder.mesh
    if not hostile:
        return found
    centres = as_points(np.array([ring.centre for ring in hostile]))
    radii = np.array([ring.radius for ring in hostile])
    # The corners of the polygon about a circle lie a little outside it.
    guarded = [
        floor_round(mesh, ring.centre, 1.01 * ring.radius, storey_height) for ring in hostile
    ]
    wary = into_each(pathfinder.avoiding(KeepOut(mesh, centres, radii, np.array(guarded), facing)))
    # Having to go round an enemy's turret, on either side, is not a gain of a path.
    return [paths[: len(free)] for paths, free in zip(wary, found, strict=True)]
