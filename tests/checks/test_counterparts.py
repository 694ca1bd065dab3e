"""What counts as the same for both teams: piles beside a base, and values that nearly match."""

import pytest
from pytest import approx

from tests.support.maps import base, node

BASES = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}  # the default `near` is 1.2


def strip(maps, **resources):
    nodes = {name: node(x, 5, value=value) for name, (x, value) in resources.items()}
    return maps.load((120, 10), nodes=BASES | nodes)


def test_a_pile_that_is_one_pixel_farther_from_one_base_makes_no_gap(maps):
    space = strip(maps, w1=(11, 1), w2=(10.5, 1), e1=(108, 1), e2=(109, 1), mid=(60, 1))
    assert [space.check(name).gap for name in ("resource_access", "expansion_distance")] == [0, 0]


def test_a_given_near_is_taken_as_it_is(maps):
    space = strip(maps, w1=(11, 1), w2=(10.5, 1), e1=(108, 1), e2=(109, 1))
    result = space.check("resource_access", near=1.2)
    assert result.details["value_at_base"] == {"blue": 2, "red": 1}


def test_value_over_walk_does_not_blow_up_beside_a_base(maps):
    # Both count as five margins, which is 10. The margin leaves a lead of 0.5, which adds half of
    # 0.5 / 10 to that. The walks to the rival's resource are drawn together to 97.5 and 98.
    result = strip(maps, west=(11, 1), east=(106.5, 1)).check("resource_access")
    assert result.gap == approx(1 - (1 / 10 + 1 / 98) / (1.025 / 10 + 1 / 97.5))
    assert result.passed


def test_resources_of_nearly_the_same_value_are_compared_with_each_other(maps):
    result = strip(maps, west=(23, 55), east=(93, 51)).check("resource_access")
    assert result.table[1][:4] == ["west / east", "55 / 51", "13", "17"]
    assert result.advice == "Move west to [27, 5], or east to [97, 5], so that the two match."


@pytest.mark.parametrize(
    ("more", "blamed"), [({}, ["west"]), ({"extra": (50, 50)}, ["extra", "west"])]
)
def test_priority_blames_a_richer_resource_after_one_that_is_unanswered(maps, more, blamed):
    result = strip(maps, west=(30, 60), east=(90, 50), **more).check("resource_priority")
    assert (result.status, result.nodes) == ("fail", blamed)


def test_on_uneven_sides_with_as_many_resources_each_has_a_counterpart(maps):
    # Blue walks 10 and 22, and red 18 and 36. The two that are most alike are not counterparts.
    space = strip(maps, w1=(20, 1), w2=(32, 1), e1=(92, 1), e2=(74, 1))
    findings = space.check("resource_access").findings
    assert [(one.nodes, one.size.amount) for one in findings] == [
        (("w1", "e1"), approx(8)),
        (("w2", "e2"), approx(14)),
    ]


def test_resources_that_all_lie_unevenly_are_paired_by_their_values(maps):
    nodes = {"b": base("blue", 20, 50), "r": base("red", 180, 50)}
    nodes |= {"b_gold": node(20, 20, value=6), "b_ore": node(20, 85, value=3)}
    nodes |= {"r_gold": node(180, 34, value=6), "r_ore": node(180, 95, value=3)}
    findings = maps.load((200, 100), nodes=nodes).check("expansion_distance").findings
    assert {one.nodes for one in findings} == {("r_gold", "b_gold"), ("b_ore", "r_ore")}
