"""Shortest walks along a floor of triangles. Knows no teams, tags or files.

A `NavMesh` is the floor, and `locate` turns points into `Places` on it. A `Pathfinder` measures the
shortest `Walk` between places, across the floor and along `Links`. A `DistanceField` gives the walk
from some sources to every point, and `Patches` are small pieces of floor to sum such a field over.

A point in plan view is the complex number x + iy, and its height is kept beside it. A position is a
row of x, y and height. Lengths are in the map's units; on slow terrain, a walk's length is that of
a walk at full speed that takes as long.

On this L-shaped floor, the walk from one arm to the other bends at the inner corner, (4, 4):

>>> import numpy as np
>>> points = np.array([0, 8, 8 + 4j, 4 + 4j, 4 + 8j, 8j])
>>> mesh = NavMesh(points, np.zeros(6), np.array([[0, 1, 3], [1, 2, 3], [0, 3, 5], [3, 4, 5]]))
>>> start, goal = locate(mesh, np.array([8 + 1j, 1 + 8j]), np.zeros(2))
>>> walk = Pathfinder(mesh).walk(start, goal)
>>> walk.length, walk.places.points.tolist()
(10.0, [(8+1j), (4+4j), (1+8j)])

Specialised tools are imported from the four sub-packages, whose modules are private:

- `mesh` builds, cuts and measures a navmesh.
- `paths` has the visibility graph and the search under a pathfinder.
- `sight` says what can be seen from where.
- `chokepoints` finds narrow passages, and the narrowest cut round a base.
"""

from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.locating import heights_at, locate, locate_vertically, project
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh
from gamespace.navmesh.mesh.places import NOWHERE, Places, Sides
from gamespace.navmesh.mesh.tracing import trace
from gamespace.navmesh.paths.distance_field import DistanceField
from gamespace.navmesh.paths.links import NO_LINKS, LinkKind, Links
from gamespace.navmesh.paths.patches import Patches
from gamespace.navmesh.paths.pathfinder import Pathfinder, Walk

__all__ = [
    "NOWHERE",
    "NO_LINKS",
    "WALL",
    "DistanceField",
    "Lattice",
    "LinkKind",
    "Links",
    "NavMesh",
    "Patches",
    "Pathfinder",
    "Places",
    "Sides",
    "Walk",
    "heights_at",
    "locate",
    "locate_vertically",
    "project",
    "trace",
]
