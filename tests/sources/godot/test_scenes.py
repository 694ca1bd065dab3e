"""Instances, paths, markers and settings, and a scene under a map file."""

import json
from math import pi

import pytest
from pytest import approx

import gamespace
from tests.support import commands
from tests.support.scenes import Raw, Scene, patch, refusal, slab


@pytest.fixture
def scene(tmp_path):
    (tmp_path / "project.godot").write_text("config_version=5\n")
    return Scene(tmp_path / "level.tscn").region("Floor", slab(-50, -50, 50, 50))


def with_file(scene, text):
    path = scene.save().with_name("gamespace.toml")
    path.write_text(f'[source]\ngodot = "level.tscn"\n{text}')
    return path


def test_instances_nest_and_their_inner_nodes_can_be_changed(scene, tmp_path):
    camp = Scene(tmp_path / "parts/camp.tscn", position=(99, 0, 0))
    camp.marker("Chest", (1, 0, 0), value=1).save()
    side = Scene(tmp_path / "parts/side.tscn")
    side.node("Camp", instance="camp.tscn", position=(10, 0, 0)).save()
    scene.node("A", instance="res://parts/side.tscn", scale=(2, 2, 2))
    scene.node("B", instance="res://parts/side.tscn", rotation=(0, pi / 2, 0))
    space = scene.node("Chest", parent="B/Camp", value=5).load()
    found = {name: (node.at, node.value) for name, node in space.nodes.items()}
    # A quarter turn about y takes x to -z.
    assert found == {
        "A/Camp/Chest": ((22, 0, 0), 1),
        "B/Camp/Chest": (approx((0, 0, -11), abs=1e-6), 5),
    }
    assert space.case.map.document.object_paths == {name: name for name in found}


def test_an_inherited_scene_can_switch_a_region_off(scene, tmp_path):
    scene.region("Annex", slab(50, -50, 60, 50)).save()
    heir = Scene(tmp_path / "heir.tscn", root={"instance": "res://level.tscn"})
    assert heir.node("Annex", enabled=False).load().case.map.mesh.areas.sum() == approx(100 * 100)


@pytest.mark.parametrize("stale", ["res://gone.tscn", "res://other.tscn"])
def test_a_known_uid_wins_over_the_path(scene, tmp_path, stale):
    Scene(tmp_path / "moved here/é.tscn").marker("Right", (1, 0, 1)).save(uid="uid://b2c")
    Scene(tmp_path / "other.tscn").marker("Wrong", (1, 0, 1)).save(uid="uid://d4e")
    assert list(scene.node("Part", instance=stale, uid="uid://b2c").load().nodes) == ["Right"]


def test_an_unknown_uid_leaves_the_path(scene, tmp_path):
    Scene(tmp_path / "part.tscn").marker("Right", (1, 0, 1)).save()
    assert list(scene.node("P", instance="res://part.tscn", uid="uid://b").load().nodes) == [
        "Right"
    ]


def test_a_binary_resource_is_found_by_its_uid(corpus, scene, tmp_path):
    demo = corpus / "godot/demo-3d-navigation"
    (tmp_path / "renamed.res").write_bytes((demo / "navmesh.res").read_bytes())
    scene.path.write_bytes((demo / "navmesh.tscn").read_bytes())
    assert len(gamespace.load(scene.path).case.map.mesh) == 137


def test_a_control_places_its_children_and_a_canvas_layer_does_not(tmp_path):
    scene = Scene(tmp_path / "level.tscn", 2, position=(100, 0)).region("F", patch(-200, 0, 99, 99))
    scene.node("Panel", "Control", offset_left=20.0, offset_top=30.0).node("Top", "CanvasLayer")
    space = scene.marker("a", (1, 2), parent="Panel").marker("b", (1, 2), parent="Top").load()
    assert [node.at for node in space.nodes.values()] == [(121, 32), (1, 2)]
    assert space.case.map.document.object_paths == {"a": "Panel/a", "b": "Top/b"}


def test_a_markers_fields_become_the_nodes(scene):
    fields = {"value": 2.5, "importance": 0.0, "radius": 3.0, "claim_time": 4.0, "team": "синие"}
    node = (
        scene.marker("Дракон", (1, 0, 2), tags=["front", ""], respawn=-1.0, **fields)
        .load()
        .case.node("Дракон")
    )
    assert {key: getattr(node, key) for key in fields} == fields
    assert (node.at, node.tags, node.respawn) == ((1, 0, 2), ["front"], None)


@pytest.mark.parametrize(
    ("text", "is_marker"),
    [
        ("@tool\nextends GamespaceMarker3D\n", True),
        ('@tool extends "res://addons/gamespace/marker_3d.gd"', True),
        ("\ufeff# extends Node\r\nextends 'items/pickup.gd'\r\n", True),
        ('@icon("a (1).svg")\nclass_name Chest extends Pickup', True),
        ('extends "res://items/gold.gd"\nclass_name Chest', True),
        ("extends Marker3D\nclass Inner:\n\textends GamespaceMarker3D", False),
        ('extends "chest.gd"', False),
        ("extends Unknown", False),
    ],
)
def test_a_script_that_extends_the_marker_is_a_marker(scene, tmp_path, text, is_marker):
    (tmp_path / "items").mkdir()
    (tmp_path / "items/pickup.gd").write_text("extends GamespaceMarker3D\nclass_name Pickup")
    (tmp_path / "items/gold.gd").write_text('extends "pickup.gd"')
    (tmp_path / "chest.gd").write_bytes(text.encode())
    scene.node("Chest", "Marker3D", script=scene.external("res://chest.gd"))
    assert list(scene.node("Plain", "Marker3D").load().nodes) == ["Chest"] * is_marker


def test_settings_give_the_profile_checks_and_variants(scene):
    text = "[checks.symmetry]\nenabled = false\n[variants.far.nodes.red]\nat = [40, 0, 0]"
    scene.base("blue", (-10, 0, 0)).base("red", (10, 0, 0))
    space = scene.settings(speed=4.0, toml=text).load()
    assert space.route("blue", "red").seconds == approx(5)
    assert space.variant("far").distance("blue", "red") == approx(50)
    assert not space.case.map.document.settings["symmetry"].enabled


def test_a_map_file_adds_to_the_scene_and_wins_a_clash(scene):
    scene.marker("camp", (1, 0, 1), value=1.0, team="red").settings(speed=4.0)
    scene.link("Jump", (0, 0, 0), (9, 0, 0))
    text = "[movement.run]\nspeed = 9\n[nodes.camp]\nvalue = 7\n[nodes.hill]\nat = [5, 0, 5]\n"
    space = gamespace.load(with_file(scene, text + '[[links]]\nfrom = "hill"\nto = "camp"'))
    camp = space.case.node("camp")
    assert (camp.at, camp.value, camp.team) == ((1, 0, 1), 7, "red")
    assert (set(space.nodes), space.movements) == ({"camp", "hill"}, ["run"])
    assert [link.end for link in space.case.map.file.links] == ["camp", approx([9, 0, 0], abs=1e-5)]


def test_a_variant_can_name_another_scene(scene, tmp_path):
    Scene(tmp_path / "v2.tscn").region("F", slab(0, 0, 9, 9)).marker("new", (1, 0, 1)).save()
    path = with_file(scene.marker("old", (1, 0, 1)), '[variants.v2.source]\ngodot = "v2.tscn"')
    assert list(gamespace.load(path).variant("v2").nodes) == ["new"]


def test_areas_are_painted_over_a_scene(scene):
    area = '[[areas]]\npolygon = [[-1, -60], [1, -60], [1, 4], [-1, 4]]\nsurface = "wall"'
    space = gamespace.load(with_file(scene, area))
    assert space.distance((-4, 0, 0), (4, 0, 0)) == approx(5 + 2 + 5, abs=0.01)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"tags": ["base"]}, "nodes.Camp is a base without a team"),
        ({"value": -1.0}, "nodes.Camp.value = -1.0 must be at least 0"),
        ({"value": Raw("Vector2(1, 2)")}, "nodes.Camp.value must be a number"),
        ({"at": (500, 0, 0)}, "nodes.Camp.at = [500, 0, 0] is not on the navigation mesh"),
    ],
)
def test_a_faulty_marker_is_named_with_its_scene(scene, fields, words):
    scene.node("Group", "Node3D").marker("Camp", **{"at": (0, 0, 0), **fields}, parent="Group")
    for path in (scene.save(), with_file(scene, "")):
        assert refusal(path).startswith(f"{path}: {words}")
        assert refusal(path).endswith('(from the node "Group/Camp" in level.tscn)')


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("speed = ", "is not valid TOML"),
        ('[source]\nimage = "a.png"', "has [source] in its toml"),
        ("[checks.symetry]", 'did you mean "symmetry"?'),
        ("[movement.a]\nlayers = [33]", "movement.a.layers[0] = 33 must be at most 32"),
        ("[[timings]]\nto = 1", "timings[0].to = 1 must be text"),
        ("links = 3", "links = 3 must be a list"),
    ],
)
def test_faulty_settings_are_named(scene, text, words):
    message = refusal(scene.settings(toml=text).save())
    assert words in message
    assert 'the node "Settings"' in message


def test_two_settings_are_refused(scene):
    assert 'has settings in "A" and "B"; keep one' in refusal(
        scene.settings("A").settings("B").save()
    )


def test_layers_are_refused_on_an_image(maps):
    message = refusal(maps.write((9, 9), movement={"walk": {"layers": [2]}}))
    assert "movement.walk.layers means nothing without a Godot scene" in message


def test_the_command_checks_a_scene(scene):
    scene.base("blue", (-10, 0, 0)).base("red", (10, 0, 0)).marker("camp", (5, 0, 0), value=1)
    result = commands.run("check", scene.save(), "--only", "resource_access", "--format", "json")
    (check,) = json.loads(result.stdout)["maps"][0]["checks"]
    assert (result.exit_code, check["favours"]) == (1, "red")
