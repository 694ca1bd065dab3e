"""The ways from one front to another that keep clear of the enemy's defences."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from gamespace.arrays import as_points
from gamespace.errors import listed, number
from gamespace.mapfile.fields import NotNegative, Positive
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.alternatives import Alternatives
from gamespace.navmesh.keep_out import KeepOut
from gamespace.navmesh.walks import Walk, Walks
from gamespace.principles import blame
from gamespace.principles.layer import Layer, Line, Ring
from gamespace.principles.registry import Rough, Skip, check
from gamespace.principles.result import NOISE, Result, best_and_worst, gap_of, percent
from gamespace.principles.terms import bases, floor_round, fronts, indices, resources, spot

DEFENSE_RADIUS = 0.04  # of the floor's diagonal


class GankSettings(Rough):
    ways: Annotated[int, Field(ge=1, le=32)] = 4
    radius: NotNegative | None = None
    apart: Positive = 0.15


class SharedGankSettings(Rough):
    """For a check on the gank paths. Where it is silent, [checks.gank_paths] decides."""

    ways: Annotated[int, Field(ge=1, le=32)] | None = None
    radius: NotNegative | None = None
    apart: Positive | None = None


@dataclass(frozen=True)
class GankPath:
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


def find_ganks(space: Space, settings: Any) -> Ganks:
    own = {key: getattr(settings, key) for key in ("ways", "radius", "apart")}
    given = {key: value for key, value in own.items() if value is not None}
    rules = GankSettings.model_validate(space.file.checks.get("gank_paths", {}) | given)
    radius = DEFENSE_RADIUS * space.diagonal if rules.radius is None else rules.radius

    def compute() -> Ganks:
        defenses = [
            Ring(spot(space, node), radius if node.radius is None else node.radius, node.team)
            for node in space.nodes.values()
            if node.is_defense and node.team in space.teams
        ]
        paths = {team: _paths(space, team, defenses, rules) for team in space.teams}
        return Ganks(paths, defenses)

    key = ("ganks", rules.ways, radius, rules.apart)
    return space.remember(key, compute, lambda node: node.is_front or node.is_defense)


def _paths(space: Space, team: str, defenses: list[Ring], rules: GankSettings) -> list[GankPath]:
    walker, ends = space.walker(team), fronts(space, 2)
    homes = space.ground.nodes.points[indices(bases(space, team))]

    def into_each(walks: Walks) -> list[list[tuple[int, Walk]]]:
        choices = Alternatives(walks, walker.nodes[indices(ends)], homes)
        return [choices.into(goal, rules.ways, rules.apart) for goal in range(len(ends))]

    walks = walker.walks
    found = into_each(walks)
    if hostile := [ring for ring in defenses if ring.team != team and ring.radius]:
        centres = np.array([ring.centre for ring in hostile])
        radii = np.array([ring.radius for ring in hostile])
        # The corners of the polygon about a circle lie a little outside it.
        guarded = [floor_round(space, walks.floor, r.centre, 1.01 * r.radius) for r in hostile]
        facing = space.ground.lattice.facing
        circles = KeepOut(walks.floor, as_points(centres), radii, np.array(guarded), facing)
        wary = into_each(Walks(walks.floor, walks.given_links, walks.hops, circles))
        # Having to go round an enemy's turret, on either side, is not a gain of a path.
        found = [paths[: len(free)] for paths, free in zip(wary, found, strict=True)]
    # A teleport from front to front has no length, and would score without limit.
    least = 2 * space.grain
    return [
        GankPath(ends[origin], front, walk if walk.length > least else replace(walk, length=least))
        for front, paths in zip(ends, found, strict=True)
        for origin, walk in paths
    ]


def _require_differences(space: Space) -> None:
    fronts(space, 2)
    has_defense = any(node.is_defense and node.team for node in space.nodes.values())
    if not has_defense and len({space.walker(team) for team in space.teams}) == 1:
        raise Skip('needs a node with a team and tags = ["defense"], or a team\'s own gate or link')


def _paths_in_words(count: float) -> str:
    return "1 path" if count == 1 else f"{number(count)} paths"


def _lines(space: Space, team: str, paths: list[GankPath]) -> list[Line]:
    return [Line(path.walk.places.rows, team, space.spell(path.walk.length)) for path in paths]


@check(GankSettings, place=100)
def gank_paths(space: Space, settings: GankSettings) -> Result:
    """A front scores its importance / length for each path into it. The worst rank counts."""
    _require_differences(space)
    ganks, ends = find_ganks(space, settings), fronts(space)
    scores = {
        team: {front.name: sum(path.weight for path in ganks.into(team, front)) for front in ends}
        for team in space.teams
    }
    ranked = {team: _best_first(scores[team]) for team in space.teams}
    ranks = [
        {team: scores[team][ranked[team][rank]] for team in space.teams}
        for rank in range(len(ends))
    ]
    rank = max(range(len(ends)), key=lambda rank: round(gap_of(ranks[rank]), 7))
    values, gap = ranks[rank], gap_of(ranks[rank])
    best, worst = best_and_worst(values)
    lengths = {
        team: {front.name: [path.walk.length for path in ganks.into(team, front)] for front in ends}
        for team in space.teams
    }
    good, poor = ranked[best][rank], ranked[worst][rank]
    causes = _causes(scores[best], scores[worst], min(gap, settings.tolerance)) if gap else []
    culprits = list(dict.fromkeys(name for pair in causes for name in pair))
    close, open_up = causes[0] if causes else (good, poor)

    if not any(ganks.paths.values()):
        message = "no team has a gank path: walls or defences close every way between the fronts"
    elif not gap:
        message = "the teams' gank paths are equally good"
    elif not lengths[worst][poor]:
        count = len(lengths[best][good])
        message = f"{worst} has no gank path into {poor}, while {best} has {count} into {good}"
    else:
        message = (
            f"{best}'s gank paths into {good} are {percent(gap)} better than {worst}'s into {poor}"
        )
    if causes and good not in dict(causes):
        message += f"; the cause is {best}'s lead at {close}"
    rows = [
        [name, team, str(len(found)), ", ".join(space.spell(length) for length in found)]
        for name in dict.fromkeys([*culprits, *(front.name for front in ends)])
        for team in dict.fromkeys([best, worst, *space.teams])
        for found in [lengths[team][name]]
    ]
    shown = {best: space.node(close), worst: space.node(open_up)}
    return Result.comparing(
        values,
        "choice of gank paths",
        message=message,
        nodes=culprits,
        table=[["front", "team", "paths", "lengths"], *rows],
        advice=f"Give {worst} another or a shorter way into {open_up}, "
        f"or close one of {best}'s into {close}"
        + (": a wall, a gate or a defense's radius will do it." if ganks.defenses else "."),
        details={"scores": scores, "lengths": lengths},
        layer=Layer(
            [line for team in shown for line in _lines(space, team, ganks.into(team, shown[team]))],
            ganks.defenses,
        ),
    )


def _best_first(scores: dict[str, float]) -> list[str]:
    top = max(scores.values()) or 1.0
    return sorted(sorted(scores), key=lambda name: -round(scores[name] / top, 7))


def _causes(
    better: dict[str, float], worse: dict[str, float], least: float
) -> list[tuple[str, str]]:
    """One team's fronts that beat their counterparts by a gap of `least` or more, worst first.

    One better front shifts every rank below it, so the worst rank need not hold the cause.
    """
    names = sorted(better)
    own, other = (np.array([side[name] for name in names], float) for side in (better, worse))
    gaps = {
        (names[row], names[column]): gap_of([own[row], other[column]])
        for row, column in blame.counterparts(np.zeros(len(names)), own, other).items()
        if own[row] > other[column]
    }
    found = [pair for pair, gap in gaps.items() if gap and gap >= least - NOISE]
    return sorted(sorted(found), key=lambda pair: -round(gaps[pair], 7))


@check(SharedGankSettings, place=110)
def gank_objectives(space: Space, settings: SharedGankSettings) -> Result:
    """The value in or beside the cells of each gank path, weighted as the path is."""
    _require_differences(space)
    nodes, ganks = resources(space), find_ganks(space, settings)
    worth = np.array([node.value for node in nodes])
    passing = {team: np.zeros(len(space.nodes)) for team in space.teams}
    scores = {team: np.zeros(len(space.nodes)) for team in space.teams}
    for team, paths in ganks.paths.items():
        for path in paths:
            visited = space.profile().cells.visited(path.walk)
            for node in space.resources_beside(visited, space.walker(team)):
                passing[team][node.index] += 1
                scores[team][node.index] += path.weight * node.value
    values = {team: score.sum() for team, score in scores.items()}
    best, worst = best_and_worst(values)
    pairs = blame.culprits(worth, scores[best][indices(nodes)], scores[worst][indices(nodes)])
    pairs = pairs if gap_of(values) else []
    culprits = blame.names(pairs, nodes)
    counts = {team: passing[team][indices(nodes)] for team in (best, worst)}
    return Result.comparing(
        values,
        "value along its gank paths" if pairs else "the value along the gank paths",
        nodes=culprits,
        table=blame.table(pairs, nodes, counts, _paths_in_words),
        advice=f"Move {listed(culprits[:2], 'or')} away from {best}'s gank paths, "
        f"or put as much beside {worst}'s.",
        layer=Layer(
            [line for team in counts for line in _lines(space, team, ganks.paths[team])],
            ganks.defenses,
        ),
    )
