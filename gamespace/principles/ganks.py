"""The ways from front to front: how good they are, what they pass, and how long they take."""

from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from gamespace.arrays import Floats
from gamespace.errors import listed, number
from gamespace.mapfile.fields import NotNegative, Positive, Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.space import Space
from gamespace.principles import blame
from gamespace.principles.layer import Layer, Line
from gamespace.principles.measures.beside import nearness
from gamespace.principles.measures.gank_paths import GankPath, Ganks, find_ganks
from gamespace.principles.registry import Absolute, Rough, Skip, check, inherited
from gamespace.principles.result import NOISE, Result, best_and_worst, gap_of, percent, worst_rank
from gamespace.principles.terms import from_base, fronts, resources, values_of

# As shares of the floor's diagonal.
DEFENSE_RADIUS = 0.04
BESIDE = 0.10


class GankSettings(Rough):
    ways: Annotated[int, Field(ge=1, le=32)] = 4
    radius: NotNegative | None = None
    apart: Positive = 0.15


class SharedGankSettings(Rough):
    """For a check on the gank paths. Where it is silent, [checks.gank_paths] decides."""

    ways: Annotated[int, Field(ge=1, le=32)] | None = None
    radius: NotNegative | None = None
    apart: Positive | None = None


class ObjectiveSettings(SharedGankSettings):
    beside: Positive | None = None


class GankLengthSettings(Absolute, SharedGankSettings):
    tolerance: Share = 0.0
    ratio: NotNegative = 0.5


class _Trip(NamedTuple):
    path: GankPath
    from_base: float  # the team's walk to the front at which the path ends

    @property
    def ratio(self) -> float:
        return self.path.walk.length / self.from_base


@check(GankSettings, place=100)
def gank_paths(space: Space, settings: GankSettings) -> Result:
    """A front scores its importance / length for each path into it. The worst rank counts."""
    _require_differences(space)
    ganks, ends = ganks_for(space, settings), fronts(space)
    scores = {
        team: {front.name: sum(path.weight for path in ganks.into(team, front)) for front in ends}
        for team in space.teams
    }
    ranked = {team: sorted(scores[team].values(), reverse=True) for team in space.teams}
    ranks = [{team: ranked[team][rank] for team in space.teams} for rank in range(len(ends))]
    rank = worst_rank(ranks)
    found = Result.comparing(ranks[rank], "choice of gank paths")
    return _explain_paths(found, space, settings.tolerance, ganks, scores, rank)


@check(ObjectiveSettings, place=110)
def gank_objectives(space: Space, settings: ObjectiveSettings) -> Result:
    """The value beside each gank path, weighted as the path is."""
    _require_differences(space)
    nodes, ganks = resources(space), ganks_for(space, settings)
    beside = settings.beside or BESIDE * space.diagonal
    passing = {team: np.zeros(len(nodes)) for team in space.teams}
    scores = {team: np.zeros(len(nodes)) for team in space.teams}
    for team, paths in ganks.paths.items():
        for path, near in zip(paths, nearness(space, team, paths, nodes, beside), strict=True):
            passing[team] += near
            scores[team] += path.weight * near * values_of(nodes)
    values = {team: scores[team].sum() for team in space.teams}
    what = "value along its gank paths" if gap_of(values) else "the value along the gank paths"
    return _explain_objectives(Result.comparing(values, what), space, ganks, scores, passing)


@check(GankLengthSettings, place=120)
def gank_length(space: Space, settings: GankLengthSettings) -> Result:
    """Each gank path is at least `ratio` times the walk from the team's base to its front."""
    fronts(space, 2)
    ganks = ganks_for(space, settings)
    trips = [
        _Trip(path, walk)
        for team, paths in ganks.paths.items()
        for path in paths
        if 0 < (walk := float(from_base(space, team, [path.front])[0])) < np.inf
    ]
    if not trips:
        return Result.counting(0, 0, "no team has a gank path")
    trips.sort(key=lambda trip: trip.ratio)
    short = [trip for trip in trips if trip.ratio < settings.ratio * (1 - NOISE)]
    least = {trip.path.team: trip.ratio for trip in reversed(trips)}
    values = {team: least[team] for team in space.teams if team in least}
    found = Result.counting(len(short), len(trips), values=values)
    return _explain_length(found, space, settings.ratio, ganks, trips, short)


def ganks_for(space: Space, settings: CheckSettings) -> Ganks:
    rules = inherited(settings, space.file.checks.get("gank_paths", {}), GankSettings)
    radius = DEFENSE_RADIUS * space.diagonal if rules.radius is None else rules.radius
    return find_ganks(space, rules.ways, radius, rules.apart)


def _require_differences(space: Space) -> None:
    fronts(space, 2)
    has_defense = any(node.is_defense and node.team for node in space.nodes.values())
    if not has_defense and len({space.walker(team) for team in space.teams}) == 1:
        raise Skip('needs a node with a team and tags = ["defense"], or a team\'s own gate or link')


def _explain_paths(
    found: Result,
    space: Space,
    tolerance: float,
    ganks: Ganks,
    scores: dict[str, dict[str, float]],
    rank: int,
) -> Result:
    ends, gap = fronts(space), found.gap or 0.0
    best, worst = best_and_worst(found.values)
    lengths = {
        team: {front.name: [path.walk.length for path in ganks.into(team, front)] for front in ends}
        for team in space.teams
    }
    good, poor = (_best_first(scores[team])[rank] for team in (best, worst))
    causes = _causes(scores[best], scores[worst], min(gap, tolerance)) if gap else []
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
        [name, team, str(len(walks)), ", ".join(map(space.spell, walks))]
        for name in dict.fromkeys([*culprits, *(front.name for front in ends)])
        for team in dict.fromkeys([best, worst, *space.teams])
        for walks in [lengths[team][name]]
    ]
    shown = {best: space.node(close), worst: space.node(open_up)}
    return replace(
        found,
        message=message,
        nodes=culprits,
        table=[["front", "team", "paths", "lengths"], *rows],
        advice=f"Give {worst} another or a shorter way into {open_up}, "
        f"or close one of {best}'s into {close}"
        + (": a wall, a gate or a defence's radius will do it." if ganks.defenses else "."),
        details={"scores": scores, "lengths": lengths},
        layer=Layer(
            [_line(space, path) for team in shown for path in ganks.into(team, shown[team])],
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


def _explain_objectives(
    found: Result, space: Space, ganks: Ganks, scores: dict[str, Floats], passing: dict[str, Floats]
) -> Result:
    nodes, teams = resources(space), best_and_worst(found.values)
    best, worst = teams
    pairs = blame.culprits(values_of(nodes), scores[best], scores[worst]) if found.gap else []
    culprits = blame.names(pairs, nodes)
    return replace(
        found,
        nodes=culprits,
        table=blame.table(pairs, nodes, {team: passing[team] for team in teams}, _paths_in_words),
        advice=f"Move {listed(culprits[:2], 'or')} away from {best}'s gank paths, "
        f"or put as much beside {worst}'s.",
        layer=Layer([_line(space, p) for team in teams for p in ganks.paths[team]], ganks.defenses),
    )


def _explain_length(
    found: Result, space: Space, ratio: float, ganks: Ganks, trips: list[_Trip], short: list[_Trip]
) -> Result:
    path = trips[0].path
    shortest = (
        f"{path.team}'s from {path.origin.name} to {path.front.name} is {trips[0].ratio:.2f} of "
        f"its walk from base, and must be {ratio:g}"
    )
    rows = [
        [
            *(trip.path.team, trip.path.origin.name, trip.path.front.name),
            *(space.spell(trip.path.walk.length), space.spell(trip.from_base), f"{trip.ratio:.2f}"),
        ]
        for trip in short or trips
    ]
    ends = (node.name for trip in short for node in (trip.path.front, trip.path.origin))
    lines = [_line(space, trip.path, is_fault=bool(short)) for trip in short or trips[:1]]
    return replace(
        found,
        message=f"{len(short)} of {len(trips)} gank paths are too short: {shortest}"
        if short
        else f"no gank path is too short; the shortest: {shortest}",
        nodes=list(dict.fromkeys(ends)),
        table=[["team", "from", "to", "gank path", "from base", "ratio"], *rows],
        advice=f"Move {path.origin.name} and {path.front.name} apart, or wall off the way between.",
        layer=Layer(lines, ganks.defenses),
    )


def _paths_in_words(count: float) -> str:
    return "1 path" if round(count, 1) == 1 else f"{number(round(count, 1))} paths"


def _line(space: Space, path: GankPath, *, is_fault: bool = False) -> Line:
    return Line(path.walk.places.rows, path.team, space.spell(path.walk.length), is_fault)
