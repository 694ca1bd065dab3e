"""A distance field over the patches, of which an edit makes only a part be worked out again.

The search for the roots is quick, so it is always done anew. Most of the time goes on propagating
their windows, and that is left out for each root whose windows are sure to be as they were:

1. A root is stale if its walk has changed, or if it had a window in a face of the mesh that has.
2. A face is disturbed if a stale root had a window in it, or if it has a new patch.
3. A root is kept if it had no window in a disturbed face.

A window ends at a wall, or where a root with a window in the same face gets sooner. So whatever
ended a kept root's windows is still there, and they hold all the floor that it can be the best for.
This holds for any two floors and sources. The less alike they are, the less is kept.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, SmallInts
from gamespace.cache import Cache
from gamespace.jit import kernel
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.patches import Patches
from gamespace.navmesh.paths.pathfinder import Pathfinder
from gamespace.navmesh.paths.roots import Roots, find_roots
from gamespace.navmesh.paths.unchanged import GONE, same_faces, same_patches
from gamespace.navmesh.paths.window_field import WindowField


class _Marks(NamedTuple):
    """What a root is known by after an edit. The cheapest root is first."""

    costs: Floats
    points: Points
    behind: Points  # which decides the wedge that it looks into
    triangles: Ints


class _Change(NamedTuple):
    """How the floor and its patches differ from those of an earlier field."""

    old_faces: Ints  # the new face of each old triangle, or GONE: see `same_faces`
    faces: Ints  # that of each new triangle
    old_patches: Ints  # the old number of each new patch, or GONE
    has_new_patch: Bools  # for each face


class PatchField:
    """The `lengths` of the walks from one place to each patch, or back, on a floor without slopes.

    They are those of a `DistanceField`, whatever the `earlier` field is. `cache` lets the fields
    from several places share the work of comparing the floors.
    """

    def __init__(
        self,
        pathfinder: Pathfinder,
        source: Places,
        patches: Patches,
        backward: bool,
        cache: Cache,
        earlier: PatchField | None,
    ) -> None:
        self._mesh, self._patches = pathfinder.split_mesh, patches
        roots, places = find_roots(pathfinder, source, None, backward), patches.places
        self._marks = _marks_of(roots)
        is_kept = np.zeros(len(roots.states), np.bool_)
        best, kept_windows = np.full(len(patches), GONE), np.empty((2, 0), np.int32)
        if earlier:
            change = cache.call(_compare, earlier._mesh, earlier._patches, self._mesh, patches)
            best, kept_windows = earlier._carried_over(change, self._marks, is_kept)
        field = WindowField(self._mesh, roots, skipped=is_kept)
        self._best: Ints = field.roots_of(places.points, places.triangles, best)
        self._windows: SmallInts = np.hstack([kept_windows, field.roots_and_triangles()])
        self.lengths = field.lengths_by(self._best, places)

    def _carried_over(
        self, change: _Change, marks: _Marks, is_kept: Bools
    ) -> tuple[Ints, SmallInts]:
        """Marks the new roots that are kept, and returns what still holds, in the new numbers.

        That is each patch's best root unless it is stale, and the windows of the kept roots.
        """
        renamed = np.full(len(self._marks.costs) + 1, GONE)  # the last entry is that of GONE
        _match(self._marks, marks, change, is_kept, renamed)
        windows, is_disturbed = np.empty_like(self._windows), change.has_new_patch.copy()
        count = _keep(self._windows, change.old_faces, is_disturbed, renamed, is_kept, windows)
        return renamed[np.append(self._best, GONE)[change.old_patches]], windows[:, :count]


def _marks_of(roots: Roots) -> _Marks:
    every, own = roots.query.vertices, roots.vertices
    costs = roots.tree.cost[roots.states]
    return _Marks(costs, every.points[own], roots.behind, every.triangles[own])


def _compare(old_mesh: NavMesh, old_patches: Patches, mesh: NavMesh, patches: Patches) -> _Change:
    old_faces, faces = same_faces(old_mesh, mesh)
    old, new = same_patches(old_patches, patches)
    holders = faces[patches.places.triangles]
    stays = old_faces[old_patches.places.triangles[old]] == holders[new]
    old_numbers, has_new_patch = np.full(len(patches), GONE), np.zeros(len(mesh), np.bool_)
    old_numbers[new[stays]] = old[stays]
    has_new_patch[holders[old_numbers == GONE]] = True
    return _Change(old_faces, faces, old_numbers, has_new_patch)


@kernel
def _match(old: _Marks, new: _Marks, change: _Change, is_matched: Bools, renamed: Ints) -> None:
    """Pairs off the old and new roots that have the same marks, by merging the two lists."""
    first = 0
    for root in range(len(old.costs)):
        while first < len(new.costs) and new.costs[first] < old.costs[root]:
            first += 1
        for other in range(first, len(new.costs)):
            if renamed[root] != GONE or new.costs[other] != old.costs[root]:
                break
            if (
                not is_matched[other]
                and new.points[other] == old.points[root]
                and new.behind[other] == old.behind[root]
                and change.faces[new.triangles[other]] == change.old_faces[old.triangles[root]]
            ):
                renamed[root], is_matched[other] = other, True


@kernel
def _keep(
    windows: SmallInts,
    faces: Ints,
    is_disturbed: Bools,
    renamed: Ints,
    is_kept: Bools,
    kept: SmallInts,
) -> int:
    """Takes the three steps above, starting from the roots that are matched.

    Stale roots become GONE in `renamed`. `windows` has a row of old roots and a row of their
    triangles. Those of the kept roots are renumbered into `kept`, and their count is returned.
    """
    roots, triangles, count = windows[0], windows[1], 0
    for at in range(len(roots)):
        if faces[triangles[at]] == GONE and renamed[roots[at]] != GONE:
            is_kept[renamed[roots[at]]], renamed[roots[at]] = False, GONE
    for at in range(len(roots)):
        if renamed[roots[at]] == GONE and faces[triangles[at]] != GONE:
            is_disturbed[faces[triangles[at]]] = True
    for at in range(len(roots)):
        if renamed[roots[at]] != GONE and is_disturbed[faces[triangles[at]]]:
            is_kept[renamed[roots[at]]] = False
    for at in range(len(roots)):
        if renamed[roots[at]] != GONE and is_kept[renamed[roots[at]]]:
            kept[0, count], kept[1, count] = renamed[roots[at]], faces[triangles[at]]
            count += 1
    return count
