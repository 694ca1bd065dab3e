import math
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy.spatial import KDTree

from gamespace.arrays import as_xy
from gamespace.model import queries
from scripts.route_accuracy import images, measure
from tests.support.maps import box, node, rooms
from tests.support.random_maps import FRAMES, TEAMS, RandomMap, seeds

ROW = {"a": node(5, 5), "b": node(15, 5), "c": node(25, 5), "d": node(35, 5)}


def random_map(seed):
    bounds = list(FRAMES)[seed % len(FRAMES)]
    return RandomMap(seed, slants=seed % 3, gates=seed % 2, links=seed % 4, nodes=8, bounds=bounds)


def assert_is_a_walk(drawn, team, route):
    """It stays out of the walls, jumps only by links, and is as long as its steps."""
    length = drawn.walked(team, route)
    assert length == pytest.approx(route.length, rel=1e-7, abs=1e-8 * abs(drawn.scale[0]))


@pytest.mark.parametrize("seed", sorted({*seeds(12), 29}))  # 29 is apt to make slivers
def test_routes_are_real_walks_through_cells_that_touch(maps, seed):
    drawn, team = random_map(seed), TEAMS[seed // 2 % 3]
    space, exact = drawn.load(maps), drawn.distances(team)
    cut, slack = space.case.profile.cells.cut, 1e-7 * space.case.map.diagonal
    corners = [
        as_xy(cut.mesh.points[np.unique(cut.mesh.triangles[cut.labels == cell])])
        for cell in range(len(space.nodes))
    ]
    touching = set()
    for start, goal in permutations(space.nodes.values(), 2):
        route, shortest = space.route(start, goal, team), exact[start.index, goal.index]
        assert bool(route) == (shortest < np.inf)
        if route:
            assert shortest - slack <= route.length <= shortest * 1.03 + slack
            assert np.allclose([route.points[0], route.points[-1]], [start.at, goal.at], 0, slack)
            assert (route.nodes[0], route.nodes[-1]) == (start.name, goal.name)
            assert_is_a_walk(drawn, team, route)
            touching |= set(pairwise(route.nodes))
    for one, other in ((space.nodes[a], space.nodes[b]) for a, b in touching):
        if other.name not in one.neighbours:
            apart = KDTree(corners[one.index]).query(corners[other.index])[0].min()
            assert apart < 1e-3 * space.case.map.diagonal


@pytest.mark.parametrize("seed", sorted({*seeds(12), 67}))  # 67 has borders that meet at a corner
def test_the_tables_alone_are_exact_from_bases_to_resources_and_fronts(maps, seed):
    drawn, team = random_map(seed + 100_000), TEAMS[seed // 2 % 3]
    space, exact = drawn.load(maps), drawn.distances(team)
    tables, slack = space.case.agent(team).routes.tables, 1e-6 * space.case.map.diagonal
    for start, goal in permutations(range(len(exact)), 2):
        way = tables.search(start, goal)
        assert (way is None) == (exact[start, goal] == np.inf)
        if way:
            assert way.length >= exact[start, goal] - slack
            if start < 2 and 2 <= goal < 5:
                assert way.length <= exact[start, goal] + slack
                assert_is_a_walk(drawn, team, queries.as_route(space.case, tables.walk(way), []))


@pytest.mark.parametrize("seed", seeds(6))
def test_a_route_that_avoids_a_cell_never_enters_it(maps, seed):
    drawn = random_map(seed + 200_000)
    space, exact = drawn.load(maps), drawn.distances("red")
    for start, goal in permutations(range(4), 2):
        ends = drawn.names[start], drawn.names[goal]
        if route := space.route(*ends, "red", avoid=["n4"]):
            assert "n4" not in route.nodes
            assert route.length >= exact[start, goal] - 1e-7 * space.case.map.diagonal
            assert_is_a_walk(drawn, "red", route)
        by_points = space.route(*(space.nodes[end].at for end in ends), "red", avoid=["n4"])
        assert route.length == pytest.approx(by_points.length, rel=0.03)


def test_a_route_lists_its_cells_points_and_time(maps):
    route = maps.load((40, 10), nodes=ROW, movement={"run": {"speed": 4}}).route("a", "d")
    assert (route.nodes, route.points) == (["a", "b", "c", "d"], [(5, 5), (35, 5)])
    assert (route.length, route.seconds) == pytest.approx((30, 7.5))


def test_a_route_to_where_it_starts_has_no_length(maps):
    route = maps.load((40, 10), nodes=ROW).route("b", "b")
    assert (route.nodes, route.points, route.length) == (["b"], [(15, 5)], 0)


def test_a_dead_end_is_reached_and_left(maps):
    space = maps.load((40, 10), nodes=ROW)
    assert space.nodes["d"].neighbours == ["c"]
    assert space.route("c", "d").length == space.route("d", "c").length == pytest.approx(10)


def test_a_goal_behind_a_wall_has_no_route(maps):
    route = maps.load((40, 10), nodes=ROW, areas=[box(29, 0, 31, 10)]).route("a", "d")
    assert (route.nodes, route.points, route.length) == ([], [], math.inf)


def test_a_one_way_link_is_not_taken_backwards(maps):
    link = {"from": [28, 5], "to": [32, 5], "one_way": True}
    space = maps.load((40, 10), nodes=ROW, areas=[box(29, 0, 31, 10)], links=[link])
    route = space.route("a", "d")
    assert (route.points, route.jumps) == ([(5, 5), (28, 5), (32, 5), (35, 5)], [1])
    assert not space.route("d", "a")


def test_a_teleport_behind_the_start_is_found(maps):
    space = maps.load((40, 10), nodes=ROW, links=[{"from": [1, 5], "to": [39, 5], "length": 0}])
    # 14 back and 4 from the exit, against 20 straight on.
    assert space.case.agent().routes.tables.search(1, 3).length == pytest.approx(18)
    assert space.route("b", "d").nodes == ["b", "a", "d"]


def test_avoiding_a_cell_goes_round_its_corners(maps):
    nodes = {f"n{x}{y}": node(5 + 10 * x, 5 + 10 * y) for x in range(3) for y in range(3)}
    space = maps.load((30, 30), nodes=nodes)
    route = space.route("n01", "n21", avoid=["n11"])
    assert route.length == pytest.approx(10 + 2 * math.hypot(5, 5), rel=1e-4)
    assert not space.route("n01", "n21", avoid=["n10", "n11", "n12"])
    assert not space.route("n01", "n21", avoid="n01")
    assert not space.route("n01", "n21", avoid="n21")


def test_the_first_way_into_a_cell_need_not_be_the_best_way_on(maps):
    # The cell of `via` is reached first from `near`, after 23, and from `far` only after 28. One
    # predecessor for each node, as in the thesis's Algorithm 2, would go on from `near`: 46 in all.
    # But `far` leads in right beside the way out.
    floor = rooms((60, 30), (0, 0, 60, 2), (0, 0, 2, 30), (0, 28, 60, 30), (58, 0, 60, 30))
    nodes = {
        "start": node(1, 1),
        "near": node(11, 1),
        "via": node(37, 1),
        "far": node(1, 29),
        "goal": node(59, 29),
    }
    links = [{"from": [2, 28], "to": [45, 1], "length": 1, "one_way": True}]
    links += [{"from": [46, 1], "to": "goal", "length": 1, "one_way": True}]
    space = maps.load(floor, nodes=nodes, links=links)
    tables = space.case.agent().routes.tables
    assert tables.search(0, 4).length == pytest.approx(math.hypot(1, 27) + 3, rel=1e-2)
    assert space.route("start", "goal").nodes == ["start", "far", "via", "goal"]
    assert space.route("start", (30, 1)).nodes == ["start", "near", "via"]


def test_lookup_is_the_shortest_way_from_border_to_border(maps):
    space = maps.load((40, 10), nodes=ROW)
    across = space.nodes["b"].lookup("a", "c")
    assert (across.nodes, across.length) == (["a", "b", "c"], pytest.approx(10))
    assert [x for x, _ in across.points] == pytest.approx([10, 20])
    assert not space.nodes["b"].lookup("a", "d")


def test_lookup_goes_round_the_walls_in_its_cell(maps):
    # The borders cross the corridors at (10, 2) and (20, 8), and the way between them bends at the
    # corners (14, 2) and (16, 8).
    floor = rooms((30, 10), (0, 0, 16, 2), (14, 0, 16, 10), (14, 8, 30, 10))
    side = 4 + math.hypot(1, 3)
    nodes = {"a": node(10 - side, 2), "b": node(15, 5), "c": node(20 + side, 8)}
    across = maps.load(floor, nodes=nodes).nodes["b"].lookup("a", "c")
    assert across.length == pytest.approx(8 + math.hypot(2, 6), rel=1e-4)


def test_lookup_is_shut_by_another_teams_gate(maps):
    gate = {"areas": [box(12, 0, 13, 10, "gate")], "surfaces": {"gate": {"teams": ["blue"]}}}
    via = maps.load((40, 10), nodes=ROW, **gate).nodes["b"]
    assert via.lookup("a", "c", "blue").length == pytest.approx(10)
    assert not via.lookup("a", "c")


@pytest.mark.parametrize("name", ["rift_2020", "microrts_tau_cross"])
def test_routes_between_sixty_nodes_are_close_to_exact(corpus, name):
    excess = measure(images(corpus)[name], 60)
    assert len(excess.routes) == 60 * 59 // 2
    assert np.percentile(excess.routes, 99) <= 0.01
    assert excess.routes.max() <= 0.03
    assert np.min(excess) > -1e-7
