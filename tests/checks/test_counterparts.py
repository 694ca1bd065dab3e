"""What counts as the same for both teams: piles beside a base, and values that nearly match."""

import pytest
from pytest import approx

from tests.support.maps import base, node

BASES = {"b": base("blue", 10, 5), "r": base("red", 110, 5)}  # the default `near` is 1.2


def strip(maps, **resources):
    nodes = {name: node(x, 5, value=value) for name, (x, value) in resources.items()}
    return maps.load((120, 10), nodes=BASES | nodes)


def test_a_pile_that_is_one_pixel_farther_from_one_base_is_still_at_home(maps):
    space = strip(maps, w1=(11, 1), w2=(10.5, 1), e1=(108, 1), e2=(109, 1), mid=(60, 1))
    result = space.check("resource_access")
    assert (result.gap, result.details["value_at_base"]) == (0, {"blue": 2, "red": 2})
    assert space.check("expansion_distance").values == approx({"blue": 50, "red": 50})


def test_a_given_near_is_taken_as_it_is(maps):
    space = strip(maps, w1=(11, 1), w2=(10.5, 1), e1=(108, 1), e2=(109, 1))
    result = space.check("resource_access", near=1.2)
    assert result.details["value_at_base"] == {"blue": 2, "red": 1}


def test_near_does_not_reach_across_more_than_two_pixels(maps):
    result = strip(maps, west=(11, 1), east=(106.5, 1)).check("resource_access")
    assert (result.status, result.details["value_at_base"]) == ("fail", {"blue": 1, "red": 0})
    assert result.behind == ["red"]


def test_resources_of_nearly_the_same_value_are_compared_with_each_other(maps):
    result = strip(maps, west=(23, 55), east=(93, 51)).check("resource_access")
    assert result.table[1][:4] == ["west / east", "55 / 51", "13", "17"]
    assert result.advice == "Move west away from blue's base, or east towards red's."


@pytest.mark.parametrize(("more", "blamed"), [({}, "west"), ({"extra": (50, 50)}, "extra")])
def test_priority_blames_a_richer_resource_only_if_none_is_unanswered(maps, more, blamed):
    result = strip(maps, west=(30, 60), east=(90, 50), **more).check("resource_priority")
    assert (result.status, result.nodes) == ("fail", [blamed])
