"""On a symmetric map with one fault, the advice names that fault and says where things belong."""

import cmath

import pytest

from gamespace.checks.framework.causes import causes_of
from tests.support.maps import base, box, node

SPOTS = {"mine": 60 + 20j, "wood": 50 - 25j, "well": 72 - 14j, "farm": 35 + 10j}


def turned(teams, spots=SPOTS):
    """Each team's base and resources, turned about (100, 100). The first base is at (180, 100)."""
    nodes = {}
    for step, team in enumerate(teams):
        turn = cmath.exp(2j * cmath.pi * step / len(teams))
        for name, spot in ({"base": 80} | spots).items():
            at = 100 + 100j + spot * turn
            is_base = name == "base"
            nodes[f"{team}_{name}"] = (
                base(team, at.real, at.imag) if is_base else node(at.real, at.imag, value=1)
            )
    return nodes


def causes(maps, nodes, **tables):
    return causes_of(maps.load((200, 200), nodes=nodes, **tables).check_all())


@pytest.mark.parametrize(("x", "y"), [(196, 100), (190, 118), (165, 92)])
def test_a_moved_base_is_one_cause_that_says_where_either_base_belongs(maps, x, y):
    (cause,) = causes(maps, turned("ab") | {"a_base": base("a", x, y)})
    assert "a_base to [180, 100]" in cause.advice
    assert f"b_base to [{200 - x}, {200 - y}]" in cause.advice


@pytest.mark.parametrize("x", [195, 166])
def test_of_four_bases_only_the_odd_one_is_to_be_moved(maps, x):
    (cause,) = causes(maps, turned("abcd") | {"a_base": base("a", x, 100)})
    assert cause.advice.endswith("Move a_base to [180, 100].")


def test_a_base_is_not_sent_into_a_wall(maps):
    nodes = turned("ab") | {"a_base": base("a", 196, 100)}
    first, *_ = causes(maps, nodes, areas=[box(0, 92, 9, 108)])
    assert first.advice.endswith("Move a_base to [180, 100].")


def test_a_moved_base_explains_resources_that_are_only_nearly_symmetric(maps):
    # The piles lie so close that one which is 1 off has no counterpart at its image.
    nodes = turned("ab", {f"pile{at}": 70 + at * 1j for at in range(5)})
    nodes |= {"a_pile4": node(170, 105, value=1), "a_base": base("a", 198, 100)}
    (cause,) = causes(maps, nodes)
    assert "a_base to [180, 100]" in cause.advice


def test_a_missing_resource_is_not_blamed_on_the_wall_beside_its_counterpart(maps):
    # In a straight line the gold is as far from both bases.
    nodes = turned("ab") | {"gold": node(100, 20, value=1)}
    (cause,) = causes(maps, nodes, areas=[box(94, 0, 96, 90), box(104, 110, 106, 200)])
    assert cause.advice == "Give b one like it at [100, 180], or delete gold."


def test_a_slower_round_names_the_resource_that_moved(maps):
    nodes = turned("ab") | {"a_well": node(190, 60, value=1)}
    result = maps.load((200, 200), nodes=nodes).check("resource_chains")
    assert (result.status, result.nodes) == ("fail", ["b_well", "a_well"])
    # The walks are the square roots of 10² + 40² and of 8² + 14².
    assert result.advice.startswith("Move b_well to [10, 140], or a_well to [172, 86]")


def test_a_resource_is_never_set_against_another_of_its_own_side(maps):
    # One of a's piles is 1 off, so it and its counterpart are left over as well.
    nodes = turned("abcd", {f"pile{at}": 70 + at * 1j for at in range(8)})
    nodes |= {"a_pile1": node(171, 101, value=1)}
    del nodes["a_pile0"]
    findings = maps.load((200, 200), nodes=nodes).check("resource_access").findings
    assert findings[0].message.endswith("and a has none like it")


RESOURCE_CHECKS = ["resource_access", "resource_priority", "expansion_distance", "resource_chains"]


def resource_causes(maps, nodes, **tables):
    space = maps.load((200, 200), nodes=nodes, **tables)
    return causes_of(map(space.check, RESOURCE_CHECKS))


@pytest.mark.parametrize("pairs", [1, 2, 4])
@pytest.mark.parametrize(("x", "y"), [(112, 150), (88, 140)])
def test_a_pickup_that_moves_to_the_middle_or_past_it_keeps_its_twin(maps, pairs, x, y):
    nodes = turned("ab", dict(list(SPOTS.items())[:pairs])) | {"quad": node(100, 100, value=2)}
    (cause,) = resource_causes(maps, nodes | {"a_mine": node(x, y, value=1)})
    assert "nearer to b_mine than a is to a_mine" in cause.message
    assert cause.finding.size.amount == pytest.approx(abs(x - 180 + (y - 100) * 1j) - abs(20 + 20j))


def test_of_five_pickups_one_that_is_as_far_from_both_bases_has_left_its_place(maps):
    nodes = turned("ab", {"mine": 60 + 20j, "wood": 50 - 25j}) | {"quad": node(100, 100, value=1)}
    (cause,) = resource_causes(maps, nodes | {"a_mine": node(100, 150, value=1)})
    assert cause.nodes[:2] == ["b_mine", "a_mine"]


def test_a_side_that_has_as_many_resources_is_not_said_to_lack_one(maps):
    # Nothing lies symmetrically. The walks to the two in the middle are 50 and 105.
    spots = {"a1": (170, 70), "a2": (160, 130), "a3": (130, 100)}
    spots |= {"b1": (25, 132), "b2": (50, 80), "b3": (83, 16)}
    nodes = turned("ab", {}) | {name: node(*at, value=1) for name, at in spots.items()}
    findings = maps.load((200, 200), nodes=nodes).check("resource_access").findings
    assert [(one.nodes, one.size.amount) for one in findings] == [(("a3", "b3"), pytest.approx(55))]


def test_lone_resources_of_unlike_value_are_not_taken_for_twins(maps):
    nodes = turned("ab") | {"a_mine": node(88, 140, value=5)}
    assert sorted(cause.nodes for cause in resource_causes(maps, nodes)) == [["a_mine"], ["b_mine"]]


def test_a_pickup_that_moves_behind_a_wall_is_blamed_and_the_wall_is_not(maps):
    walls = [box(170, 108, 200, 110), box(0, 90, 30, 92)]
    nodes = turned("ab", {"mine": 45 + 0j}) | {"a_mine": node(198, 112, value=1)}
    nodes["b_mine"] = node(50, 100, value=1)
    first, *_ = resource_causes(maps, nodes, areas=walls)
    assert first.advice.startswith("Move b_mine")


@pytest.mark.parametrize(("spots", "evidence"), [(SPOTS, "resources"), ({}, "walls")])
def test_a_base_that_is_first_to_more_floor_is_named_with_its_place(maps, spots, evidence):
    nodes = turned("ab", spots) | {"a_base": base("a", 150, 100)}
    (cause,) = causes_of([maps.load((200, 200), nodes=nodes).check("map_control")])
    assert cause.message.startswith("a's base is better placed than b's: a is first to ")
    assert cause.advice == (
        f"The {evidence} lie symmetrically, and the bases do not. "
        "Move b_base to [50, 100], or a_base to [180, 100]."
    )


@pytest.mark.parametrize("spots", [SPOTS, {}])
def test_of_four_bases_only_the_odd_one_is_ringed(maps, spots):
    nodes = turned("abcd", spots) | {"a_base": base("a", 150, 100)}
    (cause,) = causes_of([maps.load((200, 200), nodes=nodes).check("map_control")])
    assert cause.finding.ringed == ("a_base",)


@pytest.mark.parametrize("spots", [SPOTS, {}])
def test_a_base_that_is_a_little_off_is_not_blamed_for_what_a_long_wall_does(maps, spots):
    nodes = turned("ab", spots) | {"a_base": base("a", 188, 100)}
    space = maps.load((200, 200), nodes=nodes, areas=[box(176, 10, 178, 200)])
    assert space.check("map_control").advice.startswith("Shorten a's way out")


def test_a_pair_that_favours_each_team_at_one_rank_is_named_all_the_same(maps):
    # Blue walks 30 and 75, and red 25 and 130.
    nodes = {"b": base("blue", 50, 5), "r": base("red", 150, 5)}
    nodes |= {"west": node(20, 5, value=1), "east": node(125, 5, value=1)}
    (finding,) = maps.load((200, 10), nodes=nodes).check("expansion_distance").findings
    assert finding.message.startswith("blue is 55 units nearer to east than red is to west")


@pytest.mark.parametrize(("teams", "ringed"), [("ab", ("b_mine",)), ("abc", ())])
def test_a_resource_that_most_teams_have_is_not_ringed_where_one_lacks_it(maps, teams, ringed):
    nodes = turned(teams)
    del nodes["a_mine"]
    finding = resource_causes(maps, nodes)[0].finding
    assert finding.ringed == ringed
    assert finding.missing_at == (pytest.approx((160, 120), abs=0.1),)
