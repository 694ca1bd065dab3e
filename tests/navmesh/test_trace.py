import numpy as np
import pytest

from gamespace.navmesh import NavMesh, Places, trace
from gamespace.navmesh.mesh import surface_lengths


def place(point, triangle):
    return Places(np.array([point], np.complex128), np.zeros(1), np.array([triangle]))


@pytest.mark.parametrize("rounding", [-1e-12, 0, 1e-12])
@pytest.mark.parametrize("goal", range(4))
def test_a_line_reaches_every_triangle_that_its_end_touches(rounding, goal):
    points = np.array([0, 2, 2 + 2j, 2j, 1 + 1j])
    mesh = NavMesh(points, np.zeros(5), np.array([[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]))
    assert trace(mesh, place(1 + 0.2j, 0), place(1 + 1j + rounding * 1j, goal)).clear.all()


def test_a_line_over_a_roof_is_measured_up_one_side_and_down_the_other():
    points = np.array([0, 8, 8 + 8j, 8j, 4 + 4j])
    triangles = np.array([[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]])
    mesh = NavMesh(points, np.array([0, 0, 0, 0, 3.0]), triangles)
    starts = Places.join([place(4j, 3), place(2j, 3)])
    ends = Places.join([place(8 + 4j, 1), place(8 + 2j, 1)])
    # Each slope rises 3 in 4. The second line climbs half of one, is level for 4, and descends.
    assert surface_lengths(mesh, starts, ends) == pytest.approx([5 + 5, 2.5 + 4 + 2.5])


@pytest.mark.parametrize("offset", np.geomspace(1e-11, 1e-7, 25))
def test_a_line_crosses_an_edge_that_runs_almost_along_it(offset):
    mesh = NavMesh(np.array([0, 4, 4 + 4j, 4j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    start, end = 1 + 1j + offset, 3.9 + 3.9j - 0.1 * offset
    assert trace(mesh, place(start, 0), place(end, 1)).clear.all()
