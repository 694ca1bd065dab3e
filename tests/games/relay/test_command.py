"""gamespace games relay, and a race in a studio's own tests."""

import pytest
from pytest import approx

from gamespace import MapError, progress
from gamespace.games import relay_race
from tests.support.commands import refusal, run, strict_json
from tests.support.maps import ROOT, box
from tests.support.relay import GARDEN, grown, table
from tests.test_manual import blocks

RELAY = ("games", "relay")
SALAD = ("--need", "carrot,tomato")
DUEL = grown(blue=(10, 20), carrot=(40, 20), red=(80, 20))


def as_json(*words):
    result = run(*RELAY, *words, "--format", "json")
    assert result.exit_code == 0, result.output
    return strict_json(result.stdout)


def test_the_json_gives_win_rates_and_their_intervals():
    found = as_json(GARDEN, *SALAD, "--matches", 2000, "--seed", 1)
    assert found["wins"] == approx({"blue": 0.5, "red": 0.5}, abs=0.045)
    for team, (low, high) in found["intervals"].items():
        assert (low, high) == approx([found["wins"][team] + e for e in (-0.022, 0.022)], abs=1e-3)
    assert (found["even"], found["favours"], found["deadlocks"]) == (True, None, 0)


def test_a_handicap_is_for_one_team_or_for_all():
    words = ["--pace", "red=0.9", "--wrong", "20%", "--wrong", "blue = 0", "--carry-away", "1"]
    assert as_json(GARDEN, *SALAD, "--matches", 1, *words)["handicaps"] == {
        "blue": {"pace": 1, "wrong": 0, "duplicate": 0, "carry_away": 1},
        "red": {"pace": 0.9, "wrong": 0.2, "duplicate": 0, "carry_away": 1},
    }


def test_a_deadlock_is_reported_as_such(maps):
    folder = maps.write((90, 40), nodes=DUEL | grown(tomato=(70, 20)))
    text = run(*RELAY, folder, *SALAD).stdout
    assert "Deadlock: of 2,000 matches, 100% end in deadlock" in text
    assert "deadlock: blue finds no tomato and red finds no carrot" in text
    (match,) = as_json(folder, *SALAD, "--match", 7)["told"]
    assert (match["number"], match["lacks"]) == (7, {"blue": ["tomato"], "red": ["carrot"]})


def test_variants_profiles_and_matchups_choose_the_race(maps):
    folder = maps.write(
        (90, 40),
        nodes=DUEL | grown(green=(45, 20)),
        matchups=[["blue", "red"], ["red", "green"]],
        movement={"walk": {"speed": 1}, "run": {"speed": 2}},
        variants={"hedge": {"areas": [box(24, 2, 26, 38)]}},
    )
    words = [folder, "--need", "Carrot", "--matches", 1]
    assert as_json(*words)["wins"] == {"blue": 1, "red": 0}
    assert as_json(*words, "--variant", "hedge")["wins"] == {"blue": 0, "red": 1}
    assert as_json(*words, "--teams", "green,blue")["wins"] == {"blue": 0, "green": 1}
    assert as_json(*words, "--movement", "run")["duration"] == approx(30)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        ("blue_base,red_base,green_pepper_1", []),
        ("Blue Basket,base: red,North green pepper2", ["--teams", "blue,red"]),
        ("blue,red,Green-Pepper", ["--teams", "blue, red"]),
    ],
)
def test_a_table_names_its_baskets_and_kinds(tmp_path, names, words):
    file = table(tmp_path, f"{names}\n0,9,4\n9,0,5\n4,5,0")
    found = as_json(file, "--need", "green pepper", "--matches", 1, *words)
    assert (found["wins"], found["duration"]) == ({"blue": 1, "red": 0}, 8)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--need carot", 'need: no node is tagged "carot"; did you mean "carrot"?'),
        ("--need ,", "need: name at least one kind"),
        ("--need carrot,Carrot", '"carrot" is there more than once'),
        ("--decoys carrot", '"carrot" is there more than once'),
        ("--decoys weed", 'decoys: no node is tagged "weed"'),
        ("--matches 0", "matches: must be from 1 to 1,000,000, not 0"),
        ("--matches 1000001", "matches: must be from 1 to 1,000,000"),
        ("--matches 5 --match 6", "there is no match 6; choose from 1 to 5"),
        ("--teams blue", "teams: a race needs two or more"),
        ("--teams blue,rde", 'teams: "rde" has no basket; did you mean "red"?'),
        ("--pace reed=2", 'handicaps: "reed" is not racing; did you mean "red"?'),
        ("--pace 0", "pace: 0.0 is not possible; give a factor from 0.001 to 1000"),
        ("--duplicate red=20", "duplicate: 20.0 is not possible; give a chance from 0 to 1"),
        ("--wrong nan", "wrong: nan is not possible"),
        ("--carry-away red", '"red" is not a number, or a team and a number such as red=0.5'),
        ("--need carrot,tomato,lettuce,radish --wrong 0.1", "there is nothing wrong to pick"),
        ("--replay race.png", "use .html"),
    ],
)
def test_a_wrong_option_is_explained(words, message):
    assert message in refusal(*RELAY, GARDEN, *SALAD, *words.split())


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"nodes": grown(blue=(1, 1), carrot=(5, 5))}, "needs the baskets of two teams; give each"),
        ({"areas": [box(30, 0, 32, 40)]}, "blue has no way from its basket to any carrot and back"),
        (
            {"areas": [box(30, 0, 32, 40), box(50, 0, 52, 40)]},
            'no team has a way from its basket to "carrot" and back',
        ),
        (
            {
                "areas": [box(30, 0, 32, 40)],
                "links": [{"from": "blue", "to": "red", "one_way": True}],
            },
            "blue has no way from its basket to any carrot and back",
        ),
        (
            {"nodes": DUEL | grown(**{f"carrot_{n}": (n % 89, n // 89) for n in range(500)})},
            "has 503 ingredients and baskets; a race takes 500",
        ),
    ],
)
def test_a_map_that_cannot_be_raced_on_is_explained(maps, tables, message):
    folder = maps.write((90, 40), **{"nodes": DUEL} | tables)
    assert message in refusal(*RELAY, folder, "--need", "carrot")


@pytest.mark.parametrize(
    ("names", "gap", "message"),
    [
        ("a,b,carrot,tomato", 1, 'name their places like "blue base" and "red base"'),
        ("a base,b base,carrots,tomato", 1, 'no place has "carrot" in its name; did you mean'),
        ("a base,b base,carrot,tomato carrot", 1, '"tomato carrot" is both carrot and tomato'),
        ("a base,b base,carrot,tomato", "-", 'no way from "carrot" to "tomato"; give that cell'),
    ],
)
def test_a_table_that_cannot_be_raced_on_is_explained(tmp_path, names, gap, message):
    file = table(tmp_path, f"{names}\n0,1,1,1\n1,0,1,1\n1,1,0,{gap}\n1,1,1,0")
    assert message in refusal(*RELAY, file, *SALAD)


def test_a_table_has_no_variants():
    assert "has no variants" in refusal(*RELAY, GARDEN / "park.csv", *SALAD, "--variant", "x")


def test_a_failed_assertion_gives_the_win_rates_and_tells_a_match():
    race = relay_race(GARDEN / "unfair.toml", ["carrot", "tomato"], matches=100)
    assert not race and (race.favours, race.gap) == ("blue", 1)
    assert str(race).splitlines()[:6] == [
        "FAIL relay: of 100 matches, blue wins 100% and red 0%",
        "  team   wins   95% interval",
        "  blue   100%   96.3% to 100.0%",
        "  red      0%   0.0% to 3.7%",
        "  Match 1:",
        "      6.8 s  blue picks up middle_carrot",  # (hypot(16, 4) + hypot(10, 4)) / 4
    ]
    assert relay_race(GARDEN / "unfair.toml", "carrot,tomato", matches=100, tolerance=1)
    with pytest.raises(MapError, match="tolerance: must be from 0 to 1"):
        relay_race(GARDEN, "carrot", tolerance=3)


def test_a_long_race_says_how_far_it_is():
    heard = []
    with progress.listening(heard.append):
        relay_race(GARDEN / "park.csv", "carrot", matches=1100)
    assert "Racing: match 1,051 of 1,100" in heard


def test_the_manual_is_true(monkeypatch):
    monkeypatch.chdir(ROOT)
    page = ROOT / "docs/relay.md"
    exec("\n".join(blocks(page, "python")), {})
    assert blocks(page, "text")[0] in run(*RELAY, GARDEN / "unfair.toml", *SALAD).stdout
