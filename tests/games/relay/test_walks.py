"""Races follow the map: walls, gates, links, slow ground and slopes, also from mid-walk."""

import math
from random import Random

import numpy as np
import pytest
from pytest import approx

import gamespace
from gamespace.games import relay_race
from gamespace.games.relay.floor_ways import FloorWays
from tests.support.browser import two_storeys
from tests.support.maps import box
from tests.support.random_maps import FRAMES, RandomMap, seeds
from tests.support.relay import grown, told

DUEL = grown(blue=(10, 20), carrot=(40, 20), red=(80, 20))


def winner(maps, **tables):
    return relay_race(maps.load((90, 40), nodes=DUEL, **tables), "carrot", matches=1).match(1)


def test_a_wall_changes_the_winner_and_a_gate_in_it_changes_it_back(maps):
    assert (winner(maps).winners, winner(maps).duration) == (["blue"], approx(60))
    wall = box(24, 2, 26, 38)  # blue's way round is 2 + 2 * hypot(14, 18) = 47.6, and red's is 40
    assert winner(maps, areas=[wall]).winners == ["red"]
    for team, duration in (("blue", 60), ("red", 80)):
        gate = {
            "areas": [wall, box(24, 18, 26, 22, "gate")],
            "surfaces": {"gate": {"teams": [team]}},
        }
        match = winner(maps, **gate)
        assert (match.winners, match.duration) == ([team], approx(duration))


def test_the_walk_from_where_an_actor_stops_goes_round_walls(maps):
    nodes = grown(blue=(5, 5), carrot_1=(15, 5), red=(45, 5), carrot_2=(35, 39), tomato=(99, 39))
    garden = maps.load((100, 40), nodes=nodes, areas=[box(32, 9, 60, 35)])
    # Red stops at (35, 5), goes 5 to the wall's corner, 26 along it, and 5 more.
    assert told(relay_race(garden, "carrot,tomato", matches=1).match(1))[2] == (
        10 + 5 + 26 + 5,
        "red picks up carrot_2",
    )


def ways_of(space):
    return FloorWays(space.case, space.teams[0], list(range(len(space.nodes))))


def test_an_actor_on_a_link_goes_on_to_its_end(maps):
    link = {"from": [20, 20], "to": [30, 20], "length": 4}
    ways = ways_of(maps.load((90, 40), nodes=DUEL, links=[link]))
    spot = ways.stop(0, 1, 0.5, 11)
    assert ways.times(spot) == approx([3 + 4 + 10, 3 + 10, 3 + 50])
    assert ways.trail(spot, 1, 0.5)[[0, -1], :2] == approx(np.array([[0, 22.5], [13, 40]]))
    assert ways.times(ways.stop(spot, 0, 0.5, 1))[1] == approx(2 + 10)


def test_slow_ground_holds_an_actor_back(maps):
    mud = {"areas": [box(20, 0, 30, 40, "mud")], "surfaces": {"mud": {"speed": 0.5}}}
    ways = ways_of(maps.load((90, 40), nodes=DUEL, movement={"walk": {"speed": 2}}, **mud))
    # 5 s to the mud, and then 4 s at a metre a second.
    assert ways.times(ways.stop(0, 1, 0.5, 9)) == approx([9, 6 + 5, 6 + 25])


def test_a_slope_is_measured_along_its_surface(tmp_path):
    text = (two_storeys(tmp_path) / "gamespace.toml").read_text()
    text = text.replace("[5, 0, 15]", "[5, 0, 2]").replace("[35, 4, 15]", "[35, 4, 2]")
    (tmp_path / "gamespace.toml").write_text(text)
    ways, ramp = ways_of(gamespace.load(tmp_path)), math.hypot(10, 4)
    spot = ways.stop(0, 1, 0.5, 5 + ramp / 2)
    assert (spot.point.real, spot.height) == approx((15, 2))
    assert ways.times(spot) == approx([5 + ramp / 2, ramp / 2 + 15])


def assert_the_rest_of_a_walk_is_what_is_left_of_it(space, count, hops=False):
    ways, random = ways_of(space), Random(0)
    for _ in range(count):
        spot = random.randrange(len(space.nodes))
        for _ in range(3):
            goal, lot, before = (
                random.randrange(len(space.nodes)),
                random.random(),
                ways.times(spot),
            )
            if not 0 < before[goal] < math.inf:
                break
            assert ways.trail(spot, goal, lot)[-1, 0] == approx(before[goal], rel=1e-6)
            elapsed = before[goal] * random.choice([0.25, 0.5, random.random()])
            after = np.array(ways.times(spot := ways.stop(spot, goal, lot, elapsed))) + elapsed
            assert after[goal] <= before[goal] * (1 + 1e-6)
            assert hops or (after >= np.array(before) * (1 - 1e-6)).all()


@pytest.mark.parametrize("seed", [*seeds(10), 37, 79, 114])  # the last have links on corners
def test_a_walk_can_be_broken_off_anywhere_on_a_map_full_of_coincidences(maps, seed):
    kinds = {"slants": seed % 3, "gates": seed % 2, "links": seed % 4}
    space = RandomMap(seed, bounds=list(FRAMES)[seed % 5], **kinds).load(maps)
    assert_the_rest_of_a_walk_is_what_is_left_of_it(space, 8)


def test_a_walk_that_hops_walls_can_be_broken_off(maps):
    hopping = {"movement": {"walk": {"hop": {"distance": 5}}}, "areas": [box(24, 2, 26, 38)]}
    space = maps.load((90, 40), nodes=DUEL, **hopping)
    assert_the_rest_of_a_walk_is_what_is_left_of_it(space, 5, hops=True)


def test_an_actor_delivers_to_the_nearest_of_its_baskets(maps):
    nodes = DUEL | {"shed": {"at": [45, 20], "team": "blue", "tags": ["base"]}}
    race = relay_race(maps.load((90, 40), nodes=nodes), "carrot", matches=20)
    # It starts at either, by lot.
    assert {round(race.match(number).duration) for number in range(1, 21)} == {5 + 5, 30 + 5}
