"""Turns clicks on the map, which is seen from above, into points of the map file."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.mapfile.fields import Number, Table
from gamespace.model.case import Case
from gamespace.navmesh import project
from gamespace.report.storeys import OUT_OF_PLAY, storeys_of


class Click(Table):
    """A spot seen from above, in the map's units, and the storey that was shown."""

    x: Number
    y: Number
    storey: int = 0


def point(case: Case, click: Click) -> list[float]:
    """The point to write for a click. On a 3D level, it is on the floor that was seen there."""
    return _typed(case, _position(case, click))


def polygon(case: Case, clicks: Sequence[Click]) -> list[list[float]]:
    """The corners to write for an area. On a 3D level, all are on the storey that was shown."""
    return [_typed(case, _position(case, click, own_storey=True)) for click in clicks]


def _position(case: Case, click: Click, *, own_storey: bool = False) -> Floats:
    """A click's x, y and height. With `own_storey`, floor on other storeys is ignored."""
    position = np.array([click.x, click.y, 0.0])
    if case.map.dimensions == 3:
        storeys = storeys_of(case)
        # Floor that is out of reach is shown as one storey more.
        numbers = np.where(storeys.numbers == OUT_OF_PLAY, storeys.count, storeys.numbers)
        storey = min(max(click.storey, 0), numbers.max())
        others = (numbers < storeys.count) & (not own_storey)
        seen = np.flatnonzero((numbers == storey) | others)
        spots = np.full(len(seen), as_points(position[None])[0])
        nearest = project(storeys.mesh, spots, seen)
        # Just past the rim of a storey is still on it.
        away = np.abs(nearest.points - spots) + case.map.resolution * (numbers[seen] != storey) / 4
        position[2] = nearest.heights[away <= away.min() + 1e-6 * case.map.resolution].max()
    return position


def _typed(case: Case, position: Floats) -> list[float]:
    """A position in the designer's coordinates, with no more digits than a click can mean."""
    digits = max(int(np.ceil(-np.log10(min(case.map.resolution, case.map.diagonal / 500)))), 0)
    rounded = case.map.level.to_coordinates(position[None])[0].round(digits).tolist()
    return [int(value) if value.is_integer() else value for value in rounded]
