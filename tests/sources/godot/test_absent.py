"""Navigation that is not in the file is named, or read from the addon's export."""

import hashlib
import json

import pytest

import gamespace
from tests.support.scenes import Raw, Scene, patch, refusal, slab

CELLS = Raw('PackedByteArray("AAAAAAAAAAAAAAAAAAA=")')


@pytest.fixture
def flat(tmp_path):
    return Scene(tmp_path / "level.tscn", 2).region("Floor", patch(0, 0, 9, 9))


@pytest.fixture
def solid(tmp_path):
    return Scene(tmp_path / "level.tscn").region("Floor", slab(0, 0, 9, 9))


def tile_set(scene, has_navigation=True):
    tiles = {"0:0/0/navigation_layer_0/polygon": scene.mesh(patch(0, 0, 1, 1))}
    source = scene.resource("TileSetAtlasSource", **tiles if has_navigation else {"0:0/0": 0})
    return scene.resource("TileSet", **{"sources/0": source})


def assert_named(scene, words):
    message = refusal(scene.save())
    assert f"has navigation that is not in the file: {words}" in message
    assert ("bake and save" if "not baked" in words else "run gamespace godot export") in message


def test_an_unbaked_region_is_named(solid):
    solid.node("Bare", "NavigationRegion3D").node("Off", "NavigationRegion3D", enabled=False)
    solid.node("Empty", "NavigationRegion3D", navigation_mesh=solid.resource("NavigationMesh"))
    assert_named(solid, '"Bare" is not baked and "Empty" is not baked;')


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        ("TileMapLayer", {"tile_map_data": CELLS}),
        ("TileMap", {"layer_0/tile_data": Raw("PackedInt32Array(0, 0, 0)")}),
    ],
)
def test_tiles_with_navigation_are_named(flat, kind, cells):
    flat.node("Tiles", kind, tile_set=tile_set(flat), **cells)
    assert_named(flat, '"Tiles" takes navigation from its tiles')


def test_tiles_that_are_scenes_with_navigation_are_named(flat, tmp_path):
    Scene(tmp_path / "room.tscn", 2).region("Room", patch(0, 0, 1, 1)).save()
    rooms = {"scenes/1/scene": flat.external("room.tscn")}
    tiles = flat.resource(
        "TileSet", **{"sources/0": flat.resource("TileSetScenesCollectionSource", **rooms)}
    )
    assert_named(flat.node("Rooms", "TileMapLayer", tile_set=tiles, tile_map_data=CELLS), '"Rooms"')


def test_tiles_without_navigation_are_no_concern(flat):
    flat.node("Art", "TileMapLayer", tile_set=tile_set(flat, False), tile_map_data=CELLS)
    flat.node("Blank", "TileMapLayer", tile_set=tile_set(flat))
    flat.node(
        "Off",
        "TileMapLayer",
        tile_set=tile_set(flat),
        tile_map_data=CELLS,
        navigation_enabled=False,
    )
    assert flat.load().notes == []


def test_a_grid_map_is_named_if_it_makes_navigation(solid):
    assert solid.node("Art", "GridMap").load().notes == []
    assert_named(solid.node("Grid", "GridMap", bake_navigation=True), '"Grid" takes navigation')


def test_a_model_is_named_only_if_it_imports_navigation(solid, tmp_path):
    (tmp_path / "rock.gltf").write_text('{"nodes": [{"name": "Rock"}]}')
    (tmp_path / "hall.gltf").write_text('{"nodes": [{"name": "Hall-navmesh"}]}')
    assert (
        solid.node("Rock", instance="rock.gltf").node("Gone", instance="a.glb").load().notes == []
    )
    assert_named(solid.node("Hall", instance="hall.gltf"), '"Hall" gets navigation from hall.gltf')


@pytest.mark.parametrize(
    ("name", "options", "has_navigation"),
    [  # The names are as Godot 4.6.3 imports them, and the option is as its manual says.
        ("b-navmesh2", "", True),
        ("c-navmesh.001", "", True),
        ("d$navmesh_x", "", True),
        ("e_NavMesh", "", True),
        ("navmesh", "", False),
        ("f-navmesh_old", "", False),
        ("a-navmesh", "nodes/use_node_type_suffixes=false", False),
    ],
)
def test_a_models_names_are_read_as_the_importer_does(
    solid, tmp_path, name, options, has_navigation
):
    (tmp_path / "hall.gltf").write_text(json.dumps({"nodes": [{"name": name}]}))
    (tmp_path / "hall.gltf.import").write_text(options)
    solid.node("Hall", instance="hall.gltf")
    if has_navigation:
        assert_named(solid, '"Hall" gets navigation from hall.gltf')
    else:
        assert solid.load().notes == []


def test_a_placeholder_with_navigation_is_named(solid, tmp_path):
    Scene(tmp_path / "wing.tscn").region("Wing", slab(9, 0, 19, 9)).save()
    solid.nodes.append('[node name="Later" parent="." instance_placeholder="res://wing.tscn"]')
    assert_named(solid, '"Later" gets navigation from res://wing.tscn')


def test_a_missing_scene_and_a_script_that_bakes_are_noted(solid, tmp_path):
    (tmp_path / "maker.gd").write_text("func _ready():\n\t$Floor.bake_navigation_mesh()\n")
    solid.node("Maker", "Node", script=solid.external("res://maker.gd"))
    (note,) = solid.node("Wing", instance="res://wing.tscn").load().notes
    assert (
        '"Maker" has a script that makes navigation and "Wing" needs the missing wing.tscn' in note
    )


def test_a_missing_mesh_is_named(solid):
    solid.node("R", "NavigationRegion3D", navigation_mesh=solid.external("res://nav.res"))
    assert 'the node "R" needs "res://nav.res", which is not in the project' in refusal(
        solid.save()
    )


def test_a_scene_without_navigation_says_what_to_do(tmp_path):
    message = refusal(Scene(tmp_path / "level.tscn").node("Bare", "NavigationRegion3D").save())
    assert 'no baked navigation ("Bare" is not baked), so it takes its floor from its' in message
    assert f"run gamespace godot export {tmp_path / 'level.tscn'}, or press Check" in message


def export(scene, **changes):
    regions = [
        {
            "name": name,
            "vertices": patch(x, 0, x + 10, 10),
            "polygons": [[0, 1, 2, 3]],
            "layers": 1.0,
        }
        for name, x in (("A", 0), ("B", 10), ("C", 40))
    ]
    links = [{"name": "L", "start": [20, 5], "end": [40, 5], "travel_cost": 2}]
    digest = hashlib.sha256(scene.save().read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    saved = {
        "format": 1,
        "dimensions": 2,
        "scene_sha256": digest,
        "regions": regions,
        "links": links,
    }
    path = scene.path.with_name("level.tscn.gamespace_nav.json")
    path.write_text(json.dumps(saved | changes))
    return path


def test_the_export_stands_in_until_the_scene_has_changed(flat):
    export(flat.node("Bare", "NavigationRegion2D").marker("a", (5, 5)))
    flat.path.write_bytes(flat.path.read_bytes().replace(b"\r", b"").replace(b"\n", b"\r\n"))
    space = gamespace.load(flat.path)
    assert space.distance("a", (45, 5)) == pytest.approx(15 + 2 * 20 + 5)
    assert space.notes == ["the navigation is read from level.tscn.gamespace_nav.json"]
    assert "out of date: level.tscn changed" in refusal(flat.marker("b", (6, 6)).save())


def test_an_old_export_says_that_it_cannot_vouch_for_instances(flat, tmp_path):
    Scene(tmp_path / "wing.tscn", 2).node("Bare", "NavigationRegion2D").save()
    export(flat.node("Wing", instance="wing.tscn"))
    assert "is in an older format" in gamespace.load(flat.path).notes[1]


def test_a_script_that_mentions_baking_does_not_switch_to_the_export(flat, tmp_path):
    (tmp_path / "maker.gd").write_text("func later():\n\t$Floor.bake_navigation_polygon()\n")
    export(flat.node("Maker", "Node", script=flat.external("res://maker.gd")))
    space = flat.load()
    assert space.case.map.mesh.areas.sum() == pytest.approx(81)
    assert "gamespace_nav.json is not read" in space.notes[1]


def test_a_scene_that_can_be_read_ignores_an_export(flat):
    export(flat)
    assert flat.load().case.map.mesh.areas.sum() == pytest.approx(81)


@pytest.mark.parametrize(
    "changes",
    [
        {"format": 2},
        {"dimensions": 3},
        {"regions": 1},
        {"regions": [{"name": "A", "vertices": [], "polygons": [[0, 1, 2]]}]},
        None,
    ],
)
def test_a_faulty_export_is_refused(flat, changes):
    path = export(flat.node("Bare", "NavigationRegion2D"), **changes or {})
    path.write_text(path.read_text()[: None if changes else 50])
    assert refusal(flat.path).startswith(f"{path}: cannot be used: ")
