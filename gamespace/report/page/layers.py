"""The layers that a reader can lay over the map, and the layer that shows a check's cause."""

from collections.abc import Callable, Iterable

import numpy as np
import shapely

from gamespace.arrays import as_rows
from gamespace.errors import number
from gamespace.model.space import Space
from gamespace.principles.ganks import SharedGankSettings, ganks_for
from gamespace.principles.layer import Layer, Line, Shading
from gamespace.principles.registry import Skip
from gamespace.principles.result import Result
from gamespace.principles.terms import first_by, floor_walks, fronts, territories
from gamespace.report.page.shading import bands, owners
from gamespace.report.page.sheet import Data, Sheet
from gamespace.report.shown import route_goals, route_lines, traffic_shading
from gamespace.report.storeys import middles


def layer(space: Space, name: str) -> Data:
    """One of `names(space)`. If the map lacks what it needs, it holds only a note that says so."""
    kind, _, team = name.partition(":")
    try:
        return _travel(Sheet(space), team) if team else _LAYERS[kind](Sheet(space))
    except Skip as skip:
        return {"note": str(skip)}


def names(space: Space) -> list[str]:
    return [*_LAYERS, *(f"travel:{team}" for team in space.teams)]


def cause(space: Space, result: Result) -> Data:
    sheet, shading = Sheet(space), result.layer.shading
    found = drawn(sheet, result.layer)
    if result.id == "crossroads" and shading:
        # Traffic alone does not show whose ground the busiest spot is on.
        ground = Shading(shading.patches, territories(space, shading.patches), "", space.teams)
        found["territories"] = owners(sheet, ground)
    return found | {"stressed": result.nodes[:6] if result.status != "pass" else []}


def drawn(sheet: Sheet, layer: Layer) -> Data:
    found: Data = {
        "lines": [sheet.line(line) for line in layer.lines],
        "rings": [sheet.ring(ring) for ring in layer.rings],
    }
    if (shading := layer.shading) is None:
        return found
    if shading.teams is None:
        return found | bands(sheet, shading)
    return found | {"owners": owners(sheet, shading), "title": shading.title}


def _lines(sheet: Sheet, lines: Iterable[Line], kind: str) -> Data:
    return {"lines": [sheet.line(line) for line in lines], "kind": kind}


def _require_teams(space: Space, count: int) -> None:
    if len(space.teams) < count:
        raise Skip("needs a base" if count == 1 else "needs the bases of two teams")


def _cells(sheet: Sheet) -> Data:
    """Each cell in its team's colour, and no two neighbours in the same tint."""
    space = sheet.space
    if not space.nodes:
        raise Skip("needs a node")
    cut = space.profile().cells.cut
    mesh, numbers = cut.mesh, sheet.storeys.of(middles(cut.mesh))
    edges = np.flatnonzero(mesh.borders(cut.labels))
    own, other = cut.labels[edges // 3], cut.labels[mesh.twins[edges] // 3]
    tints: dict[int, int] = {}
    cells, borders = [], []
    for node in space.nodes.values():
        used = {tints.get(beside) for beside in set(other[own == node.index].tolist())}
        tints[node.index] = tint = min(set(range(len(used) + 1)) - used)
        inside = cut.labels == node.index
        for storey in np.unique(numbers[inside]).tolist():
            loops = sheet.loops(mesh, inside & (numbers == storey))
            cells.append({"storey": storey, "team": node.team, "tint": tint, "loops": loops})
    for storey in range(sheet.storeys.count):
        if len(here := edges[(edges < mesh.twins[edges]) & (numbers[edges // 3] == storey)]):
            ends = as_rows(mesh.points[np.c_[mesh.tails[here], mesh.heads[here]]])
            merged = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(list(ends))))
            paths = sheet.paths(map(shapely.get_coordinates, merged))
            borders.append({"storey": storey, "paths": paths})
    return {"cells": cells, "borders": borders}


def _control(sheet: Sheet) -> Data:
    space = sheet.space
    _require_teams(space, 2)
    patches = space.profile().patches()
    first = first_by(floor_walks(space, patches.places))
    return drawn(sheet, Layer(shading=Shading(patches, first, "first there", space.teams)))


def _travel(sheet: Sheet, team: str | None = None) -> Data:
    """The walk from a team's base, or from the nearest of all. The teams share one scale."""
    space = sheet.space
    _require_teams(space, 1)
    if team is not None and team not in space.teams:
        raise Skip(f"needs a base of {team}")
    patches = space.profile().patches()
    walks = floor_walks(space, patches.places) / space.speed
    unit = "seconds" if space.profile().movement.speed else "units"
    if team is None:
        return bands(sheet, Shading(patches, walks.min(axis=0), f"{unit} from the nearest base"))
    shading = Shading(patches, walks[space.teams.index(team)], f"{unit} from {team}'s base")
    return bands(sheet, shading, float(walks[np.isfinite(walks)].max(initial=0)))


def _traffic(sheet: Sheet) -> Data:
    if (shading := traffic_shading(sheet.space)) is None:
        raise Skip("needs two nodes")
    return bands(sheet, shading)


def _routes(sheet: Sheet) -> Data:
    space = sheet.space
    if not (route_goals(space) and space.teams):
        raise Skip("needs a base, and a resource or a front")
    return _lines(sheet, route_lines(space), "route")


def _ganks(sheet: Sheet) -> Data:
    space = sheet.space
    _require_teams(space, 1)
    fronts(space, 2)
    ganks = ganks_for(space, SharedGankSettings())
    lines = (
        Line(path.walk.places.rows, team) for team, paths in ganks.paths.items() for path in paths
    )
    if not any(ganks.paths.values()):
        return {"note": "none; walls or defenses close every way between the fronts"}
    return _lines(sheet, lines, "gank path") | {"rings": [*map(sheet.ring, ganks.defenses)]}


def _chokepoints(sheet: Sheet) -> Data:
    level, found = sheet.space.ground.level, sheet.space.bottlenecks()
    if not found:
        return {"note": "none on this map"}
    lines = (Line(level.to_rows(np.array(one.ends)), None, number(one.width)) for one in found)
    return _lines(sheet, lines, "chokepoint")


_LAYERS: dict[str, Callable[[Sheet], Data]] = {
    "cells": _cells,
    "control": _control,
    "travel": _travel,
    "traffic": _traffic,
    "routes": _routes,
    "ganks": _ganks,
    "chokepoints": _chokepoints,
}
