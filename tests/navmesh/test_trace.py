import numpy as np
import pytest

from gamespace.navmesh.mesh import NavMesh, Places
from gamespace.navmesh.trace import trace


def place(point, triangle):
    return Places(np.array([point], np.complex128), np.zeros(1), np.array([triangle]))


@pytest.mark.parametrize("rounding", [-1e-12, 0, 1e-12])
@pytest.mark.parametrize("goal", range(4))
def test_a_line_reaches_every_triangle_that_its_end_touches(rounding, goal):
    points = np.array([0, 2, 2 + 2j, 2j, 1 + 1j])
    mesh = NavMesh(points, np.zeros(5), np.array([[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4]]))
    assert trace(mesh, place(1 + 0.2j, 0), place(1 + 1j + rounding * 1j, goal)).clear.all()
