"""What can be shown on a map, whether in a picture, on a page or in the Godot editor.

`--show` takes the cells, the layers named here, and the checks.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from gamespace.checks.crossroads import WIDTH, CrossroadsSettings
from gamespace.checks.framework.drawing import Drawing, Line, Shading
from gamespace.checks.framework.registry import Skip, all_checks
from gamespace.checks.framework.result import Result
from gamespace.checks.gank_paths import SharedGankSettings, ganks_for
from gamespace.checks.measures.terms import (
    first_by,
    fronts,
    patch_walks,
    territories,
    walk_from_base,
)
from gamespace.checks.measures.traffic import floor_traffic, route_ends
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.model.chokepoints import bottlenecks
from gamespace.model.node import Node
from gamespace.model.sight import NEEDS_LEVEL, AgentSight, SightLine
from gamespace.phrases import number, suggest
from gamespace.report.raster import greatest

CELLS = "cells"

_MOST_ROUTES = _MOST_STRESSED = 6


@dataclass(frozen=True)
class Shown:
    """A layer, and what a reader must be told of it."""

    drawing: Drawing = field(default_factory=Drawing)
    kind: Literal["route", "gank path", "chokepoint", "sight line"] | None = None  # of its lines
    note: str = ""  # why it is empty
    top: float | None = None  # of its shading's scale


def layer_names(case: Case) -> list[str]:
    return [CELLS, *_LAYERS, *(f"travel:{team}" for team in case.teams)]


def require_known(case: Case, show: Iterable[str]) -> None:
    known = [*layer_names(case), *all_checks()]
    for name in show:
        if name not in known:
            raise MapError(case.map.path, f'"{name}" is nothing to show; {suggest(name, known)}')


def shown(case: Case, name: str) -> Shown:
    """Any layer but the cells. If the map lacks what it needs, there is only a note."""
    kind, _, team = name.partition(":")
    try:
        return _travel(case, team) if team else _LAYERS[kind](case)
    except Skip as skip:
        return Shown(note=str(skip))


def stressed(result: Result) -> list[str]:
    """The nodes that stand out beside a check's own layer."""
    return result.nodes[:_MOST_STRESSED] if result.status != "pass" else []


def territory(case: Case, result: Result) -> Shading | None:
    """Traffic alone does not show whose ground the busiest spot is on."""
    if result.id != "crossroads" or (shading := result.drawing.shading) is None:
        return None
    case = case.using(matchup=result.matchup)
    return Shading(shading.patches, territories(case, shading.patches), "territory", case.teams)


def sight(case: Case, count: int = 5) -> Shown:
    if case.map.sight is None:
        raise Skip(NEEDS_LEVEL)
    found = case.cached(_sight_lines, count)
    to_positions = case.map.level.to_positions
    lines = [
        Line(to_positions(np.array([one.start, one.end])), label=f"sight {number(one.length)}")
        for one in found
    ]
    return Shown(Drawing(lines), "sight line")


def _sight_lines(case: Case, count: int) -> list[SightLine]:
    return AgentSight(case.profile).longest(count)


def _require_teams(case: Case, count: int) -> None:
    if len(case.teams) < count:
        raise Skip("needs a base" if count == 1 else "needs the bases of two teams")


def _control(case: Case) -> Shown:
    _require_teams(case, 2)
    patches = case.profile.patches()
    first = first_by(patch_walks(case, patches))
    return Shown(Drawing(shading=Shading(patches, first, "first there", case.teams)))


def _travel(case: Case, team: str | None = None) -> Shown:
    """The walk from a team's base, or from the nearest of all. The teams share one scale."""
    _require_teams(case, 1)
    if team is not None and team not in case.teams:
        raise Skip(f"needs a base of {team}")
    patches = case.profile.patches()
    walks = patch_walks(case, patches) / case.speed
    unit = "seconds" if case.profile.movement.speed else "units"
    if team is None:
        title = f"{unit} from the nearest base"
        return Shown(Drawing(shading=Shading(patches, walks.min(axis=0), title)))
    shading = Shading(patches, walks[case.teams.index(team)], f"{unit} from {team}'s base")
    return Shown(Drawing(shading=shading), top=greatest(walks))


def _traffic(case: Case) -> Shown:
    """As the crossroads check is set to count it, or failing that between all nodes."""
    settings = CrossroadsSettings.model_validate(case.map.file.checks.get("crossroads", {}))
    ends = route_ends(case, settings.between)
    ends = ends if len(ends) > 1 else list(case.nodes.values())
    if len(ends) < 2:
        raise Skip("needs two nodes")
    width = settings.width or WIDTH * case.map.diagonal
    return Shown(Drawing(shading=Shading(*floor_traffic(case, ends, width), "routes passing")))


def _routes(case: Case) -> Shown:
    """From each team's base to each goal."""
    if not ((goals := _route_goals(case)) and case.teams):
        raise Skip("needs a base, and a resource or a front")
    lines = [
        Line(line.positions, team)
        for team in case.teams
        for goal in goals
        for line in walk_from_base(case, team, goal)
    ]
    return Shown(Drawing(lines), "route")


def _route_goals(case: Case) -> list[Node]:
    """The fronts and the dearest resources. Equals are shown all or none, to favour no team."""
    goals = [node for node in case.nodes.values() if node.is_resource or node.is_front]
    worth = sorted((node.value for node in goals), reverse=True)
    least = worth[_MOST_ROUTES] if len(worth) > _MOST_ROUTES else 0
    return [node for node in goals if node.is_front or node.value > least] or goals


def _ganks(case: Case) -> Shown:
    _require_teams(case, 1)
    fronts(case, 2)
    ganks = ganks_for(case, SharedGankSettings())
    lines = [
        Line(one.walk.places.positions, team) for team, own in ganks.paths.items() for one in own
    ]
    if not lines:
        raise Skip("none; walls or defenses close every way between the fronts")
    return Shown(Drawing(lines, list(ganks.defenses)), "gank path")


def _chokepoints(case: Case) -> Shown:
    if not (found := bottlenecks(case.profile)):
        raise Skip("none on this map")
    to_positions = case.map.level.to_positions
    lines = [Line(to_positions(np.array(one.ends)), label=number(one.width)) for one in found]
    return Shown(Drawing(lines), "chokepoint")


_LAYERS: dict[str, Callable[[Case], Shown]] = {
    "control": _control,
    "travel": _travel,
    "traffic": _traffic,
    "routes": _routes,
    "ganks": _ganks,
    "chokepoints": _chokepoints,
    "sight": sight,
}
