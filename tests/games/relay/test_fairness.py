"""Nothing but the garden and the handicaps may favour a team."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest

from gamespace.games import Handicap, relay_race
from gamespace.games.relay.race import interval
from tests.support.commands import python
from tests.support.maps import box
from tests.support.relay import GARDEN, grown, row, told
from tests.support.symmetric import SYMMETRIES, symmetric

CLUMSY = {"*": Handicap(wrong=0.2, duplicate=0.2, carry_away=0.3)}
KINDS = {"camp": "carrot", "buff": "tomato", "lane": "radish", "middle": "carrot"}


def assert_even(race):
    """To within four standard errors of a difference."""
    assert max(race.wins.values()) - min(race.wins.values()) < 4 / np.sqrt(race.matches)
    assert sum(race.wins.values()) + race.deadlocks == approx(1)


@pytest.mark.parametrize("file", ["gamespace.toml", "park.csv"])
@pytest.mark.parametrize("handicaps", [{}, CLUMSY], ids=["plain", "clumsy"])
def test_the_example_gardens_come_out_even(file, handicaps):
    if file == "park.csv" and handicaps:
        handicaps = {"*": replace(CLUMSY["*"], wrong=0)}
    assert_even(relay_race(GARDEN / file, "carrot,tomato", seed=2, handicaps=handicaps))


@pytest.mark.parametrize(("seed", "symmetry"), [*enumerate(SYMMETRIES, 1)])
def test_a_symmetric_garden_comes_out_even(maps, seed, symmetry):
    sketch = symmetric(symmetry, seed, radius=0.5 * (seed % 2))
    nodes = {
        name: node | ({"tags": [KINDS[kind]]} if (kind := name.split("_")[-1]) in KINDS else {})
        for name, node in sketch.nodes.items()
    }
    garden = replace(sketch, nodes=nodes).load(maps)
    assert_even(relay_race(garden, "carrot,tomato", matches=400, handicaps=CLUMSY))


def test_actors_who_arrive_together_draw_lots_for_the_ingredient(maps):
    race = relay_race(row(maps, blue=10, carrot=50, red=90), "carrot")
    assert_even(race)
    assert (race.dead_heats, race.deadlocks, race.duration) == (0, 0, approx(80))


@pytest.mark.parametrize(
    ("far", "tables", "favours"),
    [(69.3, {}, None), (69.1, {}, "blue"), (69.9, {"margin": 0}, "blue")],
)
def test_a_lead_within_the_margin_wins_every_match_but_is_even(maps, far, tables, favours):
    # The margin is 2% of 80, or 1.6. Blue walks 20 and back, and red 90 - far and back.
    nodes = grown(blue=(10, 1), carrot_1=(30, 1), carrot_2=(far, 1), red=(90, 1))
    race = relay_race(maps.load((100, 2), nodes=nodes, **tables), "carrot", matches=30)
    assert (race.wins["blue"], race.favours, bool(race)) == (1, favours, not favours)
    assert ("within the margin of 1.6" in race.message) == (not favours)


def test_a_choice_that_turns_on_a_hair_decides_no_verdict(maps):
    # The carrot that lies towards the tomato saves 20. Blue's is nearer by 0.1, and red's farther.
    blue = {"blue": 20, "carrot_1": 10, "carrot_2": 29.9, "tomato_1": 40}
    red = {"red": 180, "carrot_3": 190, "carrot_4": 169.9, "tomato_2": 160}
    nodes = grown(**{name: (x, 1) for name, x in (blue | red).items()})
    race = relay_race(maps.load((200, 2), nodes=nodes), "carrot,tomato", matches=100)
    assert (race.wins["blue"], race.is_even) == (1, True)


def test_a_near_tie_for_first_place_does_not_excuse_a_team_that_is_far_behind(maps):
    spots = {"blue": 10, "carrot_1": 20, "green": 100, "carrot_2": 130, "carrot_3": 179.9}
    nodes = grown(**{name: (x, 1) for name, x in (spots | {"red": 190}).items()})
    race = relay_race(maps.load((200, 2), nodes=nodes), "carrot", matches=30)
    assert race.message == "of 30 matches, blue wins 100% and green 0%"


def test_either_way_round_a_rock_is_as_likely(maps):
    # Red is stopped beside the rock. North of it the next carrot is near, and south of it far.
    nodes = grown(blue=(1, 20), carrot_1=(19, 20), red=(50, 20), carrot_2=(5, 1), tomato=(99, 20))
    garden = maps.load((100, 40), nodes=nodes, areas=[box(28, 12, 44, 28)])
    race = relay_race(garden, "carrot,tomato", matches=400)
    sides = [race.match(number).track("red")[:, 2] for number in range(1, 401)]
    assert np.mean([np.abs(side).max() > 27 for side in sides]) == approx(0.5, abs=0.1)


def test_slow_ground_that_is_measured_a_hair_unevenly_decides_nothing(maps):
    mud = {"areas": [box(0, 0, 5, 2, "mud")], "surfaces": {"mud": {"speed": 0.5}}}
    nodes = grown(blue=(10, 1), carrot=(50, 1), red=(90.05, 1))
    assert relay_race(maps.load((100, 2), nodes=nodes), "carrot", matches=9).wins["blue"] == 1
    assert_even(relay_race(maps.load((100, 2), nodes=nodes, **mud), "carrot", matches=400))


def test_the_order_of_actors_teams_kinds_and_nodes_changes_no_match(maps):
    # All three are 10 from the carrot in the middle, so they often arrive together.
    places = {"blue": (10, 20), "red": (30, 20), "green": (20, 30), "carrot_1": (20, 20)}
    places |= {"carrot_2": (20, 2), "carrot_3": (2, 2), "carrot_4": (38, 2), "radish": (20, 39)}
    places |= {"tomato_1": (20, 8), "tomato_2": (4, 36), "tomato_3": (36, 36)}
    stories = []
    for at, teams in enumerate(permutations(["blue", "red", "green"])):
        nodes = dict(list(grown(**places).items())[:: (-1) ** at])
        need = ["carrot", "tomato"][:: (-1) ** (at // 2)]
        garden = maps.load((40, 40), nodes=nodes)
        race = relay_race(garden, need, matches=40, teams=teams, handicaps=CLUMSY)
        stories.append((race.wins, [told(race.match(number)) for number in range(1, 41)]))
    assert all(story == stories[0] for story in stories)
    assert min(stories[0][0].values()) > 0


def test_a_seed_gives_the_same_matches_in_another_process_and_another_seed_does_not():
    words = ["-m", "gamespace", "games", "relay", GARDEN / "park.csv", "--need", "carrot,tomato"]
    words += ["--duplicate", "0.3", "--carry-away", "0.5", "--matches", "300", "--format", "json"]
    handicaps = {"*": Handicap(duplicate=0.3, carry_away=0.5)}
    one, other = (
        relay_race(
            GARDEN / "park.csv", "carrot,tomato", matches=300, seed=seed, handicaps=handicaps
        )
        for seed in (1, 2)
    )
    assert f'"duration": {one.duration},' in python(*words, PYTHONHASHSEED="7").stdout
    assert one.duration != other.duration


@pytest.mark.parametrize(("wins", "matches"), [(0, 1), (0, 2000), (3, 10), (990, 2000), (7, 7)])
def test_the_interval_is_wilsons(wins, matches):
    expected = binomtest(wins, matches).proportion_ci(method="wilson")
    assert interval(wins / matches, matches) == approx(tuple(expected))
