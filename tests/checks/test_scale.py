"""The diagonal, of which default lengths are shares."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx

from tests.support.levels import LevelMaker, block, joined, scaled, tile
from tests.support.maps import base, node, rooms


def drawn(maps, corners):
    areas = [{"polygon": corners, "surface": "floor"}]
    return maps.load(np.zeros((100, 100), dtype=bool), areas=areas)


@pytest.mark.parametrize("seed", range(6))
def test_the_diagonal_is_that_of_the_smallest_box_along_any_side_of_the_floors_hull(maps, seed):
    hull = shapely.MultiPoint(np.random.default_rng(seed).uniform(0, 100, (3 + seed**2, 2)))
    corners = shapely.get_coordinates(hull.convex_hull)
    points = corners @ (1, 1j)
    turned = [points * abs(side) / side for side in np.diff(points)]
    least = min(math.hypot(np.ptp(one.real), np.ptp(one.imag)) for one in turned)
    assert drawn(maps, corners[:-1]).case.map.diagonal == approx(least)


def test_snap_follows_the_upright_box(maps):
    space = drawn(maps, [[50, 0], [100, 50], [50, 100], [0, 50]])
    assert (space.case.map.diagonal, space.case.map.snap) == approx(
        (100, 0.02 * math.hypot(100, 100))
    )


@pytest.mark.parametrize(
    ("tables", "width"),
    [
        ({}, 40),
        ({"nodes": {"far": node(95, 5)}}, 40),
        ({"nodes": {"far": node(95, 5, value=1)}}, 100),
        ({"links": [{"from": "b", "to": [95, 5]}]}, 100),
    ],
)
def test_an_island_counts_only_if_it_holds_a_marked_node_or_a_link(maps, tables, width):
    nodes = {"b": base("blue", 5, 15), "r": base("red", 35, 15)} | tables.get("nodes", {})
    floor = rooms((100, 30), (0, 0, 40, 30), (90, 0, 100, 30))
    assert maps.load(floor, **tables | {"nodes": nodes}).case.map.diagonal == approx(
        math.hypot(width, 30)
    )


def test_the_roof_of_a_prop_far_out_changes_no_verdict_of_a_level(tmp_path):
    half = joined(tile(-20, -10, 0, 10), block(-12, -4, -11, 10, 0, 3))
    level = joined(half, scaled(half, [-1, 1, 1]))
    nodes = {
        "b": {"at": [-18, 0, 0], "team": "blue", "tags": ["base"]},
        "r": {"at": [18, 0, 0], "team": "red", "tags": ["base"]},
        # Red's is nearer by half, but on a far larger map both would be right at a base.
        "blue_gold": {"at": [-18, 0, 1.6], "value": 1},
        "red_gold": {"at": [18, 0, 0.8], "value": 1},
    }
    space = LevelMaker(tmp_path).mesh(joined(level, block(150, 70, 156, 76, 0, 1)), nodes=nodes)
    # The other team's gold is about 39 away, round the ends of the two walls.
    gap = 1 - (1 / 1.6 + 1 / 39) / (1 / 0.8 + 1 / 39)
    assert space.check("resource_access").gap == approx(gap, abs=0.002)
    assert space.check("base_exits").gap == 0
