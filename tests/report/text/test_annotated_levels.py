"""An annotation points at the line that the designer would edit, in whichever file that is."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support.commands import run
from tests.support.maps import base
from tests.support.tiled import element, layer, objects, tileset, tmx, write

# In a room of 40 by 30, the gold is far nearer to red.
BASES = {"west": base("blue", 2, 15), "east": base("red", 38, 15)}
ROLES = {"gold": {"value": 1}}
GROUND = layer("Ground", [[1] * 4] * 3)


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def checked(kind):
    return run("check", ".", "--only", "resource_access", "--format", kind).stdout


def annotated():
    """The file of the one error, and the text of its line."""
    ((file, line),) = re.findall(r"::error file=(.*?),line=(\d+)", checked("github"))
    return file, Path(file).read_text().splitlines()[int(line) - 1].strip()


def tiled_map(x=35):
    shape = element("tile", objects("", element("object", id=1, width=5, height=5)), id=1)
    gold = element("object", id=1, name="gold", x=x, y=15)
    return tmx(tileset(shape), GROUND, objects("Things", "\n", gold))


@pytest.mark.parametrize("x", [35, 500], ids=["a cause", "an error"])
def test_an_object_of_a_tiled_map(tmp_path, x):
    write(tmp_path, tiled_map(x), nodes=BASES, roles=ROLES)
    assert annotated() == ("level.tmx", f'<object id="1" name="gold" x="{x}" y="15"></object>')
    case = ElementTree.fromstring(checked("junit"))[0][0]
    assert (case.get("classname"), case.get("file")) == ("gamespace.toml", "level.tmx")


def test_an_object_of_a_tiled_map_in_json(tmp_path):
    gold = {"id": 1, "name": "gold", "x": 35, "y": 15}
    things = json.dumps({"id": 1, "name": "Things", "type": "objectgroup", "objects": [gold]})
    size = '"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10'
    text = f'{{"orientation": "orthogonal", {size}, "layers": [{things}]}}'.replace("[", "[\n")
    write(tmp_path, text, "level.tmj", nodes=BASES, roles=ROLES)
    assert annotated() == ("level.tmj", json.dumps(gold) + "]}]}")


def test_an_entity_of_an_ldtk_level_that_has_its_own_file(tmp_path):
    things = {"__identifier": "Things", "__type": "Entities", "__cWid": 4, "__cHei": 3}
    things |= {"__gridSize": 10}
    things["entityInstances"] = [{"__identifier": "gold", "iid": "a-1", "px": [35, 15]}]
    level = {"pxWid": 40, "pxHei": 30, "layerInstances": [things]}
    (tmp_path / "a.ldtkl").write_text(json.dumps(level, indent=1))
    project = {"defs": {}, "levels": [{"identifier": "A", "externalRelPath": "a.ldtkl"}]}
    write(tmp_path, json.dumps(project), "world.ldtk", nodes=BASES, roles=ROLES)
    assert annotated() == ("a.ldtkl", '"iid": "a-1",')


SCENE = """[gd_scene format=3]
[sub_resource type="NavigationPolygon" id="1"]
vertices = PackedVector2Array(0, 0, 40, 0, 40, 30, 0, 30)
polygons = Array[PackedInt32Array]([PackedInt32Array(0, 1, 2, 3)])
[node name="Level" type="NavigationRegion2D"]
navigation_polygon = SubResource("1")
[node name="gold" type="Node2D" parent="."]
[node name="Loot" type="Node2D" parent="."]
[node name="gold" type="Marker2D" parent="Loot"]
position = Vector2(35, 15)
"""


def test_a_node_of_a_godot_scene(tmp_path):
    (tmp_path / "project.godot").touch()
    (tmp_path / "level.tscn").write_text(SCENE)
    write(tmp_path, "", nodes=BASES, roles={"Loot/gold": {"value": 1}})
    path = tmp_path / "gamespace.toml"
    path.write_text(path.read_text().replace("tiled", "godot").replace(".tmx", ".tscn"))
    assert annotated() == ("level.tscn", '[node name="gold" type="Marker2D" parent="Loot"]')


@pytest.mark.parametrize("row", ["gold,35,15,1", "gold,35,15,much"])
def test_a_row_of_a_csv_file(tmp_path, row):
    (tmp_path / "nodes.csv").write_text(f"name,x,y,value\nwell,20,5,\n{row}\n")
    write(tmp_path, tmx(tileset(), GROUND), nodes=BASES, csv={"nodes": "nodes.csv"})
    assert annotated() == ("nodes.csv", row)


def test_a_tile_has_only_its_role(tmp_path):
    gold = layer("gold", [[0] * 4, [0, 0, 0, 1], [0] * 4])
    write(tmp_path, tmx(tileset(), GROUND, gold), nodes=BASES)
    with (tmp_path / "gamespace.toml").open("a") as file:
        file.write('[roles]\n"Go*" = { value = 1 }\n')
    assert annotated() == ("gamespace.toml", '"Go*" = { value = 1 }')


def test_an_object_that_a_variant_moves_is_at_that_variants_line(tmp_path):
    variants = {"late": {"nodes": {"gold": {"at": [35, 15]}}}}
    write(tmp_path, tiled_map(20), nodes=BASES, roles=ROLES, variants=variants)
    file, line = annotated()
    assert (file, line.split()[0]) == ("gamespace.toml", "variants")
