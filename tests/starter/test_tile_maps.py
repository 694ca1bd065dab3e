"""`init` finds a tile map's walls however its designer has marked them."""

import re

import numpy as np
import pytest

import gamespace
from tests.support.commands import run
from tests.support.tiled import element, layer, objects, tileset, tmx, write

GROUND, POST = [[1] * 4] * 3, [[0, 0, 0, 0], [0, 2, 0, 0], [0, 0, 0, 0]]


def having(name, value, **more):
    return element("properties", element("property", name=name, value=value, **more))


def floor_after_init(folder, *children):
    (folder / "level.tmx").write_text(tmx(*children))
    assert run("init", folder / "level.tmx").exit_code == 0
    return gamespace.load(folder).case.map.mesh.areas.sum()


@pytest.mark.parametrize(
    ("mark", "is_wall"),
    [
        (having("collides", "true"), True),
        (having("walkable", "false", type="bool"), True),
        (having("type", "stone wall"), True),
        (element("image", source="..\\art\\brickWall.png", width=10, height=10), True),
        (having("collides", "false"), False),
        (having("collides", "false", type="bool"), False),
        (having("solid", "0", type="int"), False),
        (having("walkable", "true", type="bool"), False),
        (element("image", source="walls/grass.png", width=10, height=10), False),
    ],
)
def test_a_tiles_properties_or_picture(tmp_path, mark, is_wall):
    tiles = tileset(element("tile", mark, id=1))
    assert floor_after_init(tmp_path, tiles, layer("Tiles", POST)) == 1200 - 100 * is_wall


@pytest.mark.parametrize(
    ("name", "is_wall"),
    [("OuterWalls", True), ("buildings 2", True), ("wall shadows", False), ("Wallpaper", False)],
)
def test_a_layers_name(tmp_path, name, is_wall):
    layers = layer("Ground", GROUND), layer(name, POST)
    assert floor_after_init(tmp_path, tileset(name="house"), *layers) == 1200 - 100 * is_wall


def test_a_tilesets_own_properties_and_a_lost_tileset_that_is_not_used(tmp_path):
    rocks = tileset(having("blocked", "true", type="bool"), firstgid=2, name="rocks")
    lost = element("tileset", firstgid=50, source="../gone.tsx")
    layers = layer("Ground", GROUND), layer("Things", POST)
    assert floor_after_init(tmp_path, tileset(), rocks, lost, *layers) == 1100


def test_kinds_of_tile_are_offered_with_their_counts(tmp_path):
    cells = [[1, 1, 1, 1], [1, 2, 2, 1], [1, 1, 1, 1]]
    floor_after_init(tmp_path, tileset(), layer("Tile Layer 1", cells))
    assert '# "set#1" = "wall"  # 2 in the level' in (tmp_path / "gamespace.toml").read_text()


def test_spawns_and_pickups_are_not_offered_as_walls(tmp_path):
    kinds = "PlayerStart", "Flag", "HealthPack", "Crate"
    things = [element("object", type=kind, x=5, y=5, width=4, height=4) for kind in kinds]
    layers = layer("Tiles", GROUND), layer("spawners", POST), objects("Entities", *things)
    floor_after_init(tmp_path, tileset(element("tile", id=1, type="pad")), *layers)
    text = (tmp_path / "gamespace.toml").read_text()
    assert re.findall(r'# "(.*)" = "wall"', text) == ["Tiles", "Crate"]


HOLED = [[1] * 4, [1, 0, 0, 1], [1] * 4]


@pytest.mark.parametrize(("upper", "area"), [([], 1000), ([layer("Planks", POST)], 1200)])
def test_a_hole_in_the_ground_is_no_floor_unless_tiles_may_bridge_it(tmp_path, upper, area):
    assert floor_after_init(tmp_path, tileset(), layer("Ground", HOLED), *upper) == area


def test_a_kind_of_tile_called_floor_is_floor_in_a_layer_of_collision(tmp_path):
    tiles = tileset(element("tile", id=0, type="floor"))
    assert floor_after_init(tmp_path, tiles, layer("Collisions", np.maximum(GROUND, POST))) == 1100


KINDS = tileset(element("tile", id=0, type="stone"), element("tile", id=1, type="grass"))
MIXED = layer("Collisions", [[1, 0, 0, 0], [0, 2, 0, 0], [0] * 4])


def test_init_names_the_kinds_in_a_layer_of_walls_and_offers_no_wall_twice(tmp_path):
    (tmp_path / "level.tmx").write_text(tmx(KINDS, MIXED))
    said = " ".join(run("init", tmp_path / "level.tmx").stdout.split())
    assert 'That takes in "stone" and "grass"' in said
    assert "in the level" not in (tmp_path / "gamespace.toml").read_text()


@pytest.mark.parametrize(("at", "words"), [([35, 25], "source.ignore"), ([2, 2], "inside a wall")])
def test_an_error_says_why_empty_cells_are_wall(tmp_path, at, words):
    source = {"names": {"Collisions": "wall", "grass": "floor"}}
    with pytest.raises(gamespace.MapError, match=words):
        gamespace.load(write(tmp_path, tmx(KINDS, MIXED), source=source, nodes={"a": {"at": at}}))
