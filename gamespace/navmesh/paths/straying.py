"""Finds, among many via walks, the next that is or is not apart from some other walks.

Two walks are apart if either strays somewhere more than a given distance from the other. That is
the Hausdorff distance, sampled along each step. It does not matter which is the shorter, so two
walks that swap places in the order of length stay as they were to each other.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points, blank
from gamespace.jit import inlined, kernel
from gamespace.navmesh.mesh.geometry import dot
from gamespace.navmesh.mesh.places import Places

Corridor = tuple[Places, float]
"""The bends of a walk, and the distance beyond which another walk is apart from it."""


class Chains(NamedTuple):
    """Walks that each follow a tree to a state, take one edge, and follow another tree back."""

    trees: Ints  # for each walk, its row of `behind`
    tails: Ints
    heads: Ints  # -1 if the walk ends at its tail
    behind: Ints  # for each tree and state, the state before it, or -1
    ahead: Ints  # for each state, the next one on the way to the goal, or -1
    points: Points  # by vertex
    heights: Floats


class _Lines(NamedTuple):
    """The bends of some walks, one walk after another. The last is the one being tried."""

    first: Ints
    points: Points
    heights: Floats


def first_walk(walks: Chains, among: range, others: Sequence[Corridor], *, is_apart: bool) -> int:
    """The first walk `among` some that is apart from each of `others`, or the first that is not.

    If there is no such walk, the result is the end of the range.
    """
    every = Places.join([bends for bends, _ in others])
    first, room = np.cumsum([0, *(len(bends) for bends, _ in others), 0]), 2 * len(walks.ahead)
    lines = _Lines(first, *blank(_Lines, len(every) + room, "ipf")[1:])
    lines.points[: len(every)], lines.heights[: len(every)] = every.points, every.heights
    widths = np.array([width for _, width in others], np.float64)
    return _first_walk(walks, among.start, among.stop, lines, widths, is_apart)


@kernel
def _first_walk(
    walks: Chains, begin: int, stop: int, lines: _Lines, widths: Floats, wanted: bool
) -> int:
    """Sets each walk against the others, until one is too near. The next walk tries that first."""
    own, other = len(widths), 0
    for walk in range(begin, stop):
        _write_out(walks, walk, lines)
        passed = 0
        while passed < own and (
            _strays(lines, own, other, widths[other]) or _strays(lines, other, own, widths[other])
        ):
            passed, other = passed + 1, (other + 1) % own
        if (passed == own) == wanted:
            return walk
    return stop


@inlined
def _write_out(walks: Chains, walk: int, lines: _Lines) -> None:
    """Makes a walk the last of the lines."""
    trees, tails, heads, behind, ahead, points, heights = walks
    middle, state = lines.first[-2], tails[walk]
    while state >= 0:
        middle, state = middle + 1, behind[trees[walk], state]
    state = tails[walk]
    for at in range(middle - 1, lines.first[-2] - 1, -1):
        vertex, state = state % len(points), behind[trees[walk], state]
        lines.points[at], lines.heights[at] = points[vertex], heights[vertex]
    end, state = middle, heads[walk]
    while state >= 0:
        vertex, state = state % len(points), ahead[state]
        lines.points[end], lines.heights[end] = points[vertex], heights[vertex]
        end += 1
    lines.first[-1] = end


@inlined
def _strays(lines: _Lines, line: int, other: int, least: float) -> bool:
    """Whether a line has a point more than `least` from another."""
    first, points, heights = lines
    at, spare = first[line], 0.0
    while at < first[line + 1] - 1 and spare >= 0:
        point, height = points[at], heights[at]
        step, rise = points[at + 1] - point, heights[at + 1] - height
        length = np.sqrt(dot(step, step) + rise * rise)
        probes, probe = 1 + int(min(16 * length / least, 64)), 0
        while probe <= probes and spare >= 0:
            share = probe / probes
            spare = least - _distance(point + step * share, height + rise * share, lines, other)
            # The probes within `spare` of this one are near enough too.
            probe += 1 + int(min(spare * probes / (length + 1e-300), probes))
        at += 1
    return spare < 0


@inlined
def _distance(point: complex, height: float, lines: _Lines, line: int) -> float:
    """From a position to the nearest point of a line."""
    first, points, heights = lines
    square = np.inf
    for at in range(first[line], first[line + 1] - 1):
        step, rise = points[at + 1] - points[at], heights[at + 1] - heights[at]
        offset, above = point - points[at], height - heights[at]
        share = (dot(offset, step) + above * rise) / max(dot(step, step) + rise * rise, 1e-300)
        share = min(max(share, 0.0), 1.0)
        miss = offset - step * share
        square = min(square, dot(miss, miss) + (above - rise * share) ** 2)
    return float(np.sqrt(square))
