"""Chokepoints: the passages between two parts of the floor that are each clearly wider."""

import numpy as np

from gamespace.arrays import Floats, Ints, components
from gamespace.navmesh.chokepoints.passages import Passages, find_passages
from gamespace.navmesh.chokepoints.rooms import Rooms
from gamespace.navmesh.chokepoints.uncrossing import uncrossed
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.walls import wall_points
from gamespace.navmesh.paths.patches import Patches

WIDER = 1.3  # how many times a chokepoint's width the floor on each side must be
LEAST_ROOM = 0.02  # of the floor's diagonal; anything smaller is a notch in a wall


def find_chokepoints(patches: Patches, lattice: Lattice, inset: float) -> tuple[Floats, Floats]:
    """The two end positions of each chokepoint, and its width from wall to wall.

    The patches' mesh ends `inset` short of each wall. Here a spike leaves a gap of 1 between two
    wider halves of a room:

    >>> points = np.array([0, 8, 8 + 4j, 4 + 1j, 4j])
    >>> mesh = NavMesh(points, np.zeros(5), np.array([[0, 1, 3], [1, 2, 3], [0, 3, 4]]))
    >>> lattice = Lattice(origin=0j, facing=1, triangular=False)
    >>> ends, widths = find_chokepoints(Patches(mesh, lattice, 0.25), lattice, inset=0)
    >>> ends.tolist(), widths.tolist()
    ([[[4.0, 1.0, 0.0], [4.0, 0.0, 0.0]]], [1.0])
    """
    mesh = patches.mesh.without_scenery
    spans = find_passages(mesh, mesh.diagonal / 2)
    spans = uncrossed(mesh, spans[spans.is_clear], patches.mesh.centre)
    if not len(spans):
        return np.empty((0, 2, 3)), np.empty(0)
    kept, corridors = ranked(spans, Rooms(mesh, spans), patches, lattice, inset)
    found = [_middle(spans[corridors == corridor]) for corridor in np.unique(corridors[kept])]
    ends = np.array(found).reshape(-1, 2, 3)
    widths = np.linalg.norm((ends[:, 1] - ends[:, 0])[:, :2], axis=1) + 2 * inset
    return widened(ends, inset), widths


def ranked(
    spans: Passages, parts: Rooms, patches: Patches, lattice: Lattice, inset: float
) -> tuple[Ints, Ints]:
    """Of the passages between some rooms: the indices of the chokepoints, and each one's corridor.

    The passages across one corridor are all as narrow, and only one of them is a chokepoint.
    """
    mesh = patches.mesh.without_scenery
    widths = spans.widths + 2 * inset
    sizes = np.zeros(parts.count)  # the widest circle that fits in each room
    np.maximum.at(sizes, parts.of(patches.places), 2 * (_clearance(mesh, lattice, patches) + inset))
    np.maximum.at(sizes, parts.sides, widths[:, None])

    kept = _between_wide_parts(parts.sides, widths, sizes.copy(), LEAST_ROOM * mesh.diagonal)
    return kept, _corridors(parts.sides, widths, sizes)


def widened(ends: Floats, inset: float) -> Floats:
    """Lines made longer by `inset` at both ends, so that they reach the real walls."""
    along = ends[:, 1] - ends[:, 0]
    along *= inset / np.linalg.norm(along[:, :2], axis=1, keepdims=True)
    return ends + np.stack([-along, along], axis=1)


def _clearance(mesh: NavMesh, lattice: Lattice, patches: Patches) -> Floats:
    """The distance from the middle of each patch to the nearest wall."""
    from scipy.spatial import KDTree  # slow to import

    walls = mesh.along(*wall_points(mesh, lattice, patches.spacing / 2)).positions
    walls = np.r_[walls, mesh.along(mesh.walls, 0.0).positions]
    return np.asarray(KDTree(walls).query(patches.places.positions)[0])


def _between_wide_parts(sides: Ints, widths: Floats, sizes: Floats, least: float) -> Ints:
    """The passages that have a clearly wider part of the floor, at least `least`, on each side.

    Going from the widest passage down, each that fails this test merges the rooms on its sides.
    `sizes` holds the width of each room, and is overwritten with those of the merged parts.
    """
    from scipy.cluster.hierarchy import DisjointSet  # slow to import

    parts, rooms, kept = DisjointSet(range(len(sizes))), sides.tolist(), []
    for passage in np.argsort(-widths).tolist():
        left, right = (parts[room] for room in rooms[passage])
        if min(sizes[left], sizes[right]) >= max(WIDER * widths[passage], least):
            kept.append(passage)
        else:
            parts.merge(left, right)
            sizes[parts[left]] = max(sizes[left], sizes[right])
    # A gap between a pillar and a wall leads back into the same room.
    return np.array([one for one in kept if not parts.connected(*rooms[one])], dtype=np.int64)


def _corridors(sides: Ints, widths: Floats, sizes: Floats) -> Ints:
    """Groups passages of one width that have nothing much wider between them."""
    passage, side = np.nonzero(sizes[sides] < WIDER * widths[:, None])
    keys = np.c_[sides[passage, side], np.round(np.log(widths[passage]) * 1e5 + 0.123)]
    joint = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    return components(len(widths) + len(passage), passage, len(widths) + joint)[: len(widths)]


def _middle(corridor: Passages) -> Floats:
    """The line across the middle of a straight corridor, or else the passage nearest its middle."""
    ends = corridor.lines
    along = ends[:, 1] - ends[:, 0]
    centre = corridor.middles.mean(axis=0)
    offsets = corridor.middles - centre
    size = along[0] @ along[0]
    is_parallel = np.abs(along @ along[0]) > size * (1 - 1e-6)
    if is_parallel.all() and np.abs(offsets @ along[0]).max() < size * 1e-6:
        return np.array([centre - along[0] / 2, centre + along[0] / 2])
    return np.asarray(ends[np.linalg.norm(offsets, axis=1).argmin()])
