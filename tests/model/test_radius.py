"""Agents with a radius, and points that must move to the floor."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gamespace import MapError
from tests.support.maps import box, node
from tests.support.random_maps import FRAMES, RandomMap, seeds

DOOR = [box(19, 0, 21, 8), box(19, 12, 21, 20)]  # 4 wide


def wide(radius):
    return {"walk": {"radius": radius}}


@pytest.mark.parametrize(("radius", "walk"), [(1.9, 30), (2, 30), (2.001, math.inf)])
def test_an_agent_fits_a_door_that_is_at_least_as_wide(maps, radius, walk):
    space = maps.load((40, 20), areas=DOOR, movement=wide(radius))
    assert space.distance((5, 10), (35, 10)) == pytest.approx(walk)


@pytest.mark.parametrize(("radius", "fits"), [(2.49, True), (2.5, True), (2.52, False)])
def test_an_agent_fits_a_slanting_gap_that_is_at_least_as_wide(maps, radius, fits):
    # The corners are 5 apart.
    areas = [box(0, 0, 18, 18), box(21, 22, 40, 40)]
    space = maps.load((40, 40), areas=areas, movement=wide(radius))
    assert (space.distance((30, 10), (10, 30)) < math.inf) == fits


def test_a_wide_agent_swings_round_a_walls_end(maps):
    space = maps.load((40, 40), areas=[box(18, 0, 22, 20)], movement=wide(3))
    # Down 10, a quarter circle, across 4, a quarter circle, and up 10.
    assert space.distance((15, 10), (25, 10)) == pytest.approx(24 + 3 * math.pi, rel=1e-3)


def test_the_floor_shrinks_by_the_radius(maps):
    space = maps.load((40, 30), areas=[box(15, 10, 25, 20)], movement=wide(2))
    # 36 x 26, less the pillar with its four strips and four quarter circles.
    area = 36 * 26 - (100 + 4 * 20 + 4 * math.pi)
    assert space.case.agent().mesh.areas.sum() == pytest.approx(area, abs=0.1)


def test_a_shut_gate_keeps_a_wide_agent_off_like_a_wall(maps):
    space = maps.load(
        (40, 40),
        areas=[box(18, 0, 22, 20, "gate")],
        surfaces={"gate": {"teams": ["blue"]}},
        movement=wide(3),
    )
    assert space.distance((15, 10), (25, 10), "blue") == pytest.approx(10)
    assert space.distance((15, 10), (25, 10)) == pytest.approx(24 + 3 * math.pi, rel=1e-3)


def test_a_point_in_a_wall_snaps_to_the_nearest_floor(maps):
    space = maps.load((80, 60), areas=[box(40, 0, 80, 60)], snap=2)
    assert space.distance((10, 30), (41.9, 30)) == pytest.approx(30)
    assert space.distance((10, 30), (-1, 30)) == pytest.approx(10)
    with pytest.raises(MapError, match=r"inside a wall; the nearest floor is at \[40, 30\]"):
        space.distance((10, 30), (42.1, 30))


def test_snapping_reaches_a_fiftieth_of_the_diagonal(maps):
    space = maps.load((80, 60))
    assert space.distance((10, 30), (81.99, 30)) == pytest.approx(70)
    with pytest.raises(MapError, match="outside the image"):
        space.distance((10, 30), (82.01, 30))


def test_a_node_in_a_corner_steps_out_by_the_radius(maps):
    space = maps.load((40, 40), movement=wide(5), nodes={"a": node(0, 0), "b": node(35, 5)})
    assert space.distance("a", "b") == pytest.approx(30, abs=1e-4)


def test_a_node_in_a_slit_does_not_step_through_the_wall(maps):
    areas = [box(1, 0, 1.5, 40)]
    space = maps.load((40, 40), areas=areas, movement=wide(2), snap=10, nodes={"a": node(0.9, 20)})
    assert space.distance("a", (30, 20)) == math.inf


def test_an_agent_too_wide_for_the_map_goes_nowhere(maps):
    space = maps.load((10, 10), movement=wide(6), nodes={"a": node(2, 2), "b": node(8, 8)})
    assert space.distance("a", "b") == math.inf
    assert not space.route("a", "b")
    assert not space.nodes["a"].lookup("b", "b")
    assert space.nodes["a"].neighbours == []
    assert space.traffic() == {"a": 0, "b": 0}


@pytest.mark.parametrize("seed", seeds(10))
def test_a_wide_agent_keeps_its_distance_and_walks_the_same_both_ways(maps, seed):
    bounds = ["plain", "tiny", "huge", "far_off"][seed % 4]
    drawn = RandomMap(seed, slants=seed % 3, gates=True, bounds=bounds)
    unit = FRAMES[bounds][0][0]
    radius = drawn.random.choice([0.3, 0.5, 1, 2**0.5])
    space = drawn.load(maps, movement=wide(radius * unit))
    table, walls = space.distances("red"), drawn.walls["red"]
    assert_allclose(table, table.T, rtol=1e-9)
    corners, sides = walls.corners[walls.is_side], walls.sides[walls.is_side]
    for start, goal in np.argwhere(np.triu(table < np.inf, 1)):
        route = space.route(drawn.names[start], drawn.names[goal], "red")
        assert table[start, goal] * (1 - 1e-7) <= route.length <= table[start, goal] * 1.03
        points = (np.array(route.points) - drawn.origin) / drawn.scale
        offsets = np.linspace(points[:-1], points[1:], 9).reshape(-1, 1, 2) - corners
        share = ((offsets * sides).sum(axis=2) / (sides**2).sum(axis=1)).clip(0, 1)
        # A circle is drawn as a polygon, whose sides cut 1% inside it at most.
        assert (np.linalg.norm(offsets - share[..., None] * sides, axis=2) > 0.985 * radius).all()
