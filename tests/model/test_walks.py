"""Walks worked by hand."""

import math

import pytest

from tests.support.maps import box, node


def wall(*corners):
    return {"polygon": corners, "surface": "wall"}


def test_a_walk_grazes_a_row_of_corners(maps):
    space = maps.load(".#..  ..#.  ...#  ....")
    assert space.distance((0, 0), (4, 4)) == pytest.approx(4 * math.sqrt(2))


def test_walls_that_touch_at_a_corner_are_closed(maps):
    assert maps.load(".# #.").distance((0.5, 0.5), (1.5, 1.5)) == math.inf


def test_a_point_where_walls_touch_is_on_one_side_only(maps):
    space = maps.load(".# #.", nodes={"a": node(0, 0), "b": node(1, 1), "c": node(2, 2)})
    assert sorted(space.distances()[1]) == pytest.approx([0, math.sqrt(2), math.inf])
    assert not space.route("a", "c")


def test_a_slanting_corridor_can_be_painted_into_a_wall(maps):
    corridor = {"polygon": [[5, 0], [15, 8], [15, 10], [5, 2]], "surface": "floor"}
    space = maps.load((20, 10), areas=[box(5, 0, 15, 10), corridor])
    # By the corners (5, 2) and (15, 8).
    assert space.distance((2, 6), (18, 4)) == pytest.approx(5 + math.hypot(10, 6) + 5)


def test_a_tip_on_a_slanting_wall_is_closed(maps):
    # The tip (3, 1) is on the slope from (0, 0) to (9, 3), which a third wall cuts at a fraction.
    areas = [wall((0, 0), (9, 3), (9, 0)), box(7, 0, 9, 9), wall((3, 1), (4, 9), (2, 9))]
    assert maps.load((9, 9), areas=areas).distance((1, 5), (5, 5)) == math.inf


def test_a_link_counts_its_straight_line_unless_it_has_a_length(maps):
    ends = {"from": [8, 5], "to": [12, 5]}
    for link, walk in ((ends, 16), (ends | {"length": 1}, 13), (ends | {"length": 50}, 62)):
        space = maps.load((20, 10), areas=[box(9, 0, 11, 10)], links=[link])
        assert space.distance((2, 5), (18, 5)) == pytest.approx(walk)


def test_a_link_serves_only_its_direction_team_and_profile(maps):
    link = {"from": [8, 5], "to": [12, 5], "one_way": True, "teams": ["blue"], "movement": ["fly"]}
    space = maps.load(
        (20, 10), areas=[box(9, 0, 11, 10)], links=[link], movement={"walk": {}, "fly": {}}
    )
    assert space.distance((2, 5), (18, 5), "blue", "fly") == pytest.approx(16)
    assert space.distance((18, 5), (2, 5), "blue", "fly") == math.inf
    assert space.distance((2, 5), (18, 5), None, "fly") == math.inf
    assert space.distance((2, 5), (18, 5), "blue", "walk") == math.inf
