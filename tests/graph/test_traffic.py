"""The thesis's Algorithms 5 and 6."""

import numpy as np
import pytest

from tests.support.maps import box, node
from tests.support.random_maps import RandomMap, seeds

ROW = {name: node(5 + 10 * at, 5, value=1) for at, name in enumerate("abcde")}


def busy(space, *ends, **options):
    return {name: count for name, count in space.traffic(*ends, **options).items() if count}


def test_a_routes_ends_do_not_count(maps):
    # With k nodes on one side and 4 - k on the other, 2 k (4 - k) routes pass.
    assert maps.load((50, 10), nodes=ROW).traffic() == {"a": 0, "b": 6, "c": 8, "d": 6, "e": 0}


def test_a_node_listed_twice_weighs_twice(maps):
    assert busy(maps.load((50, 10), nodes=ROW), ["a", "a"], ["c", "d"]) == {"b": 4, "c": 2}


def test_equal_routes_share_evenly_and_a_shorter_one_takes_all(maps):
    nodes = {"a": node(2, 15), "b": node(38, 15), "up": node(20, 3), "down": node(20, 27)}
    even = maps.load((40, 30), areas=[box(15, 8, 25, 22)], nodes=nodes)
    assert busy(even, "a", "b") == {"up": 0.5, "down": 0.5}
    uneven = maps.load((40, 30), areas=[box(15, 8.01, 25, 22)], nodes=nodes)
    assert busy(uneven, "a", "b") == {"up": 1}


def test_a_route_that_grazes_a_corner_is_not_counted_twice(maps):
    # The extra tip at (8.5, 11.5) is on the line from a to the corner (15, 8).
    nodes = {"a": node(2, 15), "b": node(38, 15), "up": node(20, 3), "down": node(20, 27)}
    tip = {"polygon": [[8.5, 11.5], [7, 10], [8, 10]], "surface": "wall"}
    space = maps.load((40, 30), areas=[box(15, 8, 25, 22), tip], nodes=nodes)
    assert busy(space, "a", "b") == {"up": 0.5, "down": 0.5}


def test_a_goal_on_a_corner_keeps_both_its_equal_routes(maps):
    # One route grazes the goal's wall, and the other heads straight into it.
    nodes = {"a": node(2, 15), "b": node(38, 15), "up": node(20, 3), "down": node(20, 27)}
    tip = {"polygon": [[38, 15], [40, 16], [40, 17]], "surface": "wall"}
    space = maps.load((40, 30), areas=[box(15, 8, 25, 22), tip], nodes=nodes)
    assert busy(space, "a", "b") == busy(space, "b", "a") == {"up": 0.5, "down": 0.5}


def test_a_link_along_the_straight_line_ties_with_the_walk(maps):
    space = maps.load((50, 10), nodes=ROW, links=[{"from": "a", "to": "c"}])
    assert busy(space, "a", "c") == {"b": 0.5}


def test_a_route_along_a_border_counts_half_for_each_side(maps):
    nodes = {"a": node(2, 10), "b": node(38, 10), "up": node(20, 5), "down": node(20, 15)}
    assert busy(maps.load((40, 20), nodes=nodes), "a", "b") == {"up": 0.5, "down": 0.5}


def test_a_route_that_only_touches_a_cell_does_not_count(maps):
    nodes = {"a": node(5, 5), "b": node(15, 5), "c": node(15, 15), "d": node(5, 15)}
    assert busy(maps.load((20, 20), nodes=nodes)) == {}


def test_a_teleport_passes_only_the_cells_at_its_ends(maps):
    space = maps.load((50, 10), nodes=ROW, links=[{"from": "b", "to": "d", "length": 0}])
    assert busy(space, "a", "e") == {"b": 1, "d": 1}


def test_changing_from_link_to_link_counts_as_passing_through(maps):
    links = [{"from": start, "to": end, "length": 1} for start, end in ("ac", "ce")]
    space = maps.load((50, 10), nodes=ROW, links=links)
    assert busy(space, "a", "e") == {"c": 1}
    assert space.route("a", "e").nodes == ["a", "c", "e"]
    assert space.resources_along([(5, 5), (45, 5)]) == list("abcde")


def test_a_gate_stops_the_traffic_of_others(maps):
    gate = {"areas": [box(22, 0, 23, 10, "gate")], "surfaces": {"gate": {"teams": ["blue"]}}}
    space = maps.load((50, 10), nodes=ROW, **gate)
    assert busy(space, "a", "d", team="blue") == {"b": 1, "c": 1}
    assert busy(space, "a", "d") == {}


@pytest.mark.parametrize("seed", sorted({*seeds(8), 41}))  # 41 has a link's end on a corner
def test_traffic_is_the_same_both_ways(maps, seed):
    drawn = RandomMap(seed, slants=seed % 3, links=seed % 4, nodes=8)
    space = drawn.load(maps, links=[link | {"one_way": False} for link in drawn.links])
    west, east = drawn.names[:4], drawn.names[4:]
    assert space.traffic(west, east, "red") == pytest.approx(space.traffic(east, west, "red"))


@pytest.mark.parametrize("seed", seeds(8))
def test_traffic_is_the_same_on_the_mirrored_map(maps, seed):
    drawn = RandomMap(seed, slants=seed % 3, nodes=8)
    # Off the lattice, no two nodes tie for a stretch of floor.
    nodes = drawn.typed(drawn.points) + drawn.random.uniform(-0.01, 0.01, (len(drawn.points), 2))
    counts = []
    for flip in (np.array([1, 1]), np.array([-1, 1])):
        drawn.scale = flip
        spots = {name: {"at": at * flip} for name, at in zip(drawn.names, nodes, strict=True)}
        counts.append(drawn.load(maps, nodes=spots).traffic())
    assert counts[0] == pytest.approx(counts[1])


def test_resources_along_nodes_are_those_in_and_beside_them(maps):
    space = maps.load((50, 10), nodes=ROW | {"c": node(25, 5)})
    assert space.resources_along(["b", "c"]) == ["a", "b", "d"]
    assert space.resources_along(space.route("a", "b")) == ["a", "b"]
    assert space.resources_along([]) == []


def test_a_dead_end_has_its_neighbours_resources_beside_it(maps):
    assert maps.load((50, 10), nodes=ROW).resources_along(["e"]) == ["d", "e"]


def test_a_recorded_path_counts_the_cells_between_its_points(maps):
    nodes = {name: node(5 + 10 * at, 5, value=1) for at, name in enumerate("abcdefg")}
    space = maps.load((70, 10), nodes=nodes)
    assert space.resources_along([(1, 1), (48, 9)]) == list("abcdef")
    assert space.resources_along(np.array([(33.0, 1.0)])) == list("cde")


def test_a_resource_behind_a_wall_is_not_beside_the_path(maps):
    space = maps.load((50, 10), nodes=ROW, areas=[box(19, 0, 21, 10)])
    assert space.resources_along(["b"]) == ["a", "b"]
    assert space.resources_along([(1, 1), (18, 5)]) == ["a", "b"]
