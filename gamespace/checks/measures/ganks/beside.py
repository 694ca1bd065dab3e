"""How near a gank path comes to each resource."""

import numpy as np

from gamespace.arrays import Floats, smallest_of_each
from gamespace.checks.measures.ganks.paths import GankPath
from gamespace.checks.measures.terms import indices
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField, NavMesh, Pathfinder, Places, Walk, trace
from gamespace.navmesh.mesh import places_at
from gamespace.navmesh.paths import Twin

_STEP = 0.1  # of the limit, between a path's points. A walk of half the limit is then within 0.5%
_SEARCHES_A_FIELD = 10  # that take about as long as one distance field


def walks_from_paths(
    case: Case, team: str, paths: list[GankPath], nodes: list[Node], limit: float
) -> Floats:
    """The shortest walk from each path to each node. One that is longer than `limit` may be inf.

    It may start from a twin of the path instead, which counts as farther away the less alike it is.
    """
    if not paths:
        return np.zeros((0, len(nodes)))
    agent, step = case.agent(team), max(_STEP * limit, case.map.diagonal / 500)
    bundles = [[Twin(path.walk, 1.0), *path.twins] for path in paths]
    goals = agent.nodes[indices(nodes)]
    return case.map.cache.call(_shortest_walks, agent.pathfinder, bundles, goals, limit, step)


def _shortest_walks(
    pathfinder: Pathfinder, bundles: list[list[Twin]], goals: Places, limit: float, step: float
) -> Floats:
    """From any point of each bundle of walks to each goal. Those longer than `limit` may be inf.

    A walk of the bundle begins with the share of `limit` by which it is unlike the first.
    """

    def starts_of(bundle: list[Twin]) -> tuple[Places, Floats]:
        each = [_places_on(pathfinder.mesh, walk, step) for walk, _ in bundle]
        points = Places.join(each)
        delays = np.repeat([(1 - likeness) * limit for _, likeness in bundle], [*map(len, each)])
        # Twins run together for most of their way.
        kept = smallest_of_each(np.unique(points.positions, axis=0, return_inverse=True)[1], delays)
        return points[kept], delays[kept]

    points, delays = zip(*map(starts_of, bundles), strict=True)
    if pathfinder.is_exact and len(goals) > _SEARCHES_A_FIELD * len(bundles):
        fields = (
            DistanceField(pathfinder, some, head_starts=own)
            for some, own in zip(points, delays, strict=True)
        )
        return np.array([field.lengths(goals) for field in fields])
    starts = Places.join(points)
    # Each start takes a search, and the resources are fewer.
    if pathfinder.is_two_way:
        table = pathfinder.distances(goals, starts, limit=limit).T
    else:
        table = pathfinder.distances(starts, goals, limit=limit)
    firsts = np.cumsum([0, *map(len, points[:-1])])
    return np.minimum.reduceat(table + np.concatenate(delays)[:, None], firsts)


def _places_on(mesh: NavMesh, walk: Walk, step: float) -> Places:
    """A walk's bends, and points at most `step` apart on the floor between them."""
    starts, ends = walk.places[:-1][~walk.linked], walk.places[1:][~walk.linked]
    pieces = trace(mesh, starts, ends)
    parts = np.ceil(np.abs(ends.points - starts.points) / step - 1e-6) * pieces.clear
    lines, counted = np.nonzero(np.arange(1, parts.max(initial=0)) < parts[:, None])
    between = places_at(mesh, starts, ends, pieces, lines, (counted + 1) / parts[lines])
    return Places.join([walk.places, between])
