"""Sight in a 3D level, by casting rays at its triangles."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import (
    Bools,
    Floats,
    Ints,
    Points,
    as_points,
    as_xy,
    by_square,
)
from gamespace.cores import in_parallel
from gamespace.jit import helper, kernel


class _Grid(NamedTuple):
    """Faces, in units of a square grid, listed by the squares that their boxes touch."""

    corners: Floats
    size: int
    first: Ints
    faces: Ints


class LevelSight:
    """Sight as a line that meets no face of the level.

    A wall that is 2 high at its peak hides eyes at height 1 from each other, but not at height 3:

    >>> sight = LevelSight(np.array([[[5.0, -9, 0], [5, 9, 0], [5, 0, 2]]]))
    >>> eyes = np.array([[0.0, 0, 1], [10, 0, 1], [0, 0, 3], [10, 0, 3]])
    >>> sight.clear(eyes, np.array([0, 2]), np.array([1, 3])).tolist()
    [False, True]
    """

    def __init__(self, corners: Floats) -> None:
        """`corners` holds three positions for each face."""
        size = int(np.clip(np.sqrt(len(corners)) / 2, 1, 512))
        self._origin = corners.min(axis=(0, 1), initial=np.inf) if len(corners) else np.zeros(3)
        self._unit = float((corners - self._origin)[..., :2].max(initial=1e-9)) / size * 1.0001
        corners = np.ascontiguousarray((corners - self._origin) / self._unit)
        plan = corners[..., :2]
        self._grid = _Grid(corners, size, *by_square(plan.min(axis=1), plan.max(axis=1), size))

    def clear(self, eyes: Floats, one: Ints, other: Ints) -> Bools:
        eyes = np.ascontiguousarray((eyes - self._origin) / self._unit)
        clear = np.empty(len(one), dtype=np.bool_)

        def batch(first: int) -> None:
            some = slice(first, first + 16384)
            _cast(self._grid, eyes, one[some].copy(), other[some].copy(), clear[some])

        list(in_parallel(batch, range(0, len(one), 16384)))
        return clear

    def outline(self, eye: Floats) -> None:
        """There is no exact outline: on slopes and storeys, what is seen is not one area."""

    def slits(self, eye: Floats, reach: float, width: float) -> Points:
        """A slit lies between two edges that the eye sees at its own height."""
        tails = self._grid.corners * self._unit + self._origin - eye
        tails, heads = tails.reshape(-1, 3), np.roll(tails, 1, axis=1).reshape(-1, 3)
        crosses = (tails[:, 2] > 0) != (heads[:, 2] > 0)
        tails, heads = tails[crosses], heads[crosses]
        marks = as_points(tails + (heads - tails) * tails[:, 2:] / (tails - heads)[:, 2:])
        marks = np.unique(marks[(marks != 0) & (np.abs(marks) < reach)])
        marks = marks[self._reaches(eye, marks * (1 - 1e-6))]
        marks = marks[np.argsort(np.angle(marks))]
        others = np.roll(marks, -1)
        gaps = np.angle(others / marks)
        rays = marks / np.abs(marks) * np.exp(0.5j * gaps)
        beyond = rays * np.maximum(np.abs(marks), np.abs(others)) * (1 + 1e-4)
        is_slit = (gaps > 1e-7) & (gaps * np.abs(beyond) < width) & self._reaches(eye, beyond)
        return np.asarray(reach * rays[is_slit])

    def _reaches(self, eye: Floats, rays: Points) -> Bools:
        """Which level rays from an eye get to their ends without meeting a face."""
        ends = eye + np.c_[as_xy(rays), np.zeros(len(rays))]
        numbers = np.arange(len(rays))
        return self.clear(np.vstack([eye, ends]), numbers * 0, numbers + 1)


@helper
def _volume(origin: Floats, a: Floats, b: Floats, c: Floats) -> float:
    """Six times the signed volume between four points."""
    ax, ay, az = a[0] - origin[0], a[1] - origin[1], a[2] - origin[2]
    bx, by, bz = b[0] - origin[0], b[1] - origin[1], b[2] - origin[2]
    cx, cy, cz = c[0] - origin[0], c[1] - origin[1], c[2] - origin[2]
    return float(ax * (by * cz - bz * cy) + ay * (bz * cx - bx * cz) + az * (bx * cy - by * cx))


@helper
def _meets(face: Floats, start: Floats, end: Floats) -> bool:
    """Whether a segment passes through a triangle, by the signs of five volumes."""
    a, b, c = face[0], face[1], face[2]
    if _volume(start, a, b, c) * _volume(end, a, b, c) >= 0:
        return False
    # A line through an edge meets both its faces, so none slips between two.
    u, v, w = _volume(start, end, a, b), _volume(start, end, b, c), _volume(start, end, c, a)
    give = 1e-9 * abs(u + v + w)
    return min(u, v, w) >= -give or max(u, v, w) <= give


@helper
def _is_clear(grid: _Grid, start: Floats, end: Floats) -> bool:
    """Whether a segment meets no face. It tests the squares that it crosses, row by row."""
    last, run = grid.size - 1, end[1] - start[1]
    near, far = min(start[1], end[1]), max(start[1], end[1])
    for row in range(max(int(near - 1e-6), 0), min(int(far + 1e-6), last) + 1):
        one, other = start[0], end[0]
        if far - near > 1e-3:
            pace = (end[0] - start[0]) / run
            one = start[0] + (min(max(near, row), far) - start[1]) * pace
            other = start[0] + (max(min(far, row + 1), near) - start[1]) * pace
        left, right = max(int(min(one, other) - 1e-6), 0), min(int(max(one, other) + 1e-6), last)
        if left > right:
            continue
        for at in range(
            grid.first[row * grid.size + left], grid.first[row * grid.size + right + 1]
        ):
            if _meets(grid.corners[grid.faces[at]], start, end):
                return False
    return True


@kernel
def _cast(grid: _Grid, eyes: Floats, one: Ints, other: Ints, clear: Bools) -> None:
    """Ray casting on a uniform grid. Each face is listed in every square that it may be in."""
    for line in range(len(one)):
        clear[line] = _is_clear(grid, eyes[one[line]], eyes[other[line]])
