"""A minimap's dots are nodes wherever they are drawn, and keep the names that a map file uses."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from pytest import approx

import gamespace
from gamespace.changes import compare
from gamespace.errors import MapError
from tests.support import tiled
from tests.support.maps import base

WALL, FLOOR, RIVER, BLUE = "#202020", "#f0f0f0", "#4678c8", "#2040e0"
COLOURS = {WALL: "wall", FLOOR: "floor", RIVER: "floor", BLUE: "floor"}
BASES = {"w": base("west", 20, 60), "e": base("east", 180, 60)}


def write(maps, *dots, **tables):
    """A smoothed room with a block in it, and a river from x = 96 to 104. Dots are 10 wide."""
    picture = Image.new("RGB", (800, 480), WALL)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((40, 0, 759, 439), FLOOR)
    pen.rectangle((384, 0, 415, 439), RIVER)
    pen.rectangle((560, 320, 639, 399), WALL)
    for x, y in dots:
        pen.ellipse([4 * (x - 5), 4 * (y - 5), 4 * (x + 5) - 1, 4 * (y + 5) - 1], BLUE)
    tables["nodes"] = BASES | tables.get("nodes", {})
    roles = {"blue_dot": {"value": 1}}
    return maps.write(picture.reduce(4), source={"colors": COLOURS}, roles=roles, snap=8, **tables)


def dots_of(folder):
    return {name: node.at for name, node in gamespace.load(folder).nodes.items() if node.value}


@pytest.mark.parametrize(
    "dots",
    [
        pytest.param([(15, 30)], id="against a wall"),
        pytest.param([(10, 30)], id="half over a wall"),
        pytest.param([(150, 87)], id="wholly in a wall"),
        pytest.param([(12, 108)], id="in a corner"),
        pytest.param([(100, 30)], id="on a river of its own hue"),
        pytest.param([(104, 30)], id="on its bank"),
        pytest.param([(130, 30), (139, 30)], id="touching another"),
        pytest.param([(130, 30), (136, 36)], id="overlapping another"),
    ],
)
def test_a_dot_is_a_node_wherever_it_lies(maps, dots):
    folder = write(maps, (50, 60), *dots)
    found = np.array(sorted(dots_of(folder).values()))
    assert found == approx(np.array(sorted([(50, 60), *dots])), abs=1)
    assert gamespace.load(folder).check("connected")


def test_a_dot_that_the_pictures_edge_cuts_in_half_is_at_the_middle_of_the_rest(maps):
    assert sorted(dots_of(write(maps, (50, 60), (60, 0))).values()) == [(50, 60), (60, 2.5)]


def test_a_nudged_dot_is_still_the_one_that_an_entry_accepts(maps):
    names = ["blue_dot_40_60", "blue_dot_140_60"]
    checks = {"resource_access": {"accept": [{"seconds": 24, "nodes": names, "reason": "meant"}]}}
    old, nudged, moved = (write(maps, (x, 60), (140, 60), checks=checks) for x in (40, 39, 32))
    assert dots_of(nudged)["blue_dot_40_60"] == (39, 60)
    assert compare(old, nudged, only=["resource_access"]).passed
    (cause,) = compare(old, moved, only=["resource_access"]).causes
    assert (cause.how, cause.nodes) == ("grown", names)


@pytest.mark.parametrize("others", [[], [(140, 60)]])
def test_an_entry_under_nodes_follows_its_dot(maps, others):
    folder = write(maps, (43, 58), *others, nodes={"blue_dot_40_60": {"value": 7}})
    node = gamespace.load(folder).nodes["blue_dot_40_60"]
    assert (node.at, node.value) == ((43, 58), 7)


@pytest.mark.parametrize("left", [[(49, 60), (61, 60)], [(60, 60), (140, 60)]])
def test_a_deleted_dots_name_does_not_pass_to_a_neighbour(maps, left):
    with pytest.raises(MapError, match="blue_dot_40_60 is not an object that has a role"):
        gamespace.load(write(maps, *left, nodes={"blue_dot_40_60": {"value": 7}}))


def test_a_tile_keeps_its_name_too(tmp_path):
    text = tiled.tmx(tiled.tileset(), tiled.layer("ore", [[0, 1, 0, 0], [0] * 4, [0, 0, 0, 1]]))
    tiled.write(tmp_path, text, roles={"ore": {"value": 1}}, nodes={"ore_0_0": {"value": 7}})
    assert dots_of(tmp_path) == {"ore_0_0": (15, 5), "ore_3_2": (35, 25)}


def test_a_deleted_dots_entry_is_not_sent_to_a_dot_that_has_its_own(maps):
    nodes = {f"blue_dot_{x}_60": {"value": 7} for x in (40, 100, 160)}
    with pytest.raises(
        MapError, match=r"blue_dot_40_60 .*delete this entry if the object is gone$"
    ):
        gamespace.load(write(maps, (100, 60), (160, 60), nodes=nodes))
