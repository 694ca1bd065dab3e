"""One edit of a symmetric map is one cause, and the map is fair once its advice is followed."""

import cmath
import json
import re

import numpy as np
import pytest

from gamespace.checks.framework.causes import causes_of
from tests.support.forts import NARROW, forts
from tests.support.maps import base, box, node

CHECKS = ["resource_access", "resource_priority", "expansion_distance", "resource_chains"]
SPOTS = {"main": 80, "natural": 60 + 20j, "wood": 50 - 25j, "gold": 18 + 6j}
POINT = r"(\[[^]]+\])"


def turned(teams, spots=SPOTS, **fields):
    """Each team's base and nodes, turned about (100, 100). The first base is at (180, 100)."""
    nodes = {}
    for step, team in enumerate(teams):
        for name, spot in ({"base": 80} | spots).items():
            at = 100 + 100j + spot * cmath.exp(2j * cmath.pi * step / len(teams))
            entry = {"team": team, "tags": ["base"]} if name == "base" else fields or {"value": 1}
            nodes[f"{team}_{name}"] = node(at.real, at.imag, **entry)
    return nodes


def causes(maps, nodes, checks=CHECKS, **tables):
    return causes_of(map(maps.load((200, 200), nodes=nodes, **tables).check, checks))


def without(nodes, names):
    return {name: entry for name, entry in nodes.items() if name not in names}


@pytest.mark.parametrize("teams", ["ab", "abc", "abcd"])
@pytest.mark.parametrize("gone", ["natural", "gold"])
def test_either_way_to_mend_a_deleted_resource_works(maps, teams, gone):
    nodes = without(turned(teams), [f"b_{gone}"])
    (cause,) = causes(maps, nodes)
    ((at, names),) = re.findall(f"^Give b one like it at {POINT}, or delete (.+).$", cause.advice)
    assert json.loads(at) == pytest.approx(turned(teams)[f"b_{gone}"]["at"], abs=0.06)
    assert causes(maps, without(nodes, re.split(", | and ", names))) == []


def test_one_of_many_like_resources_near_the_middle_has_lost_its_twin(maps):
    (cause,) = causes(maps, without(turned("ab", SPOTS | {"gold": 12}), ["b_gold"]))
    assert cause.advice == "Give b one like it at [88, 100], or delete a_gold."


def test_no_deletion_is_advised_if_the_other_teams_copies_are_unknown(maps):
    nodes = turned("abcd", {}) | {"one": node(170, 90, value=1), "two": node(85, 168, value=1)}
    nodes["three"] = node(37, 109, value=1)
    first, *_ = causes(maps, nodes, areas=[box(5, 5, 30, 12)])
    assert first.advice.startswith("Give d one like it, ")
    assert "delete" not in first.advice


def test_a_deleted_resource_is_measured_to_the_nearest_like_it(maps):
    (cause,) = causes(maps, without(turned("abcd"), ["b_natural"]))
    # From b's base at (100, 180), a_natural is at (160, 120). From a's it is 20 by 20 away.
    assert cause.message.startswith("a is 57 units nearer to a_natural than b is (28.28 against 84")


def test_a_resource_that_only_one_of_four_teams_has_is_one_cause(maps):
    nodes = turned("abcd") | {"extra": node(170, 80, value=1)}
    (cause,) = causes(maps, nodes)
    gifts = re.findall(f"(.) one like it at {POINT}", cause.advice)
    assert gifts == [("b", "[120, 170]"), ("c", "[30, 120]"), ("d", "[80, 30]")]


@pytest.mark.parametrize("at", [(172, 108), (140, 135)])
def test_of_four_counterparts_only_the_one_that_moved_is_to_be_moved(maps, at):
    (cause,) = causes(maps, turned("abcd") | {"a_natural": node(*at, value=1)})
    assert cause.advice == "Move a_natural to [160, 120], to match the other teams'."


@pytest.mark.parametrize("teams", ["ab", "abcd"])
def test_a_base_goes_back_along_with_the_mine_that_it_took(maps, teams):
    edits = {"a_base": base("a", 165, 108), "a_main": node(165, 108, value=1)}
    (cause,) = causes(maps, turned(teams) | edits)
    assert cause.advice.startswith("Most of the resources lie symmetrically, and the bases do not.")
    assert "a_base along with a_main to [180, 100]" in cause.advice


@pytest.mark.parametrize("seed", range(8))
def test_a_moved_base_is_named_however_few_the_resources_are(maps, seed):
    random = np.random.default_rng(seed)
    spots = {f"p{at}": complex(*random.uniform((30, -30), (65, 30))) for at in range(seed % 3)}
    nodes = turned("ab", spots) | {"quad": node(100, 100, value=2)}
    x, y = random.uniform((160, 90), (168, 110))
    (cause,) = causes(maps, nodes | {"a_base": base("a", x, y)})
    assert "a_base to [180, 100]" in cause.advice


def test_flags_show_the_symmetry_where_the_walls_and_pickups_do_not(maps):
    nodes = turned("ab", {"kit": 45 + 10j}) | {"gun": node(98, 98, value=2)}
    nodes["a_flag"] = node(185, 40, team="a", tags=["objective"])
    nodes["b_flag"] = node(15, 160, team="b", tags=["objective"])
    nodes["a_base"] = base("a", 165, 100)
    (cause,) = causes(maps, nodes, ["objective_runs", *CHECKS], areas=[box(90, 5, 120, 12)])
    assert "objective_runs" in cause.checks
    assert "a_base to [180, 100]" in cause.advice


@pytest.mark.parametrize(
    ("tag", "check"), [("objective", "objective_runs"), ("front", "neutral_distance")]
)
def test_a_moved_base_is_named_on_a_map_with_no_resources(maps, tag, check):
    nodes = turned("ab", {"goal": 10 + 40j}, tags=[tag])
    (cause,) = causes(maps, nodes | {"a_base": base("a", 160, 100)}, [check])
    assert "a_base to [180, 100]" in cause.advice
    (cause,) = causes(maps, nodes | {"a_goal": node(140, 130, tags=[tag])}, [check])
    assert re.match("Move [ab]_goal", cause.advice)


@pytest.mark.parametrize("spots", [{}, SPOTS])
def test_a_shared_pickup_that_is_nudged_is_off_centre(maps, spots):
    nodes = turned("ab", spots) | {"gun": node(108, 100, value=9)}
    (cause,) = causes(maps, nodes, movement={"run": {"speed": 10}})
    assert cause.message == (
        "a is 1.6 s nearer to gun than b is (7.2 s against 8.8 s), so gun is off-centre"
    )
    assert cause.advice == "Move gun to [100, 100], in the middle."


def test_a_shared_pickup_that_passes_alone_is_no_cause_beside_a_real_fault(maps):
    nodes = turned("ab", {"kit": 60 + 10j}) | {"gun": node(103, 100, value=2)}
    assert causes(maps, nodes, ["resource_priority"]) == []
    assert [one.nodes for one in causes(maps, without(nodes, ["b_kit"]))] == [["a_kit"]]


def followed(nodes, cause):
    """The nodes as they are after each of the moves that a cause offers."""
    moves = re.findall(rf"(\w+) to {POINT}", cause.advice)
    assert moves, cause.advice
    return [nodes | {name: nodes[name] | {"at": json.loads(at)}} for name, at in moves]


@pytest.mark.parametrize("teams", ["ab", "abc", "abcd"])
@pytest.mark.parametrize("at", [(112, 100), (91, 107)])
@pytest.mark.parametrize(
    ("fields", "checks"),
    [
        ({"value": 9}, CHECKS),
        ({"tags": ["objective"]}, ["objective_runs"]),
        ({"tags": ["front"]}, ["neutral_distance"]),
    ],
)
def test_what_all_teams_share_belongs_in_the_centre(maps, teams, at, fields, checks):
    (cause,) = causes(maps, turned(teams) | {"prize": node(*at, **fields)}, checks)
    assert cause.advice == "Move prize to [100, 100], in the middle."


MIRRORED = {"a_base": base("a", 180, 60), "b_base": base("b", 20, 60)} | {
    f"{team}_{name}": node(100 + way * x, y, value=2)
    for team, way in (("a", 1), ("b", -1))
    for name, (x, y) in {"rifle": (60, 20), "shotgun": (50, 110), "pistol": (70, 150)}.items()
}


@pytest.mark.parametrize("x", [108, 114, 131])
def test_the_only_weapon_of_its_name_belongs_on_the_mirrors_axis(maps, x):
    nodes = MIRRORED | {"armour": node(100, 170, value=2), "rocket": node(x, 70, value=2)}
    (cause,) = causes(maps, nodes)
    assert cause.message.endswith("so rocket is off-centre")
    assert cause.advice == "Move rocket to [100, 70], in the middle."


@pytest.mark.parametrize("name", ["a_rocket", "rocketA", "rocket_2"])
def test_a_weapon_that_is_named_for_a_team_or_numbered_has_lost_its_twin(maps, name):
    nodes = MIRRORED | {"rocket_1": node(100, 170, value=2), name: node(114, 70, value=2)}
    (cause,) = causes(maps, nodes)
    assert cause.advice == f"Give b one like it at [86, 70], or delete {name}."


@pytest.mark.parametrize("seed", range(4))
def test_with_no_symmetry_the_advice_on_a_shared_pickup_works(maps, seed):
    x, y = np.random.default_rng(seed).uniform((93, 88), (99, 92))
    nodes = {"a": base("a", 100, 20), "b": base("b", 20, 130), "c": base("c", 165, 150)}
    nodes["gun"], walls = node(x, y, value=1), [box(85, 50, 110, 55), box(50, 95, 55, 135)]
    (cause,) = causes(maps, nodes, ["resource_priority"], areas=walls)
    (mended,) = followed(nodes, cause)
    assert causes(maps, mended, ["resource_priority"], areas=walls) == []


def test_two_that_have_each_lost_their_twin_are_not_taken_for_a_pair(maps):
    nodes = turned("ab", SPOTS | {"near": 45 + 70j, "far": 5 - 90j})
    first, *_ = causes(maps, without(nodes, ["b_near", "a_far"]), ["resource_priority"])
    assert first.advice == "Give b one like it at [55, 30], or delete a_near."


def test_either_of_two_flags_may_move_to_match_the_other(maps):
    nodes = MIRRORED | {"b_flag": node(10, 100, team="b", tags=["objective"])}
    nodes["a_flag"] = node(170, 90, team="a", tags=["objective"])
    (cause,) = causes(maps, nodes, ["objective_runs"])
    assert cause.advice == (
        "Move a_flag to [190, 100], or b_flag to [30, 90], so that the two match."
    )
    assert not any(causes(maps, mended, ["objective_runs"]) for mended in followed(nodes, cause))


def test_of_three_flags_only_the_one_that_moved_is_to_be_moved(maps):
    flags = {f"{t}_flag": turned("abc", {"flag": 90})[f"{t}_flag"]["at"] for t in "abc"}
    flags["a_flag"] = (165, 100)
    nodes = {name: node(*at, team=name[0], tags=["objective"]) for name, at in flags.items()}
    (cause,) = causes(maps, turned("abc") | nodes, ["objective_runs"])
    assert cause.advice == "Move a_flag to [190, 100], to match the other teams'."


# Each team's way out is one door, which is as busy as the other while the map is symmetric.
DOORS = [box(x, y, x + 4, y + 95) for x in (58, 138) for y in (0, 105)]
BEHIND_DOORS = turned("ab", {"main": 70 + 30j, "wood": 60 - 50j, "gold": 20 + 40j, "ore": 25 - 70j})
STRICT = {"crossroads": {"tolerance": 0.02}}


def test_a_sum_that_fails_alone_is_told_by_the_node_that_breaks_the_symmetry(maps):
    nodes = BEHIND_DOORS | {"a_gold": node(150, 140, value=1)}
    space = maps.load((200, 200), nodes=nodes, areas=DOORS, checks=STRICT)
    (cause,) = causes_of([space.check("crossroads")])
    # From a's base it is 30 by 40 away. b's walk rounds the door's post at (62, 105).
    assert cause.seconds == pytest.approx(abs(42 + 5j) + abs(18 + 35j) - 50)
    assert cause.nodes == ["a_gold", "b_gold"]
    assert (
        cause.advice == "Move a_gold to [120, 140], or b_gold to [50, 60], so that the two match."
    )
    assert cause.result.advice == cause.advice


@pytest.mark.parametrize(
    ("nodes", "advice"),
    [
        (without(BEHIND_DOORS, ["b_wood"]), "Add one like it at [40, 150], or delete a_wood."),
        (BEHIND_DOORS | {"a_base": base("a", 190, 180)}, "a_base to [180, 100]"),
    ],
)
def test_sums_are_told_by_a_lone_node_or_a_moved_base(maps, nodes, advice):
    space = maps.load((200, 200), nodes=nodes, areas=DOORS, checks=STRICT)
    (cause,) = causes_of(map(space.check, ["crossroads", "map_control"]))
    assert "crossroads" in cause.checks
    assert advice in cause.advice


def test_a_sum_blames_no_node_if_two_break_the_symmetry(maps):
    nodes = BEHIND_DOORS | {"a_gold": node(150, 140, value=1), "a_ore": node(150, 30, value=1)}
    space = maps.load((200, 200), nodes=nodes, areas=DOORS, checks=STRICT)
    (cause,) = causes_of([space.check("crossroads")])
    assert cause.message.startswith("the busiest spot")


MINES = {
    f"{side}_{name}": node(100 + way * x, y, value=1)
    for side, way in (("blue", -1), ("red", 1))
    for name, (x, y) in {"north": (52, 5), "mid": (30, 8), "far": (12, 10)}.items()
}


def test_a_door_that_is_walled_up_is_placed_and_sized_by_the_longest_detour(maps):
    space = forts(maps, [(2, 8), (52, 58)], [(52, 58)], nodes=MINES)
    (cause,) = causes_of(map(space.check, CHECKS))
    # Blue rounds the corner at (40, 8). Red rounds those at (160, 52) and (158, 52).
    detour = abs(30 + 22j) + 2 + abs(6 + 47j) - abs(30 + 22j) - abs(8 + 3j)
    assert cause.message.startswith("walls lengthen most of red's walks: ")
    assert cause.seconds == pytest.approx(detour)
    x, y = json.loads(re.search(f"red_north, which is blocked near {POINT}", cause.advice)[1])
    assert 158 <= x <= 160
    assert 2 <= y <= 8


@pytest.mark.parametrize("sealed", ["blue", "red"])
def test_a_sealed_base_is_one_cause(maps, sealed):
    doors = {"blue": NARROW, "red": NARROW, sealed: []}
    nodes = MINES | {"west": node(5, 5, value=1), "east": node(195, 5, value=1)}
    (cause,) = causes_of([forts(maps, *doors.values(), nodes=nodes).check("connected")])
    assert cause.message.startswith(f"{sealed} cannot reach ")
    assert cause.advice == f"Open a way out of {sealed}'s part of the map, or add a link."


def test_a_sealed_base_of_four_is_one_cause(maps):
    pen = [box(170, 90, 190, 110), box(172, 92, 188, 108, "floor")]
    (cause,) = causes(maps, turned("abcd"), ["connected"], areas=pen)
    assert cause.message.startswith("a cannot reach ")
