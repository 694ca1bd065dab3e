"""Keeps hops out of floors and ceilings. They go through walls only."""

import numpy as np

from gamespace.arrays import Bools
from gamespace.navmesh import Links, NavMesh
from gamespace.navmesh.sight import LevelSight
from gamespace.sources.source import Source


def through_ceilings(hops: Links, mesh: NavMesh, level: Source) -> Bools:
    """Which hops have something over their lower end that is no higher than their upper end.

    A level without solids is taken to have a thin slab under all its navmesh, and nothing else.
    """
    ends, solids = hops.ends, level.solids
    if solids is None:
        solids = np.c_[mesh.points.real, mesh.points.imag, mesh.heights][mesh.triangles]
    is_upward = ends.heights[hops.heads] > ends.heights[hops.tails]
    lower = np.where(is_upward, hops.tails, hops.heads)
    upper = np.where(is_upward, hops.heads, hops.tails)
    # A hop's end is on a wall, which the storey above may have in the very same place.
    inwards = mesh.points[mesh.triangles[ends.triangles]].mean(axis=1) - ends.points
    points = ends.points + inwards * level.resolution / np.abs(inwards).clip(min=level.resolution)
    tolerance = max(level.height_tolerance, level.resolution)
    feet = np.c_[points.real, points.imag, ends.heights + tolerance][lower]
    tops = np.c_[feet[:, :2], ends.heights[upper] + tolerance]
    rising = np.flatnonzero(tops[:, 2] > feet[:, 2] + tolerance)
    lines = np.arange(len(rising))
    is_blocked = np.zeros(len(hops), np.bool_)
    eyes = np.concatenate([feet[rising], tops[rising]])
    is_blocked[rising] = ~LevelSight(solids).clear(eyes, lines, lines + len(lines))
    return is_blocked
