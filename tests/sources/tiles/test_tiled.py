"""Tiled maps: encodings, surfaces, objects and bad files. Cells are 10 pixels wide."""

import json
import shutil

import numpy as np
import pytest
import shapely
from shapely import box

import gamespace
from gamespace.sources.tiles.grid import Grid
from tests.support import tiled
from tests.support.commands import run
from tests.support.history import commit, git
from tests.support.maps import ROOT, base
from tests.support.scenes import refusal
from tests.support.tiled import element, layer, objects, polygon, surfaces, tileset, tmx, write

GIDS = [[0, 1, 0, 0], [0, 1 | tiled.FLIP_X, 2, 0], [0, 0, 0, 0]]
WALL = box(10, 0, 20, 20) | box(20, 10, 30, 20)
WALLS = {"names": {"WALL*": "wall"}}
WATER = {"water": {"walkable": False}, "mud": {"speed": 0.5}}


def with_data(data, **attributes):
    return tmx(tileset(), element("layer", data, name="walls", width=4, height=3), **attributes)


def as_json(*layers, **keys):
    sizes = {"width": 4, "height": 3, "tilewidth": 10, "tileheight": 10}
    tilesets = [{"firstgid": 1, "name": "set", "tilewidth": 10, "tileheight": 10}]
    return json.dumps(
        {"orientation": "orthogonal", "tilesets": tilesets, "layers": layers} | sizes | keys
    )


def json_layer(**keys):
    return {"type": "tilelayer", "name": "walls", "width": 4, "height": 3} | keys


ENCODINGS = {
    "csv.tmx": with_data(element("data", tiled.csv(GIDS), encoding="csv")),
    "xml.TMX": with_data(element("data", *(element("tile", gid=gid) for gid in np.ravel(GIDS)))),
    "bom.tmx": "\ufeff" + tmx(tileset(), layer("walls", GIDS, visible=0)).replace("\n", "\r\n"),
    "list.tmj": as_json(json_layer(data=np.ravel(GIDS).tolist())),
}
for how in tiled.PACKERS:
    keys = {"encoding": "base64", "compression": how}
    ENCODINGS[f"64{how}.tmx"] = with_data(
        element("data", f"\n {tiled.packed(GIDS, how)}\n", **keys)
    )
    ENCODINGS[f"64{how}.json"] = as_json(json_layer(data=tiled.packed(GIDS, how), **keys))


@pytest.mark.parametrize("file", ENCODINGS)
def test_every_encoding_gives_the_same_walls(tmp_path, file):
    shapes = surfaces(write(tmp_path, ENCODINGS[file], file, WALLS))
    assert shapes["wall"].equals(WALL)
    assert shapes["floor"].equals(box(0, 0, 40, 30) - WALL)


def test_an_infinite_map_spans_its_tiles(tmp_path):
    chunks = [{"x": x, "y": -2, "width": 2, "height": 2, "data": [1, 0, 0, 1]} for x in (-4, 2)]
    text = as_json(json_layer(chunks=chunks), json_layer(name="empty", chunks=[]), infinite=True)
    shapes = surfaces(write(tmp_path, text, "level.tmj", WALLS))
    assert (shapes["wall"] | shapes["floor"]).equals(box(-40, -20, 40, 0))
    assert shapes["wall"].area == 400


@pytest.mark.parametrize(
    "grid",
    [
        Grid.orthogonal(3, 5),
        Grid.isometric(7, 3, 4),
        Grid.staggered(8, 6, 0, along_x=True, even=False),
        Grid.staggered(9, 11, 3, along_x=False, even=True),
        Grid.staggered(8, 6, 6, along_x=False, even=False),
    ],
)
def test_traced_cells_equal_their_union(grid):
    rng = np.random.default_rng(0)
    for _ in range(10):
        cells = rng.integers(-5, 5, size=(rng.integers(1, 150), 2))
        union = shapely.union_all(shapely.polygons(grid.corners(cells)[:, None] + grid.outline))
        assert grid.area(cells).is_valid
        assert grid.area(cells).equals(union)


def collision(*shapes, **attributes):
    return element("tile", element("objectgroup", *shapes), **attributes)


KINDS = tileset(
    element("tile", id=1, type="water"),
    collision(element("object", width=10, height=4), id=2, type="fence"),
    collision(element("object", width=5, height=10, type="hitbox"), id=3),
    element(
        "tile",
        element("properties", element("property", name="solid", type="bool", value="true")),
        id=4,
    ),
)
GROUND = layer("ground", [[1, 2, 3, 4], [5, 1, 1, 0], [0, 0, 0, 0]])


@pytest.mark.parametrize(
    ("source", "areas"),
    [
        ({}, {"floor": 1010, "wall": 190}),  # one tile is "solid"
        ({"names": {}}, {"floor": 1110, "wall": 90}),
        ({"names": {}, "ignore": "hitbox"}, {"floor": 1160, "wall": 40}),
        ({"ignore": "ground"}, {"floor": 1200}),
        ({"names": {"solid": "wall", "set#0": "mud"}}, {"floor": 710, "wall": 190, "mud": 300}),
        ({"names": {"fence": "water"}}, {"floor": 1110, "wall": 50, "water": 40}),
        ({"names": {"hitbox": "mud"}}, {"floor": 1110, "wall": 40, "mud": 50}),
        # A class beats its layer, and walkable ground leaves collision standing.
        (
            {"names": {"water": "water", "ground": "mud"}},
            {"floor": 500, "wall": 90, "water": 100, "mud": 510},
        ),
        # Once the lowest layer is floor, nothing else is.
        ({"names": {"ground": "floor"}}, {"floor": 610, "wall": 590}),
        ({"names": {}, "scale": [1, 2]}, {"floor": 2220, "wall": 180}),
    ],
)
def test_what_names_paint(tmp_path, source, areas):
    shapes = surfaces(write(tmp_path, tmx(KINDS, GROUND), source=source, surfaces=WATER))
    assert {name: shape.area for name, shape in shapes.items() if shape.area} == areas


def test_a_level_of_several_tiles_with_no_known_wall_is_not_silently_all_floor(tmp_path):
    text = tmx(tileset(), layer("Tile Layer 1", GIDS))
    [note] = gamespace.load(write(tmp_path, text)).notes
    assert note.startswith("nothing in the level says that it is a wall")
    assert gamespace.load(write(tmp_path, text, source={"names": {}})).notes == []


def test_a_bridge_lies_over_water(tmp_path):
    river, bridge = (
        [[0, 1, 0, 0]] * 3,
        objects("bridge", element("object", y=10, width=30, height=10)),
    )
    names = {"bridge": "floor", "river": "water"}
    text = tmx(tileset(), layer("river", river), bridge)
    space = gamespace.load(write(tmp_path, text, source={"names": names}, surfaces=WATER))
    assert space.distance((5, 5), (25, 5)) == pytest.approx(10 + 2 * 50**0.5)


def test_what_cannot_be_painted_is_named(tmp_path):
    walls = objects(
        "walls", element("object", element("point")), polygon([(20, 0), (20, 20)], "polyline")
    )
    text = tmx(
        tileset(), walls, element("imagelayer", name="sketch"), layer("ground", [[1] * 4] * 3)
    )
    space = gamespace.load(write(tmp_path, text, source=WALLS))
    assert space.distance((10, 5), (30, 5)) > 36  # round the line
    point, picture = space.case.map.level.notes
    assert 'matches a point in "walls"' in point
    assert 'the image layer "sketch" is not read' in picture
    covered = write(tmp_path, text, source={"names": {"walls": "wall", "ground": "floor"}})
    assert 'covers most walls of "walls"' in gamespace.load(covered).case.map.level.notes[-1]


def test_a_layer_that_says_it_is_wall_needs_no_names(tmp_path):
    def walls(*layers, **source):
        return surfaces(write(tmp_path, tmx(tileset(), *layers), source=source)).get("wall")

    painted, solid = layer("Walls", [[1, 0, 0, 0], [0] * 4, [0] * 4]), layer("collisions", GIDS)
    assert walls(painted).equals(box(0, 0, 10, 10))
    assert walls(painted, solid).equals(WALL)
    assert not walls(painted, solid, names={})


def places(folder):
    return {name: node.at for name, node in gamespace.load(folder).nodes.items()}


def test_namesakes_keep_their_names_when_one_is_moved_or_added(tmp_path):
    def named(*spots):
        things = (element("object", id=id, type="spawn", x=x, y=5) for id, x in spots)
        return places(write(tmp_path, tmx(objects("game", *things)), roles={"game/*": {}}))

    assert named((3, 10)) == {"spawn": (10, 5)}
    assert named((8, 2), (3, 30), (9, 7)) == {
        "spawn": (30, 5),
        "spawn#8": (2, 5),
        "spawn#9": (7, 5),
    }


def test_namesakes_of_different_teams_are_named_by_their_teams(tmp_path):
    def things(*pairs):
        return (element("object", id=id, name=name, x=id, y=5) for id, name in pairs)

    west = objects("west", *things((1, "Flag"), (2, "Spawn"), (3, "Spawn"), (4, "Tower")))
    east = objects("east", *things((6, "Flag"), (7, "Spawn")))
    middle = objects("middle", *things((9, "Flag")))
    roles = {"west/*": {"team": "blue"}, "east/*": {"team": "red"}, "middle/*": {}}
    found = places(write(tmp_path, tmx(west, east, middle), roles=roles))
    assert {name: x for name, (x, _) in found.items()} == {
        "blue_Flag": 1,
        "blue_Spawn": 2,
        "blue_Spawn#3": 3,
        "Tower": 4,
        "red_Flag": 6,
        "red_Spawn": 7,
        "Flag": 9,
    }


def test_init_asks_for_bases_only_if_the_level_has_no_spawns(tmp_path):
    for name, asks in ("spawn", False), ("crate", True):
        things = (element("object", id=x, type=name, x=x, y=5) for x in (5, 35))
        (tmp_path / f"{name}.tmx").write_text(tmx(objects("game", *things)))
        run("init", tmp_path / f"{name}.tmx", "-o", tmp_path / f"{name}.toml")
        assert ("Checks need a base" in (tmp_path / f"{name}.toml").read_text()) == asks


def test_each_tile_is_an_object(tmp_path):
    text = tmx(KINDS, layer("starts", [[1, 0, 0, 0], [0, 0, 2, 0], [0, 0, 0, 1]], offsetx=1))
    assert places(write(tmp_path, text, source={"scale": 2}, roles={"starts": {}})) == {
        "starts_0_0": (12, 10),
        "starts_3_2": (72, 50),
        "water": (52, 30),
    }


def hexagons(axis, size):
    return {"orientation": "hexagonal", "staggeraxis": axis, "hexsidelength": 8, "size": size}


@pytest.mark.parametrize(
    ("settings", "steps", "length"),
    [
        # The two diagonals of a diamond, or the steps to two neighbours of a hexagon.
        ({"orientation": "isometric", "size": (32, 16)}, [(32, 0), (0, 16)], 32),
        ({"orientation": "staggered", "size": (30, 10)}, [(30, 0), (0, 10)], 30),
        (hexagons("y", (20, 16)), [(20, 0), (10, 12)], 20),
        (hexagons("x", (16, 10)), [(0, 10), (12, 5)], 12 / np.cos(np.pi / 6)),
    ],
)
def test_a_slanted_map_is_measured_on_the_ground_unless_it_has_two_scales(
    tmp_path, settings, steps, length
):
    text = tmx(tileset(), layer("ground", np.ones((12, 12), int)), cells=(12, 12), **settings)
    start = np.array([120, 40])
    for scale, lengths in (1, [length] * 2), ([1, 1], np.hypot(*np.transpose(steps))):
        space = gamespace.load(write(tmp_path, text, source={"scale": scale}))
        assert [space.distance(start, start + step) for step in steps] == pytest.approx(lengths)


def test_on_an_isometric_map_typed_points_and_areas_are_the_screens_pixels(tmp_path):
    gold = objects("things", element("object", element("point"), name="gold", x=160, y=160))
    text = tmx(gold, cells=(20, 20), size=(32, 16), orientation="isometric")
    nodes = {"north": base("blue", 320, 32), "west": base("red", 64, 160)}
    mud = {"polygon": [[300, 40], [340, 40], [340, 50], [300, 50]], "surface": "mud"}
    space = gamespace.load(write(tmp_path, text, nodes=nodes, roles={"gold": {"value": 1}}))
    assert space.nodes["gold"].at == (320, 160)
    assert space.check("expansion_distance").values == pytest.approx({"blue": 256, "red": 256})
    assert space.route("north", "gold").points[-1] == pytest.approx((320, 160))
    shapes = surfaces(write(tmp_path, text, areas=[mud], surfaces=WATER))
    assert shapes["mud"].bounds == (300, 40, 340, 50)


def test_a_role_that_matches_a_whole_floor_is_refused(tmp_path):
    text = tmx(tileset(), layer("ground", np.ones((80, 80), int)), cells=(80, 80))
    assert "roles.ground matches 6,400 objects" in refusal(
        write(tmp_path, text, roles={"ground": {}})
    )


def templated(folder, fence_height=4):
    """A JSON map whose objects come from an XML template, with a tileset that only that uses."""
    (folder / "parts").mkdir(exist_ok=True)
    shape = element("object", width=10, height=fence_height)
    (folder / "parts/a&b.tsx").write_text(tileset(collision(shape, id=2, type="post")))
    team = element("properties", element("property", name="team", value="blue"))
    post = element("object", team, name="post", gid=3, width=10, height=10)
    used = element("tileset", firstgid=1, source="a&amp;b.tsx")
    (folder / "parts/post.tx").write_text(element("template", used, post))
    red = {"name": "far", "width": 5, "properties": [{"name": "team", "value": "red"}]}
    things = [
        {"id": 1, "template": "parts/post.tx", "x": 0, "y": 20},
        {"id": 2, "template": "parts/post.tx", "x": 30, "y": 20} | red,
    ]
    roles = {f"post team={team}": {"tags": ["base"], "team": team} for team in ("blue", "red")}
    text = as_json({"type": "objectgroup", "name": "game", "objects": things})
    return write(folder, text, "level.tmj", roles=roles)


def test_an_instance_overrules_its_template(tmp_path):
    nodes = gamespace.load(templated(tmp_path)).nodes
    assert [(name, node.at, node.team) for name, node in nodes.items()] == [
        ("post", (5, 15), "blue"),
        ("far", (32.5, 15), "red"),
    ]
    assert surfaces(tmp_path)["wall"].equals(box(0, 10, 10, 14) | box(30, 10, 35, 14))


def test_diff_and_reloading_see_a_change_in_a_templates_tileset(tmp_path):
    first = gamespace.load(templated(tmp_path))
    git(tmp_path, "init")
    commit(tmp_path)
    assert gamespace.load(templated(tmp_path, 2), first).case.map.level.shapes["wall"].area == 30
    result = run("diff", tmp_path, "--since", "HEAD")
    assert (result.exit_code, "counts as new" in result.output) == (0, False)
    assert "floor" in result.output.lower()


LAUGHS = '<!DOCTYPE map [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>' + tmx(objects("&b;"))
BOMB = np.zeros(2_000_000, int)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LAUGHS, 'declares the XML entity "a"'),
        (tmx()[:-5], "is broken or cut off"),
        (tileset(), "is no Tiled map: it holds a <tileset>"),
        (tmx(orientation="oblique"), "cannot be read at orientation = 'oblique'"),
        (tmx(size=(0, 8)), "tilewidth"),
        (tmx(objects("a", element("object", x="nan"))), "cannot be read at x"),
        (
            tmx(element("tileset", firstgid=1, source="gone.tsx"), layer("Walls", GIDS)),
            "needs the tileset gone.tsx, which does not exist",
        ),
        (tmx(objects("a", element("object", template="gone.tx"))), "needs the template gone.tx"),
        (tmx(layer("walls", GIDS)), "uses the tile 1, which is in none of its tilesets"),
        (
            with_data(element("data", "1,2", encoding="csv")),
            '"walls" whose data is not 4 by 3 tiles',
        ),
        (
            with_data(element("data", "", encoding="base64", compression="lzma")),
            "compression = 'lzma'",
        ),
        *(
            (
                with_data(
                    element("data", tiled.packed(BOMB, how), encoding="base64", compression=how)
                ),
                "is not 4 by 3",
            )
            for how in ("zlib", "gzip", "zstd")
        ),
        (tmx(element("layer", name="a", width=9999, height=9999)), "more than 4,194,304 cells"),
        (tmx(cells=(9999, 9999), orientation="hexagonal"), "more than 4,194,304 cells"),
        (tmx("<group>" * 500 + "</group>" * 500), "nests more than 100 deep"),
        (
            tmx(tileset(), layer("Ground", GIDS)),
            'nothing is named "WALL*"; the layers, classes and values are "Ground"',
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_map_is_refused_by_name(tmp_path, text, message):
    assert message in refusal(write(tmp_path, text, source=WALLS))


def test_a_shape_that_is_repeated_too_often_is_refused(tmp_path):
    turns = np.exp(2j * np.pi * np.arange(400) / 400)
    disc = tileset(collision(polygon(np.c_[turns.real, turns.imag] + 5), id=0))
    text = tmx(disc, layer("posts", np.ones((40, 40), int)), cells=(40, 40))
    assert "more than 500,000 corners" in refusal(write(tmp_path, text))


def test_damage_never_gives_a_traceback(tmp_path):
    rng = np.random.default_rng(0)
    whole = json.loads((templated(tmp_path) / "level.tmj").read_text())
    whole["layers"].append(json_layer(data=np.ravel(GIDS).tolist(), offsetx=1, properties=[]))

    def slots(holder):
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            yield holder, key
            if isinstance(holder[key], dict | list):
                yield from slots(holder[key])

    refused = 0
    for holder, key in slots(whole):
        kept = holder[key]
        for index in rng.choice(8, 3, replace=False):
            holder[key] = [None, -1, 1e300, "x\0", [], [[1]], {}, 2**70][index]
            (tmp_path / "level.tmj").write_text(json.dumps(whole))
            try:
                gamespace.load(tmp_path)
            except gamespace.MapError:
                refused += 1
        holder[key] = kept
    assert refused > 50


def test_the_example_goes_from_init_to_a_verdict(tmp_path):
    folder = ROOT / "maps/tiled_depot"
    shutil.copytree(
        folder, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.toml", "*.png")
    )
    level = tmp_path / "depot.tmx"
    assert "2 blue spawns, 2 red spawns, 1 blue objective" in " ".join(
        run("init", level).output.split()
    )
    assert places(tmp_path) == places(folder)
    assert run("check", tmp_path).exit_code == 0
    level.write_text(level.read_text().replace('x="56" y="232"', 'x="200" y="170"'))
    result = run("check", tmp_path)
    assert (result.exit_code, "blue" in result.output) == (1, True)
