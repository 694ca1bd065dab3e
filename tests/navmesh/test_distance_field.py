"""A distance field drops most of its windows, and must still agree with a search to each point."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial import Delaunay

from gamespace.navmesh import DistanceField, NavMesh, Pathfinder, Places
from tests.support.random_maps import seeds


def assert_fields_match_searches(mesh, random, sources):
    """Probes the middles and thirds of edges, which often lie in line with two corners."""
    edges = np.flatnonzero(np.repeat(mesh.walkable, 3))
    probes = Places.join([mesh.along(edges, share) for share in (0, 0.5, 1 / 3)])
    pathfinder, starts = Pathfinder(mesh), probes[random.choice(len(probes), sources)]
    table = pathfinder.distances(starts, probes)
    for some in ([0], [1], [2], range(sources)):
        found = DistanceField(pathfinder, starts[list(some)]).lengths(probes)
        assert_allclose(found, table[list(some)].min(axis=0), atol=1e-9)


@pytest.mark.parametrize("seed", seeds(6))
def test_among_trees_and_fences_of_no_thickness(seed):
    random = np.random.default_rng(seed)
    xy = np.argwhere(random.random((13, 13)) < 0.7).astype(float)
    xy += random.normal(0, 0.2, xy.shape) * (seed % 3 == 0)
    points, triangles = xy @ [1, 1j], Delaunay(xy).simplices
    mesh = NavMesh(points, np.zeros(len(xy)), triangles)
    is_fence = random.random(len(mesh.twins)) < 0.03
    twins = np.where(is_fence | is_fence[mesh.twins], -1, mesh.twins)
    is_floor = (random.random(len(mesh)) > 0.06) & (mesh.areas > 1e-9)
    fenced = NavMesh(points, np.zeros(len(xy)), triangles, twins=twins).only(is_floor)
    assert_fields_match_searches(fenced, random, sources=10)


def test_a_walk_on_another_turn_of_a_flat_spiral_cuts_none_off():
    turns = np.exp(1j * np.pi / 4 * np.arange(17))
    tread = np.array([[0, 17, 18], [0, 18, 1]])
    triangles = np.vstack([[[34, at, at + 1], *(tread + at)] for at in range(16)])
    spiral = NavMesh(np.r_[3 * turns, 9 * turns, 0], np.zeros(35), triangles)
    # The second is nearer to the post and a whole turn on. From above, it is in the first's way.
    points = np.array([5, 4.5, 1]) * np.exp(1j * np.radians([22.5, 40, 60]))
    places = Places(points, np.zeros(3), np.array([1, 26, 3]))
    found = DistanceField(Pathfinder(spiral), places[:2]).lengths(places[2])
    assert_allclose(found, abs(points[2] - points[0]))
