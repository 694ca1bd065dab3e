"""The agent's size, and the arcs that it flies along.

Time is measured as the length that the agent would run in it, which is also what it costs.
"""

import math
from enum import IntEnum
from typing import NamedTuple

from gamespace.jit import helper


class Move(IntEnum):
    """A way across where there is no navmesh, from the easiest to the hardest."""

    BALANCE = 0  # on foot, along a beam or a ledge that is narrower than the agent
    DROP = 1
    JUMP = 2


class Body(NamedTuple):
    """An upright cylinder that stands on whatever is under any part of it. In map units.

    After a time t, a drop has fallen by `curvature` * t², and a jump is `lift` * t higher.
    """

    radius: float
    height: float
    climb: float
    steepest: float  # the rise over the run of the steepest ground that it stands on
    drop: float  # the greatest fall, from take-off to landing
    lift: float  # 0 if it cannot jump
    curvature: float


@helper
def skin(body: Body) -> float:
    """How deep the body may sink into a face, in map units, so that touching is no collision."""
    return min(body.radius, body.height) / 16


@helper
def apex(body: Body) -> float:
    """The top of a jump, above its take-off."""
    return body.lift**2 / (4 * body.curvature)


@helper
def air_time(body: Body, lift: float, rise: float) -> float:
    """The time until an arc comes down to `rise` above its take-off, or -1 if it never does.

    A jump that is 1 high and 4 long on level ground carries 6 if it ends 3 lower:

    >>> body = Body(0.4, 1.8, 0.45, 1.0, drop=5.0, lift=1.0, curvature=0.25)
    >>> [air_time(body, body.lift, rise) for rise in (0, -3, 1, 1.1, -5.1)]
    [4.0, 6.0, 2.0, -1.0, -1.0]
    """
    rounding = 1e-5 * body.height  # a ledge exactly at a limit is within it
    square = lift**2 - 4 * body.curvature * rise
    if -rise > body.drop + rounding or square < -4 * body.curvature * rounding:
        return -1.0
    return (lift + math.sqrt(max(square, 0.0))) / (2 * body.curvature)
