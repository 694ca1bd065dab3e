"""The walk from the nearest of some sources to every point of the floor."""

from gamespace.arrays import Floats, Ints, Points, select
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.geodesic_field import GeodesicField
from gamespace.navmesh.paths.patches import Patches
from gamespace.navmesh.paths.pathfinder import Pathfinder
from gamespace.navmesh.paths.roots import find_roots
from gamespace.navmesh.paths.window_field import WindowField


class DistanceField:
    """The length of the shortest walk from any of `sources` to each point, or back if `backward`.

    `head_starts` gives each source a length that its walks begin with. On an L-shaped floor, the
    walk into the other arm is two steps of 5 round the inner corner:

    >>> import numpy as np
    >>> from gamespace.navmesh import NavMesh, locate
    >>> points = np.array([0, 8, 8 + 4j, 4 + 4j, 4 + 8j, 8j])
    >>> triangles = np.array([[0, 1, 3], [1, 2, 3], [0, 3, 5], [3, 4, 5]])
    >>> mesh = NavMesh(points, np.zeros(6), triangles)
    >>> places = locate(mesh, np.array([8 + 1j, 2 + 1j, 1 + 8j]), np.zeros(3))
    >>> DistanceField(Pathfinder(mesh), places[0]).lengths(places).tolist()
    [0.0, 6.0, 10.0]
    """

    def __init__(
        self,
        pathfinder: Pathfinder,
        sources: Places,
        *,
        head_starts: Floats | None = None,
        backward: bool = False,
    ) -> None:
        roots = find_roots(pathfinder, sources, head_starts, backward)
        self._field: WindowField | GeodesicField
        if (slopes := roots.query.slopes) is None:
            self._field = WindowField(pathfinder.split_mesh, roots)
        else:
            vertices = select(roots.query.vertices, roots.vertices)
            lengths = roots.tree.length[roots.states]
            self._field = GeodesicField(slopes, vertices, lengths, roots.origins)
        self._over: dict[Patches, Floats] = {}

    def lengths(self, places: Places) -> Floats:
        """The length of the walk to each place, or inf."""
        if places.sides:
            return places.sides.least(self.lengths(places.sides.places))
        return self._field.lengths(places)

    def over(self, patches: Patches) -> Floats:
        """The length of the walk to each patch. The array is cached, so do not change it."""
        if patches not in self._over:
            self._over[patches] = self.lengths(patches.places)
        return self._over[patches]

    def nearest(self, points: Points, triangles: Ints) -> Ints:
        """Which source is nearest to each point, or -1 if none reaches it."""
        return self._field.nearest(points, triangles)
