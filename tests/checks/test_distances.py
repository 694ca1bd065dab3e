"""expansion_distance, neutral_distance, gank_length and map_control."""

import math

import pytest
from pytest import approx

from tests.support.maps import base, box, node
from tests.support.results import skip_reason, verdict

BASES = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}  # `near` is 1.2
BLUE_ONLY = {"surfaces": {"gate": {"teams": ["blue"]}}, "areas": [box(20, 0, 22, 10, "gate")]}


def strip(maps, nodes, **tables):
    return maps.load((120, 10), nodes=BASES | nodes, margin=0, **tables)


def camps(*xs):
    return {f"at{x}": node(x, 5, value=1) for x in xs}


def front(x, y=5, **fields):
    return node(x, y, tags=["front"], **fields)


def test_expansions_pass_whatever_lies_at_a_base_or_past_the_third(maps):
    result = strip(maps, camps(11, 20, 30, 40, 45, 80, 90, 100)).check("expansion_distance")
    assert (result.values, result.gap) == (approx({"blue": 10, "red": 10}), 0)
    assert verdict(result) == ("pass", None, [])
    assert result.message == "the teams' nearest resources are equally far"
    assert len(result.drawing.lines) == 2


def test_the_worst_rank_of_expansion_counts(maps):
    result = strip(maps, camps(20, 30, 40, 77, 85, 100)).check("expansion_distance")
    # Blue walks 10, 20 and 30; red 10, 25 and 33.
    assert (result.values, result.gap) == (approx({"blue": 20, "red": 25}), approx(0.2))
    assert verdict(result) == ("fail", "blue", ["at30", "at85", "at40", "at77"])
    assert result.message == (
        "red is worst off: its second nearest resource is 25 away and blue's 20, a gap of 20% "
        "(tolerance 10%)"
    )
    assert [line.label for line in result.drawing.lines] == ["20", "25"]


def test_a_team_that_runs_out_of_resources_is_told_so(maps):
    result = strip(maps, camps(15, 105), **BLUE_ONLY).check("expansion_distance")
    assert (result.values, result.gap) == ({"blue": approx(95), "red": math.inf}, 1)
    assert result.message.startswith(
        "red is worst off: blue has a second nearest resource, and it has none"
    )


def test_fronts_are_weighted_by_their_importance(maps):
    nodes = {"west": front(50, importance=3), "east": front(90)}
    result = strip(maps, nodes).check("neutral_distance")
    assert result.values == approx({"blue": (3 * 40 + 80) / 4, "red": (3 * 60 + 20) / 4})
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert result.message == "the fronts are as far from one team as from another"


def test_a_nearer_front_fails_and_favours_nobody(maps):
    result = strip(maps, {"mid": front(60), "west": front(40)}).check("neutral_distance")
    assert (result.values, result.gap) == (approx({"blue": 40, "red": 60}), approx(1 / 3))
    assert verdict(result) == ("fail", None, ["west"])
    assert result.message == (
        "the fronts are 33.3% nearer to blue than to red: 40 against 60 (tolerance 3%)"
    )
    assert len(result.drawing.lines) == 4


def test_a_front_that_nobody_reaches_does_not_hide_the_others(maps):
    nodes = {"west": front(40), "island": front(118)}
    result = strip(maps, nodes, areas=[box(114, 0, 116, 10)]).check("neutral_distance")
    assert (result.status, result.values) == ("fail", approx({"blue": 30, "red": 70}))


def test_a_front_that_one_team_cannot_reach_is_named(maps):
    nodes = {"mid": front(60), "yard": front(15)}
    result = strip(maps, nodes, **BLUE_ONLY).check("neutral_distance")
    assert (verdict(result), result.gap) == (("fail", None, ["yard"]), 1)
    assert result.message.startswith("red has no way to yard")


def lanes(maps, apart, blue_x=20):
    """Two fronts across the middle of an open field, so each has one gank path: the line."""
    nodes = {"b": base("blue", blue_x, 50), "r": base("red", 100, 50)}
    nodes |= {"top": front(60, 50 - apart / 2), "bot": front(60, 50 + apart / 2)}
    return maps.load((120, 100), nodes=nodes, margin=0)


def test_long_gank_paths_pass(maps):
    result = lanes(maps, 60).check("gank_length")  # 3-4-5: the fronts are 50 from the bases
    assert (result.values, result.gap) == (approx({"blue": 1.2, "red": 1.2}), 0)
    assert verdict(result) == ("pass", None, [])
    assert result.message.startswith("no gank path is too short; the shortest: ")
    assert result.drawing.lines
    assert lanes(maps, 60).check("gank_length", ratio=1.2).status == "pass"


def test_a_gank_path_fails_for_the_team_whose_base_is_far(maps):
    result = lanes(maps, 18, blue_x=48).check("gank_length")  # 9-12-15 and 9-40-41
    assert (result.values, result.gap) == (approx({"blue": 18 / 15, "red": 18 / 41}), 0.5)
    assert (result.status, result.favours, sorted(result.nodes)) == ("fail", None, ["bot", "top"])
    assert result.message.startswith("2 of 4 gank paths are too short: red's from ")
    assert result.message.endswith(" is 0.44 of its walk from base, and must be 0.5")
    assert [(line.team, line.is_fault) for line in result.drawing.lines] == [("red", True)] * 2


def test_an_even_split_of_the_floor_passes(maps):
    result = strip(maps, {}).check("map_control")
    assert (result.values, result.gap) == (approx({"blue": 0.5, "red": 0.5}), 0)
    assert verdict(result) == ("pass", None, [])
    assert result.message == "each team is first to 50% of the floor"
    # Safe up to 32.5 from the base: (67.5 - 32.5) / 100 = 0.35.
    assert result.details["safe_area"] == approx({"blue": 42.5 / 120, "red": 42.5 / 120}, abs=0.01)


def test_a_base_that_is_further_forward_takes_more_of_the_floor(maps):
    result = strip(maps, {"b": base("blue", 50, 5)}).check("map_control")  # they meet at x = 80
    assert result.values == approx({"blue": 2 / 3, "red": 1 / 3}, abs=0.002)
    assert (verdict(result), result.gap) == (("fail", "blue", ["b", "r"]), approx(0.5, abs=0.005))
    assert result.message.startswith("blue is first to 66.")
    assert {0, 1} <= set(result.drawing.shading.amounts.tolist())


def test_floor_that_nobody_reaches_is_left_out(maps):
    result = strip(maps, {}, areas=[box(112, 0, 114, 10)]).check("map_control")
    assert result.values == approx({"blue": 60 / 112, "red": 52 / 112}, abs=0.003)


@pytest.mark.parametrize(
    ("check", "nodes", "reason"),
    [
        ("expansion_distance", {}, "needs a resource: a node with a value"),
        ("expansion_distance", camps(11), "needs a resource that is not right at a base"),
        ("neutral_distance", {}, 'needs a node with tags = ["front"]'),
        (
            "neutral_distance",
            {"f": front(9, importance=0)},
            "needs a front whose importance is not 0",
        ),
        ("gank_length", {"f": front(60)}, 'needs 2 nodes with tags = ["front"]'),
    ],
)
def test_a_skipped_check_says_what_it_lacks(maps, check, nodes, reason):
    assert skip_reason(strip(maps, nodes).check(check)) == reason
