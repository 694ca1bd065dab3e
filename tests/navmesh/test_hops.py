from math import hypot, inf

import numpy as np
import pytest
from pytest import approx

from tests.support import rift
from tests.support.grounds import Overriding, hopping
from tests.support.maps import base, box, node, rooms

CLOSE = 0.003  # hops start and end at points spread along the walls


def split(maps, thickness, **tables):
    """A floor of 100 x 60 that a wall cuts in two, from x = 45 on."""
    return maps.load((100, 60), areas=[box(45, 0, 45 + thickness, 60)], **tables)


def test_a_thin_wall_is_hopped_along_the_straight_line(maps):
    # The line spends 6 * hypot(80, 50) / 80 = 7.1 in the wall.
    space = split(maps, 6, movement=hopping(10))
    assert space.distance((10, 5), (90, 55)) == approx(hypot(80, 50), rel=CLOSE)


def test_a_hop_slants_only_as_far_as_it_reaches(maps):
    # The longest hop goes 8 across and 6 along, and the walks make up the rest in one line.
    space = split(maps, 8, movement=hopping(10))
    assert space.distance((35, 2), (63, 58)) == approx(10 + hypot(20, 50), rel=0.01)


def test_a_wall_as_thick_as_the_hop_is_hopped_straight_across(maps):
    space = split(maps, 10, movement=hopping(10))
    assert space.distance((10, 5), (90, 55)) == approx(10 + hypot(70, 50), rel=CLOSE)


@pytest.mark.parametrize("degrees", [7, 30, 45])
def test_so_is_a_slanting_one(maps, degrees):
    turn = np.exp(1j * np.radians(degrees))

    def at(x, y):
        point = 50 + 50j + complex(x, y) * turn
        return [point.real, point.imag]

    wall = {"polygon": [at(-5, -99), at(5, -99), at(5, 99), at(-5, 99)], "surface": "wall"}
    space = maps.load((100, 100), areas=[wall], movement=hopping(10))
    assert space.distance(at(-25, -15), at(25, 15)) == approx(10 + hypot(40, 30), rel=0.01)


def test_a_wall_thicker_than_the_hop_is_not_hopped(maps):
    assert split(maps, 10.01, movement=hopping(10)).distance((10, 5), (90, 55)) == inf


@pytest.mark.parametrize(("hop", "length"), [(5, 65), (4.99, inf)])
def test_a_hop_goes_from_tip_to_tip(maps, hop, length):
    # The tips at (40, 40) and (43, 44) are 5 apart, and each end is 30 from its tip.
    space = maps.load(rooms((90, 90), (0, 0, 40, 40), (43, 44, 90, 90)), movement=hopping(hop))
    assert space.distance((10, 40), (43, 74)) == approx(length)


def test_floors_that_touch_at_a_corner_are_a_hop_apart(maps):
    space = maps.load(rooms((80, 80), (0, 0, 40, 40), (40, 40, 80, 80)), movement=hopping(0.01))
    assert space.distance((10, 40), (40, 70)) == approx(60)


@pytest.mark.parametrize("side", [1, 10])
def test_an_island_takes_one_hop_to_reach_and_another_to_leave(maps, side):
    floor = rooms(
        (100, 60), (0, 0, 40, 60), (45, 30, 45 + side, 30 + side), (50 + side, 0, 100, 60)
    )
    one, two = (maps.load(floor, movement=hopping(5, uses)) for uses in (1, 2))
    assert one.distance((10, 30.5), (45.5, 30.5)) == approx(35.5, rel=CLOSE)
    assert one.distance((10, 30.5), (90, 30.5)) == inf
    assert two.distance((10, 30.5), (90, 30.5)) == approx(80, rel=CLOSE)


@pytest.mark.parametrize(("uses", "length"), [(0, 2 * hypot(20, 50) + 40), (2, 80)])
def test_walls_with_a_way_round_are_hopped_only_if_there_are_uses(maps, uses, length):
    areas = [box(30, 0, 34, 60), box(66, 0, 70, 60)]
    space = maps.load((100, 70), areas=areas, movement=hopping(4, uses))
    assert space.distance((10, 10), (90, 10)) == approx(length, rel=CLOSE)


def test_one_use_is_spent_on_the_wall_where_it_saves_most(maps):
    # Round the short wall's end at y = 20, then straight over the long one, which takes 4 of x.
    areas = [box(30, 0, 34, 20), box(66, 0, 70, 60)]
    space = maps.load((100, 70), areas=areas, movement=hopping(4))
    length = hypot(20, 10) + 4 + hypot(52, 10) + 4
    assert space.distance((10, 10), (90, 10)) == approx(length, rel=CLOSE)
    assert space.distance((90, 10), (10, 10)) == approx(length, rel=CLOSE)


@pytest.mark.parametrize("uses", [0, 1, 2, 3])
def test_each_wall_in_a_series_takes_one_use(maps, uses):
    areas = [box(x, 0, x + 4, 20) for x in (20, 40, 60)]
    space = maps.load((80, 20), areas=areas, movement=hopping(5, uses))
    found = space.distances(sources=[(10, 10)], targets=[(30, 10), (50, 10), (70, 10)])[0]
    assert found == approx([20, 40, 60][:uses] + [inf] * (3 - uses), rel=CLOSE)


def test_a_shut_gate_is_hopped_like_a_wall_and_an_open_one_costs_no_use(maps):
    space = maps.load(
        (100, 20),
        surfaces={"gate": {"teams": ["blue"]}},
        areas=[box(30, 0, 34, 20, "gate"), box(66, 0, 70, 20)],
        nodes={"blue": base("blue", 5, 5), "red": base("red", 95, 5)},
        movement=hopping(5),
    )
    assert space.distance((10, 10), (50, 10), "red") == approx(40, rel=CLOSE)
    assert space.distance((10, 10), (90, 10), "red") == inf
    assert space.distance((10, 10), (90, 10), "blue") == approx(80, rel=CLOSE)


@pytest.mark.parametrize(("hop", "length"), [(10, 10 + hypot(70, 40)), (9.9, inf)])
def test_a_hop_must_clear_the_wall_by_the_radius_on_both_sides(maps, hop, length):
    space = split(maps, 6, movement=hopping(hop, radius=2))
    assert space.distance((10, 10), (90, 50)) == approx(length, rel=CLOSE)


def test_a_very_short_hop_finds_the_one_thin_spot_of_a_big_map(maps):
    floor = rooms((2000, 2000), (0, 0, 990, 2000), (1010, 0, 2000, 2000), (990, 777, 1009, 778))
    space = maps.load(floor, movement=hopping(1))
    assert space.distance((690, 377), (1310, 377)) == approx(500 + 20 + 500, rel=CLOSE)


@pytest.mark.parametrize("hop", [900, 1e6])
def test_a_very_long_hop_clears_several_walls_at_once(maps, hop):
    areas = [box(x, 0, x + 100, 2000) for x in (700, 950, 1200)]
    space = maps.load((2000, 2000), areas=areas, movement=hopping(hop))
    assert space.distance((100, 300), (1900, 1500)) == approx(hypot(1800, 1200), rel=CLOSE)


def test_one_flash_on_the_real_rift_gives_the_known_walks_and_both_pits_change_hands(maps, corpus):
    nodes = {
        "blue": base("blue", 395, 462),
        "red": base("red", 14340, 14391),
        "drake": node(9866, 4414, value=6),
        "baron": node(5007, 10471, value=4),
    }
    space = rift.on_real_grid(Overriding(maps, movement={"walk": {}} | hopping(400)), corpus, nodes)

    def walks(pit, movement):
        return [space.distance(team, pit, team, movement) for team in ("blue", "red")]

    assert walks("drake", "flash") == approx([10539, 11120], rel=0.02)
    assert walks("baron", "flash") == approx([11193, 10358], rel=0.02)
    assert [np.argmin(walks("drake", movement)) for movement in ("walk", "flash")] == [1, 0]
    assert [np.argmin(walks("baron", movement)) for movement in ("walk", "flash")] == [0, 1]
    route = space.route("blue", "drake", "blue", "flash")
    assert (route.length, len(route.jumps)) == (approx(walks("drake", "flash")[0]), 1)
