"""Repairs keep to a tile map's grid, and are tried in a 3D level's own geometry."""

import re

import numpy as np
import pytest
import shapely
from pytest import approx

import gamespace
from gamespace.checks.measures.terms import from_base
from gamespace.mapfile.block import Block
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.repair import nodes, walls
from gamespace.repair.search import suggest
from gamespace.sources.godot.tree import SceneNode
from tests.support import tiled
from tests.support.commands import run
from tests.support.levels import LevelMaker, block, flipped, joined, tile
from tests.support.maps import ROOT

# Tiled's settings, and by hand: one tile's centre, the steps to two neighbours, and a tile's area.
GRIDS = {
    "orthogonal": ({}, (104, 104), [(16, 0), (0, 16)], 256),
    "isometric": ({"size": (32, 16)}, (192, 88), [(16, 8), (-16, 8)], 256),
    "hexagonal": (
        {"hexsidelength": 8, "staggeraxis": "y", "staggerindex": "odd"},
        (104, 80),
        [(16, 0), (8, 12)],
        192,
    ),
}


@pytest.mark.parametrize("orientation", GRIDS)
def test_nodes_and_walls_keep_to_the_tiles(tmp_path, orientation):
    settings, centre, steps, area = GRIDS[orientation]
    settings = {"cells": (12, 12), "size": (16, 16), "orientation": orientation} | settings
    level = tiled.tmx(tiled.tileset(), tiled.layer("ground", np.ones((12, 12), int)), **settings)
    centre, steps = np.array(centre) / 2, np.array(steps) / 2  # since the scale is a half
    places = {"a": centre - 2 * steps[0], "b": centre - 2 * steps[1], "dragged": centre + 1.3}
    typed = {name: {"at": at} for name, at in places.items()}
    case = gamespace.load(
        tiled.write(tmp_path, level, source={"scale": [0.5] * 2}, nodes=typed)
    ).case

    goal = centre + [2, 1] @ steps
    near = complex(*goal) + 0.9 - 0.7j
    (step,) = nodes.move_to_even(case, case.node("dragged"), lambda to: abs(to.points - near))
    assert step.edit.new == approx(goal)
    (wall,) = walls.build(case, shapely.Point(goal + 0.3).buffer(2), 0, "")
    built = shapely.Polygon(wall.edit.new["polygon"])
    assert (built.area, *built.centroid.coords[0]) == approx((area / 4, *goal))


def test_a_node_of_the_level_is_named_as_its_editor_knows_it():
    case = gamespace.load(ROOT / "maps" / "tiled_depot").case
    item = next(one for one in case.nodes.values() if one.is_resource)
    (step,) = nodes.move(case, item, np.add([*item.at, 0], [16, 0, 0]))
    assert re.match(r'move the object "[^#]+" \(ID \d+\) in depot.tmx to', step.by_hand)


STAGGER = {"staggeraxis": "y", "staggerindex": "odd"}


@pytest.mark.parametrize(
    ("settings", "xy"),
    [
        # The node moves by 16 and 4 units, which is 32 and 8 pixels.
        ({}, "x = 96, y = 56"),
        ({"orientation": "staggered", **STAGGER}, "x = 96, y = 56"),
        ({"orientation": "hexagonal", "hexsidelength": 8, **STAGGER}, "x = 96, y = 56"),
        # A step of x is 1 pixel right and half a pixel down, and one of y is left and down.
        ({"orientation": "isometric"}, "x = 88, y = 40"),
    ],
)
def test_an_object_is_placed_by_the_x_and_y_that_tiled_shows(tmp_path, settings, xy):
    gem = tiled.element("object", id=3, name="gem", x=64, y=48, width=10, height=6)
    layers = tiled.layer("ground", np.ones((12, 12), int)), tiled.objects("loot", gem, offsetx=7)
    level = tiled.tmx(tiled.tileset(), *layers, cells=(12, 12), size=(32, 16), **settings)
    folder = tiled.write(tmp_path, level, source={"scale": 0.5}, roles={"gem": {"value": 1}})
    case = gamespace.load(folder).case
    gem, named = case.node("gem"), 'the object "gem" (ID 3) in level.tmx'
    (place,) = case.map.to_positions([np.add(gem.at, [16, 4])])
    assert nodes.move(case, gem, place)[0].by_hand == f"move {named} to {xy}"
    assert nodes.add_like(case, gem, place, "a", "b")[0].by_hand == f"put a copy of {named} at {xy}"
    assert nodes.add_again(case, gem)[0].by_hand == f"put {named} back at x = 64, y = 48"


def test_a_tile_is_placed_by_its_column_and_row(tmp_path):
    loot = tiled.layer("loot", [[1, 0, 0, 0], [0] * 4, [0] * 4], offsetx=-4)
    level, roles = tiled.tmx(tiled.tileset(), loot), {"loot": {"value": 1}}
    case = gamespace.load(tiled.write(tmp_path, level, roles=roles)).case
    (step,) = nodes.move(case, *case.nodes.values(), np.array([29.0, 25, 0]))
    assert step.by_hand.endswith("to column 3, row 2")


def test_a_godot_node_is_placed_from_its_parent(tmp_path):
    turned = {"position": np.array([100.0, 50]), "rotation": np.pi / 2, "scale": np.full(2, 2.0)}
    parent = SceneNode(tmp_path, "Loot", "Loot", None, "Node2D", turned)
    gem = SceneNode(tmp_path, "Loot/Gem", "Gem", parent, "Marker2D")
    # The parent's x points down the screen, and its y to the left.
    assert gem.as_origin.in_editor([90, 70]) == "position [10, 5]"


def write_strip(folder, gold):
    """A Tiled strip with a base at each end, and gold at some x."""
    places = {"blue": 15, "red": 185, "gold": gold}
    things = (tiled.element("object", name=name, x=x, y=15) for name, x in places.items())
    roles = {team: {"team": team, "tags": ["base"]} for team in ("blue", "red")}
    level = tiled.tmx(tiled.objects("things", *things), cells=(20, 3))
    tiled.write(folder, level, roles=roles | {"gold": {"value": 1}})


def test_write_says_that_the_level_itself_is_still_unfair(tmp_path):
    write_strip(tmp_path, gold=60)
    assert "level.tmx is unchanged" in run("suggest", tmp_path, "--write", "--tries", 1).stderr


def test_check_notes_the_nodes_and_areas_that_only_the_map_file_has(tmp_path):
    write_strip(tmp_path, gold=30)
    assert "lacks" not in run("check", tmp_path).output
    assert "level.tmx is unchanged" in run("suggest", tmp_path, "--write", "--tries", 1).stderr
    assert "level.tmx itself lacks gold_2" in run("check", tmp_path).output
    case = gamespace.load(tmp_path).case
    (wall,) = walls.build(case, shapely.box(90, 0, 110, 10), 0, "")
    assert "lacks gold_2 and 1 area" in case.map.document.edited([wall.edit]).notes[0]


BASES = {
    team: {"at": [x, 0, 6], "team": team, "tags": ["base"]}
    for team, x in (("blue", 2), ("red", 22))
}
GROUND = block(0, 0, 24, 12, -1, 0)
COARSE = {"nodes": BASES, "source": {"cell_size": 0.25}}


def screen(left, door):
    """A wall across the level, 2 thick and 4 high, with a door of some width in its middle."""
    spans = (0, 6 - door / 2), (6 + door / 2, 12)
    return joined(*(block(left, near, left + 2, far, 0, 4) for near, far in spans))


def test_a_narrow_door_in_a_3d_level_is_widened_and_the_result_checked(tmp_path):
    space = LevelMaker(tmp_path).mesh(joined(GROUND, screen(5, 4), screen(17, 2)), **COARSE)
    narrowing, repair = suggest(space.case, tries=2).repairs
    assert (narrowing.is_writable, repair.left, repair.is_writable) == (True, [], False)
    cuts = sorted(
        shapely.Polygon(np.array(one.new["polygon"])[:, ::2]).bounds for one in repair.edits
    )
    assert np.array(sorted(cuts, key=lambda cut: cut[1])) == approx(
        np.array([(17, 4, 19, 5), (17, 7, 19, 8)]), abs=0.15
    )
    assert "2.5 high" in repair.words


@pytest.mark.parametrize("near", [0, 1.5])
def test_a_wall_in_a_3d_level_is_given_its_true_size(tmp_path, near):
    mines = {name: {"at": [x, 0, 2], "value": 1} for name, x in (("a", 7), ("b", 17))}
    level = joined(GROUND, block(19, near, 20, 9, 0, 4))
    space = LevelMaker(tmp_path).mesh(level, **COARSE | {"nodes": BASES | mines})
    words = suggest(space.case, tries=1).repairs[0].words
    sides = re.match(r"take out a wall of ([\d.]+) by ([\d.]+) units", words).groups()
    assert [*map(float, sides)] == approx([9 - near, 1], abs=0.06)


def test_a_level_that_is_hollowed_out_of_one_block_keeps_its_floor_when_cut(tmp_path):
    hollowed = joined(block(-1, -1, 25, 13, -1, 5), flipped(block(0, 0, 24, 12, 0, 4)))
    case = LevelMaker(tmp_path).mesh(hollowed, **COARSE).case
    niche = Block(((11, -0.5), (13, -0.5), (13, 0.5), (11, 0.5)), 0.01, 2.5, is_cut=True)
    cut = Case.of(Map.open(case.map.document.with_blocks([niche])))
    assert from_base(cut, "blue", [cut.node("red")]) == approx([20])


def test_a_way_is_opened_in_a_3d_level_and_write_leaves_the_file_alone(tmp_path):
    LevelMaker(tmp_path).mesh(joined(GROUND, block(11, 0, 13, 12, 0, 4)), **COARSE)
    before = (tmp_path / "gamespace.toml").read_bytes()
    result = run("suggest", tmp_path, "--write", "--tries", 1)
    assert "take out a wall of 2" in result.stdout and "still failing" not in result.stdout
    assert "Nothing was written" in result.stderr
    assert (tmp_path / "gamespace.toml").read_bytes() == before


def test_cover_that_is_built_as_told_hides_the_base(tmp_path):
    level, maker = joined(GROUND, screen(5, 2), screen(17, 2)), LevelMaker(tmp_path)
    tables = COARSE | {"checks": {"spawn_sight": {"range": 30}}}
    repair = suggest(maker.mesh(level, **tables).case, tries=1).repairs[0]
    boxes = [
        block(*shapely.Polygon(np.array(edit.new["polygon"])[:, ::2]).bounds, 0, 2.5)
        for edit in repair.edits
    ]
    assert repair.words.count("2.5 high") == 2
    assert maker.mesh(joined(level, *boxes), **tables).check("spawn_sight").passed


def test_a_navmesh_gets_the_place_and_size_unverified(tmp_path):
    space = LevelMaker(tmp_path).navmesh(
        joined(tile(0, 0, 11, 12), tile(13, 0, 24, 12)), nodes=BASES
    )
    found = suggest(space.case)
    (step,) = found.to_build
    left, _, right, _ = shapely.Polygon(np.array(step.edit.new["polygon"])[:, ::2]).bounds
    assert (found.repairs, left, right) == ([], approx(11), approx(13))
