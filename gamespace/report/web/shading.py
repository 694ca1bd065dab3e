"""Turns amounts on patches of floor into bands with smooth outlines. The viewer clips them."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np
from matplotlib.ticker import MaxNLocator

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Shading
from gamespace.phrases import number
from gamespace.report.raster import Raster, greatest
from gamespace.report.web.encoder import Data, PageEncoder

_PIXELS = 280  # across the map
_SLACK = 4e-4  # of the floor's diagonal


def owners(encoder: PageEncoder, shading: Shading) -> list[Data]:
    """Each team's part of the floor."""
    return [
        {"storey": storey, "team": team, "loops": loops}
        for storey, raster in _rasters(encoder, shading)
        for at, team in enumerate(shading.teams or ())
        if (loops := _between(encoder, raster, raster.share(at), 0.5, 2))
    ]


def bands(encoder: PageEncoder, shading: Shading) -> Data:
    """Steps of an amount from 0 up, and their key. Floor with an infinite amount is left bare."""
    if not (top := shading.top or greatest(shading.amounts)):
        return {}
    steps = np.asarray(MaxNLocator(9, steps=[1, 2, 2.5, 5, 10]).tick_values(0, top))
    found = []
    for storey, raster in _rasters(encoder, shading):
        amounts = raster.amounts()
        for at, (low, high) in enumerate(pairwise([-top, *steps[1:-1], 2 * steps[-1]])):
            if loops := _between(encoder, raster, amounts, low, high):
                found.append({"storey": storey, "step": at, "loops": loops})
    return {"bands": found, "scale": {"title": shading.title, "steps": [*map(number, steps)]}}


def _rasters(encoder: PageEncoder, shading: Shading) -> Iterator[tuple[int, Raster]]:
    for storey in range(encoder.storeys.count):
        if not (raster := Raster(encoder.storeys, storey, shading, _PIXELS)).is_empty:
            yield storey, raster


def _between(
    encoder: PageEncoder, raster: Raster, values: Floats, low: float, high: float
) -> list[Any]:
    tracer = contourpy.contour_generator(raster.x, raster.y, values, fill_type="OuterOffset")
    filled: Any = tracer.filled(low, high)
    loops = (
        loop
        for points, starts in zip(*filled, strict=True)
        for loop in np.split(points, starts[1:-1])
    )
    return [loop for loop in encoder.paths(loops, _SLACK) if len(loop) > 3]
