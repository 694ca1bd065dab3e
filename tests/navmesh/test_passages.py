import math

import pytest

from gamespace.navmesh.chokepoints import find_passages
from tests.support.maps import box


def spike(*corners):
    return {"polygon": corners, "surface": "wall"}


def test_a_room_without_corners_has_no_necks(maps):
    assert len(find_passages(maps.load((20, 10)).case.agent().mesh, 100)) == 0


def test_a_neck_runs_from_a_tip_straight_to_the_far_wall(maps):
    mesh = maps.load((40, 10), areas=[spike((18, 0), (22, 0), (20, 7))]).case.agent().mesh
    found = find_passages(mesh, 5)
    assert found.widths == pytest.approx([3])
    assert found.middles[0] == pytest.approx([20, 8.5, 0])
    assert found.is_clear.all()
    assert len(find_passages(mesh, 2.9)) == 0


def test_a_neck_between_two_corners_is_listed_once(maps):
    mesh = maps.load((20, 20), areas=[box(0, 0, 8, 8), box(10, 11, 20, 20)]).case.agent().mesh
    assert find_passages(mesh, 5).widths == pytest.approx([math.hypot(2, 3)])


def test_a_door_has_a_neck_at_each_face_of_its_wall(maps):
    mesh = maps.load((40, 20), areas=[box(19, 0, 21, 8), box(19, 12, 21, 20)]).case.agent().mesh
    found = find_passages(mesh, 10)
    assert found.widths == pytest.approx([4, 4])
    assert sorted(found.middles[:, 0]) == pytest.approx([19, 21])


def test_a_neck_with_a_pillar_in_its_circle_is_not_clear(maps):
    areas = [spike((18, 0), (22, 0), (20, 4)), box(22, 11, 23, 13)]
    found = find_passages(maps.load((40, 20), areas=areas).case.agent().mesh, 16)
    assert found.is_clear[abs(found.widths - 16) < 1e-9].tolist() == [False]


def test_walls_that_touch_leave_no_neck(maps):
    mesh = maps.load((20, 20), areas=[box(0, 0, 10, 10), box(10, 10, 20, 20)]).case.agent().mesh
    assert len(find_passages(mesh, 100)) == 0
