"""A hall, a ramp at its end, and a gallery that leads back above it."""

import math

import numpy as np
import pytest

from gamespace.arrays import as_points
from gamespace.graph.cells import Cells
from gamespace.graph.routes import Routes
from gamespace.navmesh import DistanceField, Lattice, NavMesh, Patches, Pathfinder, locate

# The ramp rises by 3 from x = 10 to 14, in the lane y = 0..2. The gallery is in the lane y = 2..4,
# where the hall runs on beneath it.
QUADS = [
    [(0, 0, 0), (10, 0, 0), (10, 2, 0), (0, 2, 0)],
    [(0, 2, 0), (10, 2, 0), (10, 4, 0), (0, 4, 0)],
    [(10, 0, 0), (14, 0, 3), (14, 2, 3), (10, 2, 0)],
    [(14, 0, 3), (16, 0, 3), (16, 2, 3), (14, 2, 3)],
    [(14, 2, 3), (16, 2, 3), (16, 4, 3), (14, 4, 3)],
    [(0, 2, 3), (14, 2, 3), (14, 4, 3), (0, 4, 3)],
]


@pytest.fixture(scope="module")
def mesh():
    rows, quads = np.unique(np.reshape(QUADS, (-1, 3)).astype(float), axis=0, return_inverse=True)
    triangles = quads.reshape(-1, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return NavMesh(as_points(rows), rows[:, 2].copy(), triangles)


def at(mesh, *rows):
    return locate(mesh, as_points(rows), np.array(rows, dtype=float)[:, 2].copy())


def test_a_point_lands_on_the_floor_at_its_height(mesh):
    places = at(mesh, (5, 3, 0), (5, 3, 3), (12, 1, 1.5), (5, 1, 3))
    assert places.found.tolist() == [True, True, True, False]
    assert places.heights[:3] == pytest.approx([0, 3, 1.5])
    assert places.triangles[0] != places.triangles[1]


def test_a_walk_is_measured_up_the_slope(mesh):
    # 8 on the flat, a 3-4-5 ramp, and 1 on the landing.
    table = Pathfinder(mesh).distances(at(mesh, (2, 1, 0), (15, 1, 3)))
    assert table == pytest.approx(np.array([[0, 14], [14, 0]]))


def test_the_way_to_the_floor_overhead_is_by_the_ramp(mesh):
    # To the ramp's foot (10, 2), up its edge, and back from its top (14, 2).
    walk = Pathfinder(mesh).walk(at(mesh, (5, 3, 0)), at(mesh, (5, 3, 3)))
    assert walk.length == pytest.approx(math.hypot(5, 1) + 5 + math.hypot(9, 1))
    assert walk.places.positions.tolist() == [[5, 3, 0], [10, 2, 0], [14, 2, 3], [5, 3, 3]]


def test_a_field_tells_the_floors_apart(mesh):
    lengths = DistanceField(Pathfinder(mesh), at(mesh, (5, 3, 0))).lengths(
        at(mesh, (2, 3, 0), (2, 3, 3))
    )
    assert lengths == pytest.approx([3, math.hypot(5, 1) + 5 + math.hypot(12, 1)])


def test_a_field_measures_a_straight_step_over_the_slope(mesh):
    # The same 8 + 5 + 1 as the walk.
    lengths = DistanceField(Pathfinder(mesh), at(mesh, (2, 1, 0))).lengths(at(mesh, (15, 1, 3)))
    assert lengths == pytest.approx([14])


def test_a_cell_does_not_reach_through_the_ceiling(mesh):
    cells = Cells(Pathfinder(mesh), at(mesh, (1, 3, 0), (9, 3, 3)))
    probes = at(mesh, (9, 3, 0), (1, 3, 3))
    assert cells.at(probes).tolist() == [0, 1]
    assert cells.cut.labels[cells.cut.carry(probes).triangles].tolist() == [0, 1]


def test_a_route_climbs_through_the_cell_on_the_landing(mesh):
    centres = at(mesh, (5, 3, 0), (15, 1, 3), (5, 3, 3))
    routes = Routes(Cells(Pathfinder(mesh), centres), Pathfinder(mesh), centres, [0], [2])
    passed, walk = routes.between_nodes(0, 2)
    exact = pytest.approx(math.hypot(5, 1) + 5 + math.hypot(9, 1))
    assert (passed, walk.length, routes.tables.search(0, 2).length) == ([0, 1, 2], exact, exact)
    assert np.argwhere(np.triu(routes.neighbours)).tolist() == [[0, 1], [1, 2]]


def test_patches_cover_each_floor(mesh):
    patches = Patches(mesh, Lattice(0j, 1 + 0j, triangular=False), 1.0)
    heights = patches.places.heights
    # The hall is 10 x 4; the landing 2 x 4 and the gallery 14 x 2.
    assert patches.areas[heights < 1e-9].sum() == pytest.approx(40)
    assert patches.areas[heights > 3 - 1e-9].sum() == pytest.approx(36)
