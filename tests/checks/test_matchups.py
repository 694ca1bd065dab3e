"""Maps on which not all teams are compared: attack and defence, and listed matchups."""

import pytest
from pytest import approx

import gamespace
from gamespace.testing import assert_fair
from tests.support.commands import duel, refusal, run, strict_json
from tests.support.maps import base, node

# The walks to the gold are 40, 40, 30 and 20, so access is in the ratio of their inverses.
STARTS = {
    "w": base("west", 10, 50),
    "e": base("east", 90, 50),
    "n": base("north", 50, 20),
    "s": base("south", 50, 70),
    "gold": node(50, 50, value=1),
}
PAIRS = [["west", "east"], ["north", "south"], ["west", "north"]]  # gaps 0, 1/3 and 1/4


def four_starts(maps, matchups=PAIRS, **access):
    checks = {"resource_access": access}
    return maps.write((100, 100), nodes=STARTS, matchups=matchups, checks=checks, margin=0)


def statuses(folder, *only):
    return {result.id: result.status for result in gamespace.load(folder).check_all(only)}


def test_an_asymmetric_map_keeps_its_rules_and_drops_its_comparisons(maps):
    timings = [{"from": "west", "to": "gold", "seconds": [49, 51]}]
    folder = duel(maps, gold=60, asymmetric=True, timings=timings)
    ran = {name for name, status in statuses(folder).items() if status != "skipped"}
    assert ran == {"connected", "timings"}
    result = run("check", folder, "--verbose")
    assert result.exit_code == 0
    assert "off on an asymmetric map, unless the map file has [checks.map_control]" in result.stdout


def test_an_asymmetric_map_compares_what_its_file_or_its_user_names(maps):
    named = statuses(duel(maps, gold=60, asymmetric=True, checks={"resource_access": {}}))
    assert (named["resource_access"], named["resource_priority"]) == ("fail", "skipped")
    unnamed = duel(maps, gold=60, asymmetric=True)
    assert statuses(unnamed, "resource_access") == {"resource_access": "fail"}
    assert gamespace.load(unnamed).check("resource_access", margin=0).gap == approx(1 - 30 / 50)


def test_each_matchup_is_checked_by_itself(maps):
    results = gamespace.load(four_starts(maps)).check_all(["resource_access"])
    assert [result.matchup for result in results] == [list(r.values) for r in results] == PAIRS
    assert [result.gap for result in results] == approx([0, 1 / 3, 1 / 4])


def test_teams_that_never_meet_are_not_compared(maps):
    assert gamespace.load(four_starts(maps, [["west", "east"]])).check("resource_access")
    assert gamespace.load(four_starts(maps, [])).check("resource_access").gap == approx(1 / 2)


def test_a_team_that_is_not_playing_takes_no_floor_and_no_resource(maps):
    space = gamespace.load(four_starts(maps))
    assert space.check("resource_priority", matchup=PAIRS[2]).values == {"west": 0, "north": 1}
    # North and south meet at y = 45.
    shares = space.check("map_control", matchup=PAIRS[1]).values
    assert shares == approx({"north": 0.45, "south": 0.55}, abs=0.01)


def test_a_matchup_gets_the_verdicts_of_the_map_without_the_other_starts(maps):
    alone = maps.load((100, 100), nodes={name: STARTS[name] for name in ("w", "n", "gold")})
    listed = gamespace.load(four_starts(maps, [["west", "north"]]))
    for ours, theirs in zip(listed.check_all(), alone.check_all(), strict=True):
        assert (ours.id, ours.status, ours.favours) == (theirs.id, theirs.status, theirs.favours)


def test_check_returns_the_worst_matchup_or_the_one_named(maps):
    space = gamespace.load(four_starts(maps))
    worst = space.check("resource_access")
    assert worst.headline.startswith("FAIL resource_access (walk, north v south): south's access")
    assert space.check("resource_access", matchup=["west", "east"]).status == "pass"
    assert space.check("resource_access", matchup=["east", "south"]).gap == approx(1 / 2)
    with pytest.raises(gamespace.MapError, match='"est" is not a team; did you mean'):
        space.check("resource_access", matchup=["north", "est"])


def test_accept_for_one_matchup_does_not_hide_a_smaller_failure_in_another(maps):
    accept = [{"gap": 0.34, "matchup": ["south", "north"], "reason": "rarely played"}]
    space = gamespace.load(four_starts(maps, accept=accept))
    assert [r.status for r in space.check_all(["resource_access"])] == ["pass", "accepted", "fail"]
    assert space.check("resource_access").matchup == ["west", "north"]


def test_every_output_names_the_matchup(maps):
    folder = four_starts(maps)
    text = run("check", folder, "--only", "resource_access").stdout
    assert "walk, west v east\nPASS" in text
    assert "walk, north v south\nFAIL" in text
    found = strict_json(
        run("check", folder, "--only", "resource_access", "--format", "json").stdout
    )
    assert [check["matchup"] for check in found["maps"][0]["checks"]] == PAIRS
    with pytest.raises(AssertionError, match=r"(?s)north v south.*west v north"):
        assert_fair(folder, "resource_access")


@pytest.mark.parametrize(
    ("matchups", "words"),
    [
        ([["west", "nrth"]], '"nrth" is not a team with a base; did you mean "north"?'),
        ([["west", "west"]], "names a team twice"),
        ([["west", "east"], ["east", "west"]], "repeats an earlier matchup"),
        ([["west"]], "2"),
        (["west", "east"], "list"),
    ],
)
def test_a_bad_matchup_is_refused(maps, matchups, words):
    assert words in refusal("check", four_starts(maps, matchups)).split("toml: matchups")[1]
