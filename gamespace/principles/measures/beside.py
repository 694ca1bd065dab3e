"""How near a gank path comes to each resource."""

import numpy as np

from gamespace.arrays import Floats
from gamespace.memory import fingerprint
from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.navmesh.mesh import NavMesh, Places
from gamespace.navmesh.trace import places_at, trace
from gamespace.navmesh.walks import Walk
from gamespace.principles.measures.gank_paths import GankPath
from gamespace.principles.terms import indices

_STEP = 0.2  # of `beside`, between a path's points. A walk that long is then within 0.5%


def nearness(
    space: Space, team: str, paths: list[GankPath], nodes: list[Node], beside: float
) -> list[Floats]:
    """For each path and node: 1 within a walk of `beside`, fading to 0 at twice that."""
    if not paths:
        return []
    walker, step = space.walker(team), max(_STEP * beside, space.diagonal / 500)
    walks, goals = walker.walks, walker.nodes[indices(nodes)]

    def measure() -> list[Floats]:
        points = [_places_on(walker.mesh, path.walk, step) for path in paths]
        starts = Places.join(points)
        # Each start takes a search, and the resources are fewer.
        if walks.is_two_way:
            table = walks.distances(goals, starts, limit=2 * beside).T
        else:
            table = walks.distances(starts, goals, limit=2 * beside)
        by_path = np.split(table, np.cumsum([len(some) for some in points])[:-1])
        return [(2 - rows.min(axis=0) / beside).clip(0, 1) for rows in by_path]

    places = Places.join([goals, *(path.walk.places for path in paths)])
    sizes = [len(goals), *(len(path.walk.places) for path in paths)]
    key = ("nearness", walks, beside, step, fingerprint(sizes, places.rows, places.triangles))
    return space.ground.memory.recall(key, measure)


def _places_on(mesh: NavMesh, walk: Walk, step: float) -> Places:
    """A walk's bends, and points at most `step` apart on the floor between them."""
    starts, ends = walk.places[:-1][~walk.linked], walk.places[1:][~walk.linked]
    pieces = trace(mesh, starts, ends)
    parts = np.ceil(np.abs(ends.points - starts.points) / step - 1e-6) * pieces.clear
    lines, counted = np.nonzero(np.arange(1, parts.max(initial=0)) < parts[:, None])
    between = places_at(mesh, starts, ends, pieces, lines, (counted + 1) / parts[lines])
    return Places.join([walk.places, between])
