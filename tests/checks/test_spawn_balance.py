"""A team's several spawns, and the spawns of a map with no teams."""

import cmath
from math import hypot, inf

import numpy as np
import pytest
from pytest import approx

from gamespace.checks.framework.causes import causes_of
from gamespace.repair.search import suggest
from tests.support.commands import run
from tests.support.maps import base, box, moved, node

RUN = {"run": {"speed": 10}}
ROWS = (40, 45, 50, 55, 60)
TEAMS = {f"b{y}": base("blue", 60, y) for y in ROWS} | {f"r{y}": base("red", 140, y) for y in ROWS}
CORNER = {"r40": base("red", 196, 2), "r45": base("red", 198, 2), "r60": base("red", 198, 4)}
GOALS = {
    "nothing": {},
    "a resource": {"gem": node(100, 50, value=1)},
    "flags": {
        "blue_flag": node(40, 50, team="blue", tags=["objective"]),
        "red_flag": node(160, 50, team="red", tags=["objective"]),
    },
}


def field(maps, nodes, **tables):
    return maps.load((200, 100), nodes=nodes, movement=RUN, **tables)


@pytest.mark.parametrize("goals", GOALS)
def test_three_of_five_spawns_in_a_far_corner_fail_and_are_named(maps, goals):
    assert field(maps, TEAMS | GOALS[goals]).check("spawn_balance").gap == 0
    (cause,) = causes_of(field(maps, TEAMS | CORNER | GOALS[goals]).check_all())
    assert (cause.result.id, cause.result.favours) == ("spawn_balance", "blue")
    assert set(cause.finding.nodes) == set(cause.nodes[:3]) == set(CORNER)


def test_the_mean_and_the_worst_are_as_calculated_by_hand(maps):
    result = field(maps, TEAMS | CORNER | GOALS["a resource"]).check("spawn_balance")
    blue = [hypot(40, y - 50) for y in ROWS]
    red = [40, hypot(40, 5), hypot(96, 48), hypot(98, 48), hypot(98, 46)]
    assert result.values == approx({"blue": np.mean(blue), "red": np.mean(red)})
    assert result.seconds == approx((max(red) - max(blue)) / 10)
    assert result.gap == approx((max(red) - max(blue) - 0.02 * 80) / max(red))


def test_the_mean_fails_where_the_worst_are_equal(maps):
    nodes = {f"b{at}": base("blue", x, 50) for at, x in enumerate((70, 70, 10))}
    nodes |= {f"r{at}": base("red", x, 50) for at, x in enumerate((130, 190, 190))}
    result = field(maps, nodes | GOALS["a resource"]).check("spawn_balance")
    assert (result.status, result.seconds) == ("fail", approx(2))
    assert result.message.startswith("red's mean spawn is 2.0 s farther")


def test_spawns_that_move_back_to_their_own_flag_fail_by_their_attack(maps):
    # Between the flags, the mean walk to both is the same everywhere.
    nodes = {f"b{x}": base("blue", x, 50) for x in (70, 71, 72)} | GOALS["flags"]
    nodes |= {f"r{x}": base("red", x, 50) for x in (128, 129, 158)}
    result = field(maps, nodes).check("spawn_balance")
    assert result.values == approx({"blue": 60, "red": 60})
    assert (result.status, result.nodes, result.seconds) == ("fail", ["r158"], approx(2.8))


def test_a_flag_that_moves_to_one_side_is_not_blamed_on_the_spawns_of_the_other(maps):
    nodes = {f"b{y}": base("blue", 60, y) for y in (10, 90)} | GOALS["flags"]
    nodes |= {f"r{y}": base("red", 140, y) for y in (10, 90)}
    nodes["red_flag"] = node(160, 5, team="red", tags=["objective"])
    (cause,) = causes_of(field(maps, nodes).check_all(["objective_runs", "spawn_balance"]))
    assert (cause.result.id, cause.checks[-1]) == ("objective_runs", "spawn_balance")


def test_one_spawn_more_is_no_fault(maps):
    nodes = TEAMS | GOALS["flags"] | {"extra": base("red", 140, 52)}
    assert causes_of(field(maps, nodes).check_all()) == []


def test_a_teams_spawn_with_no_way_out_fails(maps):
    nodes = TEAMS | GOALS["flags"] | {"r40": base("red", 198, 50)}
    result = field(maps, nodes, areas=[box(190, 0, 192, 100)]).check("spawn_balance")
    assert (result.status, result.nodes, result.seconds) == ("fail", ["r40"], inf)


def test_a_spawn_with_a_team_is_a_base_and_one_without_is_then_ignored(maps):
    nodes = {name: entry | {"tags": ["Spawn"]} for name, entry in TEAMS.items()}
    space = field(maps, nodes | {"duel": spawn(1, 1), "duel_2": spawn(5, 1)})
    assert (space.teams, space.check("spawn_balance").gap) == (["blue", "red"], 0)


def spawn(x, y):
    return node(x, y, tags=["spawn"])


def ring(count, radius=20):
    """Spawns round a gem."""
    points = [60 + 50j + radius * cmath.exp(2j * cmath.pi * at / count) for at in range(count)]
    spawns = {f"s{at}": spawn(point.real, point.imag) for at, point in enumerate(points)}
    return spawns | {"gem": node(60, 50, value=3)}


def test_the_table_ranks_value_in_reach_and_gives_the_nearest_spawn_and_sight(maps):
    nodes = {"west": spawn(10, 50), "mid": spawn(70, 50), "east": spawn(110, 50)}
    nodes |= {"gem": node(50, 50, value=3), "coin": node(100, 50, value=1)}
    glass = {"surfaces": {"smoke": {"blocks_sight": True}}, "areas": [box(30, 0, 32, 100, "smoke")]}
    result = field(maps, nodes, **glass).check("spawn_balance", horizon=2.5)
    # A third of the value is the gem, or for east the coin and a third of a unit of the gem.
    assert result.table[1:] == [
        ["mid", "3.8", "2.0 s", "5.0 s", "east", "4.0 s", "east"],
        ["west", "1.2", "4.0 s", "8.0 s", "mid", "6.0 s", "none"],
        ["east", "1", "2.2 s", "7.0 s", "mid", "4.0 s", "mid"],
    ]
    assert result.status == "pass"
    assert result.margin == approx(0.02 * (6 + 10 + 4) / 3)


@pytest.mark.parametrize("count", [3, 8])
def test_a_spawn_far_from_the_pickups_is_one_cause(maps, count):
    assert field(maps, ring(count)).check("spawn_balance").gap == 0
    (cause,) = causes_of(field(maps, ring(count) | {"s0": spawn(160, 50)}).check_all())
    assert (cause.nodes, cause.seconds) == (["s0"], approx(8))
    assert cause.message == (
        "s0 is 8.0 s farther from the pickups than any other spawn (10.0 s against 2.0 s)"
    )


def test_a_spawn_on_all_the_value_fails(maps):
    result = field(maps, ring(6, 40) | {"s0": spawn(62, 50)}).check("spawn_balance")
    assert (result.status, result.nodes, result.seconds) == ("fail", ["s0"], approx(3.8))


def test_two_outliers_do_not_hide_each_other(maps):
    nodes = ring(8) | {"s0": spawn(170, 50), "s1": spawn(160, 50)}
    assert field(maps, nodes).check("spawn_balance").nodes == ["s0", "s1"]


def test_with_no_pickups_only_a_remote_spawn_fails(maps):
    spawns = {name: entry for name, entry in ring(6).items() if name != "gem"}
    assert field(maps, spawns | {"twin": spawn(80, 50)}).check("spawn_balance").gap == 0
    assert field(maps, spawns | {"s0": spawn(198, 50)}).check("spawn_balance").nodes == ["s0"]


def test_spawns_that_differ_by_degrees_have_no_outlier(maps):
    nodes = {f"s{x}": spawn(x, 50) for x in range(30, 200, 20)} | {"gem": node(5, 50, value=1)}
    assert field(maps, nodes).check("spawn_balance").gap == 0


@pytest.mark.parametrize("nodes", [ring(5), TEAMS | GOALS["flags"]], ids=["no teams", "teams"])
def test_the_gap_has_no_step_as_a_spawn_crosses_the_map(maps, nodes):
    space, name = field(maps, nodes), "s0" if "s0" in nodes else "r50"
    gaps = [moved(space, name, [x, 90]).check("spawn_balance").gap for x in range(70, 200, 2)]
    assert max(gaps) > 0.1
    assert np.abs(np.diff(gaps)).max() < 0.05


def test_order_names_units_and_mirroring_change_no_gap_without_teams(maps):
    nodes = ring(7) | {"s0": spawn(150, 20), "coin": node(30, 10, value=1)}
    mirrored = {
        f"n{at}": entry | {"at": [10 * (200 - entry["at"][0]), 10 * entry["at"][1]]}
        for at, entry in enumerate(reversed(nodes.values()))
    }
    bounds = {"left": 0, "top": 0, "right": 2000, "bottom": 1000}
    before = field(maps, nodes).check("spawn_balance").gap
    assert field(maps, mirrored, source={"bounds": bounds}).check("spawn_balance").gap == approx(
        before
    )
    assert before > 0.1


DUEL = {"west": spawn(20, 50), "east": spawn(180, 50)}  # so the margin is 3.2


@pytest.mark.parametrize(
    ("prize", "blamed"), [({"value": 5}, "prize"), ({"tags": ["objective"]}, "east")]
)
def test_two_spawns_are_held_as_even_as_two_teams(maps, prize, blamed):
    assert field(maps, DUEL | {"prize": node(99, 50, **prize)}).check("spawn_balance").gap == 0
    space = field(maps, DUEL | {"prize": node(76, 50, **prize)})
    (cause,) = causes_of(space.check_all())
    assert (cause.nodes, cause.seconds) == ([blamed], approx(4.8))
    assert cause.result.gap == approx((104 - 56 - 3.2) / 104)
    assert space.check("spawn_balance", outlier=2).gap == 0


def test_a_duels_hill_that_is_off_centre_is_named_with_the_far_spawn(maps):
    (cause,) = causes_of(field(maps, DUEL | {"hill": node(76, 50, tags=["objective"])}).check_all())
    assert (cause.message, cause.advice) == (
        "east is 4.8 s farther from hill than west is (10.4 s against 5.6 s)",
        "Move hill towards east, or east towards hill.",
    )


# A half turn takes each to its twin. The guns are 50 from their spawns.
PICKUPS = {
    "west_gun": node(60, 20, value=3),
    "east_gun": node(140, 80, value=3),
    "west_kit": node(30, 90, value=1),
    "east_kit": node(170, 10, value=1),
    "quad": node(100, 50, value=2),
}


def test_an_even_duel_says_that_neither_spawn_stands_out(maps):
    assert field(maps, DUEL | PICKUPS).check("spawn_balance").message == "neither spawn stands out"


def test_a_duel_names_the_pickup_that_moved_and_puts_it_back(maps):
    space = field(maps, DUEL | PICKUPS | {"east_gun": node(171, 62, value=3)})
    (cause,) = causes_of(space.check_all())
    assert (cause.message, cause.advice) == (
        "east is 3.5 s nearer to east_gun than west is to west_gun (1.5 s against 5.0 s)",
        "Move east_gun to [140, 80], or west_gun to [29, 38], so that the two match.",
    )
    (edit,) = suggest(space.case, tries=1).repairs[0].edits
    assert (edit.name, edit.new) == ("east_gun", [140, 80])


def test_a_duel_gets_the_pickup_that_one_side_lacks(maps):
    nodes = {name: entry for name, entry in PICKUPS.items() if name != "east_gun"}
    found = suggest(field(maps, DUEL | nodes).case, tries=1)
    assert found.causes[0].message.endswith("and east has none like it")
    (edit,) = found.repairs[0].edits
    assert (edit.name, edit.new) == ("east_gun", {"at": [140, 80], "value": 3})


def test_a_duels_spawn_that_moved_is_blamed_and_no_pickup_is(maps):
    found = suggest(field(maps, DUEL | PICKUPS | {"east": spawn(199, 21)}).case, tries=2)
    assert [cause.nodes for cause in found.causes] == [["east"]]
    assert [(one.name, one.new) for one in found.repairs[0].edits] == [("east", [180, 50])]


def test_a_duels_spawn_in_the_middle_blames_no_pickup(maps):
    result = field(maps, DUEL | PICKUPS | {"east": spawn(112, 50)}).check("spawn_balance")
    assert result.status == "fail"
    assert set(result.nodes) <= set(DUEL)


@pytest.mark.parametrize(("at", "status"), [((171, 62), 0), ((164, 62), 0), ((177, 54), 1)])
def test_diff_fails_a_duel_only_if_its_odd_pickup_gets_nearer(maps, at, status):
    old, new = (
        maps.write((200, 100), nodes=DUEL | PICKUPS | {"east_gun": node(*one, value=3)} | more)
        for one, more in (((171, 62), {}), (at, {"sign": node(5, 5)}))
    )
    assert run("diff", old, new).exit_code == status


def test_equal_pickups_at_home_do_not_hide_a_duels_prize(maps):
    nodes = {f"at{x}": node(x, 50, value=1) for x in (30, 76, 170)}
    result = field(maps, DUEL | nodes).check("spawn_balance")
    assert (result.status, result.gap) == ("fail", approx((88 - 72 - 3.2) / 88))


def test_a_spawn_on_the_hill_fails(maps):
    nodes = ring(6, 40) | {"s0": spawn(70, 50), "gem": node(60, 50, tags=["objective"])}
    assert (
        field(maps, nodes)
        .check("spawn_balance")
        .message.startswith(
            "s0 is 3.0 s nearer to the objectives than any other spawn (1.0 s against 4.0 s)"
        )
    )
