import pytest

from tests.support.maps import box, node
from tests.support.results import skip_reason, verdict


def camps(maps, *xs, radius=5, **tables):
    size = {"radius": radius} if radius else {}
    return maps.load(
        (100, 40), nodes={f"at{x}": node(x, 20, value=1, **size) for x in xs}, **tables
    )


def test_circles_that_only_touch_pass(maps):
    result = camps(maps, 20, 30, 60).check("resource_overlap")
    assert (verdict(result), result.gap, result.values) == (("pass", None, []), 0, {})
    assert result.message == "no two resources can be claimed from one spot"
    assert [(ring.radius, ring.is_fault) for ring in result.drawing.rings] == [(5, False)] * 3


def test_an_overlap_fails_and_says_where_to_stand(maps):
    result = camps(maps, 20, 28, 60).check("resource_overlap")
    assert (verdict(result), result.gap) == (("fail", None, ["at20", "at28"]), 1 / 3)
    assert result.message == "at20 and at28 can both be claimed from [24, 20]"
    assert result.advice == "Move at20 and at28 2 units farther apart, or cut a radius."
    assert [ring.is_fault for ring in result.drawing.rings] == [True, True, False]


def test_reach_adds_to_each_radius_and_the_worst_pair_is_first(maps):
    result = camps(maps, 20, 33, 44).check("resource_overlap", reach=2)
    assert (
        result.message
        == "at33 and at44 can both be claimed from [38.5, 20], and so can 1 more pair"
    )


@pytest.mark.parametrize(("top", "status"), [(0, "pass"), (18, "fail")])
def test_an_overlap_counts_only_where_there_is_floor(maps, top, status):
    # The overlap spans x = 23 to 25 and y = 17 to 23.
    space = camps(maps, 20, 28, areas=[box(22, top, 26, 40)])
    assert space.check("resource_overlap").status == status


def test_overlap_needs_a_radius_or_a_reach(maps):
    space = camps(maps, 20, 28, radius=None)
    assert skip_reason(space.check("resource_overlap")) == (
        "needs a resource with a radius, or a reach under [checks.resource_overlap]"
    )
    assert space.check("resource_overlap", reach=5).status == "fail"
