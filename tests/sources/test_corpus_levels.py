"""Unity's and Recast's own navmeshes, and the baker on Recast's sample levels."""

import json

import numpy as np
import pytest
import trimesh
from pytest import approx
from scipy.interpolate import LinearNDInterpolator

from gamespace.model.queries import places
from gamespace.navmesh import NavMesh, Pathfinder
from tests.support.levels import random_points, walk_lengths

LEVELS = pytest.mark.parametrize("name", ["dungeon", "nav_test", "undulating"])
RECAST_AGENT = {"radius": 0.6, "height": 2, "climb": 0.9, "slope": 45}
RECAST_CELLS = {"cell_size": 0.3, "cell_height": 0.2}
SETTINGS = pytest.mark.parametrize("source", [RECAST_CELLS, {}], ids=["as Recast", "agent only"])


@pytest.fixture
def reference(corpus):
    return json.loads((corpus / "meshes/reference.json").read_text())


@pytest.fixture
def queries(corpus):
    """Starts, ends, Detour's lengths, and the exact plan-view lengths."""
    rows = np.genfromtxt(corpus / "meshes/nav_test.queries.csv", delimiter=",", skip_header=1)
    lengths = np.where(rows[:, 6:] > 0, rows[:, 6:], np.inf)
    return rows[:, :3], rows[:, 3:6], lengths[:, 0], lengths[:, 2]


def assert_agree(found, expected):
    both = np.isfinite(found) & np.isfinite(expected)
    assert np.mean(np.isfinite(found) == np.isfinite(expected)) >= 0.95
    assert np.mean(np.abs(found[both] / expected[both] - 1) <= 0.1) >= 0.9


@pytest.mark.parametrize("name", ["lingjijian", "wenish-colyseus", "wenish-export"])
def test_a_unity_export_is_one_floor_with_no_seam_left_open(levels, corpus, name):
    [path] = (corpus / "unity" / f"unity-{name}").glob("*.obj")
    space, plain = levels.navmesh(path), trimesh.load_mesh(path)
    plain.merge_vertices(merge_tex=True, merge_norm=True, digits_vertex=2)
    rim = plain.edges_unique_length[np.bincount(plain.edges_unique_inverse) == 1].sum()
    mesh = space.case.agent().mesh
    assert (mesh.islands.max(), space.notes) == (0, [])
    assert mesh.areas.sum() == approx(plain.area, rel=1e-3)
    assert np.abs(mesh.vectors[mesh.walls]).sum() == approx(rim, rel=1e-3)


@LEVELS
@pytest.mark.parametrize("agent", [{}, RECAST_AGENT], ids=["no climb", "its climb"])
def test_recasts_navmesh_keeps_its_area_and_islands(levels, corpus, reference, name, agent):
    path = corpus / f"meshes/{name}.recast_navmesh.obj"
    mesh = levels.navmesh(path, movement={"walk": agent}).case.agent().mesh
    areas = np.bincount(mesh.islands, mesh.areas)
    keys = ("components", "area_xz", "largest_component_area_xz")
    expected = [reference[name][key] for key in keys]
    assert [len(areas), areas.sum(), areas.max()] == approx(expected, abs=0.01)


def test_walks_on_recasts_navmesh_are_the_optimal_ones(levels, corpus, queries):
    starts, ends, _, optimal = queries
    space = levels.navmesh(corpus / "meshes/nav_test.recast_navmesh.obj")
    # The reference is in plan view, so it is the answer for the navmesh pressed flat.
    mesh = space.case.agent().mesh
    flat = Pathfinder(NavMesh(mesh.points, 0 * mesh.heights, mesh.triangles, twins=mesh.twins))
    starts, ends = (places(space.case, rows, space.case.agent()) for rows in (starts, ends))
    assert flat.distances(starts, ends).diagonal() == approx(optimal, abs=1e-3)


@LEVELS
def test_the_baked_floor_has_recasts_area(levels, corpus, reference, name):
    space = levels.mesh(corpus / f"meshes/{name}.obj", agent=RECAST_AGENT, source=RECAST_CELLS)
    assert space.case.agent().mesh.areas.sum() == approx(reference[name]["area_xz"], rel=0.05)


@SETTINGS
def test_baked_walks_agree_with_detours(levels, corpus, queries, source):
    starts, ends, detour, _ = queries
    space = levels.mesh(corpus / "meshes/nav_test.obj", agent=RECAST_AGENT, source=source)
    assert_agree(space.distances(sources=starts, targets=ends).diagonal(), detour)


@SETTINGS
@LEVELS
def test_baked_walks_agree_with_those_on_recasts_navmesh(levels, corpus, name, source):
    recast = levels.navmesh(corpus / f"meshes/{name}.recast_navmesh.obj")
    path = corpus / f"meshes/{name}.obj"
    baked = levels.mesh(path, agent=RECAST_AGENT, source=source)
    theirs = random_points(recast.case.agent().mesh, 600, seed=0)
    ours = theirs.copy()
    if name == "undulating":
        # Recast's polygons cut through the hills, so its points may be far under the ground.
        ground = trimesh.load_mesh(path).vertices
        ours[:, 1] = LinearNDInterpolator(ground[:, ::2], ground[:, 1])(ours[:, ::2])
    found, expected = (
        walk_lengths(baked, *np.split(ours, 2)),
        walk_lengths(recast, *np.split(theirs, 2)),
    )
    assert_agree(found[0], expected[0])
    assert_agree(found[1], expected[1])
