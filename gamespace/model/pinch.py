"""Finds the gap that is too narrow for an agent."""

from dataclasses import dataclass

import numpy as np
import shapely

from gamespace.arrays import Floats
from gamespace.model.profile import Walker
from gamespace.navmesh.necks import Necks, necks
from gamespace.navmesh.walks import Walk
from gamespace.progress import announce


@dataclass(frozen=True)
class Pinch:
    ends: Floats  # two rows, each on a wall
    width: float


def find_pinch(walker: Walker, starts: list[int], goal: int) -> Pinch | None:
    """The narrowest point of the widest way between nodes, if a thinner agent would get through."""
    radius = walker.profile.movement.radius
    walk = _walk(walker.with_radius(0.0), starts, goal) if radius else None
    if walk is None:
        return None
    announce("Looking for the pinch")
    narrow = necks(walker.bare, 2 * radius)
    narrow = narrow[narrow.is_clear]
    widths = np.unique(narrow.widths.round(9))
    # The widest agent that gets through fits `widths[fits]`, and not `widths[too_wide]`.
    fits, too_wide = -1, len(widths)
    while too_wide - fits > 1:
        trial = (fits + too_wide) // 2
        if wider := _walk(walker.with_radius(widths[trial] / 2 * 0.999), starts, goal):
            fits, walk = trial, wider
        else:
            too_wide = trial
    return _narrowest_crossed(narrow, walk) or _narrowest_beside(walker, narrow, [*starts, goal])


def _walk(walker: Walker, starts: list[int], goal: int) -> Walk | None:
    start = starts[walker.distances_from(starts)[:, goal].argmin()]
    if not walker.nodes.found[[start, goal]].all():
        return None
    return walker.walks.walk(walker.nodes[start], walker.nodes[goal])


def _narrowest_crossed(narrow: Necks, walk: Walk) -> Pinch | None:
    rows = walk.places.rows[:, :2]
    steps = shapely.multilinestrings(np.stack([rows[:-1], rows[1:]], axis=1)[~walk.linked])
    spans = np.stack([narrow.starts.rows, narrow.ends.rows], axis=1)
    crossed = np.flatnonzero(shapely.intersects(shapely.linestrings(spans[..., :2]), steps))
    if not len(crossed):
        return None
    least = crossed[narrow.widths[crossed].argmin()]
    return Pinch(spans[least], float(narrow.widths[least]))


def _narrowest_beside(walker: Walker, narrow: Necks, nodes: list[int]) -> Pinch | None:
    """The neck next to a node on which the agent cannot even stand."""
    stuck = [node for node in nodes if not walker.nodes.found[node]]
    if not stuck or not len(narrow):
        return None
    nearest = np.linalg.norm(narrow.middles - walker.nodes[stuck[0]].rows, axis=1).argmin()
    ends = np.concatenate([narrow.starts[nearest].rows, narrow.ends[nearest].rows])
    return Pinch(ends, float(narrow.widths[nearest]))
