"""The rooms into which passages divide the floor.

The mesh is not cut. A skeleton of short lines, its bones, joins the middles of neighbouring
triangles, and breaks wherever it crosses a passage. The rooms are the connected groups of its
pieces and the passages' sides.
"""

import numpy as np

from gamespace.arrays import Bools, Ints, Points, components, distinct, members, starts
from gamespace.navmesh.chokepoints.passages import Passages
from gamespace.navmesh.mesh.geometry import cross, dot
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.mesh.tracing import trace


class Rooms:
    """The rooms between passages that do not cross."""

    def __init__(self, mesh: NavMesh, passages: Passages) -> None:
        self._mesh, self._passages = mesh, passages
        # Uneven weights keep the skeleton's joints off the passages, which favour middles.
        self._middles = (mesh.points[mesh.triangles] * [0.3137, 0.3541, 0.3322]).sum(axis=1)
        pieces = trace(mesh, passages.starts, passages.ends)
        # A passage that runs along an edge is traced on one side of it only.
        around = np.c_[pieces.triangles, mesh.twins.reshape(-1, 3)[pieces.triangles] // 3]
        keys = distinct((around * len(passages) + pieces.lines[:, None])[around >= 0])
        holder, self._held = np.divmod(keys, max(len(passages), 1))
        self._first_held = starts(holder, len(mesh))

        edges = np.flatnonzero(mesh.twins != WALL)
        shared = np.minimum(edges, mesh.twins[edges])
        first_joint, first_corner, first_side = len(mesh), 4 * len(mesh), 7 * len(mesh)
        # Bones run to the corners too, so that passages across a corner have a room between.
        corners = (3 * distinct(holder)[:, None] + np.arange(3)).ravel()
        triangles = np.append(edges, corners) // 3
        tips = np.append(mesh.along(shared, 0.4871).points, self._inside(mesh.along(corners, 0.0)))
        bone, passage, from_left = self._crossings(triangles, tips)
        # A bone is a chain: its middle, the near and far side of each passage in turn, its tip.
        every = np.arange(len(triangles))
        near, far = first_side + 2 * passage + ~from_left, first_side + 2 * passage + from_left
        before = np.append(triangles, far)[np.argsort(np.append(every, bone), kind="stable")]
        after = np.concatenate([near, first_joint + shared, first_corner + corners])
        after = after[np.argsort(np.append(bone, every), kind="stable")]
        labels = components(first_side + 2 * len(passages), before, after)
        labels = np.append(labels[:first_joint], labels[first_side:])
        used, labels = np.unique(labels, return_inverse=True)
        self.count = len(used)
        self.sides: Ints = labels[len(mesh) :].reshape(-1, 2)  # each passage's left and right room
        self._of_middles = labels[: len(mesh)]

    def of(self, places: Places) -> Ints:
        """The room of each place, which must be on the floor."""
        triangles = places.triangles
        line, passage, from_left = self._crossings(triangles, self._inside(places))
        last = np.diff(line, append=-1) != 0
        found: Ints = self._of_middles[triangles]
        found[line[last]] = self.sides[passage[last], from_left[last].astype(np.int64)]
        return found

    def _inside(self, places: Places) -> Points:
        """The places, moved a hair towards the middles of their triangles."""
        return np.asarray(places.points + 1e-6 * (self._middles[places.triangles] - places.points))

    def _crossings(self, triangles: Ints, heads: Points) -> tuple[Ints, Ints, Bools]:
        """Where lines from middles cross passages, in order: (line, passage, from left)."""
        line, at = members(self._first_held, triangles)
        passage, tails = self._held[at], self._middles[triangles]
        origin = self._passages.starts.points[passage]
        span = self._passages.ends.points[passage] - origin
        tail_side, head_side = cross(span, tails[line] - origin), cross(span, heads[line] - origin)
        differ = np.flatnonzero((tail_side > 0) != (head_side > 0))
        line, passage, origin, span = line[differ], passage[differ], origin[differ], span[differ]
        share = tail_side[differ] / (tail_side - head_side)[differ]
        along = dot(tails[line] + share * (heads - tails)[line] - origin, span) / dot(span, span)
        hits = np.flatnonzero((along >= 0) & (along <= 1))
        hits = hits[np.lexsort((share[hits], line[hits]))]
        return line[hits], passage[hits], tail_side[differ][hits] > 0
