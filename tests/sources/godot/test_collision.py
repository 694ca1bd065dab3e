"""Floors from an export's collision. The exports are written here, so no engine is needed."""

import hashlib
import json
import re
import zlib
from base64 import b64encode

import numpy as np
import pytest
from pytest import approx

import gamespace
from gamespace.sources.godot.export import format_2
from tests.support.maps import ROOT, moved
from tests.support.scenes import Raw, Scene, patch, refusal


def packed(values):
    return b64encode(zlib.compress(np.array(values, "<f4").tobytes())).decode()


def body(path, kind, points, solid=True, **details):
    size = len(points[0])
    placing = {"dimensions": size, "at": packed(np.eye(size + 1, size))}
    entry = {"path": path, "names": [], "layers": 1, "solid": solid} | placing
    return entry, {"kind": kind, "numbers": packed(points), **details}


def box(path, low, high, solid=True):
    corners = np.array(np.meshgrid(*zip(low, high, strict=True))).reshape(3, -1).T
    return body(path, "hull", corners, solid)


def exported(scene, *bodies, more="", **changes):
    digest = hashlib.sha256(scene.save().read_bytes().replace(b"\r\n", b"\n")).hexdigest()
    export = {"format": 2, "from_game": False, "files": [["res://a.tscn", digest]]}
    export |= {"unread": [], "regions": [], "links": [], "shapes": [shape for _, shape in bodies]}
    export["bodies"] = [entry | {"shape": at} for at, (entry, _) in enumerate(bodies)]
    scene.path.with_name("a.tscn.gamespace.json").write_text(json.dumps(export | changes))
    scene.path.with_name("gamespace.toml").write_text(f'source.godot = "a.tscn"\n{more}')
    return scene.path.parent


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path / "a.tscn")


@pytest.fixture
def flat(tmp_path):
    return Scene(tmp_path / "a.tscn", 2)


FLOOR = box("Floor", (0, -1, 0), (20, 0, 6))
BEAM = box("Beam", (9, 1.5, 0), (11, 2.5, 6))


def test_the_agent_is_a_person_unless_the_settings_say_otherwise(scene):
    space = gamespace.load(exported(scene, FLOOR, BEAM))
    assert space.distance([2, 0, 3], [18, 0, 3]) == np.inf
    space = gamespace.load(exported(scene.settings(agent_height=1.2, speed=4), FLOOR, BEAM))
    assert space.distance([2, 0, 3], [18, 0, 3]) == approx(16)
    assert space.case.profile.movement.radius == 0.4


def test_a_profile_needs_its_size(scene):
    message = refusal(exported(scene, FLOOR, more="movement.run.speed = 5"))
    assert "movement.run.radius is missing; baking the floor needs" in message


@pytest.mark.parametrize(("top", "walk"), [(0.2, np.inf), (0, 16), (-0.5, 16)])
def test_an_area_counts_where_the_agent_touches_it(scene, top, walk):
    lava = box("Lava", (9, -9, -900), (11, top, 900), solid=False)
    more = 'source.names.lava = "lava"\nsurfaces.lava.walkable = false'
    space = gamespace.load(exported(scene, FLOOR, lava, more=more))
    assert space.distance([2, 0, 3], [18, 0, 3]) == approx(walk)


@pytest.mark.parametrize("is_deadly", [False, True])
def test_a_gap_is_jumped_unless_a_deadly_area_hangs_in_it(scene, is_deadly):
    far = box("Far", (21, -1, 0), (30, 0, 6))
    laser = box("Laser", (20.4, -9, -9), (20.6, 9, 15), solid=False)
    more = "movement.run = { radius = 0.4, height = 1.8, jump = { height = 1, distance = 3 } }\n"
    more += 'source.names.laser = "laser"\nsurfaces.laser.deadly = true' * is_deadly
    space = gamespace.load(exported(scene, FLOOR, far, laser, more=more))
    assert space.distance([2, 0, 3], [28, 0, 3]) == approx(np.inf if is_deadly else 26, rel=0.05)


def test_the_manuals_example_has_its_gate(scene):
    page = (ROOT / "docs" / "godot-scenes.md").read_text("utf-8")
    [example] = re.findall(r"```toml\n([^`]*collision[^`]*)```", page)
    door, lava = box("BlueDoor", (10, 0, 0), (10.2, 3, 6)), box("Lava1", (30, -1, 0), (35, 0, 6))
    props = [box(name, (5, 0, 0), (6, 3, 6)) for name in ("Props/Crate", "AnimatableBody3D")]
    folder = exported(
        scene.base("blue", (2, 0, 3)).base("red", (18, 0, 3)), FLOOR, door, lava, *props
    )
    (folder / "gamespace.toml").write_text(example.replace("arena.tscn", "a.tscn"))
    space = gamespace.load(folder)
    walks = [space.distance("blue", "red", team=team) for team in ("blue", "red")]
    assert walks == approx([16, np.inf])


def test_a_height_map_has_holes_and_a_navigation_link_crosses_them(scene):
    heights = np.zeros((5, 21))
    heights[:, 10] = np.nan
    entry = body("Hills", "heights", [(0, 0, 0)])[0]
    hills = entry, {"kind": "heights", "numbers": packed(heights), "width": 21}
    assert gamespace.load(exported(scene, hills)).distance([-8, 0, 0], [8, 0, 0]) == np.inf
    links = [{"name": "Rope", "start": [-2, 0, 0], "end": [2, 0, 0], "travel_cost": 2}]
    space = gamespace.load(exported(scene, hills, links=links))
    assert space.distance([-8, 0, 0], [8, 0, 0]) == approx(6 + 2 * 4 + 6)


def test_an_endless_floor_reaches_every_node(scene):
    ground = body("Ground", "boundary", [(0, 0, 0), (0, 1, 0)])
    folder = exported(scene.marker("a", (-9, 0, 0)).marker("b", (9, 0, 0)), ground)
    assert gamespace.load(folder).distance("a", "b") == approx(18)


def test_a_2d_wall_in_the_open_is_walked_round_at_the_agents_radius(flat):
    wall = body("Wall", "segments", [(0, -40), (0, 40)])
    flat.marker("a", (-30, 0)).marker("b", (30, 0))
    assert gamespace.load(exported(flat, wall)).distance("a", "b") == approx(100, abs=0.1)
    space = gamespace.load(exported(flat, wall, more="movement.walk.radius = 5"))
    turn = np.arctan2(40, 30) + np.arcsin(5 / 50)
    assert space.distance("a", "b") == approx(2 * (np.sqrt(50**2 - 25) + 5 * turn), rel=0.002)
    assert not space.visible("a", "b")


def test_open_ground_follows_a_node_that_an_edit_moves_beyond_it(flat):
    flat.marker("a", (-30, 0)).marker("b", (30, 0))
    space = gamespace.load(exported(flat, body("Wall", "segments", [(0, -40), (0, 40)])))
    assert moved(space, "b", [300, 40]).distance("a", "b") == approx(50 + 300, abs=0.1)


def test_a_2d_area_makes_no_hole_in_a_wall(flat):
    room = body("Room", "segments", np.repeat(patch(0, 0, 90, 30), 2, 0)[[*range(1, 8), 0]])
    wall = body("Wall", "polygon", patch(40, 0, 50, 30))
    pond = body("Pond", "polygon", patch(20, 0, 70, 30), solid=False)
    more = 'source.names.pond = "water"\nsurfaces.water.speed = 0.5'
    space = gamespace.load(exported(flat, room, wall, pond, more=more))
    assert space.distance([10, 15], [30, 15]) == approx(10 + 2 * 10)
    assert space.distance([10, 15], [80, 15]) == np.inf


def test_a_script_that_builds_bodies_is_noted(scene):
    scene.path.with_name("maker.gd").write_text("func _ready():\n\tadd_child(StaticBody3D.new())")
    scene.node("Maker", "Node", script=scene.external("maker.gd"))
    [note] = gamespace.load(exported(scene, FLOOR)).notes
    assert note.startswith('collision may be left out: "Maker" has a script that makes collision')
    assert gamespace.load(exported(scene, FLOOR, from_game=True)).notes == []


def test_metadata_makes_a_node_of_the_games_own_and_its_properties_stay_the_games(scene):
    fields = Raw('{\n"team": "blue",\n"tags": PackedStringArray("base")\n}')
    scene.node("Start", "Area3D", position=(2, 0, 3), value=9, **{"metadata/gamespace": fields})
    start = gamespace.load(exported(scene, FLOOR)).nodes["Start"]
    assert (start.team, start.is_base, start.value, start.at) == ("blue", True, 0, (2, 0, 3))


@pytest.mark.parametrize(
    ("entry", "shape", "words"),
    [
        ({"at": "not base 64"}, {}, "cannot be used"),
        ({"at": packed([1, 2])}, {}, "numbers are missing"),
        ({"at": packed([np.inf] * 12)}, {}, "not finite"),
        ({}, {"numbers": "AAAA"}, "corrupt"),
        ({}, {"numbers": FLOOR[1]["numbers"][:-8]}, "numbers are missing"),
        ({}, {"kind": "polygon"}, '"Floor" has a shape that makes no sense'),
        ({}, {"kind": "triangles"}, '"Floor" has a shape that makes no sense'),
        ({}, {"numbers": packed(np.zeros(3000))}, "past the limit of 1,000 numbers"),
    ],
)
def test_a_faulty_export_is_refused(scene, monkeypatch, entry, shape, words):
    monkeypatch.setattr(format_2, "MOST_NUMBERS", 1000)
    assert words in refusal(exported(scene, (FLOOR[0] | entry, FLOOR[1] | shape)))


def test_a_small_body_that_is_a_node_is_walked_through(scene):
    scene.node("Chest", "Node3D", position=(10, 0, 3)).node("Body", "StaticBody3D", "Chest")
    chest = box("Chest/Body", (9.3, 0, 2.3), (10.7, 0.8, 3.7))
    space = gamespace.load(exported(scene, FLOOR, chest, more="roles.Chest.value = 1"))
    assert space.distance([2, 0, 3], "Chest") == approx(8, abs=0.01)
