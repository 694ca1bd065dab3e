"""`gamespace godot export`: what it runs, what it covers, and what a map makes of it."""

import json
import re
import shutil

import numpy as np
import pytest
import trimesh
from PIL import Image
from pytest import approx

import gamespace
from gamespace.changes import compare_since
from gamespace.sources.godot.export.engine import write_export
from tests.support.commands import refusal, run
from tests.support.engine import ARENA, ODD_FOLDER, Project, empty_project
from tests.support.history import commit
from tests.support.scenes import Raw, Scene, numbers, slab

# Each of the three ways in which a script may get its turn leaves a file behind.
TELLTALE = """@tool
extends Node3D
static var loaded := tell()
static func tell() -> bool: return FileAccess.open({path}, FileAccess.WRITE) != null
func _init(): tell()
func _ready(): tell()
"""
AGENT = "[movement.walk]\nradius = 0.5\nheight = 1.8\n"
WEST, EAST = [2, 0, 5], [38, 0, 5]


def block(scene, name, low, high, kind="StaticBody3D", **properties):
    shape = scene.resource("BoxShape3D", size=tuple(np.subtract(high, low)))
    scene.node(name, kind, position=tuple(np.add(low, high) / 2), **properties)
    return scene.node("Shape", "CollisionShape3D", name, shape=shape)


def bridge(folder, length):
    scene = Scene(folder / "parts" / "bridge.tscn")
    size, at = (length, 1, 10), (10 + length / 2, -0.5, 5)
    scene.node("Deck", "CSGBox3D", size=size, position=at, use_collision=True).save("uid://b")


@pytest.fixture(scope="module")
def hall(engine, tmp_path_factory):
    """A hall of 40 by 10. A quarter each is a body, an instance, a model and a placeholder."""
    home = tmp_path_factory.mktemp("hall")
    settings = '[autoload]\nGame="*res://game.gd"\n[layer_names]\n3d_physics/layer_3="Props"\n'
    folder = empty_project(home / ODD_FOLDER, settings)
    code = TELLTALE.format(path=json.dumps(str(home / "ran")))
    (folder / "game.gd").write_text(code)
    bridge(folder, 10)
    model = trimesh.Scene()
    box = trimesh.creation.box(bounds=[(20, -1, 0), (30, 0, 10)])
    model.add_geometry(box, node_name="Slab-colonly")
    for name, content in model.export(file_type="gltf").items():
        (folder / name).write_bytes(content)
    block(Scene(folder / "wing.tscn"), "Wing", (30, -1, 0), (40, 0, 10)).save()

    scene = block(Scene(folder / "hall.tscn"), "Porch", (0, -1, 0), (10, 0, 10))
    scene.node("Bridge", instance="res://moved.tscn", uid="uid://b")
    scene.node("Model", instance="res://model.gltf")
    scene.nodes.append('[node name="Later" parent="." instance_placeholder="res://wing.tscn"]')
    block(scene, "Crate", (14, 0, 0), (16, 3, 8), collision_layer=4)
    block(scene, "Pillar", (4, 0, 9), (5, 3, 10), collision_layer=5)
    block(scene, "Ghost", (24, 0, 0), (26, 3, 10), collision_layer=0)
    block(scene, "Pool", (32, -3, -500), (36, 0.3, 500), "Area3D")
    scene.nodes[-2] = scene.nodes[-2].replace("]", ' groups=["water"]]', 1)
    scene.node("Game", "Node3D", script=scene.external("res://game.gd"))
    scene.node("Own", "Node3D", script=scene.resource("GDScript", **{"script/source": code}))
    scene.node("Hills", "Terrain3D")
    before = {*folder.rglob("*"), scene.save()}
    assert run("godot", "export", scene.path).exit_code == 0
    assert {*folder.rglob("*")} - before == {folder / "hall.tscn.gamespace.json"}
    return folder


@pytest.fixture
def copy(hall, tmp_path):
    return shutil.copytree(hall, tmp_path / "copy")


def load(folder, more="", agent=AGENT):
    (folder / "gamespace.toml").write_text(f'[source]\ngodot = "hall.tscn"\n{more}\n{agent}')
    return gamespace.load(folder)


def test_none_of_the_games_code_runs_and_an_unknown_class_is_named(hall):
    assert not (hall.parent / "ran").exists()
    [note] = gamespace.load(hall / "hall.tscn").notes
    assert note.startswith("the export leaves out Terrain3D, which the engine does not know")


def test_each_profile_has_a_floor_of_its_own_size_and_bodies_hide(copy):
    space = load(copy, agent=AGENT + "[movement.tank]\nradius = 1.2\nheight = 2")
    # Round the crate's corners at z = 8, which a point would pass in 2 * hypot(12, 3) + 2 + 10.
    assert 36.5 < space.distance(WEST, EAST) < 37
    assert space.using(movement="tank").distance(WEST, EAST) == np.inf
    assert not space.visible(WEST, EAST)
    assert space.visible([18, 0, 5], EAST)


@pytest.mark.parametrize("pattern", ["props", "layer 3", "Cra*"])
def test_a_layer_or_name_is_left_out_but_not_a_body_with_another_layer(copy, pattern):
    space = load(copy, f'ignore = ["{pattern}"]')
    assert space.distance(WEST, EAST) == approx(36)
    assert space.case.map.level.solids[..., 2].max() == approx(3)  # the pillar


def test_an_area_is_a_surface_by_its_group(copy):
    named = 'ignore = ["Crate"]\nnames.water = "pool"\n[surfaces.pool]\n'
    assert load(copy, named + "speed = 0.5").distance(WEST, EAST) == approx(36 + 4)
    assert load(copy, named + "walkable = false").distance(WEST, EAST) == np.inf


def test_a_pattern_that_matches_nothing_says_what_there_is(copy):
    with pytest.raises(gamespace.MapError, match='no node is named "Prop"; did you mean "Props"'):
        load(copy, 'ignore = ["Prop"]')


@pytest.mark.parametrize(
    "name", ["hall.tscn", "parts/bridge.tscn", "wing.tscn", "model.gltf", "gltf_buffer_0.bin"]
)
def test_a_change_to_any_file_that_the_scene_uses_is_an_error(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes() + b"\n")
    said = " ".join(refusal("check", copy / "hall.tscn").split())
    assert f"out of date: {name} changed" in said
    assert re.search(r"run gamespace godot export \S*hall\.tscn", said)


def test_so_are_new_import_settings_and_the_export_of_another_scene(copy):
    for suffix in ("", ".gamespace.json"):
        shutil.copy(copy / f"hall.tscn{suffix}", copy / f"other.tscn{suffix}")
    assert "other.tscn changed" in refusal("check", copy / "other.tscn")
    (copy / "model.gltf.import").write_text("[params]\nnodes/root_scale=2.0\n")
    assert "model.gltf.import changed" in refusal("check", copy / "hall.tscn")


def test_line_endings_and_scripts_make_no_difference(copy):
    for path in [*copy.rglob("*.tscn"), copy / "hall.tscn.gamespace.json"]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (copy / "game.gd").write_text("extends Node3D\n")
    assert load(copy).distance(WEST, EAST) < 37


def test_the_flag_yard_goes_from_its_scene_to_a_verdict_in_three_commands(engine, tmp_path):
    scene = empty_project(tmp_path) / "flag_yard.tscn"
    text = (ARENA / "flags" / scene.name).read_text()
    scene.write_text(text, newline="\n")
    assert "gamespace godot export" in refusal("init", scene, "-o", tmp_path / "gamespace.toml")
    assert run("godot", "export", scene).exit_code == 0
    assert run("init", scene, "-o", tmp_path / "gamespace.toml").exit_code == 0
    space = gamespace.load(tmp_path)
    assert space.teams == ["blue", "red"]
    assert space.nodes["RedFlag"].is_objective
    assert run("check", tmp_path).exit_code == 0

    # The same scene gives the same bytes, whatever its line endings.
    export = tmp_path / "flag_yard.tscn.gamespace.json"
    before = export.read_bytes()
    export.unlink()
    scene.write_text(text, newline="\r\n")
    write_export(scene)
    assert export.read_bytes() == before
    assert len(before) < 2000

    scene.write_text(text.replace("25, 1.5, 9)", "-8, 0, 4)"))  # red's flag, now in blue's half
    write_export(scene)
    assert run("check", tmp_path).exit_code == 1


def test_diff_since_sees_the_floor_cut_in_an_instance_whose_model_the_editor_imported(
    copy, engine, tmp_path
):
    (copy / "project.godot").write_text("config_version=5\n")
    project = Project(engine, tmp_path / "home", copy_of=copy)
    project.run("--import")
    folder = project.folder
    (folder / ".gitignore").write_text(".godot\n")
    bases = f'blue = {{ at = {WEST}, team = "blue", tags = ["base"] }}\n'
    bases += f'red = {{ at = {EAST}, team = "red", tags = ["base"] }}\n'
    # This engine can only export, so the editor's import must be taken.
    exporter = tmp_path / "godot"
    exporter.write_text(f'#!/bin/sh\ncase "$*" in *--import*) exit;; esac\nexec "{engine}" "$@"\n')
    exporter.chmod(0o755)
    write_export(folder / "hall.tscn", str(exporter))
    load(folder, f"[nodes]\n{bases}")
    commit(folder)

    bridge(folder, 4)
    assert "parts/bridge.tscn changed" in refusal("diff", folder, "--since", "HEAD")
    write_export(folder / "hall.tscn", str(exporter))
    changes = compare_since(folder, "HEAD")
    assert ("connected", "newly_fails") in [(one.id, one.trend) for one in changes.regressions]


def test_a_tile_set_is_read_without_its_picture_and_tiles_are_surfaces(engine, tmp_path):
    Image.new("RGB", (32, 16)).save(empty_project(tmp_path) / "tiles.png")
    (tmp_path / "tiles.tres").write_text(
        '[gd_resource type="TileSet" format=3]\n'
        '[ext_resource type="Texture2D" path="res://tiles.png" id="1"]\n'
        '[sub_resource type="TileSetAtlasSource" id="a"]\ntexture = ExtResource("1")\n'
        "0:0/0 = 0\n1:0/0 = 0\n"
        "1:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)\n"
        '[resource]\nphysics_layer_0/collision_layer = 1\nsources/0 = SubResource("a")\n'
    )
    scene = Scene(tmp_path / "yard.tscn", 2)
    for name, rows in {"Ground": ["..#..", "..#..", "....."], "Mud": ["", "", "  ."]}.items():
        cells = [
            (x, y, 0, ".#".index(tile), 0, 0)
            for y, row in enumerate(rows)
            for x, tile in enumerate(row)
            if tile != " "
        ]
        data = Raw(f"PackedByteArray(0, 0, {numbers(np.array(cells, '<u2').view('u1'))})")
        scene.node(name, "TileMapLayer", tile_set=scene.external("tiles.tres"), tile_map_data=data)
    scene.resources = [text.replace("PackedScene", "TileSet") for text in scene.resources]
    assert f"run gamespace godot export {scene.path}" in refusal("check", scene.save())
    write_export(scene.path, engine)
    assert gamespace.load(scene.path).distance([8, 8], [72, 8]) == approx(2 * 24 * 2**0.5 + 16)
    (tmp_path / "gamespace.toml").write_text(
        'source = { godot = "yard.tscn", names = { mud = "mud" } }\nsurfaces.mud.speed = 0.5'
    )
    assert gamespace.load(tmp_path).distance([8, 40], [72, 40]) == approx(64 + 16)
    with (tmp_path / "tiles.tres").open("a") as file:
        file.write("tile_size = Vector2i(8, 8)\n")
    assert "tiles.tres changed" in refusal("check", tmp_path)


def test_a_scene_with_both_keeps_its_navigation_unless_the_map_asks(engine, tmp_path):
    scene = block(Scene(empty_project(tmp_path) / "hall.tscn"), "Floor", (0, -1, 0), (40, 0, 10))
    scene.region("West", slab(0, 0, 20, 10), use_edge_connections=False)
    scene.region("East", slab(20.1, 0, 40, 10))
    write_export(scene.save(), engine)
    assert load(tmp_path).distance(WEST, EAST) == np.inf
    assert load(tmp_path, 'floor = "collision"').distance(WEST, EAST) == approx(36)
    with pytest.raises(gamespace.MapError, match=r"source\.ignore means nothing while the floor"):
        load(tmp_path, 'ignore = ["Floor"]')

    # The same regions are read from an export that the game made, which is not written over.
    export = tmp_path / "hall.tscn.gamespace.json"
    export.write_text(export.read_text().replace('"from_game":false', '"from_game":true'))
    assert load(tmp_path).notes[0] == f"the navigation is read from {export.name}"
    assert load(tmp_path).distance(WEST, EAST) == np.inf
    assert "--force" in refusal("godot", "export", scene.path)


def test_a_built_in_script_of_a_compressed_scene_does_not_run(new_project, engine):
    project = new_project()
    code = TELLTALE.format(path=json.dumps(str(project.home / "ran")))
    project.script("scripted_level", code=code)
    (project.home / "ran").unlink()
    assert (project.folder / "level.scn").read_bytes().startswith(b"RSCC")
    assert write_export(project.folder / "level.scn", engine)
    assert not (project.home / "ran").exists()


def test_what_cannot_be_exported_is_named(engine, tmp_path, monkeypatch):
    scene = Scene(tmp_path / "a.tscn").node("Floor", "CSGBox3D")
    assert "turn on Use Collision" in refusal("godot", "export", scene.save())
    broken = Scene(tmp_path / "b.tscn").node("Part", instance="res://part.scn")
    (tmp_path / "part.scn").write_text("junk")
    assert "part.scn" in refusal("godot", "export", broken.save())
    scene.node("Gone", instance="res://gone.glb").save()
    assert 'needs "res://gone.glb"' in refusal("godot", "export", scene.path)
    monkeypatch.setenv("GODOT", "no-such-engine")
    assert '"no-such-engine" was not found; set GODOT' in refusal("godot", "export", scene.path)
    assert not list(tmp_path.glob("*.json"))
