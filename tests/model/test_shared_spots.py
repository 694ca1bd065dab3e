"""Nodes may share a spot, and then share a cell."""

import pytest
from pytest import approx

from tests.support.maps import base, box, node

ROW = {
    "ore": node(10, 10, value=3),
    "west": base("blue", 10, 10),
    "flag": node(50, 10),
    "gold": node(50, 10, value=1),
    "east": base("red", 90, 10),
}


@pytest.fixture(params=[1, -1], ids=["forward", "backward"])
def row(request, maps):
    return maps.load((100, 20), nodes=dict([*ROW.items()][:: request.param]))


def test_they_share_a_cell_whatever_their_order(row):
    assert row.distance("ore", "west") == 0
    assert [row.node_at((x, 3)).name for x in (5, 45, 95)] == ["west", "gold", "east"]
    assert set(row.nodes["ore"].neighbours) == {"west", "flag", "gold"}
    assert set(row.nodes["east"].neighbours) == {"flag", "gold"}
    assert row.traffic(["ore"], ["east"]) == {"ore": 0, "west": 0, "flag": 1, "gold": 1, "east": 0}
    assert set(row.resources_along(["east"])) == {"gold"}


def test_routes_to_from_and_round_them(row):
    route = row.route("ore", "east")
    assert (route.nodes, route.length) == (["ore", "gold", "east"], approx(80))
    assert row.route("east", "flag").nodes == ["east", "flag"]
    assert (row.route("west", "ore").nodes, row.route("west", "ore").length) == (["west", "ore"], 0)
    assert not row.route("west", "east", avoid=["flag"])


def test_nodes_that_only_land_on_one_spot_share_it(maps):
    nodes = {"a": node(50, 0.5), "b": node(50, 1, value=1), "c": node(90, 10)}
    space = maps.load((100, 20), nodes=nodes, movement={"walk": {"radius": 2}})
    assert space.node_at((40, 10)).name == "b"
    assert set(space.nodes["a"].neighbours) == {"b", "c"}


@pytest.mark.parametrize("tower", [{}, {"tower": node(30, 30, team="blue", tags=["defense"])}])
def test_a_base_on_its_resource_is_judged_as_one_that_is_right_beside_it(maps, tower):
    homes = {"blue": base("blue", 10, 20), "red": base("red", 90, 12)}
    rest = {"gold": node(40, 5, value=2), "silver": node(70, 35, value=1)} | tower | homes
    on, beside = (
        maps.load(
            (100, 40),
            areas=[box(55, 8, 60, 32)],
            nodes={"ore": node(x, 20, value=3), "gas": node(90, 12, value=3)} | rest,
        ).check_all()
        for x in (10, 10.001)
    )
    for got, wanted in zip(on, beside, strict=True):
        assert (got.status, got.values) == (wanted.status, approx(wanted.values, 1e-3)), got.id


def test_the_mine_under_a_base_does_not_take_its_territory(maps):
    # The only narrow pass is by blue's base. A tower makes the territories those of the cells.
    nodes = {"b": base("blue", 10, 10), "r": base("red", 290, 10), "ore": node(10.5, 10, value=1)}
    nodes["tower"] = node(280, 10, team="red", tags=["defense"])
    neck = [box(40, 0, 70, 9), box(40, 11, 70, 20)]
    result = maps.load((300, 20), areas=neck, nodes=nodes).check("crossroads", width=5)
    assert (result.status, result.favours) == ("fail", "blue")
