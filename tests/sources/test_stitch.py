"""Engines' navmeshes, whose faces come loose."""

from itertools import pairwise
from math import hypot, inf

import numpy as np
import pytest
from pytest import approx

from tests.support.levels import flipped, joined, quad, tile, turned

LEFT, RIGHT = tile(0, 0, 10, 10), tile(10, 0, 20, 10)
WEST, EAST = [1, 0, 1], [19, 0, 9]
TURNS = pytest.mark.parametrize("turn", [0, 31])


@TURNS
@pytest.mark.parametrize(
    "right",
    [
        pytest.param([RIGHT], id="repeated vertices"),
        pytest.param([tile(10, 0, 20, 3), tile(10, 3, 20, 4), tile(10, 4, 20, 10)], id="T"),
        pytest.param([tile(10, 3, 20, 13)], id="staggered"),
        pytest.param([tile(10.0005, 0, 20, 10)], id="gap"),
        pytest.param([tile(9.9995, 0, 20, 10)], id="overlap"),
        pytest.param([tile(10.0005, 0, 20, 3), tile(10.0005, 3.0005, 20, 10)], id="gap and T"),
        pytest.param([tile(10.0005, 0, 20, 10, 0.05)], id="uneven"),
        pytest.param([flipped(RIGHT)], id="flipped"),
        pytest.param([RIGHT, RIGHT, flipped(RIGHT)], id="doubled"),
        pytest.param([RIGHT, tile(10, 0, 10, 10), np.full((1, 3, 3), 5.0)], id="zero-area"),
    ],
)
def test_loose_faces_are_joined(levels, right, turn):
    space = levels.navmesh(turned(joined(LEFT, *right), turn))
    assert space.distance(*turned([WEST, EAST], turn)) == approx(hypot(18, 8), rel=1e-4)


@TURNS
@pytest.mark.parametrize("step", [0.05, 0.1, 0.2])
def test_a_seam_joins_where_one_tile_has_a_vertex_a_voxel_higher(levels, step, turn):
    right = joined(tile(10, 0, 20, 5), tile(10, 5, 20, 10))
    right[(right == [10, 0, 5]).all(axis=2)] += [0, step, 0]
    space = levels.navmesh(turned(joined(LEFT, right), turn))
    assert space.distance(*turned([WEST, EAST], turn)) == approx(hypot(18, 8), rel=1e-3)


@TURNS
@pytest.mark.parametrize(
    "right",
    [
        pytest.param([tile(5, 0, 20, 10, 3)], id="above"),
        pytest.param([tile(5, 2, 20, 12, 0.001)], id="overlapping at one height"),
        pytest.param([tile(10, 0, 20, 10, 1)], id="a ledge"),
        pytest.param(
            [tile(10, 0, 20, 10, 1), quad([10, 0, 0], [10, 0, 10], [10, 1, 10], [10, 1, 0])],
            id="a ledge with its wall",
        ),
        pytest.param([quad([10, 0, 0], [10, 4, 10], [20, 4, 10], [20, 0, 0])], id="a ramp's side"),
        pytest.param([tile(10.05, 0, 20, 10)], id="a thin wall"),
        pytest.param([tile(10, 10, 20, 20)], id="corner to corner"),
    ],
)
def test_floors_that_share_no_edge_stay_apart(levels, right, turn):
    space = levels.navmesh(turned(joined(LEFT, *right), turn))
    assert space.distance(*turned([WEST, right[0][1].mean(axis=0)], turn)) == inf


def test_weld_closes_a_wider_gap(levels):
    space = levels.navmesh(joined(LEFT, tile(10.05, 0, 20, 10)), source={"weld": 0.06})
    assert space.distance(WEST, EAST) == approx(hypot(18, 8))


def test_a_face_doubled_along_its_other_diagonal_does_not_cut_the_floor(levels):
    again = quad([10, 0, 10], [20, 0, 10], [20, 0, 0], [10, 0, 0])
    space = levels.navmesh(joined(LEFT, RIGHT, again, tile(20, 0, 30, 10)))
    assert space.distance(WEST, [29, 0, 9]) == approx(hypot(28, 8))


@pytest.mark.parametrize("seed", range(6))
def test_a_field_of_shuffled_jittered_tiles_is_one_open_floor(levels, seed):
    random, tiles = np.random.default_rng(seed), []
    for x in range(0, 40, 5):
        cuts = [0, *np.sort(random.choice(np.arange(1, 80), 6, replace=False)) / 2, 40]
        tiles += [
            tile(x, near, x + 5, far) + random.uniform(-0.00025, 0.00025, 3)
            for near, far in pairwise(cuts)
        ]
    space = levels.navmesh(turned(random.permutation(joined(*tiles)), 20 * seed))
    points = turned(random.uniform([1, 0, 1], [39, 0, 39], (30, 3)), 20 * seed)
    straight = np.linalg.norm(points[:, None] - points, axis=2)
    assert space.distances(sources=points) == approx(straight, abs=1e-3)


def walker(**size):
    return {"movement": {"walk": size}}


@TURNS
@pytest.mark.parametrize("width", [0.5, 8, 1000])
@pytest.mark.parametrize(
    ("size", "step", "is_joined"),
    [
        ({"climb": 0.3}, 0.29, True),
        ({"climb": 0.3}, 0.33, False),
        ({"climb": 3}, 2.8, True),
        ({"height": 4}, 0.95, True),
        ({"height": 4}, 1.1, False),
        ({}, 0.25, True),
        ({}, 2.8, False),
        ({"radius": 35}, 30, True),
        ({"speed": 600}, 30, True),
        ({"speed": 600}, 100, False),
        ({"speed": 1}, 0.25, True),
    ],
)
def test_a_seam_joins_by_the_climb_whatever_the_size(levels, size, step, is_joined, width, turn):
    level = joined(tile(-width, 0, 0, width), tile(0, 0, width, width, step))
    space = levels.navmesh(turned(level, turn), **walker(**size))
    assert space.case.agent().mesh.islands.max() == (0 if is_joined else 1)


def test_each_profile_crosses_the_seams_that_it_can_climb(levels):
    movement = {"tank": {"climb": 0.1}, "soldier": {"climb": 0.5}}
    nodes = {"west": {"at": WEST}, "step": {"at": [11, 0.3, 1]}, "east": {"at": [19, 0.3, 1]}}
    space = levels.navmesh(joined(LEFT, tile(10, 0, 20, 10, 0.3)), movement=movement, nodes=nodes)
    assert space.distance("west", "east", movement="tank") == inf
    assert space.distance("step", "east", movement="tank") == approx(8)
    assert space.distance("west", "east", movement="soldier") == approx(18, abs=0.01)


@TURNS
@pytest.mark.parametrize("cut", [10, 4])
def test_where_several_floors_meet_the_nearest_in_height_are_joined(levels, cut, turn):
    ground = [LEFT, tile(10, 0, 20, cut, 0.1), tile(10, cut, 20, 10, 0.1)]
    deck = [tile(0, 0, 10, 10, 2), tile(10, 0, 20, 10, 2.1)]
    space = levels.navmesh(turned(joined(*deck[::-1], *ground), turn), **walker(climb=3))
    points = turned([WEST, [19, 0.1, 1], [1, 2, 1], [19, 2.1, 1]], turn)
    table = space.distances(sources=points)
    assert [table[0, 1], table[2, 3], table[0, 3]] == approx([18, 18, inf], abs=0.01)


def test_steps_at_both_ends_of_a_ledge_do_not_open_it(levels):
    steps = [tile(0, -5, 20, 0, 0.3), tile(0, 10, 20, 15, 0.3)]
    space = levels.navmesh(joined(LEFT, tile(10, 0, 20, 10, 0.6), *steps), **walker(climb=0.4))
    assert space.distance([9, 0, 5], [11, 0.6, 5]) == approx(2 * hypot(1, 5), abs=0.05)


def test_a_ledge_that_may_be_a_step_is_noted_until_a_climb_is_given(levels):
    level = 100 * joined(LEFT, tile(10, 0, 20, 10, 0.2))
    [note] = levels.navmesh(level).notes
    assert "are 20 apart in height" in note
    assert levels.navmesh(level, **walker(climb=10)).notes == []


def test_a_ledge_is_noted_even_if_a_longer_way_leads_round_it(levels):
    ramp = quad([10, 0, 10], [10, 0, 15], [20, 0, 15], [20, 0, 10])
    slope = quad([10, 0.2, 0], [10, 0, 10], [20, 0, 10], [20, 0.2, 0])
    [note] = levels.navmesh(100 * joined(LEFT, tile(0, 10, 10, 15), ramp, slope)).notes
    assert "are 10 apart in height" in note
