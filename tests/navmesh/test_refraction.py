from math import hypot, sqrt

import numpy as np
import pytest
from pytest import approx

from tests.support.fast_marching import travel_times
from tests.support.grounds import painted, pixels_on, terrain
from tests.support.maps import box


def with_ground(maps, speed, *boxes, size=(100, 100), **tables):
    areas = [box(*sides, "ground") for sides in boxes]
    return maps.load(size, surfaces={"ground": {"speed": speed}}, areas=areas, **tables)


def test_a_walk_bends_where_snells_law_holds(maps):
    # Through (50, 50) the sines are 4/5 and 3/5, in the ratio of the speeds. Both legs are 50.
    space = with_ground(maps, 0.75, (0, 50, 100, 100))
    assert space.distance((10, 20), (80, 90)) == approx(50 + 50 / 0.75)
    assert space.distance((80, 90), (10, 20)) == approx(50 + 50 / 0.75)
    assert np.array(space.route((10, 20), (80, 90)).points)[1] == approx([50, 50], abs=1e-3)


@pytest.mark.parametrize("width", [0.04, 4, 40])
def test_a_strip_is_crossed_more_squarely_than_the_floor(maps, width):
    # The same sines: 30 down and 40 along on the floor, and 4 down for 3 along in the strip.
    space = with_ground(maps, 0.75, (0, 30, 100, 30 + width))
    goal = (50 + 0.75 * width, 40 + width)
    assert space.distance((10, 10), goal) == approx(50 + 1.25 * width / 0.75, rel=1e-3)


def test_a_road_is_joined_and_left_at_the_critical_angle(maps):
    # At 30 degrees from square: 80 along at speed 2, and each 10 to the road costs 10 cos 30.
    space = with_ground(maps, 2, (0, 50, 100, 53))
    assert space.distance((10, 40), (90, 40)) == approx(40 + 10 * sqrt(3), rel=1e-4)


def test_a_walk_goes_round_deep_mud_along_its_edge(maps):
    space = with_ground(maps, 0.1, (40, 30, 60, 70))
    assert space.distance((10, 50), (90, 50)) == approx(2 * hypot(30, 20) + 20)


def test_a_walk_along_the_edge_of_mud_is_at_full_speed(maps):
    space = with_ground(maps, 0.1, (0, 50, 100, 100))
    assert space.distance((10.1, 50), (20.2, 50)) == approx(10.1)
    assert space.distance((10.1, 50), (10.1, 51)) == approx(10)


def test_a_short_step_over_a_border_on_a_big_map_is_not_led_astray(maps):
    space = with_ground(maps, 0.75, (0, 500, 1000, 1000), size=(1000, 1000))
    for x in (100, 101.3, 333.3):
        assert space.distance((x, 499.7), (x + 0.7, 500.4)) == approx(0.5 + 0.5 / 0.75, rel=0.01)


@pytest.mark.parametrize("others", [(0.1, 0.1), (0.1, 0.2), (0.1, 0)])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_walk_goes_between_two_floors_that_touch_at_a_corner(maps, others, mirrored):
    speeds = np.kron([[1, others[0]], [others[1], 1]], np.ones((10, 10)))
    ends = [(13, 6), (6, 13)] if mirrored else [(7, 6), (14, 13)]
    assert painted(maps, speeds[:, :: -1 if mirrored else 1]).distance(*ends) == approx(10)


def test_a_floor_of_one_speed_scales_every_walk(maps):
    space = with_ground(maps, 0.5, (0, 0, 100, 100))
    assert space.distance((10, 10), (40, 50)) == approx(100)


def test_the_radius_does_not_widen_slow_ground(maps):
    space = with_ground(maps, 0.5, (40, 0, 60, 100), movement={"walk": {"radius": 3}})
    assert space.distance((10, 50), (90, 50)) == approx(60 + 20 / 0.5)


def test_fast_marching_itself_gives_the_hand_worked_walk():
    speeds = np.ones((100, 100))
    speeds[50:] = 0.75
    # The ends are half a pixel on from those of the first test: 0.5 * 3/5 nearer and 0.5 * 4/5
    # farther, and the sideways shifts cancel.
    expected = 50 - 0.3 + (50 + 0.4) / 0.75
    assert travel_times(speeds, (10, 20), [(80, 90)], 3, 5)[0] == approx(expected, rel=0.002)


@pytest.mark.parametrize("seed", [1, 3])
@pytest.mark.parametrize("kind", ["blobs", "strips", "roads", "everything"])
def test_walks_on_painted_ground_agree_with_fast_marching(maps, kind, seed):
    speeds = terrain(kind, seed)
    start, *goals = pixels_on(speeds, seed, 60)
    found = painted(maps, speeds).distances(sources=[start + 0.5], targets=np.add(goals, 0.5))[0]
    assert found == approx(travel_times(speeds, start, goals), rel=0.01)


def test_so_do_walks_over_thousands_of_pixel_steps_of_border(maps):
    speeds = terrain("everything", 0, (200, 200))
    start, *goals = pixels_on(speeds, 0, 200)
    found = painted(maps, speeds).distances(sources=[start + 0.5], targets=np.add(goals, 0.5))[0]
    assert found == approx(travel_times(speeds, start, goals, 3, 7), rel=0.01)


def test_a_border_of_very_fine_steps_bends_walks_as_a_smooth_one_does(maps):
    # The first test, turned by 45 degrees and 10 times the size.
    y, x = np.indices((1500, 1500))
    space = painted(maps, np.where(x + y >= 1500, 0.75, 1))
    ends = 750.25 * (1 + 1j) + np.array([-400 - 300j, 300 + 400j]) * (1 - 1j) / sqrt(2)
    assert space.distance(*np.c_[ends.real, ends.imag]) == approx(500 + 500 / 0.75, rel=0.002)
