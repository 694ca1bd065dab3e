"""Changes to walls that hide a base from the places outside that see it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Points, as_points, as_xy
from gamespace.checks.measures.terms import spot
from gamespace.checks.measures.threats import threats_to
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.repair import survey, walls
from gamespace.repair.blocks import HEADROOM
from gamespace.repair.step import Proposal

_AWAY = 0.04  # from a base to its cover, as a share of the floor's diagonal
_WIDEST_ANGLE = np.pi / 3  # that one straight wall covers, to either side of the nearest threat


def cover(case: Case, base: Node, reach: float) -> Iterator[Proposal]:
    """Hides a base from all within `reach`: by walling up windows, or by a wall in front of it."""
    home, purpose = spot(case, base), f"to hide {base.name}"
    origin = complex(*home[:2])
    threats = threats_to(case, base, reach)
    threats = threats[as_points(threats) != origin]  # no wall hides it from straight above
    rays = as_points(threats) - origin
    if not len(rays):
        return
    if case.map.level.areas_make_floor:
        yield walls.build(case, _windows(case, origin, rays), home[2], purpose)

    nearest = rays[np.abs(rays).argmin()]
    ahead, thickness = nearest / abs(nearest), walls.thickness(case)
    angles = np.angle(rays / ahead)
    angles = angles[np.abs(angles) < _WIDEST_ANGLE]
    # The wall leaves the agent room to pass, but stands at most halfway to the nearest threat.
    roomy = max(_AWAY * case.map.diagonal, 3 * case.profile.inset + thickness)
    away = min(roomy, abs(nearest) / 2)
    sideways = away * np.tan([angles.min(), angles.max()]) + np.array([-1, 1]) * thickness
    screen = walls.strip(as_xy(origin + ahead * (away + 1j * sideways)), thickness)
    # A line of sight from higher ground passes over the cover's place above the agent's head.
    rise = ((threats[:, 2] - home[2]) * (away / np.abs(rays).clip(min=away))).max(initial=0)
    tall = HEADROOM * (case.profile.movement.height or 0) + rise
    yield walls.build_cover(case, screen, home[2], tall, purpose)


def _windows(case: Case, origin: complex, rays: Points) -> Any:
    """The see-through obstacles that some rays from a point cross, as a shapely area."""
    kinds = case.map.file.all_surfaces
    lines = shapely.MultiLineString([as_xy(origin + np.array([0, ray])) for ray in rays])
    crossed = [
        part
        for name, shape in survey.obstacles(case).items()
        if kinds[name].blocks_sight is False
        for part in shapely.get_parts(shape)
        if part.intersects(lines)
    ]
    return shapely.union_all(crossed)
