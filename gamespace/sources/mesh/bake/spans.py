"""The heightfield: what each column of the grid holds, and where in it an agent can stand.

A fragment is the part of one face in one column. A span is a place to stand. Making spans does the
work of Recast's filters: low obstacles are stepped over, and low ceilings leave no span.
"""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, blank, select
from gamespace.jit import FULL, helper, kernel, with_room

NONE = -1  # in place of the number of a span or fragment
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # to the four neighbouring columns, anticlockwise

# In cells. Walls grow by this and floors shrink, so that a wall exactly on a line of the grid is in
# the columns on both sides, and a floor that ends on one does not spill into the next column.
HAIR = 1e-6


class AgentSize(NamedTuple):
    """The sizes of an agent that decide which voxels are floor, in cells."""

    height: float
    climb: float
    rounding: float  # a step may be this much too high, and a ceiling this much too low


class Faces(NamedTuple):
    """The level's triangles, in cells, with what the bake needs to know of each."""

    corners: Floats
    is_flat: Bools  # facing up, and no steeper than the agent's slope
    winding: Ints  # 1 on top of a solid, -1 under one, and otherwise 0
    bottoms: Floats  # the lowest height of the face's shell, or -inf if that is closed


class Fragments(NamedTuple):
    """For each fragment: its face, its range of heights, and the next fragment in its column."""

    faces: Any
    low: Floats
    high: Floats
    next_in_column: Any


class Columns(NamedTuple):
    """The grid, `width` columns wide. Each column has a linked list of fragments."""

    width: int
    first: Any  # each column's first fragment, or NONE
    fragments: Fragments


class Spans(NamedTuple):
    """The places to stand, column by column and from the bottom up."""

    columns: Any
    low: Floats  # the range of the ground's height within the column
    high: Floats
    middle: Floats  # its height at the column's centre
    ceiling: Floats
    faces: Any  # the one that is stood on


class Heightfield(NamedTuple):
    """The spans, each with the neighbours that an agent can step to."""

    width: int
    spans: Spans
    links: Any  # for each span and each of STEPS, the span there, or NONE


class Cover(NamedTuple):
    """For each span, the shells with no underside that are over it. See rooms.py."""

    shells: Any  # how many there are
    is_inside: Any  # 1 if one of them reaches down to the span, and otherwise 0


def heightfield(
    faces: Faces, width: int, depth: int, agent: AgentSize
) -> tuple[Columns, Heightfield, Cover]:
    """Rasterises faces into a grid, finds the spans outside closed solids, and links them."""

    def rasterised(room: int) -> tuple[Columns, int] | None:
        columns = Columns(
            width, np.full(width * depth, NONE, np.int32), blank(Fragments, room, "jffj")
        )
        count = _rasterise(faces, columns, np.empty((3, 8, 3)))
        return None if count == FULL else (columns, count)

    columns, count = with_room(rasterised, 6 * width * depth + 8 * len(faces.corners))
    spans, first = blank(Spans, count, "jffffj"), np.zeros(width * depth + 1, np.int32)
    cover = blank(Cover, count, "jj")
    _find_spans(faces, columns, agent, np.empty(count, np.int32), spans, cover, first)
    spans, cover = select(spans, slice(first[-1])), select(cover, slice(first[-1]))
    links = np.full((first[-1], 4), NONE, np.int32)
    _link(spans, first, width, agent, links)
    return columns, Heightfield(width, spans, links), cover


@helper
def _clip(polygon: Floats, size: int, axis: int, sign: float, limit: float, out: Floats) -> int:
    """Cuts a convex polygon at `limit` on an axis, by Sutherland and Hodgman's method.

    It has `size` corners. The part on the `sign` side goes into `out`. Returns that part's size.
    """
    count = 0
    before = size - 1
    for at in range(size):
        was, depth = sign * (polygon[before, axis] - limit), sign * (polygon[at, axis] - limit)
        if was * depth < 0:
            share = was / (was - depth)
            for k in range(3):
                out[count, k] = polygon[before, k] + (polygon[at, k] - polygon[before, k]) * share
            count += 1
        if depth >= 0:
            for k in range(3):
                out[count, k] = polygon[at, k]
            count += 1
        before = at
    return count


@helper
def between(
    polygon: Floats, size: int, axis: int, low: float, high: float, spare: Floats, out: Floats
) -> int:
    """Puts the part of a polygon from `low` to `high` on an axis in `out`. Returns its size."""
    return _clip(spare, _clip(polygon, size, axis, 1.0, low, spare), axis, -1.0, high, out)


@helper
def _extent(polygon: Floats, size: int, axis: int) -> tuple[float, float]:
    """The least and the greatest coordinate of a polygon on an axis."""
    low, high = np.inf, -np.inf
    for at in range(size):
        low, high = min(low, polygon[at, axis]), max(high, polygon[at, axis])
    return low, high


@helper
def height_at(face: Floats, x: float, y: float) -> tuple[float, bool]:
    """The height of a face's plane at a point, and whether the face covers the point."""
    ax, ay = face[1, 0] - face[0, 0], face[1, 1] - face[0, 1]
    bx, by = face[2, 0] - face[0, 0], face[2, 1] - face[0, 1]
    x, y = x - face[0, 0], y - face[0, 1]
    u, v = (x * by - y * bx) / (ax * by - ay * bx), (ax * y - ay * x) / (ax * by - ay * bx)
    height = face[0, 2] + u * (face[1, 2] - face[0, 2]) + v * (face[2, 2] - face[0, 2])
    return height, bool(u >= 0 and v >= 0 and u + v <= 1)


@kernel
def _rasterise(faces: Faces, columns: Columns, scratch: Floats) -> int:
    """Clips each face to the columns that it covers. Returns the number of fragments, or FULL."""
    spare, strip, piece = scratch[0], scratch[1], scratch[2]
    out, count = columns.fragments, 0
    x, y, up = 0, 1, 2
    for index in range(len(faces.corners)):
        face = faces.corners[index]
        grow = -HAIR if faces.is_flat[index] else HAIR
        near, far = _extent(face, len(face), y)
        for row in range(int(near - grow), int(far + grow) + 1):
            size = between(face, len(face), y, row - grow, row + 1 + grow, spare, strip)
            if not size:
                continue
            left, right = _extent(strip, size, x)
            lowest, highest = _extent(strip, size, up)
            for column in range(int(left - grow), int(right + grow) + 1):
                low, high = lowest, highest
                if high > low:
                    corners = between(
                        strip, size, x, column - grow, column + 1 + grow, spare, piece
                    )
                    low, high = _extent(piece, corners, up)
                if low > high:
                    continue
                if count == len(out.faces):
                    return FULL
                at = row * columns.width + column
                out.faces[count], out.low[count], out.high[count] = index, low, high
                out.next_in_column[count], columns.first[at] = columns.first[at], count
                count += 1
    return count


@helper
def _windings(
    faces: Faces, parts: Fragments, above: Any, x: float, y: float, step_height: float
) -> tuple[int, int, int]:
    """The winding numbers of the faces straight above a floor.

    They are those of closed shells, of open shells, and of open shells that reach `step_height`.
    """
    closed = opened = reaching = 0
    for part in above:
        face = parts.faces[part]
        # Just off the centre, where no edge is likely to be.
        if faces.winding[face] and height_at(faces.corners[face], x + 1.3e-4, y + 0.7e-4)[1]:
            if faces.bottoms[face] == -np.inf:
                closed += faces.winding[face]
            else:
                opened += faces.winding[face]
                reaching += faces.winding[face] if faces.bottoms[face] <= step_height else 0
    return closed, opened, reaching


@kernel
def _find_spans(
    faces: Faces,
    columns: Columns,
    agent: AgentSize,
    order: Any,
    spans: Spans,
    cover: Cover,
    first: Any,
) -> None:
    """Fills in a span for each flat top that has room for the agent over it."""
    parts, count = columns.fragments, 0
    for column in range(len(columns.first)):
        # An insertion sort puts the column's fragments into `order`, from the bottom up.
        size, part = 0, columns.first[column]
        while part != NONE:
            at = size
            while at and parts.low[order[at - 1]] > parts.low[part]:
                order[at] = order[at - 1]
                at -= 1
            order[at], size, part = part, size + 1, parts.next_in_column[part]

        x, y = column % columns.width + 0.5, column // columns.width + 0.5
        end = 0
        while end < size:
            # Fragments with no headroom between them are one obstacle, with its top to stand on.
            begin, top, ground = end, parts.high[order[end]], NONE
            while end < size and parts.low[order[end]] < top + agent.height - agent.rounding:
                part = order[end]
                top = max(top, parts.high[part])
                is_higher = ground == NONE or parts.high[part] > parts.high[ground]
                ground = part if faces.is_flat[parts.faces[part]] and is_higher else ground
                end += 1
            if ground == NONE or top > parts.high[ground] + agent.climb + agent.rounding:
                continue
            low, high = parts.low[ground], parts.high[ground]
            above = order[end:size]
            closed, opened, reaching = _windings(faces, parts, above, x, y, high + agent.climb)
            is_inside = closed + reaching > 0
            if is_inside and closed > 0:
                continue
            cover.shells[count], cover.is_inside[count] = opened, is_inside
            # Several flat faces may share the top, as where a ramp meets a floor.
            middle = height_at(faces.corners[parts.faces[ground]], x, y)[0]
            for at in range(end - 1, begin - 1, -1):
                part = order[at]
                if faces.is_flat[parts.faces[part]] and parts.high[part] >= low - agent.rounding:
                    low = min(low, parts.low[part])
                    height, covers = height_at(faces.corners[parts.faces[part]], x, y)
                    middle = height if covers else middle
            spans.columns[count], spans.low[count], spans.high[count] = column, low, high
            spans.faces[count] = parts.faces[ground]
            spans.middle[count] = min(max(middle, low), high)
            spans.ceiling[count] = parts.low[order[end]] if end < size else np.inf
            count += 1
        first[column + 1] = count


@kernel
def _link(spans: Spans, first: Any, width: int, agent: AgentSize, links: Any) -> None:
    """Links neighbouring spans if the step is low enough and there is headroom between them."""
    for span in range(len(links)):
        for way in range(2):
            column = spans.columns[span] + (width if way else 1)
            if column + 1 >= len(first):
                continue
            for other in range(first[column], first[column + 1]):
                step = max(spans.low[other] - spans.high[span], spans.low[span] - spans.high[other])
                floor = max(spans.low[span], spans.low[other])
                headroom = min(spans.ceiling[span], spans.ceiling[other]) - floor
                fits = (
                    step <= agent.climb + agent.rounding + 4 * HAIR
                    and headroom >= agent.height - agent.rounding
                )
                if fits and links[span, way] == NONE and links[other, way + 2] == NONE:
                    links[span, way], links[other, way + 2] = other, span
