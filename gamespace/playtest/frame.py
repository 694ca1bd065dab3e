"""Turns the recordings' axes and units into the map's, and finds those that would fit better."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import permutations, product

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.errors import MapError, Problem
from gamespace.model.map import Map

# Between metres and centimetres, millimetres, inches and feet, and between tiles and pixels.
_RATIOS = (100, 1000, 10, 39.3701, 3.28084, 2.54, 2, 8, 16, 32, 64)
_LEAST_SPREAD = 0.25  # of the floor's extent: positions that shrink to a dot or line fit anywhere


@dataclass(frozen=True)
class Frame:
    """The rule by which recorded x, y and z become a point of the map."""

    map: Map
    axes: tuple[str, ...]  # the column for each of the map's coordinates, such as "-y"
    scale: float
    offset: tuple[float, ...]

    @classmethod
    def of(cls, whole: Map) -> Frame:
        """The frame that a map file gives. Raises MapError if it has the wrong number of axes."""
        table, size = whole.file.playtest, whole.dimensions
        for key, given in (("axes", table.axes), ("offset", table.offset)):
            if given and len(given) != size:
                problem = Problem(f"must have {size} entries on this map", ("playtest", key))
                raise MapError(whole.path, problem)
        axes, offset = table.axes or "xyz"[:size], table.offset or [0.0] * size
        return cls(whole, tuple(axes), table.scale, tuple(offset))

    @property
    def columns(self) -> list[str]:
        """The columns that a position needs."""
        return [axis[-1] for axis in self.axes]

    def to_positions(self, recorded: Floats) -> Floats:
        """Rows of recorded x, y and z as positions on a navmesh."""
        factors = [-self.scale if axis.startswith("-") else self.scale for axis in self.axes]
        points = recorded[:, ["xyz".index(column) for column in self.columns]] * factors
        return self.map.level.to_positions(points + self.offset)

    def __str__(self) -> str:
        """As keys of [playtest]."""
        return f"axes = {json.dumps(self.axes)}" + f" and scale = {self.scale:.6g}" * (
            self.scale != 1
        )


def best_fit(
    frame: Frame, sample: Floats, is_on_floor: Callable[[Floats], Bools]
) -> tuple[Frame, float]:
    """The axes and scale that put most of a sample on the floor, and the share that they do."""
    mesh = frame.map.mesh
    corners = np.column_stack([mesh.points.real, mesh.points.imag, mesh.heights])
    margin = 0.05 * mesh.diagonal
    low, high = corners.min(axis=0) - margin, corners.max(axis=0) + margin
    best = frame, 0.0
    for other in _frames(frame):
        positions = other.to_positions(sample)
        is_inside = ((low <= positions) & (positions <= high)).all(axis=1)
        if is_inside.mean() <= max(best[1], 0.5):
            continue
        spread = np.ptp(np.percentile(positions[:, :2], [2, 98], axis=0), axis=0)
        if np.hypot(*spread) < _LEAST_SPREAD * mesh.diagonal or not spread.all():
            continue
        if (share := float(is_on_floor(positions).mean())) > best[1]:
            best = other, share
    return best


def _frames(frame: Frame) -> Iterator[Frame]:
    """Every choice of axes with every usual scale, the plainest first."""
    size = len(frame.axes)
    scales = dict.fromkeys([frame.scale, 1.0, *_RATIOS, *(1 / ratio for ratio in _RATIOS)])
    for scale, signs, columns in product(
        scales, product(["", "-"], repeat=size), permutations("xyz", size)
    ):
        axes = tuple(sign + column for sign, column in zip(signs, columns, strict=True))
        yield replace(frame, axes=axes, scale=scale)
