import numpy as np
import pytest
import shapely
from pytest import approx

from gamespace.navmesh import NavMesh
from gamespace.navmesh.mesh import triangulate

ROOM = [(0, 0), (8, 0), (8, 6), (0, 6)]


@pytest.mark.parametrize(
    ("hole", "area"),
    [([(2, 2), (4, 2), (4, 4)], 46), ([(4, 0), (5, 2), (3, 2)], 46), ([], 48)],
    ids=["free", "touching a wall half way along", "none"],
)
def test_the_triangles_within_a_room_leave_out_its_pillar(hole, area):
    room = shapely.Polygon(ROOM, [hole] if hole else [])
    found = triangulate(shapely.get_rings(room))
    (inside,) = found.within([room])
    mesh = NavMesh(found.points, np.zeros(len(found.points)), found.triangles[inside])
    assert mesh.areas.sum() == approx(area)


def test_no_outlines_make_no_triangles():
    assert triangulate([]).within([shapely.MultiPolygon()])[0].tolist() == []
