"""The ways from one front to another that keep clear of the enemy's defences."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import shapely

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
from gamespace.cores import in_parallel
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Pathfinder, Places, Walk, locate, trace
from gamespace.navmesh.paths import Alternatives, KeepOut, Twin, Way

# What a handicap adds to each enemy defence's range, and to how far paths must be apart. A defence
# that grows pushes two paths apart by up to twice as much. The second must outrun that, or a path
# that is only just apart would stay so under every handicap, and then go at once.
TO_RANGE, _TO_APART = 0.5, 1.25
# How far it moves the fronts. Nothing else moves a tie between the two ways past a pillar.
_TO_FRONTS = 0.25


class Handicap(NamedTuple):
    """Small changes that make paths harder to find, as lengths. Negative ones make it easier."""

    on_map: float = 0.0  # enemy defences reach farther, and the fronts draw back towards the base
    on_apart: float = 0.0  # each path must be farther apart from the others


_NO_HANDICAP = Handicap()


@dataclass(frozen=True)
class GankPath:
    """One team's way from the front `origin` into another front."""

    team: str
    origin: Node
    front: Node
    walk: Walk
    twins: list[Twin]
    share: float  # under 1 if it nearly ties with other paths for the last of the `ways`
    is_spare: bool  # whether it only just missed being one of them

    @property
    def ends(self) -> tuple[str, str]:
        return self.origin.name, self.front.name

    @cached_property
    def plan(self) -> shapely.LineString:
        """The path as seen from above."""
        return shapely.LineString(self.walk.places.positions[:, :2])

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
    tie: float  # paths whose lengths differ by a smaller share may share the last place
    twin: float  # paths that are not apart, and whose lengths differ by a smaller share, are twins


def find_ganks(case: Case, rules: GankRules) -> Ganks:
    """The paths to list and draw, which leaves out the spare ones."""
    found = in_parallel(lambda team: gank_paths_of(case, team, rules), case.teams)
    paths = {
        team: [path for path in own if not path.is_spare]
        for team, own in zip(case.teams, found, strict=True)
    }
    return Ganks(paths, _defenses(case, rules))


def gank_paths_of(
    case: Case, team: str, rules: GankRules, handicap: Handicap = _NO_HANDICAP
) -> list[GankPath]:
    """One team's paths into every front."""
    narrowed = case.narrowed(lambda node: node.is_front or node.is_defense)
    return narrowed.cached(_paths, team, rules, handicap)


def path_weights(case: Case, paths: list[GankPath], extra: Floats) -> Floats:
    """Each path's importance / length, in a row for each `extra` length that is added to them."""
    lengths = np.array([path.walk.length for path in paths]) + extra[:, None]
    importance = np.array([path.share * path.front.weight for path in paths])
    return np.asarray(importance / lengths.clip(min=NEAR * case.map.diagonal))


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


def _paths(case: Case, team: str, rules: GankRules, handicap: Handicap) -> list[GankPath]:
    agent, ends = case.agent(team), fronts(case, 2)
    # A teleport from front to front has no length, and would score without limit.
    least = NEAR * case.map.diagonal
    between = agent.distances_among(indices(ends)) + np.diag(np.full(len(ends), np.inf))
    more = _TO_APART * handicap.on_apart / between.min(axis=0).clip(min=least)
    # However much it shrinks, it stays above 0.
    apart = rules.apart + more / (1 - more.clip(max=0) / rules.apart)
    growth = TO_RANGE * handicap.on_map
    hostile = [ring for ring in _defenses(case, rules) if ring.team != team and ring.radius]
    # Of walks that tie, a team takes the one nearer its own defences, or else its bases.
    own = [node for node in case.nodes.values() if node.is_defense and node.team == team]
    found = case.map.cache.call(
        _clear_of_defenses,
        agent.pathfinder,
        _drawn_back(case, team, ends, _TO_FRONTS * handicap.on_map),
        anchors=case.map.node_places.points[indices(own or bases(case, team))],
        hostile=[
            replace(ring, radius=ring.radius + growth) for ring in hostile if ring.radius > -growth
        ],
        facing=case.map.lattice.facing,
        storey_height=case.profile.storey_height,
        ways=rules.ways,
        apart=apart,
        tie=rules.tie,
        twin=rules.twin,
    )
    paths = []
    for front, (ways, count) in zip(ends, found, strict=True):
        lengths = np.array([way.walk.length for way in ways]).clip(min=least)
        shares = _shares_of_places(lengths, count, rules.tie).tolist()
        for rank, (origin, walk, twins) in enumerate(ways):
            if share := shares[rank]:
                walk = replace(walk, length=max(walk.length, least))
                paths.append(GankPath(team, ends[origin], front, walk, twins, share, rank >= count))
    return paths


def _drawn_back(case: Case, team: str, ends: list[Node], stride: float) -> Places:
    """The fronts' places, moved straight towards a team's bases, unless a wall is in the way."""
    agent, home = case.agent(team), case.map.node_places.points[indices(bases(case, team))].mean()

    def move(old: Places) -> Places:
        mesh, offsets = agent.pathfinder.mesh, home - old.points
        strides = stride * offsets / np.abs(offsets).clip(min=abs(stride))
        new = locate(mesh, old.points + strides, old.heights)
        free = np.flatnonzero(trace(mesh, old, new).clear)
        return old.with_some(free, new[free])

    places = agent.nodes[indices(ends)]
    return places.moved(move) if stride else places


def _shares_of_places(lengths: Floats, places: int, tie: float) -> Floats:
    """How far each of some rising lengths is among the first few. Near ties share a place.

    >>> _shares_of_places(np.array([60.0, 100.0, 102.5, 120.0]), places=2, tie=0.05).tolist()
    [1.0, 0.75, 0.25, 0.0]
    """
    if not tie or not 0 < places < len(lengths):
        return (np.arange(len(lengths)) < places).astype(np.float64)
    # A length's share falls from 1 to 0 as it passes a limit, which is set so that they add up.
    steps = lengths / (tie * lengths[places - 1])
    limits = np.sort(np.append(steps, steps + 1))
    limit = np.interp(places, (limits[:, None] - steps).clip(0, 1).sum(axis=1), limits)
    return np.asarray((limit - steps).clip(0, 1).round(9))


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
    tie: float,
    twin: float,
) -> list[tuple[list[Way], int]]:
    """For each of the `ends`, the ways into it, and how many of them count. The rest are spare."""

    def into_each(finder: Pathfinder, tie: float = 0.0, twin: float = 0.0) -> list[list[Way]]:
        choices = Alternatives(finder, ends, anchors)
        return [choices.into(at, ways, apart[at], tie=tie, twin=twin) for at in range(len(ends))]

    mesh = pathfinder.mesh
    found = into_each(pathfinder) if hostile else into_each(pathfinder, tie, twin)
    counts = [min(len(paths), ways) for paths in found]
    if not hostile:
        return list(zip(found, counts, strict=True))
    centres = as_points(np.array([ring.centre for ring in hostile]))
    radii = np.array([ring.radius for ring in hostile])
    # The corners of the polygon about a circle lie a little outside it.
    guarded = [
        floor_round(mesh, ring.centre, 1.01 * ring.radius, storey_height) for ring in hostile
    ]
    wary = pathfinder.avoiding(KeepOut(mesh, centres, radii, np.array(guarded), facing))
    # Having to go round an enemy's turret, on either side, is not a gain of a path.
    return list(zip(into_each(wary, tie, twin), counts, strict=True))
