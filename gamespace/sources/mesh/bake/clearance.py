"""Measures the exact distance from each span to the walls and ledges of its own floor.

Where a span has no neighbour, the faces and rims that are the cause are looked up, and their
distance spreads along the links. So a wall on another floor never counts.
"""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Points
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh import dot, nearest_on, norm
from gamespace.sources.mesh.bake.spans import (
    HAIR,
    NONE,
    STEPS,
    AgentSize,
    Columns,
    Faces,
    Heightfield,
    Spans,
    between,
    height_at,
)

LEAST_MARGIN = 1.5
"""In cells: the outermost span can be this far from its wall, so no outline can be nearer."""

_MOST_OBSTACLES = 512  # segments beside one span
_NOTCH = 2.0  # in cells: how far a ledge is followed beyond a column, to its corner


class Clearances(NamedTuple):
    """For each span, how far the nearest obstacle or edge is, in cells, and where."""

    distances: Floats  # up to the reach asked for
    nearest: Points  # the point of wall or ledge
    is_rim: Bools  # whether any of its eight neighbours is missing


class _Scratch(NamedTuple):
    """Working arrays, since a kernel allocates nothing."""

    polygons: Floats  # three, for clipping
    obstacles: Points  # the two ends of each segment of wall or ledge beside the current span
    tops: Floats  # for each obstacle, the height of ground from which it can be stepped over
    queue: Any  # of spans
    seen_by: Any  # for each span, the last one whose search has queued it


def clearances(
    faces: Faces, columns: Columns, field: Heightfield, agent: AgentSize, reach: float
) -> Clearances:
    """Measures the exact distance from each span to the nearest wall or ledge, up to `reach`."""
    count = len(field.links)
    found = Clearances(
        np.full(count, reach), np.zeros(count, np.complex128), np.zeros(count, np.bool_)
    )
    scratch = _Scratch(
        np.empty((3, 12, 3)),
        np.empty((_MOST_OBSTACLES + 16, 2), np.complex128),
        np.full(_MOST_OBSTACLES + 16, np.inf),
        np.empty(count, np.int32),
        np.full(count, NONE, np.int32),
    )
    _measure(faces, columns, field, agent, reach, scratch, found)
    return found


@helper
def _add_walls(
    faces: Faces,
    columns: Columns,
    column: int,
    spans: Spans,
    span: int,
    agent: AgentSize,
    steep_only: bool,
    scratch: _Scratch,
    count: int,
) -> int:
    """Adds as obstacles the outlines of what a column holds between knee and head above a span.

    There are `count` obstacles so far. Returns the new count.
    """
    spare, one, other = scratch.polygons[0], scratch.polygons[1], scratch.polygons[2]
    x, y = float(column % columns.width), float(column // columns.width)
    knee, head = agent.climb + agent.rounding, agent.height - agent.rounding
    ground, low, high = faces.corners[spans.faces[span]], spans.low[span], spans.high[span]
    parts, part = columns.fragments, columns.first[column]
    while part != NONE and count < _MOST_OBSTACLES:
        is_near = parts.high[part] > low + knee - 2 and parts.low[part] < high + head + 2
        if is_near and not (steep_only and faces.is_flat[parts.faces[part]]):
            face = faces.corners[parts.faces[part]]
            size = between(face, len(face), 0, x - HAIR, x + 1 + HAIR, spare, one)
            size = between(one, size, 1, y - HAIR, y + 1 + HAIR, spare, other)
            for at in range(size):
                other[at, 2] -= height_at(ground, other[at, 0], other[at, 1])[0]
            size = between(other, size, 2, knee, head, spare, one)
            first, top = count, max(face[0, 2], face[1, 2], face[2, 2])
            top = parts.high[part] if faces.is_flat[parts.faces[part]] else top
            for at in range(size):
                start = complex(one[at, 0], one[at, 1])
                end = complex(one[(at + 1) % size, 0], one[(at + 1) % size, 1])
                # An upright face is one line seen from above, however many edges it has.
                is_new = True
                for known in range(first, count):
                    a, b = scratch.obstacles[known, 0], scratch.obstacles[known, 1]
                    off = norm(nearest_on(start, a, b) - start) + norm(nearest_on(end, a, b) - end)
                    is_new = is_new and off > 1e-4
                if is_new and (norm(end - start) > 1e-4 or (at == size - 1 and count == first)):
                    scratch.obstacles[count, 0], scratch.obstacles[count, 1] = start, end
                    scratch.tops[count] = top - knee
                    count += 1
        part = parts.next_in_column[part]
    return count


@helper
def _has_ground(
    faces: Faces, columns: Columns, point: complex, height: float, reach: float
) -> bool:
    """Whether a flat face covers a point, within `reach` of a height."""
    parts = columns.fragments
    part = columns.first[int(point.imag) * columns.width + int(point.real)]
    while part != NONE:
        if faces.is_flat[parts.faces[part]]:
            ground, covers = height_at(faces.corners[parts.faces[part]], point.real, point.imag)
            if covers and abs(ground - height) <= reach:
                return True
        part = parts.next_in_column[part]
    return False


@helper
def _is_ledge(
    faces: Faces, columns: Columns, tail: Floats, head: Floats, share: float, step: float
) -> bool:
    """Whether there is no ground within a step just beyond a point of a face's edge."""
    along = complex(head[0] - tail[0], head[1] - tail[1])
    point, height = complex(tail[0], tail[1]) + along * share, tail[2] + (head[2] - tail[2]) * share
    outward = along * (-1j / norm(along))
    # The second try steps over a crack between two tiles.
    return not (
        _has_ground(faces, columns, point + outward * 0.001, height, step + 0.003)
        or _has_ground(faces, columns, point + outward * 0.1, height, step)
    )


@helper
def _add_ledges(
    faces: Faces, columns: Columns, column: int, low: float, high: float, step: float,
    scratch: _Scratch, count: int,
) -> int:  # fmt: skip
    """Adds as obstacles the edges of a column's ground that have no ground beyond them.

    Only ground from `low` to `high` counts. Returns the new count of obstacles.
    """
    corner = complex(column % columns.width, column // columns.width)
    parts, part = columns.fragments, columns.first[column]
    while part != NONE and count < _MOST_OBSTACLES:
        face = faces.corners[parts.faces[part]]
        is_ground = parts.high[part] >= low and parts.low[part] <= high
        for at in range(3 if is_ground and faces.is_flat[parts.faces[part]] else 0):
            tail, head = face[at], face[(at + 1) % 3]
            start = complex(tail[0], tail[1])
            along = complex(head[0], head[1]) - start
            # The shares of the edge that lie within the column.
            begin, end = 0.0, 1.0
            for axis in (1 + 0j, 1j):
                offset, pace = dot(corner - start, axis), dot(along, axis) + 1e-30
                one, other = (offset - 2 * HAIR) / pace, (offset + 1 + 2 * HAIR) / pace
                begin, end = max(begin, min(one, other)), min(end, max(one, other))
            if (end - begin) * norm(along) < 1e-3:
                continue
            # Beside a ramp an edge turns from a step into a ledge. A bisection finds where.
            inset = (end - begin) / 32
            starts_as_ledge = _is_ledge(faces, columns, tail, head, begin + inset, step)
            ends_as_ledge = _is_ledge(faces, columns, tail, head, end - inset, step)
            if starts_as_ledge != ends_as_ledge:
                turn = begin
                for halving in range(1, 6):
                    trial = turn + (end - begin) / (1 << halving)
                    if _is_ledge(faces, columns, tail, head, trial, step) == starts_as_ledge:
                        turn = trial
                begin, end = (begin, turn + inset) if starts_as_ledge else (turn, end)
            # The tip of a notch may lie in a column that has ground all round it.
            tip = 0.01 / norm(along)
            if starts_as_ledge and 0 < begin < _NOTCH / norm(along):
                begin = 0.0 if _is_ledge(faces, columns, tail, head, tip, step) else begin
            if ends_as_ledge and 0 < 1 - end < _NOTCH / norm(along):
                end = 1.0 if _is_ledge(faces, columns, tail, head, 1 - tip, step) else end
            if starts_as_ledge or ends_as_ledge:
                scratch.obstacles[count, 0] = start + along * begin
                scratch.obstacles[count, 1] = start + along * end
                count += 1
        part = parts.next_in_column[part]
    return count


@kernel
def _measure(
    faces: Faces,
    columns: Columns,
    field: Heightfield,
    agent: AgentSize,
    reach: float,
    scratch: _Scratch,
    found: Clearances,
) -> None:
    """Collects the walls and ledges beside each span, and spreads their distance from there."""
    spans, links, step = field.spans, field.links, agent.climb + agent.rounding
    for span in range(len(links)):
        for way in range(4):
            one, other = links[span, way], links[span, (way + 1) % 4]
            if one == NONE or other == NONE:
                found.is_rim[span] = True
            else:
                diagonal = links[one, (way + 1) % 4]
                found.is_rim[span] |= diagonal == NONE or diagonal != links[other, way]
        column, low, high = int(spans.columns[span]), spans.low[span], spans.high[span]
        count = 0
        if found.is_rim[span]:
            count = _add_ledges(faces, columns, column, low - step, high, step, scratch, count)
        has_ledge = count > 0
        for way in range(4):
            # A link is made if any of the step is low enough, so the rest may still be a wall.
            is_linked = links[span, way] != NONE
            if is_linked and spans.high[links[span, way]] <= low + step:
                continue
            dx, dy = STEPS[way]
            beside, before = column + dx + dy * columns.width, count
            count = _add_walls(
                faces, columns, beside, spans, span, agent, is_linked, scratch, count
            )
            if is_linked:
                continue
            count = _add_ledges(
                faces, columns, beside, low - step, high + step, step, scratch, count
            )
            # A column that holds only the tip of a step has its ledge in the next one.
            for around in range(9 if count == before and not has_ledge else 0):
                near = column + around % 3 - 1 + (around // 3 - 1) * columns.width
                count = _add_ledges(faces, columns, near, low - step, high, step, scratch, count)
            # With no face to blame for the missing link, the column's own side is the obstacle.
            if count == before and not has_ledge:
                side = complex(
                    column % field.width + 0.5 + dx / 2, column // field.width + 0.5 + dy / 2
                )
                scratch.obstacles[count, 0] = side + complex(dy, dx) * 0.5
                scratch.obstacles[count, 1] = side - complex(dy, dx) * 0.5
                count += 1
        _spread(field, span, count, reach, scratch, found)
        for obstacle in range(count):
            scratch.tops[obstacle] = np.inf


@helper
def _spread(
    field: Heightfield, origin: int, count: int, reach: float, scratch: _Scratch, found: Clearances
) -> None:
    """Lowers the clearance of the spans near `origin`, breadth first, by its `count` obstacles."""
    scratch.queue[0], scratch.seen_by[origin] = origin, origin
    at, queued = 0, 1 if count else 0
    while at < queued:
        span = scratch.queue[at]
        at += 1
        column = field.spans.columns[span]
        centre = complex(column % field.width + 0.5, column // field.width + 0.5)
        least, nearest = np.inf, 0j
        for obstacle in range(count):
            point = nearest_on(
                centre, scratch.obstacles[obstacle, 0], scratch.obstacles[obstacle, 1]
            )
            square = dot(point - centre, point - centre)
            if square < least and field.spans.low[span] < scratch.tops[obstacle]:
                least, nearest = square, point
        distance = np.sqrt(least)
        # Far behind another obstacle, these cannot be the nearest to anything beyond.
        if distance > min(reach, found.distances[span] + 1.0) and span != origin:
            continue
        if distance < found.distances[span]:
            found.distances[span], found.nearest[span] = distance, nearest
        for onward in field.links[span]:
            if onward != NONE and scratch.seen_by[onward] != origin:
                scratch.seen_by[onward] = origin
                scratch.queue[queued] = onward
                queued += 1
