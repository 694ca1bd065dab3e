"""Each fault is told once, the largest first, in seconds."""

import cmath
from itertools import product

import pytest
from pytest import approx

import gamespace
from gamespace.checks.framework.causes import causes_of
from tests.support.commands import refusal, run, strict_json
from tests.support.forts import NARROW, WIDE, forts
from tests.support.maps import base, box, node

RUN = {"run": {"speed": 10}}
FAIR = {"b": base("blue", 20, 50), "r": base("red", 180, 50)} | {
    f"{side}_{name}": node(100 + way * x, y, value=1)
    for side, way in (("blue", -1), ("red", 1))
    for name, (x, y) in {
        "mine": (80, 20),
        "wood": (50, 90),
        "well": (30, 50),
        "farm": (45, 10),
    }.items()
}


def field(maps, without=(), tables=None, **changes):
    nodes = {name: entry for name, entry in (FAIR | changes).items() if name not in without}
    return maps.write((200, 100), nodes=nodes, movement=RUN, **(tables or {}))


def causes(folder):
    return causes_of(gamespace.load(folder).check_all())


def test_a_fair_map_has_no_cause_and_lists_nothing(maps):
    lines = run("check", field(maps)).stdout.splitlines()
    assert lines[0].startswith("map0 is fair")
    assert lines[1:] == ["", "8 checks pass. 12 do not apply; --verbose lists them."]


def test_a_deleted_resource_is_one_cause(maps):
    (cause,) = causes(field(maps, without=["red_mine"]))
    assert {"resource_access", "resource_priority", "expansion_distance"} <= set(cause.checks)
    assert cause.nodes == ["blue_mine"]
    assert cause.seconds == approx((abs(160 + 30j) - 30) / 10)
    assert cause.message.endswith("and red has none like it")
    assert cause.advice == "Give red one like it at [180, 20], or delete blue_mine."


def test_the_text_opens_with_the_verdict_and_each_cause(maps):
    result = run("check", field(maps, red_mine=node(180, 35, value=1)))
    headline, _, message, fails, advice, *_ = result.stdout.splitlines()
    assert (result.exit_code, headline.split("  ")[0]) == (1, "map0 is not fair: 1 cause")
    assert (
        message == "red is 1.5 s nearer to red_mine than blue is to blue_mine (1.5 s against 3.0 s)"
    )
    assert fails.startswith("  fails resource_access, expansion_distance")
    assert (
        advice == "  Move red_mine to [180, 20], or blue_mine to [20, 35], so that the two match."
    )
    assert "SKIPPED" not in result.stdout


def test_two_faults_are_two_causes_and_the_larger_is_first(maps):
    folder = field(maps, without=["blue_wood"], red_mine=node(180, 35, value=1))
    assert [cause.nodes for cause in causes(folder)] == [["red_wood"], ["red_mine", "blue_mine"]]


def test_a_moved_base_is_one_cause_and_not_one_for_each_resource(maps):
    (cause,) = causes(field(maps, b=base("blue", 2, 50)))
    assert cause.message.startswith("red's base is better placed than blue's: ")
    assert (cause.nodes[:2], cause.seconds) == (["b", "r"], approx(1.8, abs=0.1))


def test_one_fault_in_several_profiles_is_one_cause(maps):
    nodes = FAIR | {"red_mine": node(180, 35, value=1)}
    folder = maps.write((200, 100), nodes=nodes, movement=RUN | {"walk": {"speed": 5}})
    (cause,) = causes(folder)
    assert cause.cases == ["run", "walk"]


def test_a_resource_that_is_cut_off_speaks_for_the_gaps_that_follow(maps):
    pen = [box(175, 15, 185, 25), box(177, 17, 183, 23, "floor")]
    first, *_ = causes(field(maps, tables={"areas": pen}))
    assert (first.message, first.checks[0]) == ("no team can reach red_mine", "connected")


def test_a_narrow_door_is_one_cause_in_its_own_unit(maps):
    space = forts(maps, NARROW, WIDE, checks={"spawn_trap": {"players": 2, "reach": 3}})
    cause = next(one for one in causes_of(space.check_all()) if "base_exits" in one.checks)
    assert (cause.message, cause.seconds) == ("blue's exits are 6 wide in all and red's 12", None)
    assert "spawn_trap" in cause.checks


def test_the_json_has_the_causes_and_each_checks_seconds(maps):
    folder = field(maps, red_mine=node(180, 35, value=1))
    (found,) = strict_json(run("check", folder, "--format", "json").stdout)["maps"]
    (cause,) = found["causes"]
    assert (cause["nodes"], cause["seconds"]) == (["red_mine", "blue_mine"], approx(1.5))
    assert cause["checks"] == [one["id"] for one in found["checks"] if one["status"] == "fail"]
    seconds = {one["id"]: one["seconds"] for one in found["checks"]}
    assert [seconds[name] for name in ("resource_access", "resource_priority", "map_control")] == [
        approx(1.5),
        0,
        None,
    ]


def test_a_map_of_many_teams_gets_one_ranked_table(maps):
    nodes = {}
    for at in range(12):
        way = cmath.exp(2j * cmath.pi * at / 12)
        home, mine = 100 + 100j + 90 * way, 100 + 100j + (50 if at == 5 else 75) * way
        nodes[f"base{at}"] = base(f"p{at}", home.real, home.imag)
        nodes[f"mine{at}"] = node(mine.real, mine.imag, value=1)
    lines = run("check", maps.write((200, 200), nodes=nodes)).stdout.splitlines()
    header = next(at for at, line in enumerate(lines) if line.startswith("behind in"))
    assert lines[header + 1].startswith("p5 ")
    assert len(lines) < 45


def slow(maps, **entry):
    timings = [{"from": "b", "to": "r", "seconds": [10, 14]}]  # it takes 16 s
    checks = {"timings": {"accept": [{"reason": "by design"} | entry]}}
    return field(maps, tables={"timings": timings, "checks": checks})


@pytest.mark.parametrize(("seconds", "status"), [(2, "accepted"), (1.9, "fail")])
def test_an_accept_entry_can_bound_a_size_in_seconds(maps, seconds, status):
    result = gamespace.load(slow(maps, seconds=seconds)).check("timings")
    assert result.status == status
    assert result.message.endswith("accept allows 1.9 s, and this needs 2") == (status == "fail")


def test_an_accept_entry_needs_some_bound(maps):
    assert "checks.timings.accept[0] needs a gap or seconds" in refusal("check", slow(maps))


def test_an_entry_that_is_no_longer_needed_is_named(maps):
    entry = {"gap": 0.2, "reason": "the old mine"}
    folder = field(maps, tables={"checks": {"resource_access": {"accept": [entry]}}})
    note = 'note: checks.resource_access.accept[0] ("the old mine") is no longer needed'
    assert note in run("check", folder).stdout
    assert "no longer needed" not in run("check", slow(maps, seconds=3)).stdout


def test_a_wall_across_the_way_out_is_not_blamed_on_the_base(maps):
    (cause,) = causes(field(maps, tables={"areas": [box(168, 15, 170, 92), box(168, 38, 195, 40)]}))
    assert cause.message.startswith("walls lengthen most of red's walks: ")
    assert cause.advice.startswith("Open or widen red's way out towards ")


def test_a_missing_resource_does_not_hide_behind_a_moved_base(maps):
    found = causes(field(maps, without=["red_mine"], b=base("blue", 2, 50)))
    assert ["blue_mine"] in [cause.nodes for cause in found]


def test_the_printed_seconds_are_enough_to_accept_and_a_refusal_is_shown(maps):
    def check(seconds):
        accept = {"accept": [{"seconds": seconds, "reason": "by design"}]}
        moved = node(180, 35.04, value=1)  # 1.504 s nearer
        return run(
            "check", field(maps, tables={"checks": {"resource_access": accept}}, red_mine=moved)
        )

    assert "resource_access" not in check(1.5).stdout
    assert "for resource_access, accept allows 1.4 s, and this needs 1.5" in check(1.4).stdout


def pickups(without=(), **changes):
    """Forty pickups a side, in five rows of eight. Red's are blue's, turned about (100, 50)."""
    nodes = {"b": base("blue", 20, 50), "r": base("red", 180, 50)}
    for at in range(40):
        x, y = 30 + 5 * (at % 8), 12 + 17 * (at // 8)
        nodes |= {f"b{at}": node(x, y, value=1), f"r{at}": node(200 - x, 100 - y, value=1)}
    return {name: entry for name, entry in (nodes | changes).items() if name not in without}


def test_a_missing_pickup_fails_however_many_others_there_are(maps):
    space = gamespace.load(maps.write((200, 100), nodes=pickups(without=["r7"]), movement=RUN))
    (cause,) = causes_of(space.check_all())
    assert (cause.nodes, cause.checks) == (["b7"], ["resource_priority"])
    assert cause.result.gap == approx(1 / 79)
    assert space.check("resource_priority", tolerance=0.03).passed


@pytest.mark.parametrize(
    "changes",
    [
        {"r8": node(170, 71, value=1.5)},  # red has more elsewhere
        {"r7": node(108, 95, value=1)},  # red has one that blue lacks, too
    ],
)
def test_the_tolerance_holds_where_something_makes_up_for_a_missing_pickup(maps, changes):
    nodes = pickups(without=["r7"]) | changes
    assert maps.load((200, 100), nodes=nodes, movement=RUN).check("resource_priority").passed


@pytest.mark.parametrize("spot", [(5, 40), (42, 55), (3, 70)])
def test_a_base_that_moves_among_many_pickups_is_one_cause(maps, spot):
    fronts = {"top": node(80, 5, tags=["front"]), "bot": node(120, 95, tags=["front"])}
    nodes = pickups(b=base("blue", *spot)) | fronts
    (cause,) = causes(maps.write((200, 100), nodes=nodes, movement=RUN))
    assert "base is better placed" in cause.message


def test_a_front_is_set_against_its_counterpart(maps):
    fronts = {"west": node(50, 50, tags=["front"]), "east": node(130, 50, tags=["front"])}
    result = gamespace.load(field(maps, **fronts)).check("neutral_distance")
    (finding,) = result.findings
    assert (set(finding.nodes), finding.size.seconds) == ({"west", "east"}, approx(2))


def test_the_faults_of_two_variants_are_two_causes(maps):
    variants = {
        "near": {"nodes": {"red_mine": {"at": [180, 35]}}},
        "rich": {"nodes": {"red_mine": {"value": 4}}},
    }
    found = causes(field(maps, tables={"variants": variants}))
    assert [cause.result.variant for cause in found] == ["near", "rich"]


def test_opposite_faults_of_two_variants_are_two_causes(maps):
    variants = {name: {"nodes": {"gold": {"at": [x, 50]}}} for name, x in (("w", 70), ("e", 140))}
    found = causes(field(maps, tables={"variants": variants}, gold=node(100, 50, value=1)))
    assert [(one.finding.favours, one.cases) for one in found] == [
        ("red", ["run, e"]),
        ("blue", ["run, w"]),
    ]


def turned(teams, **spots):
    """Each team's copy of some nodes, about (100, 100). A spot is a point and the node's fields."""
    nodes = {}
    for step, team in enumerate(teams):
        turn = cmath.exp(2j * cmath.pi * step / len(teams))
        for name, (spot, fields) in (
            {"base": (80, {"team": team, "tags": ["base"]})} | spots
        ).items():
            at = 100 + 100j + spot * turn
            nodes[f"{team}_{name}"] = node(at.real, at.imag, **fields)
    return nodes


@pytest.mark.parametrize("matchups", [[], [["b", "c"]], [["a", "c"]]])
def test_a_resource_that_one_of_four_teams_lacks_is_one_cause(maps, matchups):
    spots = {"mine": 60 + 20j, "wood": 50 - 25j, "well": 72 - 14j}
    nodes = turned("abcd", **{name: (at, {"value": 1}) for name, at in spots.items()})
    del nodes["c_mine"]
    (cause,) = causes(maps.write((200, 200), nodes=nodes, movement=RUN, matchups=matchups))
    assert cause.message.endswith("and c has none like it")
    assert cause.nodes[0].endswith("_mine")


@pytest.mark.parametrize("move", [20, -20j, -12, 25j])
def test_of_three_teams_fronts_the_one_that_moved_is_named(maps, move):
    nodes = turned("abc", front=(50 + 35j, {"tags": ["front"]}))
    nodes["a_front"] = node(150 + move.real, 135 + move.imag, tags=["front"])
    result = maps.load((200, 200), nodes=nodes, movement=RUN).check("neutral_distance")
    assert result.status == "fail"
    assert {"a_front" in one.nodes for one in result.findings} == {True}
    assert len(causes_of([result])) == 1


def test_fronts_that_differ_only_in_importance_are_named(maps):
    fronts = {"w": node(60, 50, tags=["front"], importance=3), "e": node(140, 50, tags=["front"])}
    (cause,) = causes_of([gamespace.load(field(maps, **fronts)).check("neutral_distance")])
    assert cause.message == "the front w has an importance of 3, and its counterpart e of 1"


@pytest.mark.parametrize("gone", range(5))
def test_a_missing_pickup_fails_where_the_pickups_have_more_symmetries_than_the_bases(maps, gone):
    # The pickups lie alike in all four quarters, and the bases are a half turn apart.
    nodes = {"b": base("blue", 20, 20), "r": base("red", 180, 80)}
    spots = [(60, 16), (75, 42), (58, 34), (75, 5), (68, 12), (53, 42), (78, 9), (79, 27), (11, 6)]
    for (at, (x, y)), across, down in product(enumerate(spots), (1, -1), (1, -1)):
        nodes[f"p{at}_{across}_{down}"] = node(100 + across * x, 50 + down * y, value=1)
    del nodes[f"p{gone}_1_1"]
    result = maps.load((200, 100), nodes=nodes, movement=RUN).check("resource_priority")
    assert (result.status, result.nodes) == ("fail", [f"p{gone}_-1_-1"])


def test_a_trifle_beside_the_real_resources_fails_nothing(maps):
    assert causes(field(maps, coin=node(28, 60, value=0.0005))) == []


def test_a_resource_that_was_moved_far_from_the_middle_still_has_its_twin(maps):
    (cause,) = causes(field(maps, red_well=node(165, 50, value=1)))
    assert "nearer to red_well than blue is to blue_well" in cause.message
    assert cause.seconds == approx((50 - 15) / 10)


MINES = {
    f"{side}_{name}": node(100 + way * x, y, value=1)
    for side, way in (("blue", -1), ("red", 1))
    for name, (x, y) in {"north": (52, 4), "south": (50, 56), "mid": (20, 30)}.items()
}
TWO_DOORS = [(2, 8), (27, 33)]


def test_a_base_that_has_left_its_room_is_one_cause_with_its_lost_doors(maps):
    space = forts(maps, TWO_DOORS, TWO_DOORS, nodes=MINES | {"r": base("red", 152, 30)})
    (cause,) = causes_of(space.check_all())
    assert cause.message.startswith("red's base is better placed than blue's")
    assert "base_exits" in cause.checks


def test_a_door_that_is_walled_up_is_one_cause_with_the_walks_that_led_through_it(maps):
    (cause,) = causes_of(forts(maps, TWO_DOORS, NARROW, nodes=MINES).check_all())
    assert {"base_exits", "resource_access"} <= set(cause.checks)
