import cmath

import numpy as np
import pytest
from pytest import approx

from gamespace.checks.framework.registry import Absolute, all_checks
from gamespace.navmesh import Lattice, NavMesh
from gamespace.navmesh.mesh.lattice import _moment
from tests.support.maps import moved
from tests.support.symmetric import symmetric

SLANT = cmath.exp(0.3j)


def rectangle(wide, high):
    corners = np.array([0, wide, wide + 1j * high, 1j * high]) * SLANT + 7
    return NavMesh(corners, np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))


def test_a_squares_moment_is_that_of_the_integral():
    # From -1 to 1: the mean of x^4 - 6 x^2 y^2 + y^4 is 2/5 - 6/9, and that of x^2 + y^2 is 2/3.
    assert _moment(rectangle(2, 2), 4) == approx((2 / 5 - 6 / 9) / (2 / 3) ** 2 * SLANT**4)


@pytest.mark.parametrize("wish", [0, 20, 25, -100])
def test_a_lattice_keeps_to_a_squares_sides_and_an_oblongs_axis(wish):
    wish = SLANT * cmath.rect(3, np.radians(wish))
    square, oblong = (Lattice.of(rectangle(8, high).points, False, wish) for high in (8, 2))
    assert square.facing == approx(SLANT)
    assert (oblong.origin, oblong.facing) == approx(((4 + 1j) * SLANT + 7, SLANT))


@pytest.mark.parametrize(
    ("teams", "sides", "is_mirrored"),
    [
        (2, 5, True),
        (2, 6, False),
        (2, 96, True),
        (3, 3, False),
        (3, 96, False),
        (4, 8, True),
        (4, 96, False),
        (6, 3, True),
        (6, 6, False),
        (6, 96, False),
    ],
)
def test_discs_and_regular_polygons_at_a_slant_give_no_gap(maps, teams, sides, is_mirrored):
    count = teams // 2 if is_mirrored else teams
    turns = SLANT * np.exp(2j * np.pi * np.arange(count) / count)

    def copies(point):
        every = np.outer([point, np.conj(point)][: 1 + is_mirrored], turns).ravel()
        return np.c_[every.real, every.imag] + 50

    rim = 49 * SLANT * np.exp(2j * np.pi * np.arange(sides) / sides)
    areas = [{"surface": "floor", "polygon": np.c_[rim.real, rim.imag] + 50}]
    nodes = {"middle": {"at": [50, 50], "value": 2}}
    for team, (home, camp) in enumerate(zip(copies(19 + 11j), copies(9 + 3j), strict=True)):
        nodes[f"base{team}"] = {"at": home, "team": f"team{team}", "tags": ["base"]}
        nodes[f"camp{team}"] = {"at": camp, "value": 1, "tags": ["front"]}
    results = maps.load(np.zeros((100, 100), bool), areas=areas, nodes=nodes).check_all()
    gaps = {
        result.id: result.gap
        for result in results
        if result.status != "skipped" and not issubclass(all_checks()[result.id].settings, Absolute)
    }
    assert {"map_control", "base_exits", "crossroads"} <= set(gaps)
    assert gaps == dict.fromkeys(gaps, 0)


def test_moving_a_base_does_not_turn_the_lattice_of_a_round_arena(maps):
    arena = symmetric("diagonal mirror", 27).load(maps)
    x, y = arena.case.node("red_base").at
    assert moved(arena, "red_base", [x + 1, y + 2]).case.map.lattice == arena.case.map.lattice
