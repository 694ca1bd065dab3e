"""Floors from collision, against the engine's physics and its own bakes."""

import csv
import shutil

import numpy as np
import pytest
import shapely
from pytest import approx

import gamespace
from gamespace.sources.godot.export.engine import write_export


def test_2d_walls_are_where_the_physics_server_has_them(new_project, engine):
    project = new_project()
    points = np.random.default_rng(1).uniform(10, 160, (3000, 2))
    is_solid = project.script("physics_level", dimensions=2, seed=1, points=points.tolist())
    write_export(project.folder / "level.scn", engine)
    wall = gamespace.load(project.folder / "level.scn").case.map.level.shapes["wall"]
    # A round shape is drawn with 32 sides, which lie within 0.1 of a radius of 15.
    is_clear = shapely.distance(wall.boundary, shapely.points(points)) > 0.1
    assert 0.3 < np.mean(is_solid) < 0.7
    assert is_clear.mean() > 0.9
    assert (shapely.contains_xy(wall, points) == is_solid)[is_clear].all()


def test_3d_solids_are_where_the_physics_server_has_them(new_project, engine):
    project = new_project()
    points = np.random.default_rng(1).uniform(0, [20, 18], (1500, 2))
    tops = project.script("physics_level", dimensions=3, seed=1, points=points.tolist())
    write_export(project.folder / "level.tscn", engine)
    solids = gamespace.load(project.folder / "level.tscn").case.map.level.solids

    # Only faces that look up count, so one that is inside out is missed.
    normals = np.cross(solids[:, 1] - solids[:, 0], solids[:, 2] - solids[:, 0])
    solids, normals = solids[normals[:, 2] > 1e-9], normals[normals[:, 2] > 1e-9]
    at, face = shapely.STRtree(shapely.polygons(solids[..., :2])).query(
        shapely.points(points), "intersects"
    )
    drops = ((points[at] - solids[face, 0, :2]) * normals[face, :2]).sum(axis=1) / normals[face, 2]
    ours = np.full(len(points), -np.inf)
    np.maximum.at(ours, at, solids[face, 0, 2] - drops)
    errors = np.abs(ours - tops)
    assert 0.3 < np.mean(np.array(tops) > -0.9) < 0.7
    # The three round shapes are drawn with flat faces, so their rims differ most.
    near_round = shapely.dwithin(
        shapely.multipoints([(7, 2), (12, 2), (17, 2)]), shapely.points(points), 1.9
    )
    assert errors[~near_round].max() < 1e-3
    assert np.quantile(errors[near_round], 0.9) < 0.06


@pytest.fixture(scope="module")
def unbaked(engine, corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("unbaked")
    shutil.copytree(corpus / "unbaked", folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
    folder.chmod(0o755)

    def load(scene, slope):
        write_export(folder / scene, engine)
        (folder / "gamespace.toml").write_text(
            f'source.godot = "{scene}"\nroles."Spawn Points/*" = {{}}\n'
            f"movement.walk = {{ radius = 0.4, height = 1.8, climb = 0.45, slope = {slope} }}"
        )
        return gamespace.load(folder)

    return load


@pytest.mark.parametrize("scene", ["fps.tscn", "peaks.tscn"])
def test_real_levels_are_walked_as_the_engine_walks_them(unbaked, corpus, scene):
    # The engine's limit of 45 leaves out a ramp of exactly 45 degrees, and ours takes it in.
    space = unbaked(scene, slope=44.9)
    with (corpus / "unbaked" / "engine_walks.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["scene"] == scene]
    assert len(rows) >= 10
    for row in rows:
        theirs = float(row["length"] or "inf")
        assert 0.95 * theirs <= space.distance(row["from"], row["to"]) <= 1.03 * theirs, row


def test_a_ramp_of_exactly_the_steepest_slope_is_walked(unbaked):
    """The lengths are those of the engine's paths with a limit of 45.1 degrees."""
    space = unbaked("peaks.tscn", slope=45)
    walks = [space.distance(start, "Spawn5") for start in ("Spawn", "Spawn2", "Spawn3")]
    assert walks == approx([25.24, 19.13, 20.53], rel=0.01)
