"""Repairs of each kind of cause, on maps whose right answer can be seen by hand."""

import shutil

import numpy as np
import pytest
import shapely
from pytest import approx

import gamespace
from gamespace.repair import nodes, walls
from gamespace.repair.search import suggest
from tests.support.commands import run
from tests.support.maps import ROOT, base, box, node

PRINCIPLES = ROOT / "maps" / "principles"
BASES = {"blue": base("blue", 6, 20), "red": base("red", 54, 20)}


def advice(path, **options):
    return suggest(gamespace.load(path).case, **options)


def painted(steps, surface):
    areas = [step.edit.new for step in steps]
    assert {area["surface"] for area in areas} == {surface}
    return shapely.union_all([shapely.Polygon(area["polygon"]) for area in areas])


def only(maps, check, settings=None, **tables):
    """A 60 by 40 map on which no comparison runs but `check`."""
    checks = {check: settings or {}}
    return maps.write((60, 40), asymmetric=True, checks=checks, **{"nodes": BASES} | tables)


def yard(left, doors):
    """A wall from north to south, 2 thick, with doors between some pairs of y."""
    ends = np.reshape([0, *np.ravel(doors), 40], (-1, 2)).tolist()
    return [box(left, top, left + 2, bottom) for top, bottom in ends]


@pytest.mark.parametrize(
    ("name", "surface", "boxes"),
    [
        ("spawn_trap", "floor", [(44, 12, 46, 14), (44, 26, 46, 28)]),
        ("spawn_sight", "wall", [(48, 23, 50, 27)]),
        ("gank_length", "wall", [(27, 18, 33, 22)]),
    ],
)
def test_the_wall_that_was_changed_is_put_back(name, surface, boxes):
    repair = advice(PRINCIPLES / name / "unfair.toml", tries=1).repairs[0]
    expected = shapely.union_all([shapely.box(*one) for one in boxes])
    assert (painted(repair.steps, surface) ^ expected).area == approx(0, abs=1e-6)
    assert repair.left == []


def test_the_three_doors_that_are_left_outvote_the_one_that_was_walled_up():
    found = advice(PRINCIPLES / "base_exits" / "unfair.toml", tries=1)
    assert (found.repairs[0].words.startswith("delete area 7"), found.doubts) == (True, [])


def test_a_wall_is_lengthened_to_the_middle_of_a_timings_range():
    repair = advice(PRINCIPLES / "timings" / "unfair.toml", tries=1).repairs[0]
    left, top, right, end = painted(repair.steps, "wall").bounds
    assert (left, top, right) == (20, 12, 23)
    blue = np.hypot(14, end - 20) + 3 + np.hypot(10, end - 8)
    red = 11 + np.hypot(10, 12)
    assert (blue - red) / 5 == approx(3, abs=0.05)


def test_a_pinch_is_widened_to_three_players():
    repair = advice(PRINCIPLES / "connected" / "unfair.toml", tries=1).repairs[0]
    assert painted(repair.steps, "floor").area == approx((3 - 0.8) * 2)


def test_narrow_exits_are_widened_where_nothing_is_symmetric(maps):
    folder = only(maps, "base_exits", areas=yard(14, [(8, 14)]) + yard(44, [(29, 31)]))
    repair = advice(folder, tries=1).repairs[0]
    assert painted(repair.steps, "floor").bounds == approx((44, 27, 46, 33))


def test_a_way_is_opened_to_a_node_that_is_walled_in(maps):
    vault = [box(22, 0, 38, 14), box(24, 0, 36, 12, "floor")]
    folder = only(maps, "connected", areas=vault, nodes=BASES | {"gold": node(30, 5, value=1)})
    repair = advice(folder, tries=1).repairs[0]
    assert repair.left == []
    assert 0 < painted(repair.steps, "floor").area < 12


def test_a_missing_counterpart_is_added(maps):
    mines = {"a": node(12, 6, value=2), "b": node(48, 6, value=2), "c": node(10, 30, value=1)}
    (edit,) = advice(maps.write((60, 40), nodes=BASES | mines), tries=1).repairs[0].edits
    assert edit.new == {"at": [50, 30], "value": 1}


def test_an_added_counterpart_goes_to_the_other_team_wherever_it_lies(maps):
    bases = {"t": base("t", 6, 20), "ct": base("ct", 54, 20)}
    places = bases | {"t_target": node(45, 6, team="t", tags=["objective"])}
    folder = maps.write((60, 40), nodes=places, checks={"symmetry": {"kind": "mirror"}})
    (edit,) = advice(folder, only=["symmetry"], tries=1).repairs[0].edits
    assert edit.name == "ct_target"
    assert edit.new == {"at": [15, 6], "team": "ct", "tags": ["objective"]}


def test_a_trap_is_widened_where_its_own_radius_puts_the_enemies(maps):
    # Beyond the first door, two guards seal the second. It needs a width of 6 to take three.
    settings = {"players": 2, "reach": 2, "radius": 8}
    folder = only(maps, "spawn_trap", settings, areas=yard(8, [(19, 21)]) + yard(18, [(18, 22)]))
    repair = advice(folder, tries=1).repairs[0]
    assert painted(repair.steps, "floor").bounds == approx((18, 17, 20, 23))


@pytest.mark.parametrize("seed", range(3))
def test_a_node_never_leaves_its_room(maps, seed):
    x, y = np.random.default_rng(seed).uniform([6, 2], [13, 38]).round(1).tolist()
    folder = maps.write((60, 40), areas=yard(14, [(19, 21)]), nodes={"gold": node(x, y)})
    case = gamespace.load(folder).case
    (step,) = nodes.move_to_even(case, case.node("gold"), lambda places: 30 - places.points.real)
    assert x < step.edit.new[0] <= 16


def test_write_adds_areas_and_the_picture_shows_before_and_after(tmp_path):
    path = shutil.copytree(PRINCIPLES, tmp_path / "maps") / "spawn_trap" / "unfair.toml"
    before, picture = path.read_text("utf-8"), tmp_path / "repair.svg"
    assert run("suggest", path, "--write", "--tries", 2, "-o", picture).exit_code == 0
    after = path.read_text("utf-8")
    assert after.count("[[areas]]") == before.count("[[areas]]") + 2
    assert set(before.splitlines()) <= set(after.splitlines())
    assert run("check", path).exit_code == 0
    assert "After repair 1: all pass" in picture.read_text("utf-8")


def test_a_shared_resource_moves_to_where_the_walks_round_a_wall_are_equal():
    found = advice(PRINCIPLES / "resource_priority" / "unfair.toml", only=["resource_priority"])
    (x, y) = next(repair.edits[0].new for repair in found.repairs if repair.steps[0].node)
    red = np.hypot(13, 2) + 2 + np.hypot(39 - x, 22 - y)
    assert np.hypot(x - 6, y - 20) == approx(red, abs=0.15)


def test_the_pixels_along_a_slanted_wall_are_one_edit(maps):
    case = maps.load(np.tri(20, dtype=bool)).case
    pixels = shapely.union_all([shapely.box(at, at, at + 1, at + 1) for at in range(5, 10)])
    (step,) = walls.build(case, pixels, 0, "")
    assert (painted([step], "wall") & case.map.level.shapes["floor"]).equals(pixels)
