"""Spreads amounts on patches of floor over the pixels of one storey."""

from typing import Any

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, Points, as_xy
from gamespace.checks.framework.drawing import Shading
from gamespace.report.storeys import Storeys

_BLUR = 0.7  # the Gaussian's sigma, as a share of the patches' spacing; it hides their edges


class Raster:
    """A shading on a grid of pixels, each of which takes the amount of its nearest patch.

    Pixels in walls get an amount too, so whoever draws it clips it to the floor. `x` and `y` are
    the pixels' centres, and `step` is their size, in the map's units.
    """

    def __init__(self, storeys: Storeys, storey: int, shading: Shading, pixels: int) -> None:
        left, low, right, high = storeys.extent
        self.step = max(right - left, high - low) / pixels
        self.x, self.y = np.meshgrid(
            np.arange(left, right + self.step, self.step),
            np.arange(low, high + self.step, self.step),
        )
        places, self._blur = shading.patches.places, _BLUR * shading.patches.spacing / self.step
        here = np.flatnonzero((storeys.of(places.positions) == storey) & storeys.in_play(places))
        self.is_empty, self._amounts = not len(here), np.full(self.x.shape, np.inf)
        if len(here):
            away, nearest = storeys.cache.call(
                _nearest, places.points[here], self.x[0], self.y[:, 0]
            )
            self._amounts = shading.amounts[here[nearest]].astype(np.float64)
            # Scenery has no amount or owner. Nor has the wall round it, or the blur would tint it.
            rim = storeys.scenery.buffer(3 * (self._blur + 1) * self.step)
            is_far = away > 2 * shading.patches.spacing
            is_bare = shapely.contains_xy(storeys.scenery, self.x, self.y)
            is_bare |= shapely.contains_xy(rim, self.x, self.y) & is_far
            self._amounts[is_bare] = np.inf if shading.teams is None else -1

    def share(self, owner: int) -> Floats:
        """The share of each pixel that a team has, in a shading by teams. -1 stands for nobody."""
        return self._blurred(self._amounts == owner)

    def amounts(self) -> Any:
        """The blurred amounts, as an array that is masked where they are infinite."""
        known = np.isfinite(self._amounts)
        weight, total = self._blurred(known), self._blurred(np.where(known, self._amounts, 0))
        return np.ma.masked_where(weight < 0.5, total / weight.clip(min=0.5))

    def _blurred(self, values: Any) -> Floats:
        return np.asarray(gaussian_filter(values.astype(np.float64), self._blur))


def _nearest(points: Points, columns: Floats, rows: Floats) -> tuple[Floats, Ints]:
    """The distance from each pixel to the nearest point, and its index. Shadings share it."""
    away, nearest = KDTree(as_xy(points)).query(np.dstack(np.meshgrid(columns, rows)))
    return np.asarray(away), np.asarray(nearest)


def greatest(amounts: Any) -> float:
    """The greatest finite amount, or 0 if there is none."""
    return float(amounts[np.isfinite(amounts)].max(initial=0))
