"""[roles] makes nodes of CSV rows, glTF nodes and Godot nodes."""

import json

import pytest
import trimesh

import gamespace
from tests.support import tiled
from tests.support.commands import run
from tests.support.history import commit, git
from tests.support.maps import rooms
from tests.support.scenes import Scene, refusal, slab

ROWS = """name,kind,x,y,value
r1,team_ctf_redplayer,10,30,
b1,team_ctf_blueplayer,90,30,
flag,team_ctf_redflag,20,30,
gun,weapon_shotgun,50,30,
rail,weapon_railgun,50,10,7
lamp,light,50,50,
"""


def sheet(maps, roles, **tables):
    path = maps.write(
        rooms((100, 60), (0, 0, 100, 60)), csv={"nodes": "rows.csv"}, roles=roles, **tables
    )
    (path / "rows.csv").write_text(ROWS)
    return path


def test_rows_take_the_first_role_that_matches_their_kind_or_name(maps):
    roles = {
        "*REDFLAG": {"tags": "Objective", "team": "red"},
        "team_ctf_red*": {"tags": ["base"], "team": "red"},
        "b?": {"tags": ["base"], "team": "blue"},
        "weapon_*": {"value": 2, "respawn": 15},
    }
    space = gamespace.load(sheet(maps, roles))
    nodes = space.nodes
    assert space.teams == ["red", "blue"]
    assert (nodes["flag"].is_objective, nodes["flag"].is_base) == (True, False)
    # A row's own cells win, and a row without a role is a node as ever.
    assert [(nodes[name].value, nodes[name].respawn) for name in ("gun", "rail", "lamp")] == [
        (2, 15),
        (7, 15),
        (0, None),
    ]


def test_nodes_and_variants_have_the_last_word(maps):
    path = sheet(
        maps,
        {"weapon_*": {"value": 2, "tags": ["front"]}},
        nodes={"gun": {"tags": []}, "rail": False},
        variants={"rich": {"roles": {"weapon_*": {"value": 9}}}},
    )
    space = gamespace.load(path)
    assert (space.nodes["gun"].tags, "rail" in space.nodes) == ([], False)
    assert space.case.map.document.variants["rich"].file.nodes["gun"].value == 9


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"wepon*": {}}, 'roles."wepon*" matches nothing; the objects are "r1", "b1", "flag"'),
        ({"wepon*": {}}, '"weapon_shotgun"'),
        ({"gun": {"value": -1}}, "roles.gun.value = -1 must be at least 0"),
        ({"gun": {"vaule": 1}}, 'did you mean "value"?'),
        ({"gun": {"tags": "base"}}, "rows.csv, line 5: nodes.gun is a base without a team"),
        (["gun"], "must be a table"),
    ],
)
def test_a_faulty_role_is_named(maps, roles, message):
    assert message in refusal(sheet(maps, roles))


def test_a_role_that_never_wins_gets_a_note(maps):
    document = gamespace.load(sheet(maps, {"weapon_*": {}, "gun": {"value": 1}})).case.map.document
    assert "roles.gun has no effect" in document.notes[0]


def with_roles(scene, roles):
    scene.save()
    (scene.path.parent / "project.godot").write_text("config_version=5\n")
    path = scene.path.parent / "gamespace.toml"
    path.write_text(f'source.godot = "{scene.path.name}"\n[roles]\n{roles}')
    return path


def level(tmp_path):
    return Scene(tmp_path / "level.tscn").region("Floor", slab(0, 0, 40, 20))


@pytest.mark.parametrize(
    "pattern",
    ["medkit", "Items/*", "Pickup", "pickup.gd", "Area3D", "heal*", "kit.tscn", "res://kit.tscn"],
)
def test_a_scene_node_is_picked_in_many_ways_and_its_parts_are_not(tmp_path, pattern):
    (tmp_path / "pickup.gd").write_text("@tool\nclass_name Pickup\nextends Area3D\n")
    kit = Scene(tmp_path / "kit.tscn", root={"kind": "Node3D"})
    kit.nodes = [
        '[node name="Kit" type="Area3D" groups=["healing"]]\n'
        f"script = {kit.external('res://pickup.gd').text}"
    ]
    kit.node("Glow", "Marker3D").save()
    scene = level(tmp_path).node("Items", "Node3D", position=(10, 0, 0))
    scene.node("Medkit", parent="Items", instance="res://kit.tscn", position=(5, 0, 4))
    nodes = gamespace.load(with_roles(scene, f'"{pattern}" = {{ value = 3 }}')).nodes
    assert {name: (node.at, node.value) for name, node in nodes.items()} == {
        "Medkit": ((15, 0, 4), 3)
    }


@pytest.mark.parametrize(
    "text",
    ["\ufeffclass_name Pickup\r\n", "extends Area3D class_name Pickup", "@tool\nclass_name Pickup"],
)
def test_a_scripts_class_name_is_found_however_its_header_is_written(tmp_path, text):
    (tmp_path / "a.gd").write_bytes(text.encode())
    scene = level(tmp_path)
    scene.node("Medkit", "Area3D", position=(5, 0, 4), script=scene.external("res://a.gd"))
    assert list(gamespace.load(with_roles(scene, "Pickup = { value = 3 }")).nodes) == ["Medkit"]


def spawns(tmp_path, *xs):
    scene = level(tmp_path).node("Spawns", "Node3D")
    for team, x in zip(("Red", "Blue"), xs, strict=True):
        scene.node(team, "Node3D", "Spawns").node(
            "Spawn", "Marker3D", f"Spawns/{team}", position=(x, 0, 10)
        )
    return scene.node("Gold", "Node3D", position=(20, 0, 10))


TEAMS = """
"*/Red/*" = { tags = "base", team = "red" }
"*/Blue/*" = { tags = "base", team = "blue" }
gold = { value = 5 }
"""


@pytest.mark.parametrize("pattern", ["*spawn*", "Spawns/*"])
def test_folders_give_way_and_namesakes_go_by_their_paths(tmp_path, pattern):
    path = with_roles(spawns(tmp_path, 2, 38), f'"{pattern}" = {{ tags = "spawn" }}')
    assert list(gamespace.load(path).nodes) == ["Spawns/Red/Spawn", "Spawns/Blue/Spawn"]


def test_a_role_completes_a_marker(tmp_path):
    scene = level(tmp_path).marker("Gold", (5, 0, 5), value=4.0)
    nodes = gamespace.load(with_roles(scene, "gold = { value = 1, respawn = 9 }")).nodes
    assert [(node.value, node.respawn) for node in nodes.values()] == [(4, 9)]


def test_an_error_names_the_object(tmp_path):
    message = refusal(with_roles(spawns(tmp_path, 2, 90), TEAMS))
    assert '(from the node "Spawns/Blue/Spawn" in level.tscn)' in message


def test_a_typed_place_is_said_to_override_the_level(tmp_path):
    path = with_roles(spawns(tmp_path, 2, 38), f"{TEAMS}[nodes]\nGold.at = [9, 0, 9]")
    [note] = gamespace.load(path).case.map.document.notes
    assert note.startswith("nodes.Gold.at overrides level.tscn")


@pytest.mark.parametrize("entry", ["false", "{ value = 2 }"])
def test_a_change_to_an_object_that_is_gone_is_named(tmp_path, entry):
    message = refusal(with_roles(spawns(tmp_path, 2, 38), f"{TEAMS}[nodes]\nGold2 = {entry}"))
    assert "nodes.Gold2 is not an object that has a role" in message
    assert 'did you mean "Gold"?' in message


def test_suggest_writes_to_the_map_file_and_says_what_that_overrides(tmp_path):
    scene = spawns(tmp_path, 12, 38)
    path = with_roles(scene, TEAMS)
    before = scene.path.read_bytes()
    result = run("suggest", path, "--write", "--only", "resource_access")
    assert "overrides" in result.stderr
    assert gamespace.load(path).check("resource_access").status == "pass"
    assert scene.path.read_bytes() == before


def test_diff_sees_a_spawn_that_was_moved_in_the_scene(tmp_path):
    path = with_roles(spawns(tmp_path, 2, 38), TEAMS)
    assert gamespace.load(path).check("resource_access").status == "pass"
    git(tmp_path, "init")
    commit(tmp_path)
    spawns(tmp_path, 12, 38).save()
    result = run("diff", tmp_path, "--since", "HEAD")
    assert (result.exit_code, "Spawns/Red/Spawn" in result.output) == (1, True)


def test_gltf_nodes_are_placed_by_their_parents_and_the_scale(tmp_path):
    floor = trimesh.Trimesh(
        [(0, 0, 0), (0, 0, 20), (40, 0, 20), (40, 0, 0)], [(0, 1, 2), (0, 2, 3)]
    )
    kit = trimesh.Trimesh([(30, 0, 5), (30, 0, 7), (32, 0, 5)], [(0, 1, 2)])
    files = trimesh.exchange.gltf.export_gltf(
        trimesh.Scene({"floor": floor, "kit": kit}), embed_buffers=True
    )
    tree = json.loads(files["model.gltf"])
    first, half = len(tree["nodes"]), 0.5**0.5
    tree["scenes"][0]["nodes"].append(first)
    tree["nodes"] += [
        # A quarter turn about y takes x to -z.
        {
            "name": "Spawns",
            "translation": [10, 0, 15],
            "rotation": [0, half, 0, half],
            "children": [first + 1, first + 2],
        },
        {"name": "Spawn", "translation": [4, 0, 0]},
        {"name": "Spawn", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1]},
    ]
    (tmp_path / "level.gltf").write_text(json.dumps(tree))
    (tmp_path / "gamespace.toml").write_text(
        'source = { navmesh = "level.gltf", scale = 2, ignore = "kit" }\n'
        'roles = { "spawn*" = { tags = "spawn" }, kit = { value = 1 } }'
    )
    nodes = gamespace.load(tmp_path).nodes
    assert {name: node.at for name, node in nodes.items()} == {
        "kit": (62, 0, 12),  # its origin is the world's, so its centre stands for it
        "Spawns/Spawn": pytest.approx((20, 0, 22)),
        "Spawns/Spawn#2": pytest.approx((26, 0, 30)),
    }


def test_a_node_that_the_map_file_changes_keeps_its_place_in_the_order(tmp_path):
    things = (tiled.element("object", name=name, x=x, y=5) for name, x in (("a", 5), ("b", 35)))
    roles = {name: {"team": name, "tags": ["base"]} for name in "ab"}
    level = tiled.tmx(tiled.objects("things", *things))
    tiled.write(tmp_path, level, roles=roles, nodes={"b": {"at": [30, 5]}})
    assert gamespace.load(tmp_path).teams == ["a", "b"]
