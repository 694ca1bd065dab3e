"""Floors above floors, both baked and given as a navmesh."""

import re
from itertools import pairwise
from math import dist, hypot, inf

import numpy as np
import pytest

from tests.support.storeys import (
    HALLS,
    KINDS,
    LOWER,
    STAIRWELL,
    UPPER,
    area,
    at,
    block,
    deck,
    home,
    level,
)

pytestmark = pytest.mark.parametrize("kind", KINDS)

NODES = {
    "cellar": at(5, 0, 2),
    "foot": at(28, 0, 2),
    "landing": at(36, 3, 5),
    "walkway": at(28, 3, 8),
    "attic": at(5, 3, 2),
}


def test_the_way_to_the_spot_overhead_is_round_by_the_ramp(tmp_path, kind):
    space = level(tmp_path, kind, HALLS, nodes=NODES)
    # To the ramp's top corner (34, 4), which is 1 longer than in plan; 2 on; back to (5, 2).
    way = hypot(29, 2) + 1 + 2 + 4 + hypot(25, 4)
    # A baked floor also keeps the agent's radius from the stairwell.
    assert space.distance("cellar", "attic") == pytest.approx(
        way, rel=0.03 if kind == "mesh" else 1e-3
    )
    route = space.route("cellar", "attic")
    assert route.nodes == list(NODES)
    assert route.length == pytest.approx(space.distance("cellar", "attic"), rel=2e-3)


def test_a_route_follows_the_surface(tmp_path, kind):
    route = level(tmp_path, kind, HALLS, nodes=NODES).route("cellar", (36, 3, 2))
    assert route.length == pytest.approx(25 + 5 + 2, abs=0.1)
    assert sum(dist(*step) for step in pairwise(route.points)) == pytest.approx(route.length)
    x, y, _ = np.array(route.points).T
    along = np.linspace(5, 36, 200)
    assert np.interp(along, x, y) == pytest.approx(np.interp(along, [30, 34], [0, 3]), abs=0.15)


def test_cells_keep_to_their_floor(tmp_path, kind):
    space = level(tmp_path, kind, HALLS, nodes=NODES)
    # Both points are straight under or over a node of the other floor.
    assert space.node_at((28, 0, 8)).name == "foot"
    assert space.node_at((28, 3, 2)).name == "walkway"
    assert space.nodes["cellar"].neighbours == ["foot"]
    assert space.nodes["attic"].neighbours == ["walkway"]


def test_a_lookup_crosses_its_cell_on_its_own_floor(tmp_path, kind):
    nodes = {"a": at(5, 0, 5), "b": at(15, 0, 5), "c": at(25, 0, 5), "over": at(15, 3, 5)}
    space = level(tmp_path, kind, HALLS, nodes=nodes)
    way = space.nodes["b"].lookup("a", "c")
    assert way.length == pytest.approx(10, abs=0.1)  # from x = 10 to 20
    assert [y for _, y, _ in way.points] == pytest.approx([0] * len(way.points), abs=0.05)
    assert not space.nodes["b"].lookup("a", "over")


def test_avoiding_a_cell_leaves_the_floor_under_it_open(tmp_path, kind):
    space = level(tmp_path, kind, HALLS, nodes=NODES)
    assert space.route("cellar", "foot", avoid=["attic", "walkway"]).length == pytest.approx(23)
    assert not space.route("cellar", "attic", avoid=["landing"])


def test_traffic_does_not_pass_through_the_node_overhead(tmp_path, kind):
    nodes = {"a": home("blue", 2, 0, 5), "b": at(15, 0, 5), "c": home("red", 28, 0, 5)}
    space = level(tmp_path, kind, HALLS, nodes=nodes | {"over": at(15, 3, 5)})
    assert space.traffic(["a"], ["c"]) == {"a": 0, "b": 1, "c": 0, "over": 0}
    shading = space.check("crossroads").drawing.shading
    is_upper = shading.patches.places.heights > 2
    assert shading.amounts[is_upper].max() == 0 < shading.amounts[~is_upper].max()


@pytest.mark.parametrize(("shut", "other"), [(0, 3), (3, 0)])
def test_a_painted_gate_shuts_one_floor(tmp_path, kind, shut, other):
    nodes = {"b": home("blue", 36, 3, 2), "r": home("red", 36, 3, 8)}
    gate = {"surfaces": {"gate": {"teams": ["blue"]}}, "areas": [area(14, 15, shut, 0, 10, "gate")]}
    space = level(tmp_path, kind, HALLS, nodes=nodes, **gate)
    assert space.distance((5, shut, 5), (25, shut, 5), "red") == inf
    assert space.distance((5, shut, 5), (25, shut, 5), "blue") == pytest.approx(20)
    assert space.distance((5, other, 5), (25, other, 5), "red") == pytest.approx(20)


def test_a_named_gate_that_reaches_the_floor_above_does_not_shut_it(tmp_path, kind):
    if kind == "mesh":
        faces, gate = HALLS, block((14, 15), (0, 3), (0, 10))
    else:
        faces = deck(0, 14, 0, 0, 10) + deck(15, 30, 0, 0, 10) + UPPER + STAIRWELL
        gate = deck(14, 15, 0, 0, 10)
    nodes = {"b": home("blue", 36, 3, 2), "r": home("red", 36, 3, 8)}
    surfaces = {"gate": {"teams": ["blue"]}}
    space = level(tmp_path, kind, faces, {"gate": gate}, nodes=nodes, surfaces=surfaces)
    assert space.distance((5, 0, 5), (25, 0, 5), "red") == inf
    assert space.distance((5, 3, 5), (25, 3, 5), "red") == pytest.approx(20)


def test_mud_slows_one_floor(tmp_path, kind):
    mud = {"surfaces": {"mud": {"speed": 0.5}}, "areas": [area(10, 20, 3, 0, 10, "mud")]}
    space = level(tmp_path, kind, HALLS, **mud)
    assert space.distance((5, 3, 5), (25, 3, 5)) == pytest.approx(30, rel=2e-3)
    assert space.distance((5, 0, 5), (25, 0, 5)) == pytest.approx(20)


def test_a_hop_crosses_a_gap_upstairs_but_does_not_go_through_the_ceiling(tmp_path, kind):
    faces = LOWER + deck(0, 14, 3, 0, 10) + deck(15, 30, 3, 0, 10)
    space = level(tmp_path, kind, faces, agent={"hop": {"distance": 3.5}})
    assert space.distance((5, 3, 5), (25, 3, 5)) == pytest.approx(20, rel=2e-3)
    sealed = level(tmp_path, kind, LOWER + UPPER, agent={"hop": {"distance": 3.5}})
    assert sealed.distance((5, 0, 5), (5, 3, 5)) == inf


def test_a_drop_goes_one_way(tmp_path, kind):
    links = [{"from": [5, 3, 5], "to": [9, 0, 5], "one_way": True}]
    space = level(tmp_path, kind, LOWER + UPPER, links=links)
    route = space.route((2, 3, 5), (20, 0, 5))
    assert (route.length, len(route.jumps)) == (pytest.approx(3 + 5 + 11), 1)
    assert space.distance((20, 0, 5), (2, 3, 5)) == inf


def door(y, width):
    """A hall with a waist from x = 14 to 16."""
    return (
        deck(0, 14, y, 0, 10)
        + deck(14, 16, y, 5 - width / 2, 5 + width / 2)
        + deck(16, 30, y, 0, 10)
    )


def test_doors_above_each_other_are_two_bottlenecks(tmp_path, kind):
    nodes = {"down": at(5, 0, 5), "up": at(5, 3, 5)}
    found = level(tmp_path, kind, door(0, 2) + door(3, 3), nodes=nodes).bottlenecks()
    assert [one.node for one in found] == ["down", "up"]
    assert [one.at[1] for one in found] == pytest.approx([0, 3], abs=0.05)
    # A navmesh is the floor of the agent's centre, so the real door is 2 * 0.3 wider.
    extra = 0.6 * (kind == "navmesh")
    assert [one.width for one in found] == pytest.approx([2 + extra, 3 + extra], abs=0.15)


def test_the_pinch_is_on_the_floor_that_is_walked(tmp_path, kind):
    def waist(y, width):
        return [area(14, 16, y, -1, 5 - width / 2), area(14, 16, y, 5 + width / 2, 11)]

    nodes = {"b": home("blue", 2, 0, 5), "r": home("red", 28, 0, 5), "up": at(2, 3, 5)}
    areas = waist(0, 1.6) + waist(3, 1)
    space = level(tmp_path, kind, HALLS, agent={"radius": 1}, nodes=nodes, areas=areas)
    result = space.check("connected")
    assert result.status == "fail"
    height, width = re.search(r"pinch at \[\S+ (\S+), \S+ is (\S+) wide", result.message).groups()
    assert (float(height), float(width)) == pytest.approx((0, 1.6), abs=0.05)


def guarded(tmp_path, kind, turret, radius=6):
    nodes = {
        "b": home("blue", 36, 3, 2),
        "r": home("red", 36, 3, 8),
        "west": at(2, 3, 5, tags=["front"]),
        "east": at(28, 3, 5, tags=["front"]),
        "turret": at(*turret, team="red", tags=["defense"], radius=radius),
    }
    return level(tmp_path, kind, HALLS, nodes=nodes).check("gank_paths").details["lengths"]["blue"]


def test_a_defence_guards_its_own_floor_and_not_the_one_above(tmp_path, kind):
    # Its circle is wider than the hall, and the floors are only 3 apart.
    assert guarded(tmp_path, kind, (15, 3, 5))["west"] == []
    assert guarded(tmp_path, kind, (15, 0, 5))["west"] == pytest.approx([26])


def test_a_defence_guards_the_hill_that_it_stands_on(tmp_path, kind):
    hill = deck(0, 10, 0, 0, 4) + deck(10, 18, 0, 0, 4, 6) + deck(18, 22, 6, 0, 4)
    hill += deck(22, 30, 6, 0, 4, 0) + deck(30, 40, 0, 0, 4)
    nodes = {
        "b": home("blue", 1, 0, 2),
        "r": home("red", 39, 0, 2),
        "west": at(5, 0, 2, tags=["front"]),
        "east": at(35, 0, 2, tags=["front"]),
        "turret": at(20, 6, 2, team="red", tags=["defense"], radius=3),
    }
    lengths = level(tmp_path, kind, hill, nodes=nodes).check("gank_paths").details["lengths"]
    assert lengths["blue"]["west"] == []
    assert lengths["red"]["west"] == pytest.approx([5 + 10 + 4 + 10 + 5], rel=0.01)


@pytest.mark.parametrize(("y", "status"), [(0, "fail"), (3, "pass")])
def test_resources_overlap_only_on_one_floor(tmp_path, kind, y, status):
    nodes = {"a": at(10, 0, 5, value=1, radius=5), "b": at(12, y, 5, value=1, radius=5)}
    assert level(tmp_path, kind, HALLS, nodes=nodes).check("resource_overlap").status == status


@pytest.mark.parametrize(("y", "status"), [(0, "pass"), (3, "fail")])
@pytest.mark.parametrize("surface", ["mud", "wall"])
def test_a_counterpart_must_be_on_the_same_floor(tmp_path, kind, surface, y, status):
    nodes = {"b": home("blue", 2, 0, 5), "r": home("red", 28, 0, 5), "up": at(15, 3, 5)}
    nodes["up"]["value"] = 1  # which brings the upper floor into play
    areas = [area(6, 9, 0, 2, 5, surface), area(21, 24, y, 2, 5, surface)]
    space = level(
        tmp_path, kind, LOWER + UPPER, nodes=nodes, areas=areas, surfaces={"mud": {"speed": 0.5}}
    )
    result = space.check("symmetry")
    assert result.status == status
    heights = sorted({round(part["at"][1], 1) for part in result.details["floor"]})
    assert heights == ([0, 3] if status == "fail" else [])
