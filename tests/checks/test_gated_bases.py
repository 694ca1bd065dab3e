"""Spawn rooms whose gates keep the rivals out, so that no team can walk from base to base."""

from pytest import approx

from tests.support.forts import NARROW, forts
from tests.support.maps import box, node

GATES = {
    "surfaces": {"blue_gate": {"teams": ["blue"]}, "red_gate": {"teams": ["red"]}},
    "areas": [box(40, 27, 42, 33, "blue_gate"), box(158, 27, 160, 33, "red_gate")],
}


def test_crossroads_sees_the_route_between_two_gated_bases(maps):
    wide, bridge = [(10, 50)], [(55, 0, 57, 29), (55, 31, 57, 60)]
    gates = GATES | {"areas": [box(40, 10, 42, 50, "blue_gate"), box(158, 10, 160, 50, "red_gate")]}
    result = forts(maps, wide, wide, walls=bridge, **gates).check("crossroads")
    assert (result.status, result.favours) == ("fail", "blue")
    assert result.details["busiest"] == approx((56, 30), abs=6)
    assert result.values == approx(forts(maps, wide, wide, walls=bridge).check("crossroads").values)


def test_exits_and_the_horizon_go_by_where_the_teams_can_meet(maps):
    space = forts(maps, NARROW, NARROW, nodes={"mid": node(100, 30, value=1)}, **GATES)
    assert space.check("base_exits").values == approx({"blue": 6, "red": 6}, abs=1e-3)
    assert space.check("resource_chains").details["horizon"] == approx(180, rel=1e-3)
