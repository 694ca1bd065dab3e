"""Turns amounts on patches of floor into bands with smooth outlines. The viewer clips them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np
from matplotlib.ticker import MaxNLocator
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, as_rows
from gamespace.errors import number
from gamespace.principles.layer import Shading
from gamespace.report.page.sheet import Data, Sheet

_PIXELS = 280  # across the map
_SLACK = 4e-4  # of the floor's diagonal


def owners(sheet: Sheet, shading: Shading) -> list[Data]:
    """Each team's part of the floor."""
    return [
        {"storey": grid.storey, "team": team, "loops": loops}
        for grid in _grids(sheet, shading)
        for at, team in enumerate(shading.teams or ())
        if (loops := grid.between(grid.blurred(shading.amounts[grid.nearest] == at), 0.5, 2))
    ]


def bands(sheet: Sheet, shading: Shading, top: float | None = None) -> Data:
    """Steps of an amount from 0 to `top`, and their key. Where it is infinite there is none."""
    known = np.isfinite(shading.amounts)
    top = top or float(shading.amounts[known].max(initial=0))
    if not top:
        return {}
    steps = np.asarray(MaxNLocator(9, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top))
    found = []
    for grid in _grids(sheet, shading):
        weight = grid.blurred(known[grid.nearest])
        total = grid.blurred(np.where(known, shading.amounts, 0)[grid.nearest])
        amounts = np.ma.masked_where(weight < 0.5, total / weight.clip(min=0.5))
        for at, (low, high) in enumerate(pairwise([-top, *steps[1:-1], 2 * steps[-1]])):
            if loops := grid.between(amounts, low, high):
                found.append({"storey": grid.storey, "step": at, "loops": loops})
    return {"bands": found, "scale": {"title": shading.title, "steps": [*map(number, steps)]}}


class _Grid:
    """A raster over one storey, and the nearest patch to each of its pixels."""

    def __init__(self, sheet: Sheet, shading: Shading, storey: int, here: Ints) -> None:
        left, low, right, high = sheet.storeys.extent
        step = max(right - left, high - low) / _PIXELS
        self._sheet, self.storey, self._blur = sheet, storey, 0.7 * shading.patches.spacing / step
        self._x, self._y = np.meshgrid(
            np.arange(left, right + step, step), np.arange(low, high + step, step)
        )
        tree = KDTree(as_rows(shading.patches.places.points[here]))
        self.nearest = here[tree.query(np.dstack([self._x, self._y]))[1]]

    def blurred(self, values: Any) -> Floats:
        return np.asarray(gaussian_filter(values.astype(np.float64), self._blur))

    def between(self, values: Floats, low: float, high: float) -> list[Any]:
        tracer = contourpy.contour_generator(self._x, self._y, values, fill_type="OuterOffset")
        filled: Any = tracer.filled(low, high)
        loops = (
            loop
            for points, starts in zip(*filled, strict=True)
            for loop in np.split(points, starts[1:-1])
        )
        return [loop for loop in self._sheet.paths(loops, _SLACK) if len(loop) > 3]


def _grids(sheet: Sheet, shading: Shading) -> Iterator[_Grid]:
    places, storeys = shading.patches.places, sheet.storeys
    numbers = storeys.of(places.rows)
    in_play = storeys.is_flat or sheet.space.profile().in_play[places.triangles]
    for storey in range(storeys.count):
        if len(here := np.flatnonzero((numbers == storey) & in_play)):
            yield _Grid(sheet, shading, storey, here)
