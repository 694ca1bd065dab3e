"""The diagonal, of which default lengths are shares."""

import cmath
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


SHAPES = {
    "a rectangle": ([0, 40, 40 + 30j, 30j], 50),
    "an L, whose notch does not count": ([0, 40, 40 + 10j, 10 + 10j, 10 + 30j, 30j], 50),
    # No box's diagonal is less than the longest side. The box along a short side has just that,
    # where the one along the long side, which has as little area, has 63.2.
    "an obtuse triangle": ([0, 60, 30 + 20j], 60),
    # Every box has sides of at least the width, 20 root 3, and at best the other is 40.
    "a hexagon": ([20 * cmath.exp(1j * math.pi * k / 3) for k in range(6)], math.sqrt(2800)),
}


@pytest.mark.parametrize("degrees", [0, 17, 45])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_diagonal_of_a_known_shape_at_any_angle(maps, shape, degrees):
    corners, expected = SHAPES[shape]
    points = (corners - np.mean(corners)) * cmath.exp(1j * math.radians(degrees)) + 50 + 50j
    assert drawn(maps, np.c_[points.real, points.imag]).case.map.diagonal == approx(expected)


@pytest.mark.parametrize("seed", range(6))
def test_no_box_at_any_angle_has_a_shorter_diagonal(maps, seed):
    hull = shapely.MultiPoint(np.random.default_rng(seed).uniform(0, 100, (3 + seed**2, 2)))
    corners = shapely.get_coordinates(hull.convex_hull)[:-1]
    # The code tries only the directions of the hull's sides. This tries them all, finely.
    turned = np.outer(np.exp(1j * np.linspace(0, math.pi / 2, 20_000)), corners @ (1, 1j))
    least = np.hypot(np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)).min()
    assert least * (1 - 1e-4) <= drawn(maps, corners).case.map.diagonal <= least * (1 + 1e-9)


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
        "blue_gold": {"at": [-18, 0, 1.8], "value": 1},
        "red_gold": {"at": [18, 0, 0.9], "value": 1},
    }
    space = LevelMaker(tmp_path).mesh(joined(level, block(150, 70, 156, 76, 0, 1)), nodes=nodes)
    # The other team's gold is about 39 away, round the ends of the two walls.
    gap = 1 - (1 / 1.8 + 1 / 39) / (1 / 0.9 + 1 / 39)
    assert space.check("resource_access", margin=0).gap == approx(gap, abs=0.002)
    assert space.check("base_exits").gap == 0
