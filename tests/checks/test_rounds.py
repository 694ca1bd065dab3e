"""resource_chains and resource_availability, on a strip where a walk is a difference of x."""

import numpy as np
import pytest
from pytest import approx

from tests.support.maps import base, box, node
from tests.support.results import skip_reason, verdict

BASES = {"b": base("blue", 50, 5), "r": base("red", 150, 5)}


def strip(maps, nodes, **tables):
    return maps.load((200, 10), nodes=BASES | nodes, margin=0, **tables)


def camps(*xs, **fields):
    return {f"at{x}": node(x, 5, **{"value": 1} | fields) for x in xs}


def test_chains_pass_when_both_teams_have_as_good_a_round(maps):
    result = strip(maps, camps(30, 20, 170, 180)).check("resource_chains")
    # One in hand from 20 s and another from 30 s, up to the 100 s between the bases.
    assert result.values == approx({"blue": (80 + 70) / 100, "red": (80 + 70) / 100})
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert result.message == "the teams can collect as much as each other in one round"
    assert (result.details["horizon"], len(result.drawing.lines)) == (approx(100), 4)


def test_chains_fail_when_equally_near_resources_lie_in_a_row_for_one_team(maps):
    result = strip(maps, camps(30, 20, 170, 120)).check("resource_chains", horizon=60)
    # Red's second takes 20 + 50 s, which is too late.
    assert result.values == approx({"blue": (40 + 30) / 60, "red": 40 / 60})
    assert (verdict(result), result.gap) == (("fail", "blue", ["at30", "at20"]), approx(3 / 7))
    assert result.message == (
        "red can collect 42.9% less than blue in one round: blue's best round collects its value "
        "15 units sooner than red's can, because at20 is 60 units from where it would match at120 "
        "(tolerance 3%)"
    )
    assert [line.team for line in result.drawing.lines] == ["blue", "blue", "red"]


def test_claim_times_are_in_seconds_and_delay_the_haul(maps):
    nodes = camps(30) | camps(170, claim_time=3)
    result = strip(maps, nodes, movement={"walk": {"speed": 10}}).check("resource_chains")
    assert result.values == approx({"blue": (10 - 2) / 10, "red": (10 - 2 - 3) / 10})


@pytest.mark.parametrize(("uses", "haul"), [(1, 30), (2, 30 + 10)])
def test_a_rounds_hops_are_shared_between_its_legs(maps, uses, haul):
    walls = [box(39, 0, 41, 10), box(19, 0, 21, 10)]
    movement = {"flash": {"hop": {"distance": 3, "uses": uses}}}
    space = strip(maps, camps(30, 10), areas=walls, movement=movement)
    assert space.check("resource_chains", horizon=50).values["blue"] == approx(haul / 50, rel=0.01)


def scattered(maps, seed, red_worth=1, **settings):
    """Twenty resources round blue, and their mirror image round red."""
    random = np.random.default_rng(seed)
    nodes = {"b": base("blue", 20, 30), "r": base("red", 180, 30)}
    for at, (x, y) in enumerate(random.uniform((2, 2), (50, 58), (20, 2))):
        nodes[f"west{at}"] = node(x, y, value=1 + at % 3)
        nodes[f"east{at}"] = node(200 - x, y, value=red_worth * (1 + at % 3))
    return maps.load((200, 60), nodes=nodes).check("resource_chains", **settings)


@pytest.mark.parametrize("seed", range(2))
def test_search_noise_never_fails_a_symmetric_map_with_many_resources(maps, seed):
    result = scattered(maps, seed)
    assert (result.status, result.gap, result.details["exact"]) == ("pass", 0, False)
    assert result.message == "the teams can collect as much as each other in one round"


@pytest.mark.parametrize("less", [0.04, 0.1])
def test_a_map_with_many_resources_fails_if_one_teams_are_worth_less(maps, less):
    result = scattered(maps, 0, red_worth=1 - less, margin=0)
    assert (result.status, result.favours, result.details["exact"]) == ("fail", "blue", False)
    # Red's best rounds are blue's mirrored, but for the few that end in the other's half.
    assert result.gap == approx(less, abs=0.005)
    assert "with more than 18 resources in reach, these are the best rounds found" in result.message


def test_availability_passes_when_ties_are_shared(maps):
    nodes = camps(30, 170, respawn=60) | camps(100, value=10, respawn=120)
    result = strip(maps, nodes).check("resource_availability")
    assert result.values == approx({"blue": 1 + 5 / 2, "red": 1 + 5 / 2})
    assert (verdict(result), result.gap) == (("pass", None, []), 0)
    assert result.message == "income from respawning resources is the same for both teams"
    assert len(result.drawing.rings) == 4


def test_availability_fails_when_one_camp_comes_back_later(maps):
    nodes = camps(30, respawn=60) | camps(170, respawn=100, claim_time=20) | camps(160, value=9)
    result = strip(maps, nodes).check("resource_availability")
    assert result.values == approx({"blue": 60 / 60, "red": 60 / 120})
    assert (verdict(result), result.gap) == (("fail", "blue", ["at30", "at170"]), approx(0.5))
    assert result.message == (
        "blue's income from respawning resources is 50% better than red's: "
        "at30, on blue's side, is ready again 60.0 s sooner than at170, on red's (tolerance 3%)"
    )
    assert [ring.label for ring in result.drawing.rings] == ["1/min", "0.5/min"]


def test_a_quick_respawn_is_limited_by_the_round_trip(maps):
    result = strip(maps, camps(30, 180, respawn=1)).check("resource_availability")
    assert result.values == approx({"blue": 60 / 40, "red": 60 / 60})


def test_the_round_trip_takes_the_long_way_back_from_a_one_way_link(maps):
    links = [{"from": [50, 5], "to": [10, 5], "one_way": True, "length": 5}]
    result = strip(maps, camps(10, 190, respawn=1), links=links).check("resource_availability")
    assert result.values == approx({"blue": 60 / 45, "red": 60 / 80})


def test_rounds_say_what_they_lack(maps):
    bare = strip(maps, {})
    assert skip_reason(bare.check("resource_chains")) == "needs a resource: a node with a value"
    result = strip(maps, camps(30)).check("resource_availability")
    assert skip_reason(result) == "needs a resource with a respawn time"
