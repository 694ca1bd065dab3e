"""How near a gank path comes to each resource."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.measures.gank_paths import GankPath
from gamespace.checks.measures.terms import indices
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, NavMesh, Pathfinder, Places, Walk, trace
from gamespace.navmesh.mesh import places_at

_STEP = 0.2  # of `beside`, between a path's points. A walk that long is then within 0.5%
_SEARCHES_A_FIELD = 10  # that take about as long as one distance field


def nearness(
    case: Case,
    team: str,
    paths: list[GankPath],
    nodes: list[Node],
    beside: float,
    handicap: float = 0.0,
) -> Floats:
    """For each path and node: 1 within a walk of `beside`, fading to 0 at twice that.

    A `handicap` is added to each of those walks. A node may be beside a twin of the path instead,
    which counts as far as it is alike.
    """
    if not paths:
        return np.zeros((0, len(nodes)))
    agent, step = case.agent(team), max(_STEP * beside, case.map.diagonal / 500)
    lines = [line for path in paths for line in [(path.walk, 1.0), *path.twins]]
    walks, goals = [walk for walk, _ in lines], agent.nodes[indices(nodes)]
    limit = 2 * beside - min(handicap, 0)
    away = case.map.cache.call(_shortest_walks, agent.pathfinder, walks, goals, limit, step)
    near = (2 - (away + handicap) / beside).clip(0, 1) * [[likeness] for _, likeness in lines]
    return np.maximum.reduceat(near, np.cumsum([0, *(1 + len(path.twins) for path in paths[:-1])]))


def _shortest_walks(
    pathfinder: Pathfinder, walks: list[Walk], goals: Places, limit: float, step: float
) -> Floats:
    """From any point of each walk to each goal. Those longer than `limit` may be inf."""
    points = [_places_on(pathfinder.mesh, walk, step) for walk in walks]
    if pathfinder.is_exact and len(goals) > _SEARCHES_A_FIELD * len(walks):
        return np.array([DistanceField(pathfinder, some).lengths(goals) for some in points])
    starts = Places.join(points)
    # Each start takes a search, and the resources are fewer.
    if pathfinder.is_two_way:
        table = pathfinder.distances(goals, starts, limit=limit).T
    else:
        table = pathfinder.distances(starts, goals, limit=limit)
    by_path = np.split(table, np.cumsum([len(some) for some in points])[:-1])
    return np.array([rows.min(axis=0) for rows in by_path])


def _places_on(mesh: NavMesh, walk: Walk, step: float) -> Places:
    """A walk's bends, and points at most `step` apart on the floor between them."""
    starts, ends = walk.places[:-1][~walk.linked], walk.places[1:][~walk.linked]
    pieces = trace(mesh, starts, ends)
    parts = np.ceil(np.abs(ends.points - starts.points) / step - 1e-6) * pieces.clear
    lines, counted = np.nonzero(np.arange(1, parts.max(initial=0)) < parts[:, None])
    between = places_at(mesh, starts, ends, pieces, lines, (counted + 1) / parts[lines])
    return Places.join([walk.places, between])
