"""Keeps nodes to a tile map's grid: to the spot within a tile at which most of them stand."""

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.measures.terms import spot
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.sources.tiles.tiling import Tiling


def snapped(case: Case, node: Node, points: Floats) -> Floats:
    """For each point, the nearest one on the grid at which a node may stand.

    That is the nodes' usual spot in a tile or, if they have none, this node's own spot.
    """
    if (tiling := case.map.level.tiling) is None:
        return points
    anchor = case.cached(_anchor)
    return _whole_tiles_from(tiling, spot(case, node)[:2] if anchor is None else anchor, points)


def snapped_like(case: Case, model: Node, position: Floats) -> Floats:
    """A position for the counterpart of `model`, moved onto the grid if `model` is on the grid.

    The mirror image of a point on the grid need not be on it.
    """
    if not are_on_grid(case, spot(case, model)[None, :2])[0]:
        return position
    return np.append(snapped(case, model, position[None, :2]), position[2])


def are_on_grid(case: Case, points: Floats) -> Bools:
    """Which points are at the nodes' usual spot in a tile. None is, if there is no such spot."""
    tiling, anchor = case.map.level.tiling, case.cached(_anchor)
    if tiling is None or anchor is None:
        return np.zeros(len(points), dtype=np.bool_)
    return _are_whole_tiles_from(tiling, anchor, points)


def _anchor(case: Case) -> Floats | None:
    """A node's place from which most nodes are whole tiles away."""
    if (tiling := case.map.level.tiling) is None:
        return None
    points = case.map.to_positions(node.at for node in case.nodes.values())[:, :2]
    return next(
        (one for one in points if _are_whole_tiles_from(tiling, one, points).mean() > 0.5), None
    )


def _are_whole_tiles_from(tiling: Tiling, anchor: Floats, points: Floats) -> Bools:
    misses = np.linalg.norm(_whole_tiles_from(tiling, anchor, points) - points, axis=1)
    return np.asarray(misses < tiling.size / 1000)


def _whole_tiles_from(tiling: Tiling, anchor: Floats, points: Floats) -> Floats:
    """For each point, the nearest one that is a whole number of tiles from `anchor`."""
    offset = anchor - tiling.centres_near(anchor[None])
    return np.asarray(tiling.centres_near(points - offset) + offset)
