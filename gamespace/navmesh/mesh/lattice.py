"""A grid of tiles that shares the floor's symmetry, so that samples taken on it do too."""

from dataclasses import dataclass
from itertools import product
from math import comb

import numpy as np
import shapely

from gamespace.arrays import Points, as_points, as_xy
from gamespace.navmesh.mesh.navmesh import NavMesh


@dataclass(frozen=True)
class Lattice:
    """Square or triangular tiles, with a corner at `origin` and a side along `facing`."""

    origin: complex
    facing: complex
    triangular: bool

    @classmethod
    def of(cls, points: Points, triangular: bool, wish: complex = 1) -> "Lattice":
        """The lattice of the convex hull of a floor's points, which has all the floor's symmetries.

        Nothing inside the hull moves it: neither a new wall, nor the noise of a bake. It runs along
        an oblong's long axis, or a square's sides. Only a hull that is alike in more directions
        than a lattice can be, such as a disc, leaves its direction to the `wish`.
        """
        hull = _hull(points)
        # An oblong's long axis is surer than its fourth moment, which is 0 at sides of 1 to √3.
        if not triangular and abs(stretch := _moment(hull, 2)) > 0.05:
            turn = np.angle(stretch) / 2
        else:
            turn = np.angle(grain(hull, triangular, least=0.01) or wish)
        return cls(hull.centre, complex(np.exp(1j * turn).round(14)), triangular)

    def to_tiles(self, points: Points, spacing: float) -> Points:
        """Coordinates in which a square tile, or a pair of triangular ones, is a unit square."""
        turned = (points - self.origin) / (self.facing * spacing)
        if not self.triangular:
            return turned
        return np.asarray((turned.real + turned.imag * (2j - 1) / 3**0.5) * (3**0.5 / 4) ** 0.5)

    def from_tiles(self, tiles: Points, spacing: float) -> Points:
        """The inverse of `to_tiles`. A tile's area is `spacing` squared, in map units."""
        if self.triangular:
            tiles = (tiles.real + tiles.imag * (1 + 3**0.5 * 1j) / 2) / (3**0.5 / 4) ** 0.5
        return tiles * self.facing * spacing + self.origin


def grain(floor: NavMesh, triangular: bool, least: float = 0.001) -> complex | None:
    """A direction in which a lattice shares a floor's mirror lines, if its moment shows one."""
    order = 6 if triangular else 4
    moment = _moment(floor, order)  # a square's points to its corners
    return complex(np.exp(1j * np.angle(-moment) / order)) if abs(moment) >= least else None


def _hull(points: Points) -> NavMesh:
    """The convex hull of some points, as a fan of triangles."""
    hull = shapely.LineString(as_xy(points)).convex_hull
    ring = as_points(shapely.get_coordinates(shapely.normalize(hull)))[:0:-1]  # anticlockwise
    fan = np.array([[0, at, at + 1] for at in range(1, len(ring) - 1)])
    return NavMesh(ring, np.zeros(len(ring)), fan)


def _moment(mesh: NavMesh, order: int) -> complex:
    """The floor's complex moment: the mean of z ** `order`, with z measured from the centre.

    It is in units of the floor's root mean square radius. Its angle turns `order` times as fast as
    the floor does, which gives the direction of any axis of symmetry.
    """
    corners = mesh.points[mesh.triangles].T - mesh.centre
    squares = (np.abs(corners) ** 2).sum(axis=0) + np.abs(corners.sum(axis=0)) ** 2
    corners /= np.sqrt(np.average(squares / 12, weights=mesh.areas))
    # Over a triangle it is the mean of all products of so many corners.
    sums = np.zeros((order + 1, len(mesh)), np.complex128)
    sums[0] = 1
    for corner, power in product(corners, range(order)):
        sums[power + 1] += corner * sums[power]
    return complex(np.average(sums[order], weights=mesh.areas)) / comb(order + 2, 2)
