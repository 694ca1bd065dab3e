"""Finds, among many via walks, the next that strays far enough from each of some other walks."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points
from gamespace.jit import inlined, kernel
from gamespace.navmesh.mesh.geometry import dot
from gamespace.navmesh.mesh.places import Places


class ViaWalks(NamedTuple):
    """Walks that each follow a tree to a state, take one edge, and follow another tree back."""

    trees: Ints  # for each walk, its row of `behind`
    tails: Ints
    heads: Ints  # -1 if the walk ends at its tail
    behind: Ints  # for each tree and state, the state before it, or -1
    ahead: Ints  # for each state, the next one on the way to the goal, or -1
    points: Points  # by vertex
    heights: Floats


class _Courses(NamedTuple):
    """The bends of some walks, one walk after another."""

    first: Ints
    points: Points
    heights: Floats


def first_apart(walks: ViaWalks, among: range, others: Sequence[Places], least: float) -> int:
    """The first walk `among` some that is somewhere more than `least` from each of `others`.

    That is the directed Hausdorff distance, sampled along each step. If there is no such walk, the
    result is the end of the range.
    """
    every = Places.join(others)
    courses = _Courses(np.cumsum([0, *map(len, others)]), every.points, every.heights)
    return _first_apart(walks, among.start, among.stop, courses, least)


@kernel
def _first_apart(walks: ViaWalks, begin: int, stop: int, others: _Courses, least: float) -> int:
    """Tries each walk's edge, and then the steps before and after it, until one strays."""
    trees, tails, heads, behind, ahead, _, _ = walks
    for walk in range(begin, stop):
        is_apart, other = True, 0
        while is_apart and other < len(others.first) - 1:
            tail, head = tails[walk], heads[walk]
            is_apart = _strays(walks, tail, tail if head < 0 else head, others, other, least)
            while not is_apart and behind[trees[walk], tail] >= 0:
                is_apart = _strays(walks, behind[trees[walk], tail], tail, others, other, least)
                tail = behind[trees[walk], tail]
            while not is_apart and head >= 0 and ahead[head] >= 0:
                is_apart = _strays(walks, ahead[head], head, others, other, least)
                head = ahead[head]
            other += 1
        if is_apart:
            return walk
    return stop


@inlined
def _strays(
    walks: ViaWalks, start: int, end: int, others: _Courses, other: int, least: float
) -> bool:
    """Whether the step between two states has a point more than `least` from another walk."""
    start, end = start % len(walks.points), end % len(walks.points)
    point, height = walks.points[start], walks.heights[start]
    step, rise = walks.points[end] - point, walks.heights[end] - height
    length = np.sqrt(dot(step, step) + rise * rise)
    probes, probe, spare = 1 + int(min(16 * length / least, 64)), 0, 0.0
    while probe <= probes and spare >= 0:
        share = probe / probes
        spare = least - _distance(point + step * share, height + rise * share, others, other)
        # The probes within `spare` of this one are near enough too.
        probe += 1 + int(min(spare * probes / (length + 1e-300), probes))
    return spare < 0


@inlined
def _distance(point: complex, height: float, courses: _Courses, course: int) -> float:
    """From a position to the nearest point of a walk."""
    first, points, heights = courses
    square = np.inf
    for at in range(first[course], first[course + 1] - 1):
        step, rise = points[at + 1] - points[at], heights[at + 1] - heights[at]
        offset, above = point - points[at], height - heights[at]
        share = (dot(offset, step) + above * rise) / max(dot(step, step) + rise * rise, 1e-300)
        share = min(max(share, 0.0), 1.0)
        miss = offset - step * share
        square = min(square, dot(miss, miss) + (above - rise * share) ** 2)
    return float(np.sqrt(square))
