"""Walks against lengths that others computed on real maps."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from gamespace.arrays import as_points
from gamespace.navmesh import WALL, NavMesh, Pathfinder, locate
from gamespace.navmesh.mesh import pair_edges
from tests.support import rift

GRIDS = ["arena", "Aurora", "BigGameHunters", "IceFloes", "losttemple", "TheFrozenSea"]


def test_every_grid_with_reference_lengths_is_tested(corpus):
    assert {path.name.split(".")[0] for path in corpus.glob("grids/*.csv")} == set(GRIDS)


@pytest.mark.parametrize("name", GRIDS)
def test_walks_on_grids_are_optimal(maps, corpus, name):
    queries = np.loadtxt(corpus / "grids" / f"{name}.queries.csv", delimiter=",", skiprows=1)
    space = maps.load(corpus / "grids" / f"{name}.png")
    table = space.distances(sources=queries[:, :2], targets=queries[:, 2:4])
    assert_allclose(table.diagonal(), queries[:, 4], rtol=0, atol=1e-6)


def test_walks_on_the_iron_harvest_mesh_are_optimal(corpus):
    path = corpus / "ironharvest" / "scene_mp_2p_01.mesh"
    count = int(path.read_text().split()[2])
    points = as_points(np.loadtxt(path, skiprows=3, max_rows=count))
    faces = np.loadtxt(path, skiprows=3 + count, dtype=np.int64)
    faces = faces[faces[:, 0] == 1]
    triangles = faces[:, 2:5] - 1
    # The file lists an edge by the vertex where it ends.
    is_open = np.roll(faces[:, 5:8], -1, axis=1).ravel() > 0
    twins = np.where(is_open, pair_edges(triangles.ravel(), count), WALL)
    mesh = NavMesh(points, np.zeros(count), triangles, twins=twins)

    queries = np.loadtxt(f"{path}.scen", skiprows=1, usecols=range(4, 9))
    assert len(queries) == 2000
    pathfinder, found = Pathfinder(mesh), []
    for part in np.split(queries, 20):
        ends = (locate(mesh, as_points(part[:, at:]), np.zeros(len(part))) for at in (0, 2))
        found += list(pathfinder.distances(*ends).diagonal())
    assert_allclose(found, queries[:, 4], rtol=0, atol=1e-6)


def test_each_teams_walks_on_the_real_rift_match_to_their_rounding(maps, corpus):
    walks = rift.rows_of(corpus / "rift" / "distances_2020.csv")
    landmarks = rift.rows_of(corpus / "rift" / "landmarks.csv")
    spots = {row["name"]: [float(row["x"]), float(row["z"])] for row in landmarks}
    nodes = {name: {"at": at} for name, at in (spots | rift.LANE_CENTRES).items()}
    space = rift.on_real_grid(maps, corpus, nodes)
    found = [space.distance(row["from"], row["to"], row["team"]) for row in walks]
    assert_allclose(found, [float(row["distance"]) for row in walks], rtol=0, atol=0.0501)
