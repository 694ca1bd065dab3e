"""Tries to make each crossing: on foot, else by a drop, else by a jump."""

import math
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Records
from gamespace.jit import helper, kernel
from gamespace.jumps.body import Body, Move, air_time, skin
from gamespace.jumps.collision import UNSUPPORTED, Obstacles, footing, is_arc_clear
from gamespace.jumps.crossings import LONGEST_RUN
from gamespace.jumps.stations import Layout, Stations

LEG = np.dtype(
    [
        ("tail", "i8"),
        ("head", "i8"),
        ("move", "i8"),
        ("cost", "f8"),  # from station to station, in map units
        ("take_off", "f8", 3),  # the position of the feet
        ("landing", "f8", 3),
    ]
)
"""One move between two stations: a run-up, the move itself and a run-out, straight in plan view."""

# Where on its line an arc is put, from as early as the floors allow (0) to as late (1).
_PLACINGS = (0.5, 1.0, 0.0)


class _Side(NamedTuple):
    """The ground at one end of a crossing. Distances are from that end's station, in plan view."""

    point: complex
    towards: complex  # the unit vector along the crossing
    height: float
    edge: float  # where the navmesh ends
    edge_height: float
    lip: float  # where the body's footing ends
    lip_height: float


def legs(level: Obstacles, layout: Layout, speeds: Floats, body: Body, lines: Records) -> Records:
    """The easiest move along each crossing. It costs inf where there is none.

    `speeds` are those of the terrain at each station.
    """
    found = np.zeros(len(lines), LEG)
    found["tail"], found["head"], found["cost"] = lines["tail"], lines["head"], np.inf
    _try_each(level, layout.stations, speeds, body, LONGEST_RUN * layout.spacing, lines, found)
    return found


@helper
def _to_lip(
    level: Obstacles, body: Body, side: _Side, limit: float, step: float
) -> tuple[_Side, bool]:
    """Walks on from the navmesh's edge in steps, until the footing ends or up to `limit`.

    Returns the side with its lip there, and whether it ends because the ground falls away.
    """
    lip, feet, falls = side.edge, side.edge_height, False
    is_bounded = False  # once the end lies within a step, the rest is a bisection
    while lip < limit and step > skin(body) / 12:
        onward = min(lip + step, limit)
        found = footing(level, body, side.point + side.towards * onward, feet)
        if math.isfinite(found):
            lip, feet = onward, found
        else:
            is_bounded, falls = True, found == UNSUPPORTED
        step /= 2 if is_bounded else 1
    reached = _Side(side.point, side.towards, side.height, side.edge, side.edge_height, lip, feet)
    return reached, falls


@helper
def _feet(level: Obstacles, body: Body, side: _Side, along: float) -> float:
    """The footing at some distance from a side's station, up to its lip."""
    if along >= side.lip > side.edge:
        return side.lip_height
    if along > side.edge:
        share = (along - side.edge) / (side.lip - side.edge)
        ground = side.edge_height + share * (side.lip_height - side.edge_height)
    else:
        ground = side.height + along / max(side.edge, 1e-300) * (side.edge_height - side.height)
    return footing(level, body, side.point + side.towards * along, ground)


@helper
def _arc(
    level: Obstacles, body: Body, near: _Side, far: _Side, lift: float, placing: float
) -> tuple[float, float, float, float, float]:
    """The longest arc between two sides. `lift` is 0 for a drop, and `placing` one of _PLACINGS.

    Returns its time in the air, or -1 if it falls short or hits something; the run-up and the
    take-off's height; and the run-out and the landing's height. On a slope the arc's length and
    its ends' heights depend on each other, so they are iterated.
    """
    length = abs(far.point - near.point)
    top = lift**2 / (4 * body.curvature)
    time = air_time(body, lift, min(max(far.height - near.lip_height, -body.drop), top))
    run_up = run_out = start = end = 0.0
    for _ in range(3):
        runs = min(max(length - time, 0.0), near.lip + far.lip)
        earliest, latest = max(runs - far.lip, 0.0), min(runs, near.lip)
        run_up = earliest + placing * (latest - earliest) if lift else near.lip
        run_out = min(max(runs - run_up, 0.0), far.lip)
        start, end = _feet(level, body, near, run_up), _feet(level, body, far, run_out)
        guess, time = time, air_time(body, lift, end - start) if math.isfinite(end - start) else -1
        if time <= 0 or abs(time - guess) < skin(body):
            break
    take_off, landing = near.point + near.towards * run_up, far.point + far.towards * run_out
    is_in_reach = time > 0 and 0 <= length - run_up - run_out <= time + skin(body)
    if not (is_in_reach and is_arc_clear(level, body, take_off, landing, start, lift, time)):
        time = -1.0
    return time, run_up, start, run_out, end


@kernel
def _try_each(
    level: Obstacles,
    stations: Stations,
    speeds: Floats,
    body: Body,
    longest_run: float,
    lines: Records,
    found: Records,
) -> None:
    """Fills in the leg of each crossing that can be made."""
    points, heights = stations.points, stations.heights
    for at in range(len(lines)):
        line, leg = lines[at], found[at]
        tail, head = line["tail"], line["head"]
        length = abs(points[head] - points[tail])
        towards = (points[head] - points[tail]) / length
        edge, height = line["leaves"], line["leaves_at"]
        near = _Side(points[tail], towards, heights[tail], edge, height, edge, height)
        edge, height = max(length - line["enters"], 0.0), line["enters_at"]
        far = _Side(points[head], -towards, heights[head], edge, height, edge, height)
        limit = min(length, near.edge + longest_run)
        near, falls = _to_lip(level, body, near, limit, body.radius / 2)
        if near.lip >= length - far.edge > near.edge:  # long steps may have missed a crack
            near, falls = _to_lip(level, body, near, min(limit, length - far.edge), 2 * skin(body))

        move, time = Move.BALANCE.value, 0.0
        run_up, start, run_out, end = near.lip, near.lip_height, 0.0, near.lip_height
        is_across = near.lip >= length - far.edge
        if is_across and abs(_feet(level, body, far, length - near.lip) - start) < skin(body):
            run_out = length - near.lip
        else:
            # The far lip matters only to an arc that may fall short of the navmesh.
            needed = length - near.lip - air_time(body, 0.0, min(far.height - start, 0.0))
            limit = min(needed + body.radius, far.edge + longest_run, length - near.lip)
            far = _to_lip(level, body, far, limit, body.radius / 2)[0]
            move, time = Move.DROP.value, -1.0
            if falls and far.height < near.lip_height:
                time, run_up, start, run_out, end = _arc(level, body, near, far, 0.0, 1.0)
            # The arc is tried earlier on the line only if there is room to move it.
            has_choice = length - body.radius > air_time(body, body.lift, far.height - start)
            has_choice &= near.lip > 3 * body.radius or far.height > start - body.height
            for placing in _PLACINGS:
                if time < 0 and body.lift > 0 and (has_choice or placing == 1):
                    move = Move.JUMP.value
                    time, run_up, start, run_out, end = _arc(
                        level, body, near, far, body.lift, placing
                    )
            if time < 0:
                continue
        leg["move"] = move
        leg["cost"] = (
            max(time, length - run_up - run_out)
            + _run_length(near, run_up) / speeds[tail]
            + _run_length(far, run_out) / speeds[head]
        )
        take_off, landing = near.point + towards * run_up, far.point - towards * run_out
        leg["take_off"][:] = take_off.real, take_off.imag, start
        leg["landing"][:] = landing.real, landing.imag, end


@helper
def _run_length(side: _Side, along: float) -> float:
    """The length of a run from a side's station, along the ground."""
    on_mesh = min(along, side.edge)
    rise = on_mesh / max(side.edge, 1e-300) * (side.edge_height - side.height)
    beyond = along - on_mesh
    more = beyond / max(side.lip - side.edge, 1e-300) * (side.lip_height - side.edge_height)
    return math.hypot(on_mesh, rise) + math.hypot(beyond, more)
