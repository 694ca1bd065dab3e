"""What spares a search some of its work changes no walk."""

import numpy as np
import pytest
import shapely
from numpy.testing import assert_allclose
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from gamespace.navmesh.paths import KeepOut
from gamespace.navmesh.paths.dead_ends import DeadEnds
from gamespace.navmesh.paths.keep_out import SIDES
from tests.support.maps import box, node
from tests.support.random_maps import FRAMES, TEAMS, RandomMap, seeds


@pytest.mark.parametrize("seed", seeds(6))
def test_a_table_that_sweeps_over_dead_ends_matches_brute_force(maps, monkeypatch, seed):
    swept, split = [], DeadEnds.split

    def watched(self, graph, first_added):
        core, sweep = split(self, graph, first_added)
        swept.append((sweep.heads < first_added).sum())
        return core, sweep

    monkeypatch.setattr(DeadEnds, "split", watched)
    bounds, team = list(FRAMES)[seed % len(FRAMES)], TEAMS[seed % 3]
    drawn = RandomMap(
        [seed, 9], pixels=20, slants=seed % 2 * 4, gates=True, links=seed % 3 * 2, bounds=bounds
    )
    # A quarter of these points are corners of pixels. Few goals leave most dead ends unswept.
    points = [at for at in drawn.on_floor(120) if drawn.walls[team].sectors(at)]
    expected = drawn.distances(team, points)[len(drawn.points) :, len(drawn.points) :]
    space, typed = drawn.load(maps), drawn.typed(points)
    for goals in (slice(None), slice(3)):
        found = space.distances(team, sources=typed, targets=typed[goals])
        assert_allclose(found, expected[:, goals], rtol=1e-7, atol=1e-8 * space.case.map.diagonal)
    assert swept[0] > 0


@pytest.mark.parametrize("seed", seeds(2))
def test_a_table_among_walls_in_line_matches_the_walks_one_by_one(maps, seed):
    random = np.random.default_rng(seed)
    lots = [(x, y) for x in range(2, 30, 4) for y in range(2, 30, 4) if random.random() < 0.8]
    spots = [(x, y) for x in range(31) for y in range(31) if x % 4 != 3 or y % 4 != 3]
    nodes = {f"n{at}": node(*spots[at]) for at in random.choice(len(spots), 45, replace=False)}
    blocks = [box(x, y, x + 2, y + 2) for x, y in lots]
    link = {"from": [2, 5], "to": [20, 25], "length": 3}  # its ends are in line with the walls
    agent = maps.load((30, 30), areas=blocks, nodes=nodes, links=[link]).case.agent()
    rows = [agent.pathfinder.distances(agent.nodes[at], agent.nodes)[0] for at in range(45)]
    assert_allclose(agent.pathfinder.distances(agent.nodes), rows, atol=1e-9)


@pytest.mark.parametrize("seed", seeds(4))
def test_a_limit_keeps_every_walk_under_it(maps, seed):
    drawn = RandomMap([seed, 10], slants=2, links=seed % 3 * 2, nodes=(15, 40)[seed == 1])
    agent, expected = drawn.load(maps).case.agent("red"), drawn.distances("red")
    limit = np.median(expected[np.isfinite(expected)]) + 0.0123
    found = agent.pathfinder.distances(agent.nodes, limit=limit)
    assert_allclose(found, np.where(expected < limit, expected, np.inf), atol=1e-8)


@pytest.mark.parametrize("seed", seeds(4))
def test_a_search_aimed_at_its_goal_is_not_led_past_a_quick_link(maps, seed):
    drawn = RandomMap([seed, 11], slants=2, links=5)
    for link in drawn.links:
        link["length"] = 1.0
    agent, expected = drawn.load(maps).case.agent("red"), drawn.distances("red")
    walks = [[agent.walk(start, goal) for goal in range(10)] for start in range(10)]
    found = [[walk.length if walk else np.inf for walk in row] for row in walks]
    assert_allclose(found, expected, atol=1e-8)


@pytest.mark.parametrize("seed", seeds(2))
def test_walks_held_to_fewer_hops_are_those_of_an_agent_that_has_no_more(maps, seed):
    drawn = RandomMap([seed, 12], links=2, nodes=12)
    profiles = {f"uses_{uses}": {"hop": {"distance": 3, "uses": uses}} for uses in (1, 2, 3)}
    space = drawn.load(maps, movement=profiles)
    agent = space.case.using("uses_3").agent("red")
    tables = agent.distances_by_hops(agent.nodes)
    expected = [drawn.distances("red"), *(space.distances("red", name) for name in profiles)]
    # With no wall to hop there is only one table.
    assert_allclose(np.broadcast_to(tables, (4, 12, 12)), expected, atol=1e-8)


@pytest.mark.parametrize("seed", seeds(3))
def test_walks_that_shun_circles_are_those_round_their_polygons(maps, seed):
    random = np.random.default_rng(seed)
    centres, radii = random.uniform(5, 35, (3, 2)) @ [1, 1j], random.uniform(2, 7, 3)
    walls = [(x, y, x + 2, y + 9) for x, y in random.uniform(1, 30, (4, 2))]
    turns = np.exp(2j * np.pi * np.arange(SIDES) / SIDES) / np.cos(np.pi / SIDES)
    rings = centres[:, None] + np.outer(radii, turns)
    polygons = shapely.polygons(np.stack([rings.real, rings.imag], axis=-1))
    blocks = [*polygons, *(shapely.box(*wall) for wall in walls)]
    floor = shapely.box(0, 0, 40, 40).difference(shapely.union_all(blocks))
    spots = [at for at in random.uniform(0, 40, (14, 2)) if shapely.contains_xy(floor, *at)]

    points = np.array([*spots, *shapely.get_coordinates(floor)])
    lines = np.stack(np.broadcast_arrays(points[:, None], points), axis=2)
    roomy = floor.buffer(1e-9, join_style="mitre")
    shapely.prepare(roomy)
    steps = shapely.linestrings(lines)
    lengths = np.where(shapely.covers(roomy, steps), shapely.length(steps), np.inf)
    graph = csgraph_from_dense(lengths, null_value=np.inf)
    expected = dijkstra(graph, indices=range(len(spots)))[:, : len(spots)]

    nodes = {f"n{at}": node(*spot) for at, spot in enumerate(spots)}
    agent = maps.load((40, 40), areas=[box(*wall) for wall in walls], nodes=nodes).case.agent()
    circles = KeepOut(agent.mesh, centres, radii, np.ones((3, len(agent.mesh)), bool), 1 + 0j)
    # A line may pass between a circle and a corner of its polygon, which is 0.2% farther out.
    assert_allclose(agent.pathfinder.avoiding(circles).distances(agent.nodes), expected, rtol=1e-3)
