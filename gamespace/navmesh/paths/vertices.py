"""The visibility graph's vertices: the points where a shortest walk may bend, start or end."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, Records, SmallInts
from gamespace.cores import in_parallel
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, norm, within
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.places import NOWHERE, Places
from gamespace.navmesh.paths.expansion import (
    WINDOW,
    Eye,
    count_shown,
    expand,
    overlap,
    vertex_shown,
)
from gamespace.progress import announce

# Radians by which a turn may miss being taut. Too much costs a little time, too little a walk.
SLACK = 1e-6

_BATCH = 256  # eyes
_PAIRS = 50_000  # that the kernel lists before it hands them over

# Of two vertices, one sees the other to the left of this direction. No map has walls along it.
_DIVIDE = complex(np.exp(0.123456789j))


class Vertices(NamedTuple):
    """Places on the floor, with the shape of the wall at those that are corners."""

    points: Points
    heights: Floats
    triangles: Ints
    inward: Points  # the unit vector that halves a corner's wall; 0 where any turn is allowed
    spread: Floats  # half the angle that the wall fills, in radians
    mesh_vertices: Ints  # the mesh vertex, or -1

    @classmethod
    def free(cls, places: Places) -> "Vertices":
        """Vertices that are no corners, so that a walk may leave them in any direction."""
        count = len(places)
        unbound = np.zeros(count, np.complex128), np.zeros(count), np.full(count, -1, np.int64)
        return cls(places.points, places.heights, places.triangles, *unbound)

    def then(self, other: "Vertices") -> "Vertices":
        """These vertices, followed by others."""
        return Vertices(*(np.concatenate(pair) for pair in zip(self, other, strict=True)))

    def only(self, keep: Bools) -> "Vertices":
        """The vertices that `keep` marks."""
        return Vertices._make(column[keep] for column in self)

    @property
    def places(self) -> Places:
        return Places(self.points, self.heights, self.triangles)


def corners(mesh: NavMesh, is_corner: Bools | None = None) -> Vertices:
    """The mesh's reflex vertices: those at which a wall juts into the floor.

    They are judged in plan view, unless `is_corner` marks them among the mesh's vertices.
    """
    before = np.roll(mesh.vectors.reshape(-1, 3), 1, axis=1).ravel()
    angles = np.abs(np.angle(-before * mesh.vectors.conj()))
    floor_angle = np.bincount(mesh.tails, angles)[mesh.tails[mesh.walls]]
    jutting = (
        floor_angle > np.pi + 2e-14 if is_corner is None else is_corner[mesh.tails[mesh.walls]]
    )
    edges, floor_angle = mesh.walls[jutting], floor_angle[jutting]
    inward = -np.exp(1j * (np.angle(mesh.vectors[edges]) + floor_angle / 2))
    # The floor winds more than once round the post of a spiral stair.
    inward[floor_angle > 2 * np.pi + SLACK] = 0
    vertices = mesh.tails[edges]
    spread = (np.pi - floor_angle / 2).clip(min=0)
    return Vertices(
        mesh.points[vertices], mesh.heights[vertices], edges // 3, inward, spread, vertices
    )


class Catalogue(NamedTuple):
    """Finds the graph's vertices from the mesh: by mesh vertex, or else by triangle."""

    at_vertex: Ints
    in_triangle: Ints  # the first vertex, or -1
    next_in_triangle: Ints


class _Scratch(NamedTuple):
    """The working memory of `_straight_walks`."""

    windows: Records
    seen_by: Ints  # for each target, the last eye that saw it
    pairs: SmallInts  # a row of eyes and a row of targets


def straight_walks(
    mesh: NavMesh, eyes: Vertices, targets: Vertices, reach: float = np.inf
) -> tuple[Ints, Ints]:
    """The pairs (eye, target) that see each other within `reach`, in the order of the eyes.

    A line that heads into a corner's wall is left out: no shortest walk goes on from there.
    """
    pairs = straight_pairs(mesh, eyes, targets, reach).astype(np.int64)
    return pairs[0], pairs[1]


def straight_pairs(
    mesh: NavMesh, eyes: Vertices, targets: Vertices | None = None, reach: float = np.inf
) -> SmallInts:
    """`straight_walks` as two rows, in half the memory.

    Without `targets`, it lists the pairs of eyes, each one way only. That takes half the time.
    """
    divide, targets = (_DIVIDE, eyes) if targets is None else (0j, targets)
    catalogue = catalogue_of(mesh, targets)
    # The kernel tests tangency by this cosine.
    eye_cosines, cosines = np.cos(eyes.spread), np.cos(targets.spread)

    def batch(first: int) -> list[SmallInts]:
        last = min(first + _BATCH, len(eyes.points))

        def attempt(room: int) -> list[SmallInts] | None:
            scratch = _Scratch(
                np.empty(room, WINDOW),
                np.full(len(targets.points), -1, np.int64),
                np.empty((2, _PAIRS + len(targets.points)), np.int32),
            )
            eye, parts = first, []
            while eye < last:
                count, eye = _straight_walks(
                    mesh.topology, eyes, eye_cosines, targets, cosines, catalogue, scratch,
                    float(reach), divide, eye, last,
                )  # fmt: skip
                if count == FULL:
                    return None
                parts.append(scratch.pairs[:, :count].copy())
            return parts

        if first:
            announce(f"Finding straight walks: {first:,} of {len(eyes.points):,}")
        return with_room(attempt, 8192 + 4 * len(mesh))

    batches = in_parallel(batch, range(0, len(eyes.points), _BATCH))
    return np.concatenate([np.empty((2, 0), np.int32), *chain.from_iterable(batches)], axis=1)


def catalogue_of(mesh: NavMesh, vertices: Vertices) -> Catalogue:
    """Indexes some vertices by where they are on the mesh."""
    sizes = len(mesh.points), len(mesh), len(vertices.points)
    catalogue = Catalogue(*(np.full(size, -1, np.int64) for size in sizes))
    _fill_catalogue(vertices.mesh_vertices, vertices.triangles, catalogue)
    return catalogue


@kernel
def _fill_catalogue(mesh_vertices: Ints, triangles: Ints, catalogue: Catalogue) -> None:
    """Fills a catalogue. Each triangle's vertices form a linked list, in rising order."""
    for vertex in range(len(mesh_vertices) - 1, -1, -1):
        if mesh_vertices[vertex] >= 0:
            catalogue.at_vertex[mesh_vertices[vertex]] = vertex
        elif triangles[vertex] != NOWHERE:
            catalogue.next_in_triangle[vertex] = catalogue.in_triangle[triangles[vertex]]
            catalogue.in_triangle[triangles[vertex]] = vertex


@helper
def bearing(line: complex, inward: complex) -> float:
    """A line's direction at a corner. It rises from -2 to 2, anticlockwise from wall to wall."""
    turn: float = 1 + dot(line, inward) / max(norm(line), 1e-300)
    return turn if cross(line, inward) > 0 else -turn


@helper
def _grazes(line: complex, inward: complex, cosine: float, eps: float) -> bool:
    """Whether a line through a vertex stays out of its wall on both sides."""
    return bool(abs(dot(line, inward)) <= norm(line) * (cosine + SLACK) + 4 * NEAR * eps)


@kernel
def _straight_walks(
    mesh: Topology,
    eyes: Vertices,
    eye_cosines: Floats,
    targets: Vertices,
    cosines: Floats,
    catalogue: Catalogue,
    scratch: _Scratch,
    reach: float,
    divide: complex,
    first: int,
    last: int,
) -> tuple[int, int]:
    """Expands from each eye from `first` to `last`, and lists the targets in its windows.

    No pair is listed twice. Unless `divide` is 0, eyes look only to the left of it. The work stops
    early at `_PAIRS` pairs. Returns their count, or FULL, and the eye to go on with.
    """
    (windows, seen_by, pairs), (at_vertex, in_triangle, next_in_triangle) = scratch, catalogue
    far = mesh.eps * 1e12  # a ray's tolerance is right if it is as long as the map
    count, eye = 0, first
    while eye < last and 0 <= count < _PAIRS:
        point, inward = eyes.points[eye], eyes.inward[eye]
        # A corner need only look along the two opposite wedges that graze its wall.
        is_narrow = inward != 0 and eyes.spread[eye] > 0.01
        angle = eyes.spread[eye] - 8 * SLACK
        turn = complex(np.cos(angle), np.sin(angle)) * far
        for _ in range(0 if eyes.triangles[eye] == NOWHERE else 1 + is_narrow):
            right, left, turn = divide * far, -divide * far, -turn
            if is_narrow:
                right, left = overlap(inward * turn, -inward * turn.conjugate(), right, left)
                if right == 0:
                    continue
            view = Eye(point, eyes.triangles[eye], right, left, reach, 0.0)
            seen = expand(mesh, view, None, windows)
            if seen == FULL:
                count = FULL
                break
            for at in range(seen):
                window = windows[at]
                # The candidates: the triangle's vertices not met before, then the vertices in it.
                shown, loose = count_shown(window), in_triangle[window["triangle"]]
                while shown or loose >= 0:
                    if shown:
                        shown -= 1
                        target = at_vertex[vertex_shown(mesh, window, shown)]
                    else:
                        target, loose = loose, next_in_triangle[loose]
                    if target < 0:
                        continue
                    line = targets.points[target] - point
                    if (
                        within(line, window["right"], window["left"], mesh.eps)
                        and _grazes(line, targets.inward[target], cosines[target], mesh.eps)
                        and _grazes(line, inward, eye_cosines[eye], mesh.eps)
                        and norm(line) <= reach
                        and seen_by[target] != eye
                        and (divide == 0 or (cross(divide, line), target) > (0.0, eye))
                    ):
                        seen_by[target] = eye
                        pairs[0, count], pairs[1, count] = eye, target
                        count += 1
        eye += 1
    return count, eye
