"""Floor that nobody can reach changes nothing."""

from math import hypot

import pytest
from pytest import approx

from tests.support.maps import base, box, node, rooms

NODES = {"blue": base("blue", 6, 20), "red": base("red", 54, 20), "gold": node(20, 5, value=1)}
AREAS = [box(40, 0, 44, 17), box(40, 23, 44, 40), box(10, 25, 30, 33, "mud")]


def arena(maps, margin, **tables):
    """A room of 60 by 40 inside a wall 4 thick, with a `margin` of floor to its right and below."""
    size = 64 + margin, 44 + margin
    floor = rooms(size, (0, 0, 60, 40)) | ~rooms(size, (0, 0, 64, 44))
    tables = {"nodes": NODES, "checks": {"symmetry": {}}} | tables
    return maps.load(floor, areas=AREAS, surfaces={"mud": {"speed": 0.5}}, **tables)


@pytest.mark.parametrize("walk", [{}, {"radius": 1, "hop": {"distance": 5}}])
def test_a_vast_margin_changes_no_size_or_result(maps, walk):
    plain, framed = (arena(maps, margin, movement={"walk": walk}) for margin in (0, 900))
    assert framed.case.map.diagonal == approx(hypot(60, 40))
    assert framed.case.map.snap == approx(0.02 * hypot(60, 40))
    assert len(framed.case.profile.patches()) == len(plain.case.profile.patches())
    assert len(framed.case.profile.cells.cut.mesh) < 2 * len(plain.case.profile.cells.cut.mesh)
    widths = [[one.width for one in space.bottlenecks()] for space in (framed, plain)]
    assert widths[0] == approx(widths[1])
    for got, wanted in zip(framed.check_all(), plain.check_all(), strict=True):
        assert (got.gap, got.values) == (approx(wanted.gap), approx(wanted.values)), got.id


@pytest.mark.parametrize(
    "way",
    [{"movement": {"walk": {"hop": {"distance": 4}}}}, {"links": [{"from": "red", "to": [70, 5]}]}],
)
def test_floor_that_a_hop_or_link_reaches_is_in_play(maps, way):
    assert arena(maps, 16, **way).case.map.diagonal == approx(100)


def test_scenery_can_still_be_measured_and_hold_a_plain_node(maps):
    space = arena(maps, 900, nodes=NODES | {"far": node(500, 500)})
    assert space.case.map.diagonal == approx(hypot(60, 40))
    assert space.distance("far", (800, 900)) == approx(500)
    assert space.nodes["far"].neighbours == []
