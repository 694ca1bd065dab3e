"""A source is reused after an edit exactly if none of the files that it read has changed."""

import os

import numpy as np
import pytest
import trimesh
from PIL import Image

import gamespace
from gamespace.editor.actions import ACTIONS
from gamespace.editor.session import Session
from tests.support.levels import as_mesh, tile
from tests.support.scenes import Scene, patch


def source_of(space):
    return space.case.map.level


def area_of(space):
    return space.case.map.mesh.areas.sum()


def test_a_gltf_files_buffer_counts(levels):
    def files(width):
        return trimesh.Scene({"floor": as_mesh(tile(0, 0, width, 4))}).export(file_type="gltf")

    before = levels.navmesh(files(10), "gltf")
    assert source_of(gamespace.load(levels.folder, before)) is source_of(before)
    for name, content in files(20).items():
        if name.endswith(".bin"):
            (levels.folder / name).write_bytes(content)
    assert area_of(gamespace.load(levels.folder, before)) == pytest.approx(80)


def test_content_counts_and_not_the_time_of_saving(maps, tmp_path):
    pixels = np.full((10, 10), 255, np.uint8)
    Image.fromarray(pixels).save(image := tmp_path / "floor.bmp")
    before = gamespace.load(folder := maps.write(image))
    os.utime(image, (1, 1))
    assert source_of(gamespace.load(folder, before)) is source_of(before)

    before = gamespace.load(folder)
    pixels[:3] = 0
    Image.fromarray(pixels).save(image)
    os.utime(image, (1, 1))
    assert area_of(gamespace.load(folder, before)) == pytest.approx(70)


@pytest.fixture
def level(tmp_path):
    """A floor of 10 by 10, and half a unit from it an instance of part.tscn, which is missing."""
    scene = Scene(tmp_path / "level.tscn", 2).region("West", patch(0, 0, 10, 10))
    return scene.base("blue", (2, 5)).node("Part", instance="res://part.tscn").save()


def save_part(level, right):
    Scene(level.with_name("part.tscn"), 2).region("East", patch(10.5, 0, right, 10)).save()


def test_an_instanced_scene_counts_as_it_comes_and_changes(level):
    space = gamespace.load(level)
    assert source_of(gamespace.load(level, space)) is source_of(space)
    for right in (20, 30):
        save_part(level, right)
        space = gamespace.load(level, space)
        assert area_of(space) == pytest.approx(10 * right)
    assert {"level.tscn", "part.tscn"} <= {path.name for path in source_of(space).files.paths}


def test_the_projects_settings_count(level):
    save_part(level, 20)
    before = gamespace.load(level)
    settings = "[navigation]\n2d/default_edge_connection_margin=0.1\n"
    level.with_name("project.godot").write_text(settings)
    assert before.distance([2, 5], [18, 5]) == pytest.approx(16)
    assert gamespace.load(level, before).distance([2, 5], [18, 5]) == np.inf


def test_the_editor_reads_a_scene_only_once(level):
    level.with_name("gamespace.toml").write_text('source.godot = "level.tscn"\n')
    session = Session(level.parent)
    before, case = session.worker.latest.map, {"variant": None, "movement": None, "matchup": None}
    session.change(
        session.revision, lambda: ACTIONS["move_node"](session, name="blue", to={"x": 4, "y": 5})
    )
    after = session.worker.ask(session.revision, case, lambda case: case.map)
    assert after.nodes["blue"].at == (4, 5)
    assert session.document.objects is after.document.objects is before.document.objects
    assert after.mesh is before.mesh


def test_links_know_their_origin(tmp_path):
    scene = Scene(tmp_path / "level.tscn", 2).region("Floor", patch(0, 0, 10, 10))
    scene.link("Jump", (3, 3), (9, 9)).save()
    (tmp_path / "links.csv").write_text("x0,y0,x1,y1\n2,2,9,9\n")
    (tmp_path / "gamespace.toml").write_text(
        'source.godot = "level.tscn"\ncsv.links = "links.csv"\n'
        "links = [{ from = [1, 1], to = [9, 9] }]\n"
        "variants.more.links = [{ from = [4, 4], to = [9, 9] }]"
    )
    links = gamespace.load(tmp_path).variant("more").case.map.links
    origins = {round(link.ends[0, 0]): link.origin for link in links}
    assert origins == {1: "typed", 2: "typed", 3: "source", 4: "typed"}
