"""Tests the agent's cylinder against the level's triangles."""

import math
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, by_square
from gamespace.jit import helper
from gamespace.jumps.body import Body, skin
from gamespace.navmesh.mesh import cross, dot, norm

BLOCKED = np.inf
"""The footing where the body does not fit, or may not stand."""

UNSUPPORTED = -np.inf
"""The footing where the body fits, but has nothing under it."""

# The columns of a face's row: its box, its corners, its gradient, and whether it is a barrier.
_LOW, _HIGH, _CORNERS, _GRADIENT, _IS_BARRIER = 0, 3, 6, 15, 17
_UPRIGHT = 1e6  # stands for the infinite gradient of an upright face
# The shortest step along an arc, as a share of the skin. No halved step equals it, so rounding
# never decides whether an arc is clear.
_FINEST_STEP = 0.45
_MOST_SQUARES, _MOST_ENTRIES = 1024, 10_000_000  # along a side of the grid, and in all of it


class Obstacles(NamedTuple):
    """A level's faces in a uniform grid. A square lists those within twice the agent's radius."""

    faces: Floats  # a row for each
    first: Ints  # where each square's list begins in `listed`
    listed: Ints
    origin: complex  # the grid's least corner
    side: float  # of a square, in map units
    size: int  # of the grid, in squares

    @classmethod
    def of(cls, solids: Floats, barriers: Floats, radius: float) -> "Obstacles":
        """Indexes faces of three positions each. Barriers stop the body, but do not carry it."""
        corners = np.concatenate([solids, barriers])
        low, high = corners.min(axis=1), corners.max(axis=1)
        is_barrier = np.arange(len(corners)) >= len(solids)
        faces = np.c_[low, high, corners.reshape(-1, 9), gradients(corners), is_barrier]
        origin = low[:, :2].min(axis=0) - 2 * radius
        low, high = low[:, :2] - 2 * radius - origin, high[:, :2] + 2 * radius - origin
        side = max(2 * radius, float(high.max()) / _MOST_SQUARES)
        while ((high - low) // side + 1).prod(axis=1).sum() > max(_MOST_ENTRIES, len(faces)):
            side *= 2
        size = int(high.max() / side) + 1
        grid = by_square(low / side, high / side, size)
        return cls(np.ascontiguousarray(faces), *grid, complex(*origin), side, size)


def gradients(corners: Floats) -> Floats:
    """How fast each face rises along x and along y. That of an upright face is just very large."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    is_upright = np.abs(normals[:, 2:]) * _UPRIGHT <= np.abs(normals).max(axis=1, keepdims=True)
    return np.where(is_upright, _UPRIGHT, -normals[:, :2] / np.where(is_upright, 1, normals[:, 2:]))


@helper
def _near(level: Obstacles, point: complex) -> tuple[int, int]:
    """The range in `level.listed` of the faces that may be within twice the radius of a point."""
    x, y = (point - level.origin).real / level.side, (point - level.origin).imag / level.side
    if not (0 <= x < level.size and 0 <= y < level.size):
        return 0, 0
    square = int(y) * level.size + int(x)
    return level.first[square], level.first[square + 1]


@helper
def _box_meets(
    faces: Floats, face: int, centre: complex, radius: float, low: float, high: float
) -> bool:
    """Whether the box round a face meets the box round a cylinder."""
    return bool(
        (faces[face, _HIGH + 2] > low)
        & (faces[face, _LOW + 2] < high)
        & (faces[face, _HIGH] > centre.real - radius)
        & (faces[face, _LOW] < centre.real + radius)
        & (faces[face, _HIGH + 1] > centre.imag - radius)
        & (faces[face, _LOW + 1] < centre.imag + radius)
    )


@helper
def _heights_within(
    faces: Floats, face: int, centre: complex, radius: float
) -> tuple[float, float]:
    """The lowest and highest point of a face over a disc, or (inf, -inf) if it misses the disc.

    Each is at an end of what the disc leaves of an edge, or on the circle straight up or down the
    face's slope.
    """
    gradient = complex(faces[face, _GRADIENT], faces[face, _GRADIENT + 1])
    uphill = gradient * (radius / norm(gradient)) if gradient != 0 else 0j
    # A point is inside the face if it is on the same side of all three edges.
    low, high, top_side, bottom_side = np.inf, -np.inf, 0, 0
    tail, tail_z = 0j, 0.0
    for corner in range(3):
        at, to = _CORNERS + 3 * corner, _CORNERS + 3 * ((corner + 1) % 3)
        tail, tail_z = complex(faces[face, at], faces[face, at + 1]) - centre, faces[face, at + 2]
        edge = complex(faces[face, to], faces[face, to + 1]) - centre - tail
        top_side += 1 if cross(edge, uphill - tail) >= 0 else -1
        bottom_side += 1 if cross(edge, -uphill - tail) >= 0 else -1
        # The circle cuts the edge's line at the shares `middle` - `half` and `middle` + `half`.
        square = dot(edge, edge)
        spare = radius**2 * square - cross(tail, edge) ** 2
        if spare <= 0:
            continue
        middle, half = -dot(tail, edge) / square, math.sqrt(spare) / square
        begin, end = max(middle - half, 0.0), min(middle + half, 1.0)
        if begin <= end:
            rise = faces[face, to + 2] - tail_z
            low = min(low, tail_z + begin * rise, tail_z + end * rise)
            high = max(high, tail_z + begin * rise, tail_z + end * rise)
    if gradient.real != _UPRIGHT:
        if abs(top_side) == 3:
            high = tail_z + dot(gradient, uphill - tail)
        if abs(bottom_side) == 3:
            low = tail_z + dot(gradient, -uphill - tail)
    return low, high


@helper
def is_clear(level: Obstacles, centre: complex, radius: float, low: float, high: float) -> bool:
    """Whether an upright cylinder meets no face. Its radius must be at most twice the agent's."""
    faces, listed = level.faces, level.listed
    begin, end = _near(level, centre)
    for at in range(begin, end):
        if _box_meets(faces, listed[at], centre, radius, low, high):
            bottom, top = _heights_within(faces, listed[at], centre, radius)
            if top > low and bottom < high:
                return False
    return True


@helper
def ceiling_over(level: Obstacles, centre: complex, radius: float, height: float) -> float:
    """The lowest point of the faces over a disc that reach above `height`, or inf."""
    faces, listed, ceiling = level.faces, level.listed, np.inf
    begin, end = _near(level, centre)
    for at in range(begin, end):
        if _box_meets(faces, listed[at], centre, radius, height, ceiling):
            bottom, top = _heights_within(faces, listed[at], centre, radius)
            ceiling = min(ceiling, bottom) if top > height else ceiling
    return ceiling


@helper
def footing(level: Obstacles, body: Body, point: complex, height: float) -> float:
    """The height of the feet of a body that steps to a point from ground at about `height`.

    It rests on the highest thing under it. The result may be BLOCKED or UNSUPPORTED.
    """
    faces, listed, radius = level.faces, level.listed, body.radius - skin(body) / 2
    step = body.climb + skin(body) / 16  # a step of exactly the climb is taken
    lowest = height - max(step, body.radius * body.steepest / 2)
    highest = height + step + body.radius * body.steepest + body.height
    feet, barrier, ceiling, is_carried = -np.inf, -np.inf, np.inf, False
    begin, end = _near(level, point)
    for at in range(begin, end):
        face = listed[at]
        if not _box_meets(faces, face, point, radius, lowest, highest):
            continue
        bottom, top = _heights_within(faces, face, point, radius)
        if top <= lowest:
            continue
        slope = norm(complex(faces[face, _GRADIENT], faces[face, _GRADIENT + 1]))
        is_ground = slope <= body.steepest
        # On a ramp the rim of the cylinder rests higher than the ground under its centre.
        if top > height + step + (radius * slope if is_ground else 0.0):
            ceiling = min(ceiling, bottom)
        elif faces[face, _IS_BARRIER]:
            barrier = max(barrier, top)
        else:
            feet, is_carried = max(feet, top), is_carried or is_ground
    if ceiling < (feet if is_carried else height) + body.height - skin(body):
        return BLOCKED
    if barrier > feet - 3 * skin(body):  # it would stand on a barrier, or on ground level with one
        return BLOCKED
    return feet if is_carried else UNSUPPORTED


@helper
def is_arc_clear(
    level: Obstacles,
    body: Body,
    start: complex,
    end: complex,
    feet: float,
    lift: float,
    time: float,
) -> bool:
    """Whether the body meets no face on an arc, which it flies at a steady speed in plan view.

    This is conservative advancement: a step is taken only if a cylinder round all of it is clear,
    and is halved until it is. So nothing is missed, however thin.
    """
    graze, velocity = skin(body), (end - start) / time
    speed, peak = norm(velocity), lift / (2 * body.curvature)
    longest = 2 * body.radius / max(speed, 1e-9)
    now, step = 0.0, longest
    while now < time:
        step = min(step, longest)
        then = min(now + step, time)
        top = min(max(peak, now), then)
        low = min(now * (lift - body.curvature * now), then * (lift - body.curvature * then))
        high = top * (lift - body.curvature * top)
        centre, half = start + velocity * (now + then) / 2, speed * (then - now) / 2
        radius, head = body.radius - graze + half, feet + high + body.height
        if is_clear(level, centre, radius, feet + low + graze, head - graze):
            now, step = then, 2 * step
        elif max(2 * half, high - low) < _FINEST_STEP * graze:
            return False
        else:
            step = (then - now) / 2
    return True
