"""What can be shown on a map, whether in a picture, on a page or in the Godot editor.

`--show` takes the cells, the layers named here, and the checks.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from gamespace.errors import MapError, number, suggest
from gamespace.model.lookout import NEEDS_LEVEL
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.crossroads import WIDTH, CrossroadsSettings
from gamespace.principles.ganks import SharedGankSettings, ganks_for
from gamespace.principles.layer import Layer, Line, Shading
from gamespace.principles.measures.traffic import floor_traffic, route_ends
from gamespace.principles.registry import Skip, all_checks
from gamespace.principles.result import Result
from gamespace.principles.terms import (
    first_by,
    fronts,
    patch_walks,
    territories,
    walk_from_base,
)
from gamespace.report.raster import greatest

CELLS = "cells"

_MOST_ROUTES = _MOST_STRESSED = 6


@dataclass(frozen=True)
class Shown:
    """A layer, and what a reader must be told of it."""

    layer: Layer = field(default_factory=Layer)
    kind: Literal["route", "gank path", "chokepoint", "sight line"] | None = None  # of its lines
    note: str = ""  # why it is empty
    top: float | None = None  # of its shading's scale


def layer_names(space: Space) -> list[str]:
    return [CELLS, *_LAYERS, *(f"travel:{team}" for team in space.teams)]


def require_known(space: Space, show: Iterable[str]) -> None:
    known = [*layer_names(space), *all_checks()]
    for name in show:
        if name not in known:
            raise MapError(space.path, f'"{name}" is nothing to show; {suggest(name, known)}')


def shown(space: Space, name: str) -> Shown:
    """Any layer but the cells. If the map lacks what it needs, there is only a note."""
    kind, _, team = name.partition(":")
    try:
        return _travel(space, team) if team else _LAYERS[kind](space)
    except Skip as skip:
        return Shown(note=str(skip))


def stressed(result: Result) -> list[str]:
    """The nodes that stand out beside a check's own layer."""
    return result.nodes[:_MOST_STRESSED] if result.status != "pass" else []


def territory(space: Space, result: Result) -> Shading | None:
    """Traffic alone does not show whose ground the busiest spot is on."""
    if result.id != "crossroads" or (shading := result.layer.shading) is None:
        return None
    space = space.using(matchup=result.matchup)
    return Shading(shading.patches, territories(space, shading.patches), "territory", space.teams)


def sight(space: Space, count: int = 5) -> Shown:
    if space.ground.sight is None:
        raise Skip(NEEDS_LEVEL)
    found = space.remember(("sight lines", count), lambda: space.sight_lines(count))
    to_rows = space.ground.level.to_rows
    lines = [
        Line(to_rows(np.array([one.start, one.end])), label=f"sight {number(one.length)}")
        for one in found
    ]
    return Shown(Layer(lines), "sight line")


def _require_teams(space: Space, count: int) -> None:
    if len(space.teams) < count:
        raise Skip("needs a base" if count == 1 else "needs the bases of two teams")


def _control(space: Space) -> Shown:
    _require_teams(space, 2)
    patches = space.profile().patches()
    first = first_by(patch_walks(space, patches))
    return Shown(Layer(shading=Shading(patches, first, "first there", space.teams)))


def _travel(space: Space, team: str | None = None) -> Shown:
    """The walk from a team's base, or from the nearest of all. The teams share one scale."""
    _require_teams(space, 1)
    if team is not None and team not in space.teams:
        raise Skip(f"needs a base of {team}")
    patches = space.profile().patches()
    walks = patch_walks(space, patches) / space.speed
    unit = "seconds" if space.profile().movement.speed else "units"
    if team is None:
        title = f"{unit} from the nearest base"
        return Shown(Layer(shading=Shading(patches, walks.min(axis=0), title)))
    shading = Shading(patches, walks[space.teams.index(team)], f"{unit} from {team}'s base")
    return Shown(Layer(shading=shading), top=greatest(walks))


def _traffic(space: Space) -> Shown:
    """As the crossroads check is set to count it, or failing that between all nodes."""
    settings = CrossroadsSettings.model_validate(space.file.checks.get("crossroads", {}))
    ends = route_ends(space, settings.between)
    ends = ends if len(ends) > 1 else list(space.nodes.values())
    if len(ends) < 2:
        raise Skip("needs two nodes")
    width = settings.width or WIDTH * space.diagonal
    return Shown(Layer(shading=Shading(*floor_traffic(space, ends, width), "routes passing")))


def _routes(space: Space) -> Shown:
    """From each team's base to each goal."""
    if not ((goals := _route_goals(space)) and space.teams):
        raise Skip("needs a base, and a resource or a front")
    lines = [
        Line(line.rows, team)
        for team in space.teams
        for goal in goals
        for line in walk_from_base(space, team, goal)
    ]
    return Shown(Layer(lines), "route")


def _route_goals(space: Space) -> list[Node]:
    """The fronts and the dearest resources. Equals are shown all or none, to favour no team."""
    goals = [node for node in space.nodes.values() if node.is_resource or node.is_front]
    worth = sorted((node.value for node in goals), reverse=True)
    least = worth[_MOST_ROUTES] if len(worth) > _MOST_ROUTES else 0
    return [node for node in goals if node.is_front or node.value > least] or goals


def _ganks(space: Space) -> Shown:
    _require_teams(space, 1)
    fronts(space, 2)
    ganks = ganks_for(space, SharedGankSettings())
    lines = [Line(one.walk.places.rows, team) for team, own in ganks.paths.items() for one in own]
    if not lines:
        raise Skip("none; walls or defenses close every way between the fronts")
    return Shown(Layer(lines, list(ganks.defenses)), "gank path")


def _chokepoints(space: Space) -> Shown:
    if not (found := space.bottlenecks()):
        raise Skip("none on this map")
    to_rows = space.ground.level.to_rows
    lines = [Line(to_rows(np.array(one.ends)), label=number(one.width)) for one in found]
    return Shown(Layer(lines), "chokepoint")


_LAYERS: dict[str, Callable[[Space], Shown]] = {
    "control": _control,
    "travel": _travel,
    "traffic": _traffic,
    "routes": _routes,
    "ganks": _ganks,
    "chokepoints": _chokepoints,
    "sight": sight,
}
