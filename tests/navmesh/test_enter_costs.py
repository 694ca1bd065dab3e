import numpy as np
import pytest

from gamespace.navmesh import NavMesh, Pathfinder, locate
from gamespace.navmesh.mesh import FREE, EnterCosts, cut_along

# Four squares of side 1 in a row. The second is free, and the others cost 5, 2 and 2 to enter.
POINTS = (np.arange(5)[:, None] + [0, 1j]).ravel()
TRIANGLES = np.concatenate([np.array([[0, 2, 3], [0, 3, 1]]) + 2 * at for at in range(4)])
TOLLS = EnterCosts(np.repeat([0, FREE, 1, 2], 2), np.repeat([5.0, 0, 2, 2], 2))
BEYOND_THE_FIRST = np.arange(8) >= 2


@pytest.mark.parametrize(
    "changed",
    [
        lambda mesh: mesh,
        lambda mesh: mesh.only(BEYOND_THE_FIRST),
        lambda mesh: mesh.apart(BEYOND_THE_FIRST * 1),
        lambda mesh: mesh.part(BEYOND_THE_FIRST, np.ones(8)),
        lambda mesh: cut_along(mesh, np.array([[0.3j, 4 + 0.3j]]))[0],
    ],
    ids=["whole", "only", "apart", "part", "cut"],
)
def test_tolls_are_paid_on_every_mesh_that_is_made_from_theirs(changed):
    mesh = changed(NavMesh(POINTS, np.zeros(10), TRIANGLES, enter_costs=TOLLS))
    ends = locate(mesh, np.array([1.5 + 0.6j, 3.5 + 0.6j]), np.zeros(2))
    # The walk is 2 long. Eastward it enters two tolled squares, and westward one.
    assert Pathfinder(mesh).distances(ends) == pytest.approx(np.array([[0, 6], [4, 0]]))
