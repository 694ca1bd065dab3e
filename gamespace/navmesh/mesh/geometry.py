"""Plane geometry for kernels. Points and directions are complex numbers; left is anticlockwise."""

import math
from typing import Any

from gamespace.jit import helper

# `eps` is how far rounding may have moved a point. Within NEAR times that, two things touch.
NEAR = 64.0


@helper
def cross(a: Any, b: Any) -> Any:
    """Positive if `b` points to the left of `a`. Takes arrays too."""
    return a.real * b.imag - a.imag * b.real


@helper
def dot(a: Any, b: Any) -> Any:
    """Positive if `a` and `b` point the same way. Takes arrays too."""
    return a.real * b.real + a.imag * b.imag


@helper
def norm(a: complex) -> float:
    """`abs`, without its slow guard against overflow."""
    return math.sqrt(a.real * a.real + a.imag * a.imag)


@helper
def side(ray: complex, offset: complex, eps: float) -> int:
    """1 if `offset` is left of `ray`, -1 if right, and 0 if moves of `eps` could line them up."""
    doubt = eps * (abs(ray.real) + abs(ray.imag) + abs(offset.real) + abs(offset.imag))
    area = cross(ray, offset)
    return int(area > doubt) - int(area < -doubt)


@helper
def within(offset: complex, right: complex, left: complex, eps: float) -> bool:
    """Whether `offset` lies in the wedge from `right` to `left`, or on its rim."""
    # With `and`, the processor would guess the first answer, and be wrong half the time.
    return (side(right, offset, eps) >= 0) & (side(left, offset, eps) <= 0)


@helper
def nearest_on(point: complex, start: complex, end: complex) -> complex:
    """The point of a segment that is nearest to `point`."""
    along = end - start
    reach: float = dot(point - start, along)
    if reach <= 0:
        return start
    square: float = dot(along, along)
    return end if reach >= square else start + along * (reach / square)


@helper
def following(edge: Any) -> Any:
    """The next edge round the same triangle. Takes arrays too."""
    return edge + 1 - 3 * (edge % 3 == 2)
