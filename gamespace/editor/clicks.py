"""Turns clicks on the map, which is seen from above, into points of the map file."""

from collections.abc import Iterable, Sequence

import numpy as np

from gamespace.arrays import Floats, as_points
from gamespace.mapfile.fields import Number, Table
from gamespace.model.case import Case
from gamespace.navmesh import project
from gamespace.repair.step import as_typed
from gamespace.report.storeys import OUT_OF_PLAY, storeys_of

_JUST_OFF = 0.1  # of the floor's diagonal: a drag that ends so near its storey stays on that


class Click(Table):
    """A spot seen from above, in the map's units, and the storey that was shown."""

    x: Number
    y: Number
    storey: int = 0


def point(case: Case, click: Click) -> list[float]:
    """The point to write for a click. On a 3D level, it is on the floor that was seen there."""
    return _typed(case, _position(case, click))


def dragged(case: Case, start: object, click: Click) -> tuple[list[float], str | None]:
    """The point to write for a drag, and the name of its storey if it has left that of `start`.

    A drag that ends just past a ledge stops at the rim, and does not fall.
    """
    if case.map.dimensions == 2 or not (isinstance(start, list) and len(start) == 3):
        return point(case, click), None
    storeys = storeys_of(case)
    [storey] = storeys.of(case.map.level.to_positions(np.array([start], np.float64))).tolist()
    seen = _position(case, click)
    own = np.flatnonzero(storeys.numbers == storey)
    nearest = project(storeys.mesh, np.full(len(own), as_points(seen[None])[0]), own).positions
    rim = nearest[np.linalg.norm((nearest - seen) * [1, 1, 1e-6], axis=1).argmin()]
    away, fall = float(np.linalg.norm((rim - seen)[:2])), abs(rim[2] - seen[2])
    is_switched = click.storey != storey and storeys.of(seen[None])[0] == click.storey
    if fall > away and away < _JUST_OFF * case.map.diagonal and not is_switched:
        # A little way in, so that rounding cannot put it past the rim again.
        rim[:2] += (rim - seen)[:2] / (away or 1) * 10.0 ** -_digits(case)
        return _typed(case, rim), None
    [reached] = storeys.of(seen[None]).tolist()
    return _typed(case, seen), None if reached == storey else storeys.name(reached)


def rounded(case: Case, numbers: Iterable[float]) -> list[float]:
    """Coordinates with no more digits than a click can mean."""
    return as_typed(numbers, _digits(case))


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
    """A position in the designer's coordinates."""
    return rounded(case, case.map.level.to_coordinates(position[None])[0])


def _digits(case: Case) -> int:
    return max(int(np.ceil(-np.log10(min(case.map.resolution, case.map.diagonal / 500)))), 0)
