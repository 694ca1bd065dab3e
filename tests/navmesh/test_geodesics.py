"""Walks over slopes: against an exact solver, hand calculation, and flat floors that are folded."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from gamespace.graph.cells import Cells
from gamespace.graph.routes import Routes
from gamespace.graph.traffic import node_traffic
from gamespace.navmesh import (
    DistanceField,
    LinkKind,
    Links,
    NavMesh,
    Pathfinder,
    Places,
    project,
    trace,
)
from gamespace.navmesh.chokepoints import find_passages
from gamespace.navmesh.mesh import surface_lengths, triangles_near
from gamespace.navmesh.mesh.plan_view import plan_view
from gamespace.navmesh.paths import Alternatives, KeepOut
from scripts.slope_accuracy import BUILT, HILLS, exact_walks, floors, hills, measure, scattered
from tests.support.levels import LevelMaker, block, joined

SEEDS = pytest.mark.parametrize("seed", range(8))


def at(mesh, *points):
    """The places at some points in plan view, on a floor of one storey."""
    points = np.array(points, complex)
    which, triangles = triangles_near(mesh, points, 1e-9)
    places = project(mesh, points[which], triangles)
    inside = np.flatnonzero(np.abs(places.points - points[which]) < 1e-9)
    return places[inside[np.unique(which[inside], return_index=True)[1]]]


def without(mesh, is_wall):
    """A mesh less the triangles whose middles a function marks."""
    return mesh.part(~is_wall(mesh.points[mesh.triangles].mean(axis=1)), mesh.speeds)


def with_ruins(mesh, seed):
    """A fifth of the square metres are made walls, so corners touch and line up."""
    is_wall = np.random.default_rng(seed).random((64, 64)) < 0.2
    return without(
        mesh, lambda middles: is_wall[middles.real.astype(int), middles.imag.astype(int)]
    )


def moved(places, old, new):
    """The same places on another mesh with the same triangles."""
    corners = old.points[old.triangles[places.triangles]] - places.points[:, None]
    weights = (np.roll(corners, -1, axis=1).conj() * np.roll(corners, -2, axis=1)).imag
    points = np.average(new.points[new.triangles[places.triangles]], weights=weights, axis=1)
    return project(new, points, places.triangles)


def folded(flat, seed):
    """A flat grid folded like a fan along its lines, which changes no length on it."""
    tilts = np.random.default_rng(seed).choice([-0.9, -0.4, 0, 0, 0.7], 200)
    profile = np.append(0, np.exp(1j * tilts).cumsum() / 2)[
        np.rint(2 * flat.points.real).astype(int)
    ]
    points = (profile.real + 1j * flat.points.imag) * np.exp(1j * seed)
    return NavMesh(points, profile.imag, flat.triangles, twins=flat.twins, speeds=flat.speeds)


def assert_exists(mesh, walk):
    """Its steps cross no wall, and add up to its length along the surface."""
    ends = walk.places[:-1][~walk.linked], walk.places[1:][~walk.linked]
    assert trace(mesh, *ends).clear.all()
    lengths = surface_lengths(mesh, *ends) / mesh.speeds[ends[0].triangles]
    assert lengths.sum() == approx(walk.length)


@pytest.fixture(scope="module")
def heath():
    """Hills with a pond in the middle, and with so many vertices that walks go by relays."""
    mesh = without(hills(20, roughness=0.03), lambda middles: np.abs(middles - 10 - 10j) < 3)
    pathfinder = Pathfinder(mesh)
    assert not pathfinder.is_exact
    return pathfinder


def test_a_walk_over_a_pyramids_edge_is_straight_once_the_faces_are_laid_flat():
    points, heights = np.array([0, 2, 2j, -2, -2j]) * (1 + 1j), np.array([2.0, 0, 0, 0, 0])
    mesh = NavMesh(points, heights, np.array([[0, 1, 2], [0, 2, 3], [0, 3, 4], [0, 4, 1]]))
    walk = Pathfinder(mesh).walk(*at(mesh, 1, 1j))
    # Each end is the root of 2 from the top, and on a line that makes an angle of sine 1 / root 3
    # with the edge. The walk meets the edge squarely, two thirds of a unit down.
    assert walk.length == approx(2 * math.sqrt(2 / 3))
    assert walk.places.positions[1] == approx([2 / 3, 2 / 3, 4 / 3])


def test_a_walk_goes_round_a_ramp_that_is_longer_to_cross(tmp_path):
    ramp = joined(
        block(-19, -1, -13, 1, -1, 0, rise=4),
        block(-13, -1, -11, 1, -1, 4),
        block(-11, -1, -5, 1, -1, 4, rise=-4),
    )
    nodes = {
        "blue": {"at": [-25, 0, 0], "team": "blue", "tags": ["base"]},
        "red": {"at": [25.3, 0, 0], "team": "red", "tags": ["base"]},
        "gold": {"at": [0, 0, 0], "value": 5},
    }
    level = joined(block(-30, -10, 30, 10, -1, 0), ramp)
    space = LevelMaker(tmp_path).mesh(level, agent={"radius": 0.4, "height": 1.8}, nodes=nodes)
    # Over the top is 27.4. Round it is past (-19, 1.4) and (-5, 1.4), or a little nearer.
    assert space.distance("blue", "gold") == approx(25.35, rel=0.005)
    assert [result.id for result in space.check_all() if result.status == "failed"] == []


@SEEDS
def test_walks_among_few_bumps_and_ruins_are_exact(seed):
    mesh = with_ruins(hills(7, roughness=0.05 * seed), seed)
    assert Pathfinder(mesh).is_exact
    assert measure(mesh, sources=3, targets=20).is_within(1e-6)


@pytest.mark.parametrize("shape", [{"height": 0.2}, {}, {"roughness": 0.12}], ids=str)
def test_walks_on_hills_are_within_a_hundredth(shape):
    assert measure(hills(24, **shape), sources=2, targets=40).is_within(HILLS)


@pytest.mark.parametrize("name", ["skybridge", "dungeon"])
def test_walks_on_built_levels_are_within_half_a_hundredth(corpus, name):
    assert measure(floors(corpus)[name][0](), sources=4, targets=60).is_within(BUILT)


@SEEDS
def test_folding_a_floor_changes_no_walk_with_links_and_hops(seed):
    flat = with_ruins(hills(10, height=0), seed)
    fan, random = folded(flat, seed), np.random.default_rng(seed)
    # Some places are on vertices and edges, where rounding decides most.
    on_edges = flat.along(random.choice(len(flat.tails), 20), random.choice([0, 0.5], 20))
    places = Places.join([scattered(flat, 10, seed), on_edges])[random.permutation(30)]
    kinds = np.array([LinkKind.PLACED, LinkKind.HOP] * 3)
    links = Links(places[:12], np.arange(6), np.arange(6, 12), random.uniform(0, 4, 6), kinds)
    plain = Pathfinder(flat, links, seed % 3)
    bent = Pathfinder(fan, replace(links, ends=moved(links.ends, flat, fan)), seed % 3)
    there = moved(places, flat, fan)
    table = plain.distances(places)
    assert bent.distances(there) == approx(table, abs=1e-9)
    for backward, expected in ((False, table[12:15]), (True, table.T[12:15])):
        field = DistanceField(bent, there[12:15], backward=backward)
        assert field.lengths(there) == approx(expected.min(axis=0), abs=1e-9)
    on_foot = Pathfinder(fan)
    for walk in filter(None, (on_foot.walk(there[0], there[goal]) for goal in range(1, 30))):
        assert_exists(fan, walk)


@SEEDS
def test_folding_a_floor_changes_no_alternative(seed):
    flat = with_ruins(hills(10, height=0), seed)
    fan, places = folded(flat, seed), scattered(flat, 2, seed)

    def lengths(mesh):
        ends = moved(places, flat, mesh)
        walks = [
            way.walk for way in Alternatives(Pathfinder(mesh), ends, ends.points).into(1, 2, 0.15)
        ]
        for walk in walks:
            assert_exists(mesh, walk)
        return [walk.length for walk in walks]

    assert lengths(fan) == approx(lengths(flat), rel=0.02)


def test_a_walk_into_slow_terrain_on_a_slope_obeys_snells_law():
    grid = hills(10, height=0)
    flat = grid.part(
        grid.walkable, np.where(grid.points[grid.triangles].mean(axis=1).imag > 4, 0.75, 1)
    )
    fan = folded(flat, 1)
    # The sines are 0.8 and 0.6, as the speeds are, so the legs are both 5 long.
    ends = moved(at(flat, 1.1 + 1j, 8.1 + 8j), flat, fan)
    pathfinder, time = Pathfinder(fan), approx(5 + 5 / 0.75, rel=1e-4)
    walk = pathfinder.walk(*ends)
    assert_exists(fan, walk)
    assert walk.length == approx(pathfinder.distances(ends)[0, 1])
    assert (walk.length, DistanceField(pathfinder, ends[0]).lengths(ends)[1]) == (time, time)


def test_walks_tables_and_routes_on_hills_are_the_same(heath):
    nodes = scattered(heath.mesh, 6)
    table = heath.distances(nodes)
    assert table == approx(table.T)
    assert heath.distances(nodes[:2], nodes[2:]) == approx(table[:2, 2:])
    routes = Routes(Cells(heath, nodes), heath, nodes, [0], [1])
    for goal in range(1, 6):
        for walk in (heath.walk(nodes[0], nodes[goal]), routes.between_nodes(0, goal)[1]):
            assert_exists(heath.mesh, walk)
            assert walk.length == approx(table[0, goal])
        if goal != 3 and (found := routes.between_nodes(0, goal, avoid=[3])):
            assert 3 not in found[0]
            assert found[1].length >= table[0, goal]


def test_a_cell_on_hills_holds_the_floor_that_is_nearest_along_the_surface(heath):
    places = scattered(heath.mesh, 64)
    exact = exact_walks(heath.mesh, places, 4)[:, 4:]
    cells = Cells(heath, places[:4]).at(places[4:])
    assert exact[cells, np.arange(60)] == approx(exact.min(axis=0), rel=0.002)


def test_traffic_follows_a_walk_that_swings_round_a_hill():
    grid = hills(12, height=0)
    mesh = NavMesh(
        grid.points, (6 - 2 * np.abs(grid.points - 6 - 5.8j)).clip(min=0), grid.triangles
    )
    # Seen from above, the line from west to east is as near to the north as to the south.
    nodes, pathfinder = at(mesh, 0.5 + 6j, 11.5 + 6j, 6 + 9.5j, 6 + 2.5j), Pathfinder(mesh)
    weights = np.zeros((4, 4))
    weights[0, 1] = 1
    assert node_traffic(pathfinder, Cells(pathfinder, nodes), nodes, weights).tolist() == [
        0,
        0,
        1,
        0,
    ]


def test_a_pond_among_hills_has_a_way_on_each_side_and_no_third(heath):
    ends = at(heath.mesh, 1 + 10j, 19 + 10j)
    walks = [way.walk for way in Alternatives(heath, ends, ends.points).into(1, 5, 0.15)]
    assert sorted(walk.places.points.imag.mean() > 10 for walk in walks) == [False, True]
    for walk in walks:
        assert_exists(heath.mesh, walk)
        is_north = walk.places.points.imag.mean() > 10
        dammed = without(
            heath.mesh, lambda p, north=is_north: (abs(p.real - 10) < 1) & ((p.imag < 10) == north)
        )
        assert walk.length == approx(exact_walks(dammed, ends, 1)[0, 1], rel=0.005)


def test_a_walk_on_hills_keeps_out_of_a_circle():
    mesh = hills(12)
    circle = KeepOut(mesh, np.array([6 + 6j]), np.array([3.0]), mesh.walkable[None], 1 + 0j)
    ends = at(mesh, 1 + 6j, 11 + 6j)
    walk = Pathfinder(mesh).avoiding(circle).walk(*ends)
    assert_exists(mesh, walk)
    assert np.abs(walk.draped(mesh).places.points - 6 - 6j).min() == approx(3, rel=0.01)
    # The triangles' middles trace a ragged hole, so one is cut inside the circle and one outside.
    shortest, longest = (
        exact_walks(without(mesh, lambda p, r=radius: abs(p - 6 - 6j) < r), ends, 1)[0, 1]
        for radius in (2.6, 3.3)
    )
    assert shortest < walk.length < longest


@pytest.mark.parametrize("image", [np.conjugate, np.negative], ids=["mirrored", "half-turned"])
def test_the_image_of_a_level_has_the_same_walks(heath, image):
    mesh, places = heath.mesh, scattered(heath.mesh, 20)
    order = [2, 1, 0] if image is np.conjugate else [0, 1, 2]
    other = NavMesh(image(mesh.points), mesh.heights, mesh.triangles[:, order])
    walks = Pathfinder(other).distances(replace(places, points=image(places.points)))
    assert walks == approx(heath.distances(places), rel=1e-6)


@SEEDS
def test_hills_have_the_passages_of_the_same_floor_pressed_flat(seed):
    random = np.random.default_rng(seed)
    ponds = random.uniform(2, 14, 3) + 1j * random.uniform(2, 14, 3)
    mesh = without(hills(16), lambda p: np.abs(p[:, None] - ponds).min(axis=1) < 1.2)
    flat = NavMesh(mesh.points, 0 * mesh.heights, mesh.triangles, twins=mesh.twins)
    assert len(plan_view(mesh).tails) < len(mesh.tails) / 3
    found, expected = find_passages(mesh, 12), find_passages(flat, 12)

    def clear(passages):
        ends = np.c_[passages.starts.points, passages.ends.points][passages.is_clear]
        return {frozenset(pair) for pair in ends.round(6).tolist()}

    assert clear(found) == clear(expected) != set()
    assert trace(mesh, found.starts, found.ends).clear.all()
