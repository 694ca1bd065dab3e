"""Turns clicks on the map, which is seen from above, into points of the map file."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.mapfile.fields import Number, Table
from gamespace.model.case import Case
from gamespace.navmesh import project
from gamespace.report.storeys import OUT_OF_PLAY, storeys_of


class Click(Table):
    x: Number
    y: Number
    storey: int = 0


def point(case: Case, click: Click) -> list[float]:
    """On a 3D level, its height is that of the floor which was seen there."""
    return _typed(case, _row(case, click))


def polygon(case: Case, clicks: Sequence[Click]) -> list[list[float]]:
    """On a 3D level, its corners' heights pick the storey that was shown."""
    return [_typed(case, _row(case, click, own_storey=True)) for click in clicks]


def _row(case: Case, click: Click, *, own_storey: bool = False) -> Floats:
    row = np.array([click.x, click.y, 0.0])
    if case.map.dimensions == 3:
        storeys = storeys_of(case)
        # Floor that is out of reach is shown as one storey more.
        numbers = np.where(storeys.numbers == OUT_OF_PLAY, storeys.count, storeys.numbers)
        storey = min(max(click.storey, 0), numbers.max())
        others = (numbers < storeys.count) & (not own_storey)
        seen = np.flatnonzero((numbers == storey) | others)
        spots = np.full(len(seen), as_points(row[None])[0])
        nearest = project(storeys.mesh, spots, seen)
        # Just past the rim of a storey is still on it.
        away = np.abs(nearest.points - spots) + case.map.resolution * (numbers[seen] != storey) / 4
        row[2] = nearest.heights[away <= away.min() + 1e-6 * case.map.resolution].max()
    return row


def _typed(case: Case, row: Floats) -> list[float]:
    """No more digits than a click can mean."""
    digits = max(int(np.ceil(-np.log10(min(case.map.resolution, case.map.diagonal / 500)))), 0)
    rounded = case.map.level.to_coordinates(row[None])[0].round(digits).tolist()
    return [int(value) if value.is_integer() else value for value in rounded]
