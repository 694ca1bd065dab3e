"""Walks against an exact brute-force visibility graph."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gamespace.navmesh import DistanceField, Pathfinder
from scripts import random_walks
from tests.support import brute_force
from tests.support.brute_force import Walls, frame, rectangle
from tests.support.random_maps import FRAMES, TEAMS, RandomMap, seeds


def test_the_reference_closes_walls_that_touch_at_a_corner():
    walls = Walls([*frame(8, 8), rectangle(2, 2, 4, 4), rectangle(4, 4, 6, 6)])
    # Not 2 sqrt 2 through (4, 4), but round one square: sqrt 2 + 2 + 2 + sqrt 2.
    walk = brute_force.distances(walls, [(5, 3), (3, 5)])[0, 1]
    assert walk == pytest.approx(4 + 2 * math.sqrt(2))


def test_the_reference_closes_a_tip_on_a_wall_and_the_seam_between_two_walls():
    tip = Walls([*frame(8, 8), [(4, 0), (6, 8), (2, 8)]])
    seam = Walls([*frame(8, 8), rectangle(3, 0, 5, 4), rectangle(3, 4, 5, 8)])
    assert brute_force.distances(tip, [(0, 0), (8, 0)])[0, 1] == math.inf
    assert brute_force.distances(seam, [(0, 4), (8, 4)])[0, 1] == math.inf


@pytest.mark.parametrize("seed", seeds(6))
@pytest.mark.parametrize("bounds", FRAMES)
@pytest.mark.parametrize("slants", [0, 5], ids=["pixels", "slanted"])
def test_walks_match_brute_force(maps, seed, bounds, slants):
    drawn = RandomMap([seed, len(bounds)], slants=slants, bounds=bounds, nodes=16)
    assert_allclose(drawn.load(maps).distances(), drawn.distances(), rtol=1e-7)


@pytest.mark.parametrize("seed", seeds(6))
@pytest.mark.parametrize("bounds", ["plain", "stretched"])
@pytest.mark.parametrize("slants", [0, 3], ids=["pixels", "slanted"])
def test_each_teams_gates_and_links_match_brute_force(maps, seed, bounds, slants):
    drawn = RandomMap([seed, len(bounds)], slants=slants, gates=True, links=4, bounds=bounds)
    space = drawn.load(maps)
    for team in TEAMS:
        assert_allclose(space.distances(team), drawn.distances(team), rtol=1e-7, atol=1e-8)


@pytest.mark.parametrize("seed", seeds(8))
@pytest.mark.parametrize("backward", [False, True], ids=["from", "to"])
def test_a_field_holds_the_walk_of_the_nearest_source(maps, seed, backward):
    bounds = list(FRAMES)[seed % len(FRAMES)]
    drawn = RandomMap([seed, backward], links=seed % 4, nodes=40, bounds=bounds)
    agent, expected = drawn.load(maps).case.agent("blue"), drawn.distances("blue")
    expected = expected.T if backward else expected
    for sources in ([0], [1], [2, 3, 4]):
        field = DistanceField(agent.pathfinder, agent.nodes[sources], backward=backward)
        assert_allclose(field.lengths(agent.nodes), expected[sources].min(axis=0), rtol=1e-7)


@pytest.mark.parametrize("seed", seeds(8))
def test_a_new_wall_never_shortens_a_walk(maps, seed):
    drawn = RandomMap(seed, slants=2, links=2)
    before = drawn.load(maps).distances("blue")
    for _ in range(100):
        wall = drawn.random.integers(0, drawn.size + 1, (3, 2))
        is_flat = brute_force.cross(wall[1] - wall[0], wall[2] - wall[0]) == 0
        if not is_flat and not any(Walls([wall.tolist()]).wedges(at) for at in drawn.points):
            drawn.slants.append(wall.tolist())
            break
    assert (drawn.load(maps).distances("blue") >= before * (1 - 1e-9)).all()


@pytest.mark.parametrize("seed", seeds(8))
def test_a_new_link_never_lengthens_a_walk(maps, seed):
    drawn = RandomMap(seed, slants=2, gates=True, links=3)
    tables = [drawn.load(maps, links=drawn.links[:count]).distances("red") for count in range(4)]
    assert (np.array(tables[1:]) <= np.array(tables[:-1]) * (1 + 1e-9)).all()


@pytest.mark.parametrize(
    ("seed", "bounds"),
    [(26, "tiny"), (58, "stretched"), (70, "stretched"), (130, "stretched"), (145, "far_off")],
)
def test_rounding_leaves_no_slit_between_walls_that_touch(maps, seed, bounds):
    drawn = RandomMap([seed, len(bounds)], slants=5, bounds=bounds, nodes=16)
    assert_allclose(drawn.load(maps).distances(), drawn.distances(), rtol=1e-7)


def test_corners_nearly_in_line_at_the_floors_rim_make_no_island(maps):
    drawn = RandomMap([21, 4], bounds="huge", nodes=16)
    assert_allclose(drawn.load(maps).distances(), drawn.distances(), rtol=1e-7)


# 38: a route by the tables, far from the origin. 64 and 75: oblique areas, far from the origin.
# 2432: a hop onto a sliver of floor that lies close beside another.
@pytest.mark.parametrize("seed", sorted({*seeds(12), 38, 64, 75, 2432}))
def test_a_slice_of_the_random_walks_is_right(maps, seed):
    walks, fault = random_walks.try_seed(seed, maps)
    assert (walks > 100, fault) == (True, None)


def test_the_random_walks_name_the_seed_of_one_that_is_a_millionth_too_long(monkeypatch, capsys):
    right = Pathfinder.distances
    monkeypatch.setattr(Pathfinder, "distances", lambda *a, **k: right(*a, **k) * (1 + 1e-6))
    assert random_walks.main(["--seed", "2", "--maps", "1"]) == 1
    assert capsys.readouterr().out.startswith("seed 2: the walk of team")
