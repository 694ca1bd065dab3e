"""The default circle on the forts has a radius of 18, and the safe area ends near x = 68."""

import math

import numpy as np
import pytest
from pytest import approx

from tests.support.forts import BASES, NARROW, WIDE, forts
from tests.support.maps import base, box, rooms
from tests.support.results import skip_reason, verdict

HOP = {"flash": {"hop": {"distance": 4, "uses": 1}}}


def widths(blue, red, within=1e-3):
    return approx({"blue": blue, "red": red}, abs=within)


def test_two_small_doors_are_as_good_as_one_large_one(maps):
    result = forts(maps, [(10, 16), (44, 50)], WIDE).check("base_exits")
    assert (result.values, result.gap) == (widths(12, 12), 0)
    assert verdict(result) == ("pass", None, [])
    assert result.message == "every base's exits are 12 wide in all"
    assert result.details["exits"] == {"blue": 2, "red": 1}
    assert [line.is_fault for line in result.drawing.lines] == [False] * 3


def test_the_advice_points_out_the_narrow_one_of_several_doors(maps):
    result = forts(maps, [(10, 16), (46, 48)], [(10, 16), (44, 52)]).check("base_exits")
    assert result.advice.endswith("Compare blue's at [42, 47] with red's at [158, 48].")


@pytest.mark.parametrize("top", [6, 44])
def test_of_two_equal_doors_the_advice_names_the_one_opposite(maps, top):
    doors = {6: (6, 14), 44: (44, 52)}
    blue = doors | {top: (top + 3, top + 5)}
    result = forts(maps, blue.values(), doors.values()).check("base_exits")
    assert result.advice.endswith(f"at [42, {top + 4}] with red's at [158, {top + 4}].")


def test_the_advice_points_out_a_door_that_one_base_lacks(maps):
    result = forts(maps, [(6, 14)], [(6, 14), (40, 48)]).check("base_exits")
    assert result.advice.endswith("Only red has an exit like that at [158, 44].")


def test_a_narrower_door_fails_and_is_marked(maps):
    result = forts(maps, NARROW, WIDE).check("base_exits")
    assert (result.values, result.gap) == (widths(6, 12), approx(0.5))
    assert verdict(result) == ("fail", "red", ["b"])
    assert str(result).splitlines() == [
        "FAIL base_exits: blue's exits are 6 wide in all and red's 12, a gap of 50% "
        "(tolerance 25%)",
        "  team   width   exits",
        "  blue       6   6 at [42, 30]",
        "  red       12   12 at [158, 30]",
        "  Widen blue's exits by 6 units in all, or narrow red's.",
    ]
    assert result.details["radius"]["blue"] == result.details["radius"]["red"] < 30  # at the doors
    assert [(line.team, line.is_fault) for line in result.drawing.lines] == [
        ("blue", True),
        ("red", False),
    ]


def test_too_few_exits_fail_whatever_their_width(maps):
    result = forts(maps, [(10, 16), (44, 50)], WIDE).check("base_exits", min_exits=2)
    assert (verdict(result), result.gap) == (("fail", None, ["r"]), 0)
    assert result.message == "a base needs 2 or more exits, and red's base has 1"


def test_unequal_doors_are_found_behind_a_shared_central_choke(maps):
    space = forts(maps, NARROW, WIDE, walls=[(98, 0, 102, 29), (98, 31, 102, 60)])
    assert space.check("base_exits").values == widths(6, 12)


@pytest.mark.parametrize(("ramp", "gap"), [(4, 0.25), (5, 0.4), (6, 0.5)])
def test_every_pixel_of_a_narrow_ramp_counts(maps, ramp, gap):
    result = forts(maps, [(28, 31)], [(28, 28 + ramp)]).check("base_exits")
    assert (result.values, result.gap) == (widths(3, ramp), approx(gap))


@pytest.mark.parametrize("depth", [11, 16, 25, 26, 27, 28, 29, 60, 67])
def test_a_door_is_found_inside_on_and_far_beyond_the_default_circle(maps, depth):
    assert forts(maps, NARROW, WIDE, depth=depth).check("base_exits").values == widths(6, 12)


def test_equal_doors_pass_when_only_one_is_inside_the_default_circle(maps):
    nodes = {"b": base("blue", 30, 30)}  # 10 from its door, and red 30; the circle's radius is 16
    result = forts(maps, NARROW, NARROW, nodes=nodes).check("base_exits")
    assert (result.status, result.values) == ("pass", widths(6, 6))


def test_a_nook_round_the_base_is_not_taken_for_its_door(maps):
    nook = [(0, 23, 12, 25), (0, 35, 12, 37)]  # 10 wide and 12 deep
    result = forts(maps, [(15, 45)], [(15, 45)], walls=nook).check("base_exits")
    assert (result.status, result.values) == ("pass", widths(30, 30))


def test_a_corridor_that_runs_out_of_the_safe_area_is_cut_where_it_has_no_corner(maps):
    assert forts(maps, NARROW, WIDE, depth=12, thick=70).check("base_exits").values == widths(6, 12)


def test_a_funnel_is_cut_where_the_safe_area_ends(maps):
    sides = [[0, 0], [100, 0], [100, 28]], [[0, 60], [100, 60], [100, 32]]
    areas = [{"surface": "wall", "polygon": side} for side in sides]
    result = maps.load((200, 60), nodes=BASES, areas=areas).check("base_exits")
    # At x = 68 it is 60 - 2 * 0.28 * 68 = 22 wide. The cut is square to one wall, so it slants.
    assert result.values["blue"] == approx(22, abs=3)
    assert result.details["exits"] == {"blue": 1, "red": 1}


@pytest.mark.parametrize(
    ("pillar", "gaps"),
    [((44, 22, 48, 38), [2, 2]), ((40, 28, 42, 32), [4, 4]), ((55, 26, 59, 34), [12])],
    ids=["just before the door", "in the door", "well clear of it"],
)
def test_a_pillar_counts_only_if_it_narrows_the_way(maps, pillar, gaps):
    result = forts(maps, WIDE, WIDE, walls=[pillar]).check("base_exits")
    assert result.details["widths"]["blue"] == approx(gaps, abs=1e-3)


def test_an_open_base_counts_its_circle(maps):
    nodes = {"b": base("blue", 100, 200), "r": base("red", 300, 200)}
    result = maps.load((400, 400), nodes=nodes).check("base_exits", min_exits=3)
    assert result.values == widths(2 * math.pi * 20, 2 * math.pi * 20, within=2)
    assert (result.status, result.details["exits"]) == ("pass", {"blue": None, "red": None})
    assert result.table[1][2] == "open: no walls close it in"
    assert len(result.drawing.rings) == 2


def test_widths_run_from_wall_to_wall_whatever_the_agents_radius(maps):
    space = forts(maps, [*NARROW, (50, 52)], WIDE, movement={"walk": {"radius": 1.5}})
    assert space.check("base_exits").values == widths(6, 12)  # the slit of 2 is too tight


@pytest.mark.parametrize(("owner", "blue"), [("blue", 12), ("red", 6)])
def test_a_gate_is_an_exit_for_its_own_team_only(maps, owner, blue):
    gate = {"surfaces": {"gate": {"teams": [owner]}}, "areas": [box(40, 50, 42, 56, "gate")]}
    assert forts(maps, NARROW, NARROW, **gate).check("base_exits").values == widths(blue, 6)


def test_a_link_counts_as_an_exit_of_no_width(maps):
    links = [{"from": [5, 5], "to": [100, 5], "teams": ["blue"]}]
    result = forts(maps, NARROW, NARROW, links=links).check("base_exits", min_exits=2)
    assert (result.values, result.details["exits"]) == (widths(6, 6), {"blue": 2, "red": 1})
    assert verdict(result) == ("fail", None, ["r"])


def test_a_team_that_is_first_to_all_its_floor_still_has_its_door(maps):
    links = [{"from": [5, 5], "to": [100, 5], "one_way": True}]
    result = forts(maps, [], NARROW, links=links).check("base_exits")
    assert (result.values, result.details["exits"]) == (widths(0, 6), {"blue": 1, "red": 1})


def test_a_hop_is_an_exit_only_where_there_is_no_other(maps):
    for doors in ([], NARROW):
        result = forts(maps, doors, NARROW, movement=HOP).check("base_exits")
        assert result.details["exits"] == {"blue": 1, "red": 1}


def test_exits_of_no_width_are_not_compared(maps):
    result = forts(maps, [], [], movement=HOP).check("base_exits")
    assert skip_reason(result).startswith("needs a base with a passage out")


def test_one_tree_in_an_empty_room_walls_nobody_in(maps):
    nodes = {"b": base("blue", 20, 18), "r": base("red", 80, 18)}
    for x, y in [(33, 33), (30, 10), (12, 34), (38, 22), (26, 26)]:
        space = maps.load((100, 60), nodes=nodes, areas=[box(x, y, x + 1, y + 1)])
        assert space.check("base_exits"), (x, y)


@pytest.mark.parametrize("seed", range(8))
def test_a_line_from_tree_to_tree_across_a_far_corner_walls_nobody_in(maps, seed):
    random = np.random.default_rng(seed)
    trees = [box(x, y, x + 3, y + 3) for x, y in random.integers(0, (137, 97), (10, 2)).tolist()]
    nodes = {"b": base("blue", 55, 45), "r": base("red", 118, 65)}
    assert maps.load((140, 100), nodes=nodes, areas=trees, snap=9).check("base_exits")


def test_the_rings_round_open_bases_are_not_compared(maps):
    nodes = {"b": base("blue", 3, 3), "r": base("red", 200, 200)}  # a quarter ring, and a whole one
    result = maps.load((400, 400), nodes=nodes).check("base_exits")
    assert (result.gap, result.message) == (0, "every base is open")


def test_a_fort_against_a_field_is_told_as_just_that(maps):
    fort = [box(270, 170, 330, 230), box(272, 172, 328, 228, "floor")]
    gates = [box(269, 185, 331, 215, "floor"), box(285, 169, 315, 231, "floor")]
    nodes = {"b": base("blue", 100, 200), "r": base("red", 300, 200)}
    result = maps.load((400, 400), nodes=nodes, areas=fort + gates).check("base_exits")
    assert result.message.startswith("blue's base is open and red's is walled, a gap of ")
    # A circle round the fort's 3,256 of floor is 202 long, and its doors are 120 wide.
    assert result.gap == approx(1 - 120 / 202, abs=0.03)
    assert result.advice == "Build walls round blue's base too, or take down red's."
    assert len(set(result.details["radius"].values())) == 1


@pytest.mark.parametrize(("x", "blue"), [(12, 6), (70, 60)])
def test_all_of_a_teams_bases_are_cut_off_together(maps, x, blue):
    space = forts(maps, NARROW, NARROW, nodes={"outpost": base("blue", x, 10)})
    assert space.check("base_exits").values == widths(blue, 6)


@pytest.mark.parametrize("teams", [3, 4])
def test_the_worst_of_several_teams_is_named(maps, teams):
    corners = [(0, 0), (90, 0), (0, 90), (90, 90)][:teams]
    floor, nodes = rooms((120, 120), (32, 0, 88, 120), (0, 32, 120, 88)), {}
    for name, (x, y), door in zip("abcd", corners, (8, 4, 8, 8), strict=False):
        wall = 88 if x else 30
        floor |= rooms((120, 120), (x, y, x + 30, y + 30), (wall, y + 10, wall + 2, y + 10 + door))
        nodes[name] = base(name, x + 15, y + 15)
    result = maps.load(floor, nodes=nodes).check("base_exits")
    assert result.values == approx(dict(zip(nodes, (8, 4, 8, 8), strict=False)), abs=1e-3)
    assert (verdict(result), list(result.behind)) == (("fail", None, ["b"]), ["b"])


def test_a_given_radius_leaves_out_the_doors_within_it(maps):
    result = forts(maps, NARROW, WIDE, depth=16).check("base_exits", radius=30)
    assert (result.status, result.values) == ("pass", widths(60, 60))


def test_exits_are_skipped_when_there_is_nothing_to_cut_off(maps):
    result = forts(maps, NARROW, NARROW).check("base_exits", radius=500)
    assert skip_reason(result) == "needs a radius under 90, half the walk between the bases"
    result = forts(maps, [], NARROW).check("base_exits")
    assert skip_reason(result) == "needs teams that can meet, from bases that are some way apart"


@pytest.mark.parametrize("width", [2, 6, 20])
def test_a_corridor_is_as_wide_wherever_the_circle_crosses_it(maps, width):
    space = forts(maps, [(20, 20 + width)], WIDE, depth=12, thick=80)
    for radius in (30, 30.3, 30.6, 30.9, 50):
        result = space.check("base_exits", radius=radius)
        assert result.details["exits"]["blue"] == 1
        assert result.values["blue"] == approx(width, abs=1e-3)
    for radius in (70, 70.3, 70.6, 70.9):  # past the safe area, where only an arc will do
        assert space.check("base_exits", radius=radius).values["blue"] == approx(width, rel=0.02)


@pytest.mark.parametrize(
    ("door", "width", "exits"), [("blue_gate", 6, 1), ("floor", 0, 0)], ids=["a yard", "shut in"]
)
def test_a_base_whose_floor_is_all_safe_has_an_exit_if_rivals_can_meet_it_outside(
    maps, door, width, exits
):
    # Blue's room opens on a yard that ends at red's gate, 36 from blue's base and 300 from red's.
    halls = (40, 10, 200, 14), (196, 10, 200, 50), (60, 46, 200, 50)
    space = maps.load(
        rooms((200, 60), (0, 0, 20, 30), (20, 12, 22, 18), (22, 0, 40, 30), *halls),
        nodes={"b": base("blue", 5, 15), "r": base("red", 62, 48)},
        surfaces={f"{team}_gate": {"teams": [team]} for team in ("blue", "red")},
        areas=[box(20, 12, 22, 18, door), box(40, 10, 42, 14, "red_gate")],
    )
    result = space.check("base_exits")
    assert (result.values, result.details["exits"]) == (widths(width, 4), {"blue": exits, "red": 1})
