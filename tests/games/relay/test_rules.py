"""The actor's state machine, against races worked out by hand or by enumeration."""

import math
from fractions import Fraction
from random import Random

import pytest
from pytest import approx

from gamespace.games import Handicap, relay_race
from tests.support.relay import odds, row, table, told


def first(source, need, **settings):
    return relay_race(source, need, matches=1, **settings).match(1)


def test_an_actor_takes_the_nearest_wanted_ingredient_and_carries_two_at_most(maps):
    near = {"carrot_1": 3, "carrot_2": 4, "tomato_1": 6, "leek_1": 8}
    garden = row(maps, blue=1, red=99, **near, leek_2=60)
    match = first(garden, "carrot,tomato,leek")
    assert told(match) == [
        (2, "blue picks up carrot_1"),
        (5, "blue picks up tomato_1"),
        (10, "blue delivers carrot_1 and tomato_1"),
        (17, "blue picks up leek_1"),
        (24, "blue delivers leek_1"),
    ]
    assert (match.winners, match.duration) == (["blue"], approx(24))


def test_an_actor_whose_target_is_taken_chooses_again_from_where_it_stands(maps):
    # Red is at 45 when the carrot goes: 35 from the one at 10, and 36 from the one at 81.
    garden = row(maps, blue=35, carrot_1=40, red=50, carrot_2=10, carrot_3=81, tomato=99)
    assert told(first(garden, "carrot,tomato"))[:3] == [
        (5, "blue picks up carrot_1"),
        (5, "red is too late for carrot_1"),
        (40, "red picks up carrot_2"),
    ]


def test_pace_is_a_factor_on_speed_and_a_dead_heat_is_shared(maps):
    garden = row(maps, blue=1, carrot_1=11, carrot_2=79, red=99)
    for pace, wins in ((1.9, 0), (2, 0.5), (2.1, 1)):
        race = relay_race(garden, "carrot", matches=3, handicaps={"red": Handicap(pace=pace)})
        assert race.wins == {"blue": 1 - wins, "red": wins}
        assert (race.dead_heats, race.duration) == (pace == 2, approx(min(20, 40 / pace)))


def test_a_wrong_pick_fills_a_paw_and_costs_a_trip(maps):
    garden = row(maps, blue=10, radish=7, carrot=12, tomato=15, red=99)
    assert told(first(garden, "carrot,tomato", handicaps={"blue": Handicap(wrong=1)})) == [
        (3, "blue picks up radish by mistake"),
        (8, "blue picks up carrot"),
        (10, "blue delivers radish and carrot"),
        (15, "blue picks up tomato"),
        (15, "red is too late for tomato"),
        (20, "blue delivers tomato"),
    ]


def test_decoys_limit_what_a_wrong_pick_can_be(maps):
    garden = row(maps, blue=10, bridge=9, radish=7, carrot=12, red=99)
    match = first(garden, "carrot", handicaps={"*": Handicap(wrong=1)}, decoys="radish")
    assert [one.ingredients for one in match.events if one.deed == "picks up"] == [
        ["radish"],
        ["carrot"],
    ]


@pytest.mark.parametrize("tag", ["front", "defense", "objective", "spawn", "pinned"])
def test_a_tag_that_gamespace_gives_a_meaning_is_no_kind_of_ingredient(maps, tag):
    garden = row(maps, blue=10, **{tag: 9}, radish=7, carrot=12, red=99)
    match = first(garden, "carrot", handicaps={"blue": Handicap(wrong=1)})
    assert told(match)[0] == (3, "blue picks up radish by mistake")


def test_hoarding_can_end_in_deadlock_which_nobody_wins(maps):
    garden = row(maps, blue=1, carrot_1=3, carrot_2=5, tomato_2=95, tomato_1=97, red=99)
    assert relay_race(garden, "carrot,tomato", matches=5).deadlocks == 0
    race = relay_race(garden, "carrot,tomato", matches=5, handicaps={"*": Handicap(duplicate=1)})
    assert (race.wins, race.deadlocks, race.duration) == ({"blue": 0, "red": 0}, 1, None)
    assert race.is_even and not race
    assert race.match(1).ending == "deadlock: blue finds no tomato and red finds no carrot"


def test_an_actor_carries_the_key_ingredient_to_the_bed_furthest_from_its_rival(maps):
    places = {"carrot_1": 52, "carrot_2": 60, "carrot_3": 30, "tomato_1": 20, "tomato_2": 95}
    garden = row(maps, blue=50, red=99, **places)
    handicaps = {"blue": Handicap(carry_away=1), "red": Handicap(pace=0.1)}
    assert told(first(garden, "carrot,tomato", handicaps=handicaps))[:4] == [
        (2, "blue picks up carrot_1"),
        (10, "blue picks up carrot_2 to carry it away"),
        (40, "red picks up tomato_2"),
        (50, "blue puts carrot_2 down at tomato_1"),
    ]


def test_a_waiting_actor_sets_off_when_an_ingredient_is_put_down(maps):
    garden = row(maps, blue=50, carrot_1=52, carrot_2=60, tomato_1=20, tomato_2=98, red=99)
    handicaps = {"blue": Handicap(pace=0.5, carry_away=1)}
    # Red loses the carrot at 20, when it is 20 from home. Blue needs 80 more to hide it.
    match = first(garden, "carrot,tomato", handicaps=handicaps)
    assert told(match)[3:7] == [
        (20, "red is too late for carrot_2"),
        (40, "red delivers tomato_2"),
        (100, "blue puts carrot_2 down at tomato_1"),
        (100, "blue picks up tomato_1"),
    ]
    assert match.track("red")[-1, :2] == approx([160, 99 - 60])


@pytest.mark.parametrize("seed", range(12))
def test_win_rates_agree_with_the_exact_odds(maps, seed):
    names = ["blue", "red", "carrot_1", "carrot_2", "tomato_1", "tomato_2", "leek", "radish"]
    random = Random(seed)
    places = dict(zip(names, random.sample(range(1, 12), len(names)), strict=True))
    need = ["carrot", "tomato", "leek"][: 2 + (seed % 3 == 0)]
    wrong, duplicate = {"blue": Fraction(seed % 4, 4)}, {"red": Fraction(1, 2), "blue": seed % 2}
    handicaps = {
        team: Handicap(wrong=float(wrong.get(team, 0)), duplicate=float(duplicate[team]))
        for team in duplicate
    }
    race = relay_race(row(maps, 12, **places), need, matches=600, handicaps=handicaps)
    exact = odds(places, need, wrong, duplicate)
    assert sum(exact.values()) == 1
    for team, share in (race.wins | {None: race.deadlocks}).items():
        assert share == approx(
            exact[team], abs=4 * math.sqrt(exact[team] * (1 - exact[team]) / 600)
        )


ROADS = """
    ,blue base,red base,carrot 1,carrot 2,tomato
    blue base,0,50,10,90,500
    red base,50,0,40,{far},500
    carrot 1,10,{back},0,{on},500
    carrot 2,90,{far},{on},0,500
    tomato,500,500,500,500,0
"""


@pytest.mark.parametrize(
    ("times", "arrival"),
    [
        ({"back": 40, "far": 45, "on": 90}, 10 + 10 + 45),  # a quarter of the road back
        ({"back": 80, "far": 45, "on": 90}, 10 + 20 + 45),  # which is uphill
        ({"back": 40, "far": 45, "on": 20}, 10 + 30 + 20),  # three quarters on
    ],
)
def test_on_a_table_an_actor_goes_back_or_on_whichever_is_shorter(tmp_path, times, arrival):
    match = first(table(tmp_path, ROADS.format(**times)), "carrot,tomato")
    assert told(match)[1:3] == [
        (10, "red is too late for carrot 1"),
        (arrival, "red picks up carrot 2"),
    ]


def test_on_a_table_an_actor_can_be_turned_twice_on_one_road(tmp_path):
    times = """
        ,blue base,red base,carrot 1,tomato 1,tomato 2
        blue base,0
        red base,99,0
        carrot 1,10,40,0
        tomato 1,15,41,4,0
        tomato 2,99,60,99,99,0
    """
    # At 10 red is 10 down its road and goes on. At 14 it is 14 down, and turns back.
    assert told(first(table(tmp_path, times), "carrot,tomato"))[:4] == [
        (10, "blue picks up carrot 1"),
        (10, "red is too late for carrot 1"),
        (14, "blue picks up tomato 1"),
        (14, "red is too late for tomato 1"),
    ]
    slow = table(tmp_path, times.replace("tomato 1,15,", "tomato 1,150,"))
    assert told(first(slow, "carrot,tomato"))[4] == (14 + 14 + 60, "red picks up tomato 2")


def test_places_no_time_apart_make_a_dead_heat_however_many_steps_it_takes(tmp_path):
    times = """
        ,blue base,red base,carrot 1,carrot 2
        blue base,0,9,5,9
        red base,9,0,11,10
        carrot 1,5,9,0,9
        carrot 2,9,0,9,0
    """
    # Blue is home at 10. Red has only just picked its carrot, but its way back takes no time.
    match = first(table(tmp_path, times), "carrot")
    assert (match.ending, match.duration) == ("dead heat: blue and red", 10)
