"""Routes, cells, traffic and verdicts with hops, and on slow and fast ground."""

from dataclasses import replace
from itertools import permutations
from math import dist

import numpy as np
import pytest
from pytest import approx

from gamespace.checks.framework.registry import Absolute, all_checks
from tests.support.grounds import Overriding, hopping, painted, pixels_on, retimed, terrain
from tests.support.maps import base, box, node
from tests.support.symmetric import SYMMETRIES, symmetric

IN_A_ROW = {"west": node(10, 10), "middle": node(50, 10), "east": node(90, 10)}


def scattered(maps, ground, uses, seed):
    speeds = terrain("everything", seed, (36, 28))
    speeds = speeds if ground == "painted" else 1.0 * (speeds > 0)
    speeds[:20, 11:13] = speeds[8:, 23:25] = 0
    home, *others = pixels_on(speeds, seed, 6) + 0.5
    nodes = {f"n{at}": node(*point, value=1) for at, point in enumerate(others)}
    nodes["home"] = base("blue", *home)
    return speeds, painted(maps, speeds, nodes=nodes, movement=hopping(4, uses))


def assert_is_a_walk(route, speeds, uses):
    assert retimed(route, speeds) == approx(route.length, rel=0.005)
    assert len(route.jumps) <= uses
    assert all(dist(*route.points[at : at + 2]) <= 4.001 for at in route.jumps)


@pytest.mark.parametrize(
    ("ground", "uses", "seed"),
    [("plain", 1, 0), ("plain", 2, 1), ("painted", 0, 0), ("painted", 1, 1)],
)
def test_a_route_is_a_real_walk_and_from_a_base_the_shortest(maps, ground, uses, seed):
    speeds, space = scattered(maps, ground, uses, seed)
    hops = 0
    for a, b in permutations(space.nodes, 2):
        route, shortest = space.route(a, b), space.distance(a, b)
        assert_is_a_walk(route, speeds, uses)
        assert (route.points[0], route.points[-1]) == (space.nodes[a].at, space.nodes[b].at)
        assert (route.nodes[0], route.nodes[-1]) == (a, b)
        assert 1 - 1e-9 <= route.length / shortest <= (1 + 1e-9 if a == "home" else 1.03)
        hops = max(hops, len(route.jumps))
    assert bool(hops) == bool(uses)


@pytest.mark.parametrize(("ground", "uses"), [("plain", 1), ("painted", 0)])
def test_a_route_that_avoids_a_cell_is_a_real_walk_outside_it(maps, ground, uses):
    speeds, space = scattered(maps, ground, uses, 3)
    routes = {goal: space.route("home", goal, avoid="n0") for goal in ("n1", "n2", "n3", "n4")}
    assert any(routes.values())
    for goal, route in routes.items():
        if route:
            assert_is_a_walk(route, speeds, uses)
            assert "n0" not in route.nodes
            assert route.length >= space.distance("home", goal) * 0.999


@pytest.mark.parametrize("seed", range(2))
def test_on_painted_ground_a_point_belongs_to_the_node_with_the_quickest_walk(maps, seed):
    speeds, space = scattered(maps, "painted", 0, seed)
    points = pixels_on(speeds, 9, 150) + 0.5
    walks = space.distances(targets=points)
    owners = [space.node_at(point).index for point in points]
    assert walks[owners, np.arange(len(points))] == approx(walks.min(axis=0), rel=0.01)


def test_mud_moves_the_border_between_two_cells(maps):
    mud = {"surfaces": {"mud": {"speed": 0.5}}, "areas": [box(50, 0, 100, 20, "mud")]}
    space = maps.load((100, 20), nodes={"west": node(10, 10), "east": node(90, 10)}, **mud)
    # In the mud the west's walk is 40 + 2 (x - 50), and the east's 2 (90 - x): equal at x = 60.
    assert [space.node_at((x, 10)).name for x in (59.9, 60.1)] == ["west", "east"]


def test_a_cell_does_not_reach_over_a_wall_that_can_be_hopped(maps):
    space = maps.load((100, 20), areas=[box(14, 0, 16, 20)], nodes=IN_A_ROW, movement=hopping(5))
    assert space.node_at((17, 10)).name == "middle"


@pytest.mark.parametrize("uses", [1, 2])
def test_a_route_through_walls_in_series_needs_a_use_for_each(maps, uses):
    areas = [box(28, 0, 32, 20), box(68, 0, 72, 20)]
    space = maps.load((100, 20), areas=areas, nodes=IN_A_ROW, movement=hopping(5, uses))
    route = space.route("west", "east")
    assert route.nodes == (["west", "middle", "east"] if uses == 2 else [])
    assert space.traffic(["west"], ["east"])["middle"] == (uses == 2)
    assert not space.route("west", "east", avoid="middle")


def test_a_hop_may_pass_over_a_cell_that_is_avoided(maps):
    areas = [box(46, 0, 48, 20), box(52, 0, 54, 20)]
    space = maps.load((100, 20), areas=areas, nodes=IN_A_ROW, movement=hopping(9))
    route = space.route("west", "east", avoid="middle")
    assert (route.nodes, route.length) == (["west", "east"], approx(80, rel=0.001))
    assert space.traffic(["west"], ["east"])["middle"] == 0


def test_traffic_takes_the_hop_and_leaves_the_way_round(maps):
    nodes = {"west": node(30, 5), "east": node(70, 5), "bend": node(50, 55)}
    movement = {"walk": {}} | hopping(5)
    space = maps.load((100, 60), areas=[box(48, 0, 52, 50)], nodes=nodes, movement=movement)
    assert [space.traffic("west", "east", movement=m)["bend"] for m in movement] == [1, 0]


def test_traffic_shares_two_equal_ways_round_mud(maps):
    nodes = {"west": node(10, 30), "east": node(90, 30), "bog": node(50, 30)}
    nodes |= {"north": node(50, 10), "south": node(50, 50)}
    mud = {"surfaces": {"mud": {"speed": 0.1}}, "areas": [box(40, 15, 60, 45, "mud")]}
    found = maps.load((100, 60), nodes=nodes, **mud).traffic("west", "east")
    assert found == approx({"west": 0, "east": 0, "bog": 0, "north": 0.5, "south": 0.5})


def test_a_lookup_counts_the_mud_in_its_cell(maps):
    # The mud adds 4 to the middle's walk east, so that border is at 68: 38 across, and 4 more.
    mud = {"surfaces": {"mud": {"speed": 0.5}}, "areas": [box(54, 0, 58, 20, "mud")]}
    space = maps.load((100, 20), nodes=IN_A_ROW, **mud)
    assert space.nodes["middle"].lookup("west", "east").length == approx(42, rel=0.01)


def test_a_lookup_is_timed_at_the_speed_of_the_profile_in_use(maps):
    # The middle cell reaches from x = 30 to 70.
    space = maps.load(
        (100, 20), nodes=IN_A_ROW, movement={"walk": {"speed": 2}, "run": {"speed": 8}}
    )
    walking, running = space.nodes["middle"], space.using("run").nodes["middle"]
    assert walking.lookup("west", "east").seconds == approx(20, rel=0.01)
    assert running.lookup("west", "east").seconds == approx(5, rel=0.01)
    assert running.lookup("west", "east", movement="walk").seconds == approx(20, rel=0.01)


def test_a_lookup_hops_a_wall_within_its_cell(maps):
    # A corridor with a bay. The wall closes the corridor, and the way round is past the node.
    areas = [box(0, 4, 40, 30), box(60, 4, 100, 30), box(49, 0, 51, 20)]
    nodes = {"west": node(2, 2), "middle": node(50, 25), "east": node(98, 2)}
    space = maps.load((100, 30), areas=areas, nodes=nodes, movement=hopping(3))
    route = space.nodes["middle"].lookup("west", "east")
    # The border comes nearest at y = 0, where hypot(x - 2, 2) equals the walk from the middle by
    # (40, 4), which is hypot(10, 21) + hypot(40 - x, 4). Both are 31.2 there.
    border = 33.14
    assert (route.length, len(route.jumps)) == (approx(100 - 2 * border, rel=0.01), 1)


def test_a_lookup_does_not_spend_hops_unseen_on_getting_in_and_out(maps):
    areas = [box(28, 0, 32, 20), box(68, 0, 72, 20)]
    space = maps.load((100, 20), areas=areas, nodes=IN_A_ROW, movement=hopping(5))
    assert not space.nodes["middle"].lookup("west", "east")


def gaps(space):
    comparing = [n for n, check in all_checks().items() if not issubclass(check.settings, Absolute)]
    found = {r.id: r.gap for r in space.check_all() if r.id in comparing and r.status != "skipped"}
    assert {"resource_access", "crossroads", "map_control"} <= set(found)
    return {name: gap for name, gap in found.items() if gap}


@pytest.mark.parametrize(
    ("seed", "symmetry", "uses", "radius"),
    [(1, "diagonal mirror", 1, 0.5), (2, "half turn", 2, 0), (3, "thirds", 1, 0)],
)
def test_a_symmetric_map_has_no_gap_with_hops(maps, seed, symmetry, uses, radius):
    movement = hopping(7, uses, radius=radius, speed=5)
    assert gaps(symmetric(symmetry, seed).load(Overriding(maps, movement=movement))) == {}


@pytest.mark.parametrize(("seed", "symmetry"), [(0, "mirror"), (2, "half turn"), (3, "thirds")])
def test_a_symmetric_map_has_no_gap_on_slow_or_fast_ground(maps, seed, symmetry):
    sketch = symmetric(symmetry, seed)
    # The first wall of each team's share becomes ground.
    walls = [at for at, (surface, _) in enumerate(sketch.areas) if surface == "wall"]
    changed = walls[: len(SYMMETRIES[symmetry])]
    areas = [("ground" if at in changed else s, c) for at, (s, c) in enumerate(sketch.areas)]
    surfaces = {name: {"teams": [team]} for name, team in sketch.gates.items()}
    surfaces["ground"] = {"speed": 2 if seed % 3 == 2 else 0.5}
    assert gaps(replace(sketch, areas=areas).load(Overriding(maps, surfaces=surfaces))) == {}


@pytest.mark.parametrize("turned", [False, True], ids=["mirror", "half turn"])
def test_a_symmetric_painting_has_no_gap(maps, turned):
    half = terrain("everything", 5, (30, 40))
    speeds = np.hstack([half, half[:: -1 if turned else 1, ::-1]])
    speeds[:, 28:32] = 1
    nodes = {}
    for at, (x, y) in enumerate(pixels_on(speeds[:, :30], 5, 4) + 0.5):
        for team, point in (("blue", (x, y)), ("red", (60 - x, 40 - y if turned else y))):
            nodes[f"{team}{at}"] = node(*point, value=at) if at else base(team, *point)
    assert gaps(painted(maps, speeds, nodes=nodes)) == {}
