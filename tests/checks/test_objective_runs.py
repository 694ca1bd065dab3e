"""Flags, hills and bomb sites on an open field, where every walk is a straight line."""

import cmath
from dataclasses import replace
from math import hypot, inf

import numpy as np
import pytest
from pytest import approx

from gamespace.checks.framework.causes import causes_of
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from tests.support.maps import base, box, moved, node
from tests.support.symmetric import SYMMETRIES, symmetric

BASES = {"b": base("blue", 20, 50), "r": base("red", 180, 50)}  # so the margin is 3.2, or 0.32 s


def objective(team, x, y):
    return node(x, y, tags=["objective"], **({"team": team} if team else {}))


FLAGS = {"blue_flag": objective("blue", 10, 50), "red_flag": objective("red", 190, 50)}


def field(maps, nodes, **tables):
    return maps.load((200, 100), nodes=BASES | nodes, movement={"run": {"speed": 10}}, **tables)


def test_a_fair_map_lists_each_attack_way_home_and_lead(maps):
    result = field(maps, FLAGS).check("objective_runs")
    assert (result.status, result.gap, result.seconds) == ("pass", 0, 0)
    assert result.values == approx({"blue": 170, "red": 170})
    assert result.table[1:] == [
        ["blue", "red_flag", "17.0 s", "18.0 s", "16.0 s"],
        ["red", "blue_flag", "17.0 s", "18.0 s", "16.0 s"],
    ]


def test_a_flag_beside_the_enemys_spawn_is_one_cause(maps):
    spawns = {"b2": base("blue", 20, 60), "r2": base("red", 180, 60)}
    results = field(maps, FLAGS | spawns | {"red_flag": objective("red", 23, 50)}).check_all()
    (cause,) = causes_of(results)
    assert {"objective_runs", "spawn_balance"} <= set(cause.checks)
    assert cause.message == (
        "blue reaches red_flag 16.7 s sooner than red reaches blue_flag (0.30 s against 17.0 s)"
    )
    assert (cause.nodes[0], cause.seconds, cause.result.favours) == (
        "red_flag",
        approx(16.7),
        "blue",
    )
    assert cause.result.gap == approx((167 - 3.2) / 170)


def test_a_moved_base_is_one_cause_with_the_resources_that_it_is_nearer_to(maps):
    spots = (80, 20), (50, 90), (30, 50), (45, 10)
    mines = {f"at{way * x}": node(100 + way * x, y, value=1) for x, y in spots for way in (-1, 1)}
    (cause,) = causes_of(field(maps, FLAGS | mines | {"b": base("blue", 35, 50)}).check_all())
    assert {"objective_runs", "resource_access"} <= set(cause.checks)
    assert cause.message.startswith("blue's base is better placed")


def test_a_one_way_short_cut_home_fails_though_the_attacks_are_equal(maps):
    chute = {"from": [190, 50], "to": [150, 50], "one_way": True, "length": 0, "teams": ["blue"]}
    result = field(maps, FLAGS, links=[chute]).check("objective_runs")
    assert (result.status, result.favours, result.seconds) == ("fail", "blue", approx(4))
    assert result.message.startswith("blue's way home from red_flag is 4.0 s shorter than red's")


def test_a_smaller_lead_fails_though_the_attacks_are_equal(maps):
    # Red's flag is still 170 from blue's base, and now 80 and 150 from it along the axes.
    nodes = {"b": base("blue", 20, 10), "r": base("red", 180, 10)}
    nodes |= {"blue_flag": objective("blue", 10, 10), "red_flag": objective("red", 170, 90)}
    result = field(maps, nodes).check("objective_runs")
    assert (result.status, result.favours, result.nodes[0]) == ("fail", "blue", "red_flag")
    assert result.details["leads"] == approx({"blue_flag": 160, "red_flag": 170 - hypot(10, 80)})
    assert result.seconds == approx((hypot(10, 80) - 10) / 10)


def test_a_hill_is_raced_for(maps):
    result = field(maps, {"hill": objective(None, 110, 50)}).check("objective_runs")
    assert (result.status, result.favours, result.gap) == ("fail", "red", approx((20 - 3.2) / 90))
    assert result.advice == "Move hill to [100, 50], in the middle."


def test_points_are_compared_rank_by_rank_and_do_not_cancel_out(maps):
    def points(*xs):
        return field(maps, {f"at{x}": objective(None, x, 50) for x in xs}).check("objective_runs")

    assert points(50, 100, 150).gap == 0
    uneven = points(40, 130, 130.001)  # blue walks 20, 110 and 110, and red 50, 50 and 140
    assert uneven.values == approx({"blue": 80, "red": 80}, abs=0.001)
    assert (uneven.status, uneven.seconds) == ("fail", approx(6, abs=0.001))


def test_a_team_with_no_flag_fails_and_is_told_of_asymmetric_maps(maps):
    result = field(maps, {"red_flag": FLAGS["red_flag"]}).check("objective_runs")
    assert (result.status, result.favours) == ("fail", "blue")
    assert "asymmetric = true" in result.advice


def test_a_walled_in_flag_is_one_cause_with_connected(maps):
    results = field(maps, FLAGS, areas=[box(184, 0, 186, 100)]).check_all()
    (cause,) = (one for one in causes_of(results) if "objective_runs" in one.checks)
    assert (cause.checks[0], cause.nodes[0], cause.seconds) == ("connected", "red_flag", inf)


def test_the_flag_of_a_team_that_sits_out_is_ignored(maps):
    green = {"g": base("green", 100, 5), "green_flag": objective("green", 30, 5)}
    assert (
        field(maps, FLAGS | green).using(matchup=["blue", "red"]).check("objective_runs").gap == 0
    )


INNER = {"b": base("blue", 80, 50), "r": base("red", 120, 50)} | FLAGS


def screen(x, *doors):
    """A wall across the field, with a door between each two heights."""
    edges = [0, *doors, 100]
    return [box(x - 1, top, x + 1, end) for top, end in zip(edges[::2], edges[1::2], strict=True)]


def test_one_door_to_a_flag_against_three_fails_though_the_runs_are_equal(maps):
    three, one = screen(40, 20, 30, 45, 55, 70, 80), screen(160, 45, 55)
    (cause,) = causes_of(field(maps, INNER, areas=three + one).check_all())
    assert cause.message == "the ways in to blue_flag are 30 wide in all, and those to red_flag 10"
    assert (cause.result.favours, cause.result.gap) == ("red", approx(20 / 30 - 0.2))
    assert field(maps, INNER, areas=screen(40, 44, 56) + one).check("objective_runs").gap == 0


def test_a_flag_in_the_open_against_one_in_a_room_fails(maps):
    flags = {"blue_flag": objective("blue", 40, 50), "red_flag": objective("red", 160, 50)}
    room = [box(148, 38, 172, 62), box(150, 40, 170, 60, "floor"), box(148, 47, 150, 53, "floor")]
    result = maps.load((200, 300), nodes=INNER | flags, areas=room).check("objective_runs")
    assert (result.status, result.favours) == ("fail", "red")
    assert result.message.startswith("walls shield red_flag from attack, and none shield blue_flag")


def test_a_door_for_the_defenders_alone_is_no_way_in(maps):
    areas = [*screen(40, 45, 55), *screen(160, 45, 55), box(159, 10, 161, 30, "gate")]
    space = field(maps, INNER, areas=areas, surfaces={"gate": {"teams": ["red"]}})
    assert space.check("objective_runs").gap == 0


def test_the_doors_of_a_room_that_holds_both_base_and_flag_are_one_cause(maps):
    areas = screen(40, 40, 60) + screen(160, 45, 55)
    (cause,) = causes_of(field(maps, FLAGS, areas=areas).check_all())
    assert {"objective_runs", "base_exits"} <= set(cause.checks)


def sites(maps, x):
    nodes = {"a": objective("red", 150, 50), "far": objective("red", x, 50)}
    return {one.id: one for one in field(maps, nodes, asymmetric=True).check_all()}[
        "objective_runs"
    ]


def test_an_asymmetric_map_gets_each_sites_lead_and_the_time_between_sites(maps):
    result = sites(maps, 110)
    assert result.status == "pass"
    assert result.table[1:] == [
        ["far", "7.0 s red", "9.0 s blue", "2.0 s", "4.0 s a"],
        ["a", "3.0 s red", "13.0 s blue", "10.0 s", "4.0 s far"],
    ]


def test_an_asymmetric_map_fails_if_attackers_are_first_by_more_than_the_margin(maps):
    assert sites(maps, 99).status == "pass"
    result = sites(maps, 98)
    assert (result.status, result.nodes, result.favours) == ("fail", ["far"], "blue")
    assert (result.seconds, result.gap) == (approx(0.4), approx((4 - 3.2) / 82))


def test_the_gap_has_no_step_as_a_flag_crosses_the_map(maps):
    space = field(maps, FLAGS)
    xs = np.append([190, 188], np.arange(182, 20, -8.0))
    gaps = [moved(space, "red_flag", [x, 50]).check("objective_runs").gap for x in xs]
    assert np.abs(np.diff(gaps) / np.diff(xs)).max() <= 1 / 170 + 1e-9
    assert (gaps[1], gaps[-1] > 0.9) == (0, True)


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_neither_game_mode_has_a_gap_after_nodes_move_by_a_quarter_of_the_margin(maps, symmetry):
    seed = list(SYMMETRIES).index(symmetry)
    sketch, random = symmetric(symmetry, seed).with_game_mode("camp"), np.random.default_rng(seed)
    step = DEFAULT_SHARE * span(sketch.load(maps).case) / 4
    nodes = {
        name: entry | {"at": entry["at"] + step * cmath.exp(2j * cmath.pi * random.random())}
        for name, entry in sketch.nodes.items()
    }
    shaken = replace(sketch, nodes=nodes).load(maps)
    assert [shaken.check(name).gap for name in ("objective_runs", "spawn_balance")] == [0, 0]


def test_a_wall_that_lengthens_a_run_is_blamed_and_no_flag_is(maps):
    nodes = FLAGS | {"gun": node(100, 50, value=1)}
    first, *rest = causes_of(field(maps, nodes, areas=[box(60, 0, 62, 90)]).check_all())
    assert first.advice.startswith("Walls make the difference, so open or shorten")
    assert not any("Move" in one.advice or "none like it" in one.message for one in rest)
