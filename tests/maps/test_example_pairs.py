"""The pairs of maps that illustrate docs/checks.md."""

import re

import pytest

import gamespace
from gamespace.checks.framework.registry import all_checks
from tests.support.maps import ROOT

PAIRS = ROOT / "maps" / "principles"
PAGE = ROOT / "docs" / "checks.md"

# Whom each unfair map favours, and a node that it must blame.
UNFAIR = {
    "connected": (None, "gold"),
    "objective_runs": ("blue", "red_flag"),
    "spawn_balance": ("blue", "red_3"),
    "resource_access": ("red", "red_mine"),
    "resource_priority": ("blue", "gold"),
    "expansion_distance": ("blue", "red_mine"),
    "resource_chains": ("blue", "blue_camp_2"),
    "resource_availability": ("red", "red_mine"),
    "neutral_distance": (None, "middle"),
    "crossroads": ("red", "the_pass"),
    "base_exits": ("blue", "red_base"),
    "spawn_trap": ("blue", "red_base"),
    "spawn_sight": ("blue", "red_base"),
    "gank_paths": ("red", "north"),
    "gank_objectives": ("blue", "blue_camp"),
    "resource_overlap": (None, "bears"),
    "gank_length": (None, "north"),
    "map_control": ("blue", None),
    "timings": (None, "site"),
    "symmetry": (None, None),
}


def unfair(check_id):
    return gamespace.load(PAIRS / check_id / "unfair.toml")


def built_in():
    return {name: check for name, check in all_checks().items() if not check.origin}


def test_every_built_in_check_has_a_pair():
    assert {path.name for path in PAIRS.glob("*/")} == set(built_in()) == set(UNFAIR)


@pytest.mark.parametrize("check_id", UNFAIR)
def test_a_fair_map_passes_its_own_check_and_all_others_that_run(check_id):
    results = {result.id: result for result in gamespace.load(PAIRS / check_id).check_all()}
    assert results[check_id].status == "pass"
    assert [str(one) for one in results.values() if one.status not in ("pass", "skipped")] == []


@pytest.mark.parametrize("check_id", UNFAIR)
def test_an_unfair_map_fails_its_check_and_says_who_gains(check_id):
    favours, culprit = UNFAIR[check_id]
    result = unfair(check_id).check(check_id)
    assert (result.status, result.favours) == ("fail", favours)
    assert culprit is None or culprit in result.nodes


def test_camps_that_lie_together_leave_access_and_priority_equal_as_in_figure_4_3():
    space = unfair("resource_chains")
    assert space.check("resource_access").gap == space.check("resource_priority").gap == 0


def test_the_fronts_are_nearer_to_red_as_in_figure_4_4():
    # Blue walks 32 to the middle and (12, 11) + (20, 4) to a side; red 16, and (12, 11) + (4, 4).
    blue, red = (32 + 2 * (16.279 + 20.396)) / 3, (16 + 2 * (16.279 + 5.657)) / 3
    values = unfair("neutral_distance").check("neutral_distance").values
    assert values == pytest.approx({"blue": blue, "red": red}, abs=0.01)


def test_the_busiest_spot_is_the_pass_as_in_figure_4_5():
    busiest = unfair("crossroads").check("crossroads").details["busiest"]
    assert busiest == pytest.approx((43, 20), abs=1)


@pytest.mark.parametrize("check_id", UNFAIR)
def test_the_manual_gives_each_checks_picture_settings_kind_and_tolerance(check_id):
    page, check = PAGE.read_text(encoding="utf-8"), built_in()[check_id]
    section = page.split(f"\n## {check_id}\n")[1].split("\n## ")[0]
    assert (PAGE.parent / re.search(r"!\[.*\]\((.*)\)", section)[1]).is_file()
    own = set(check.settings.model_fields) - set(gamespace.CheckSettings.model_fields)
    assert [name for name in own if f"`{name}`" not in section] == []
    kind = "comparison" if check.compares else "rule"
    assert f"(#{check_id}) | {kind} | {check.settings().tolerance:g} |" in page
