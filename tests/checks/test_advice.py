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
    assert "give b one like it at [100, 180]" in cause.advice


def test_a_slower_round_names_the_resource_that_moved(maps):
    nodes = turned("ab") | {"a_well": node(190, 60, value=1)}
    result = maps.load((200, 200), nodes=nodes).check("resource_chains")
    assert (result.status, result.nodes) == ("fail", ["b_well", "a_well"])
    # The walks are the square roots of 10² + 40² and of 8² + 14².
    assert result.advice.startswith("Move b_well 25 units away from b's base")


def test_a_resource_is_never_set_against_another_of_its_own_side(maps):
    # One of a's piles is 1 off, so it and its counterpart are left over as well.
    nodes = turned("abcd", {f"pile{at}": 70 + at * 1j for at in range(8)})
    nodes |= {"a_pile1": node(171, 101, value=1)}
    del nodes["a_pile0"]
    findings = maps.load((200, 200), nodes=nodes).check("resource_access").findings
    assert findings[0].message.endswith("and a has none like it")
