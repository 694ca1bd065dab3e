"""A passage takes its width / reach in guards, rounded up."""

import math

import pytest

from tests.support.forts import NARROW, WIDE, forts
from tests.support.maps import base, box
from tests.support.results import skip_reason, verdict
from tests.support.symmetric import symmetric

HOP = {"flash": {"hop": {"distance": 4, "uses": 1}}}


def trap(space, players=2, reach=4):
    return space.check("spawn_trap", players=players, reach=reach)


def test_wide_doors_cannot_be_sealed(maps):
    result = trap(forts(maps, WIDE, WIDE))
    assert (result.values, result.gap) == ({"blue": 3, "red": 3}, 0)
    assert verdict(result) == ("pass", None, [])
    assert result.message == "no base can be sealed by 2; it takes 3 or more"
    assert [line.is_fault for line in result.drawing.lines] == [False, False]


@pytest.mark.parametrize("depth", [40, 16], ids=["beyond the circle", "inside it"])
def test_a_narrow_door_can_be_sealed(maps, depth):
    result = trap(forts(maps, NARROW, WIDE, depth=depth))
    assert (result.values, result.gap) == ({"blue": 2, "red": 3}, 0.5)
    assert verdict(result) == ("fail", "red", ["b"])
    assert result.message == "2 enemies can seal a base in: it takes 2 for blue"
    assert result.table[1] == ["blue", "2", f"6 at [{depth + 2}, 30]"]
    assert [line.is_fault for line in result.drawing.lines] == [True, False]


@pytest.mark.parametrize(
    "shape", [{}, {"depth": 14, "thick": 60}], ids=["doors", "corridors through the circle"]
)
def test_no_guard_covers_two_passages(maps, shape):
    three = [(18, 23), (28, 33), (38, 43)]  # 15 in all, but two guards each
    result = trap(forts(maps, three, three, **shape), players=5)
    assert (result.status, result.values) == ("pass", {"blue": 6, "red": 6})


def test_guards_stand_where_the_fewest_are_needed_not_where_it_is_narrowest(maps):
    slits = [(20, 21), (29, 31), (39, 40)]  # 4 wide in all, and three guards
    walls = [(55, 0, 57, 26), (55, 34, 57, 60)]  # one door of 8, and two guards
    assert trap(forts(maps, slits, slits, walls=walls)).values == {"blue": 2, "red": 3}


def test_guards_do_not_huddle_round_a_base_that_is_near_its_doors(maps):
    # The doors are 12 away and take 8 guards. A ring of radius 3.6 would take only 6.
    doors = [(14, 46)]
    result = trap(forts(maps, doors, doors, depth=22), players=7)
    assert (result.status, result.values) == ("pass", {"blue": 8, "red": 8})


def test_a_corridor_is_named_as_the_place_to_stand(maps):
    result = trap(forts(maps, NARROW, WIDE, depth=20, thick=55))
    assert result.table[1][2].startswith("6 at [")


def test_an_open_base_is_sealed_only_by_a_ring_whose_radius_is_given(maps):
    nodes = {"b": base("blue", 100, 200), "r": base("red", 300, 200)}
    space = maps.load((400, 400), nodes=nodes)
    assert space.check("spawn_trap", players=99, reach=10).table[1][1:] == [
        "-",
        "open: no walls close it in",
    ]
    ringed = space.check("spawn_trap", players=13, reach=10, radius=20)
    assert (ringed.status, ringed.values["blue"]) == ("fail", 13)  # 2 pi 20 = 126


def test_a_teams_own_gate_must_be_guarded_too(maps):
    gate = {"surfaces": {"gate": {"teams": ["blue"]}}, "areas": [box(40, 50, 42, 56, "gate")]}
    assert trap(forts(maps, NARROW, NARROW, **gate)).values == {"blue": 4, "red": 2}


def test_a_link_from_the_base_gets_past_any_guard(maps):
    links = [{"from": [8, 30], "to": [120, 5], "teams": ["blue"]}]
    result = trap(forts(maps, NARROW, NARROW, links=links))
    assert result.values == {"blue": math.inf, "red": 2}
    assert result.table[1] == ["blue", "-", "a link or hop gets past any guard"]


@pytest.mark.parametrize(("thick", "guards"), [(2, 15), (10, 2)])
def test_a_wall_that_can_be_hopped_moves_the_guards_out_across_the_field(maps, thick, guards):
    result = trap(forts(maps, NARROW, NARROW, thick=thick, movement=HOP))
    assert result.values == {"blue": guards, "red": guards}


def test_a_base_that_is_left_only_by_a_hop_is_not_sealed_by_nobody(maps):
    assert trap(forts(maps, [], [], movement=HOP)).status == "pass"


@pytest.mark.parametrize("settings", [{}, {"players": 2}, {"reach": 4}])
def test_the_trap_needs_both_settings(maps, settings):
    result = forts(maps, WIDE, WIDE).check("spawn_trap", **settings)
    assert skip_reason(result) == "needs players and reach under [checks.spawn_trap]"


def test_an_arc_across_thin_rooms_takes_as_many_guards_for_each_team(maps):
    space = symmetric("two mirrors", 178, radius=0.5, walls=40).load(maps)
    assert len(set(trap(space, reach=5).values.values())) == 1
