"""Turns clicks on the map, which is seen from above, into points of the map file."""

from collections.abc import Sequence

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.mapfile.fields import Number, Table
from gamespace.model.space import Space
from gamespace.navmesh.locate import project
from gamespace.report.storeys import OUT_OF_PLAY, storeys_of


class Click(Table):
    x: Number
    y: Number
    storey: int = 0


def point(space: Space, click: Click) -> list[float]:
    """On a 3D level, its height is that of the floor which was seen there."""
    return _typed(space, _row(space, click))


def polygon(space: Space, clicks: Sequence[Click]) -> list[list[float]]:
    """On a 3D level, its corners' heights pick the storey that was shown."""
    return [_typed(space, _row(space, click, own_storey=True)) for click in clicks]


def _row(space: Space, click: Click, *, own_storey: bool = False) -> Floats:
    row = np.array([click.x, click.y, 0.0])
    if space.dimensions == 3:
        storeys = storeys_of(space)
        # Floor that is out of reach is shown as one storey more.
        numbers = np.where(storeys.numbers == OUT_OF_PLAY, storeys.count, storeys.numbers)
        storey = min(max(click.storey, 0), numbers.max())
        others = (numbers < storeys.count) & (not own_storey)
        seen = np.flatnonzero((numbers == storey) | others)
        spots = np.full(len(seen), as_points(row[None])[0])
        nearest = project(storeys.mesh, spots, seen)
        # Just past the rim of a storey is still on it.
        away = np.abs(nearest.points - spots) + space.grain * (numbers[seen] != storey) / 4
        row[2] = nearest.heights[away <= away.min() + 1e-6 * space.grain].max()
    return row


def _typed(space: Space, row: Floats) -> list[float]:
    """No more digits than a click can mean."""
    digits = max(int(np.ceil(-np.log10(min(space.grain, space.diagonal / 500)))), 0)
    rounded = space.ground.level.from_rows(row[None])[0].round(digits).tolist()
    return [int(value) if value.is_integer() else value for value in rounded]
