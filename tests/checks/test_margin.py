"""The margin, on one open strip whose bases are 100 apart. So by default it is 2 long."""

import numpy as np
import pytest
from pytest import approx

from scripts import steps
from tests.support.maps import base, box, moved, node

BASES = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}


def strip(maps, tables=None, **xs):
    nodes = {name: node(x, 5, value=1, respawn=300) for name, x in xs.items()}
    return maps.load((120, 10), nodes=BASES | nodes, **(tables or {}))


@pytest.mark.parametrize(
    ("tables", "settings", "seconds"),
    [
        ({}, {}, 2),
        ({"movement": {"run": {"speed": 4}}}, {}, 0.5),
        ({"margin": 3}, {}, 3),
        ({"margin": 3, "checks": {"resource_access": {"margin": 1}}}, {}, 1),
        ({"margin": 3}, {"margin": 0}, 0),
    ],
)
def test_the_margin_is_the_checks_or_the_maps_or_a_fiftieth_of_the_walk(
    maps, tables, settings, seconds
):
    assert strip(maps, tables, gem=60).check("resource_access", **settings).margin == approx(
        seconds
    )


def test_walks_that_differ_by_less_than_the_margin_are_equal(maps):
    results = strip(maps, west=30, east=88.1).check_all()
    assert [result.id for result in results if result.gap and result.id != "crossroads"] == []
    assert strip(maps, west=30, east=88.1).check("expansion_distance", margin=0).gap == approx(
        1.9 / 21.9
    )


def test_only_the_excess_counts_and_values_stay_as_they_are(maps):
    space = strip(maps, west=30, east=84)  # blue walks 20 and 74, and red 26 and 80
    expansion, access = space.check("expansion_distance"), space.check("resource_access")
    assert (expansion.values, expansion.gap) == (approx({"blue": 20, "red": 26}), approx(4 / 26))
    assert access.values == approx({"blue": 1 / 20 + 1 / 74, "red": 1 / 26 + 1 / 80})
    assert access.gap == approx(1 - (1 / 25 + 1 / 79) / (1 / 21 + 1 / 75))
    assert (expansion.seconds, access.seconds) == approx((6, 6))


def test_fronts_are_compared_beyond_the_margin(maps):
    space = maps.load((120, 10), nodes=BASES | {"mid": node(55, 5, tags=["front"])})
    assert space.check("neutral_distance").gap == approx(1 - 46 / 54)


@pytest.mark.parametrize(("lead", "credit"), [(1.9, 0), (3, 0.25), (4, 0.5), (6, 1), (30, 1)])
def test_a_race_earns_nothing_within_the_margin_and_all_from_three(maps, lead, credit):
    values = strip(maps, gem=60 - lead / 2).check("resource_priority").values
    assert values == approx({"blue": credit, "red": 0})


def test_one_resource_of_seven_a_little_off_the_middle_passes(maps):
    pairs = {f"at{x}": x for x in (20, 30, 40, 80, 90, 100)}
    assert strip(maps, gem=58.5, **pairs).check("resource_priority")
    assert strip(maps, gem=55, **pairs).check("resource_priority").gap == approx(1 / 7)


def test_a_missing_resource_counts_though_others_lie_near_the_middle(maps):
    result = strip(maps, west=58, east=62, lone=45).check("resource_priority")
    assert (result.gap, result.nodes) == (approx(1 / 3), ["lone"])


def test_a_richer_one_of_two_resources_near_the_middle_is_excused(maps):
    # Each is won by 3.6, and would be a tie if it moved by 1.8, which is under the margin.
    nodes = BASES | {"rich": node(58.2, 5, value=3), "poor": node(61.8, 5, value=2)}
    assert maps.load((120, 10), nodes=nodes).check("resource_priority").gap == 0


def test_a_timing_is_exact_unless_its_check_has_a_margin(maps):
    space = strip(maps, {"timings": [{"from": "b", "to": "r", "seconds": [90, 99]}], "margin": 5})
    assert (space.check("timings").status, space.check("timings").seconds) == ("fail", approx(1))
    assert space.check("timings", margin=1.5)


def largest_step(gaps):
    assert max(gaps) - min(gaps) > 0.15  # the move does matter
    return np.abs(np.diff(gaps)).max()


@pytest.mark.parametrize(
    ("check", "most"),
    [
        ("resource_access", 0.03),
        ("resource_priority", 0.07),
        ("resource_availability", 0.12),
        ("expansion_distance", 0.1),
        ("resource_chains", 0.03),
    ],
)
def test_a_gap_changes_smoothly_as_a_resource_moves_from_the_middle_into_a_base(maps, check, most):
    space, gaps = strip(maps, west=35.5, east=84.5, gem=60), []
    # Past a tie, past the other resources, and through the radius `near`.
    for x in np.r_[np.arange(61, 50, -0.25), np.arange(50, 14, -1.0), np.arange(14, 10, -0.1)]:
        gaps.append(moved(space, "gem", [x, 5]).check(check).gap)
    assert largest_step(gaps) < most


@pytest.mark.parametrize("check", ["gank_paths", "gank_objectives"])
def test_a_defence_shuts_a_way_little_by_little(maps, check):
    nodes = {"b": base("blue", 5, 5), "r": base("red", 95, 55), "camp": node(50, 3, value=1)}
    nodes |= {"west": node(10, 30, tags=["front"]), "east": node(90, 30, tags=["front"])}
    nodes |= {"other_camp": node(50, 57, value=1)}
    nodes["tower"] = node(50, 10, team="red", tags=["defense"], radius=10)
    space = maps.load((100, 60), areas=[box(20, 10, 80, 50)], nodes=nodes, snap=20)
    # The north side is 10 wide, so the tower shuts it from y = 10 on.
    gaps = [moved(space, "tower", [50, y]).check(check).gap for y in np.arange(10.5, 7, -0.25)]
    assert largest_step(gaps) < 0.15


def test_a_busy_spot_becomes_a_teams_own_little_by_little(maps):
    walls = [box(38, 0, 42, 18), box(38, 22, 42, 40)]
    nodes = {"b": base("blue", 5, 20), "r": base("red", 115, 20)}
    nodes["post"] = node(10, 20, team="blue")
    space = maps.load((120, 40), areas=walls, nodes=nodes | {"gem": node(60, 20, tags=["rock"])})

    def gap_at(x):
        return moved(space, "post", [x, 20]).check("crossroads").gap

    assert gap_at(21) == 0 < 0.5 < gap_at(31)
    assert steps.largest_step(gap_at, range(21, 32))[0] <= steps.STEP


def test_a_mine_five_margins_from_its_base_is_not_as_good_as_one_at_the_base(maps):
    # The margin draws walks of 0 and 10 together to 1 and 9, and each counts as 10. The lead of 8
    # adds half of 8 / 10 to blue's. Each team is 100 from the other's mine, to within the margin.
    nodes = BASES | {"west": node(10, 5, value=1), "east": node(110, 15, value=1)}
    result = maps.load((120, 20), nodes=nodes).check("resource_access", near=0.5)
    far = (100 + np.hypot(100, 10)) / 2
    assert result.gap == approx(1 - (1 / 10 + 1 / far) / (1.4 / 10 + 1 / far))
    assert (result.favours, result.nodes) == ("blue", ["west", "east"])


def test_a_passing_sentence_gives_the_values_that_are_far_apart(maps):
    # The margin is 2. Blue wins the gold by 3.5, which earns 3/8 of its value.
    nodes = {"b": base("blue", 10, 5), "r": base("red", 110, 5), "gold": node(58.25, 5, value=8)}
    nodes |= {"west": node(20, 5, value=1), "east": node(98.5, 5, value=1)}
    space, allowed = maps.load((120, 10), nodes=nodes), ", which the margin allows for"
    assert space.check("resource_priority").message == (
        "the value reached first is 4 for blue and 1 for red" + allowed
    )
    del nodes["gold"]
    assert maps.load((120, 10), nodes=nodes).check("expansion_distance").message == (
        "the walk to the nearest resource is 11.5 for red and 10 for blue" + allowed
    )


def test_walks_are_not_called_equal_if_only_the_nearest_are(maps):
    nodes = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}
    nodes |= {f"at{x}": node(x, 5, value=1) for x in (20, 100, 50, 69)}
    result = maps.load((120, 10), nodes=nodes).check("expansion_distance")
    assert result.message == "the teams' nearest resources are about equally far"
