"""`init` reads a minimap as an artist draws it: with dots for bases, or as a radar."""

import cmath
import math
import re
import tomllib

import pytest
from PIL import Image, ImageDraw
from pytest import approx

import gamespace
from tests.support.commands import run
from tests.support.maps import ROOT

RED, BLUE, GOLD, GREEN, WATER = "#e02020", "#2040e0", "#f0c020", "#10c020", "#4678c8"


def sketch(path, *dots, colours=("#202020", "#f0f0f0", "#f0f0f0"), gate=None, pond=None):
    """A smoothed room of 180 by 100. `colours` are those of the outside, its edge and its floor."""
    outside, edge, floor = colours
    picture = Image.new("RGBA", (800, 480), outside)
    pen = ImageDraw.Draw(picture)
    pen.rectangle((40, 40, 759, 439), floor, edge, width=12)
    for colour, x, y in dots:
        pen.ellipse([4 * (x - 6), 4 * (y - 6), 4 * (x + 6) - 1, 4 * (y + 6) - 1], colour)
    if pond:
        pen.ellipse((360, 80, 359 + 4 * pond[0], 79 + 4 * pond[1]), WATER)
    if gate:
        pen.rectangle((392, 40, 407, 439), gate)
    picture = picture.reduce(4)
    (picture.convert("RGB") if path.suffix == ".jpg" else picture).save(path)
    return path


@pytest.mark.parametrize("name", ["map.png", "map.jpg"])
def test_red_and_blue_dots_are_bases_and_others_are_pickups(tmp_path, name):
    dots = (RED, 30, 60), (BLUE, 170, 60), (GOLD, 100, 30), (GOLD, 100, 90)
    run("init", sketch(tmp_path / name, *dots))
    space = gamespace.load(tmp_path)
    nodes = sorted(space.nodes.values(), key=lambda node: (round(node.at[0], -1), node.at[1]))
    assert [(node.team, node.value) for node in nodes] == [
        ("red", 0),
        (None, 1),
        (None, 1),
        ("blue", 0),
    ]
    assert space.distance("red_dot", "blue_dot") == approx(140, abs=1)
    assert run("check", tmp_path).exit_code == 0


def test_a_node_follows_its_dot_and_the_bounds(tmp_path):
    run("init", sketch(tmp_path / "map.png", (RED, 30, 60), (BLUE, 170, 60)))
    sketch(tmp_path / "map.png", (RED, 50, 40), (BLUE, 170, 60))
    path = tmp_path / "gamespace.toml"
    edges = "bounds = { left = 0, top = 60, right = 100, bottom = 0 }\n# "
    path.write_text(path.read_text().replace("# bounds = ", edges))
    assert gamespace.load(tmp_path).nodes["red_dot"].at == approx((25, 40))


def test_a_gate_and_spots_of_one_hue_are_no_marks(tmp_path):
    run("init", sketch(tmp_path / "map.png", (RED, 30, 60), (RED, 170, 60), gate=BLUE))
    space = gamespace.load(tmp_path)
    assert not space.nodes
    assert space.case.map.file.source.colors[RED] == "wall"


@pytest.mark.parametrize("pond", [(21, 14), (20, 20)])
@pytest.mark.parametrize("bases", [[], [(RED, 30, 60), (BLUE, 170, 60)]])
def test_a_pond_is_no_dot(tmp_path, pond, bases):
    said = run("init", sketch(tmp_path / "map.png", *bases, pond=pond)).stdout
    space = gamespace.load(tmp_path)
    assert ("blue_dot" in said) == bool(bases)
    assert sorted(node.at for node in space.nodes.values()) == [one[1:] for one in bases]
    assert space.case.map.file.source.colors[WATER] == "wall"


def test_an_oblong_pond_makes_no_second_team(tmp_path):
    run("init", sketch(tmp_path / "map.png", (RED, 30, 60), pond=(21, 14)))
    assert not gamespace.load(tmp_path).nodes


def test_a_round_pond_beside_the_bases_is_no_pickup(tmp_path):
    dots = (RED, 30, 60), (GREEN, 170, 60)
    run("init", sketch(tmp_path / "map.png", *dots, pond=(20, 20)))
    assert sorted(gamespace.load(tmp_path).nodes) == ["green_dot", "red_dot"]


def test_the_count_of_colours_agrees_with_their_list(tmp_path):
    picture = Image.new("RGB", (200, 120), "white")
    pen = ImageDraw.Draw(picture)
    pen.rectangle((90, 0, 99, 50), "black")
    pen.rectangle((90, 70, 99, 119), "silver")
    for colour, x in ((RED, 30), (BLUE, 160)):
        pen.ellipse((x, 55, x + 9, 64), colour)
    picture.save(tmp_path / "map.png")
    said = " ".join(run("init", tmp_path / "map.png").stdout.split())
    assert "3 flat colours besides the 2 of its dots" in said
    assert len(gamespace.load(tmp_path).case.map.file.source.colors) == 5


def test_square_gates_are_no_bases_and_dots_against_a_wall_are(tmp_path):
    picture = Image.new("RGB", (200, 120), "white")
    pen = ImageDraw.Draw(picture)
    for colour, x in ((RED, 50), (BLUE, 142)):
        pen.rectangle((x, 0, x + 7, 119), "black")
        pen.rectangle((x, 56, x + 7, 63), colour)
    picture.save(tmp_path / "gates.png")
    assert "red_dot" not in run("init", tmp_path / "gates.png", "-o", tmp_path / "a.toml").stdout
    run("init", sketch(tmp_path / "map.png", (RED, 12, 60), (BLUE, 188, 60)))
    assert gamespace.load(tmp_path).distance("red_dot", "blue_dot") == approx(176)


def test_the_rifts_small_gates_are_no_bases(tmp_path):
    run("init", ROOT / "maps/summoners_rift/minimap.png", "-o", tmp_path)
    assert not tomllib.loads((tmp_path / "gamespace.toml").read_text()).get("roles")


def test_a_radars_floor_is_the_dark_inside_its_outline(tmp_path):
    run("init", sketch(tmp_path / "map.png", colours=("#00000000", "#ebebeb", "#465466")))
    assert gamespace.load(tmp_path).case.map.mesh.areas.sum() == 174 * 94


def round_arena(path, *dots):
    """A disc with dots on it. Each is a colour, a bearing in degrees, a distance and a radius."""
    picture = Image.new("RGB", (200, 200), "#202020")
    pen = ImageDraw.Draw(picture)
    pen.circle((100, 100), 95, "#f0f0f0")
    for colour, bearing, distance, radius in dots:
        at = 100 + 100j + cmath.rect(distance, math.radians(bearing))
        pen.circle((at.real, at.imag), radius, colour)
    picture.save(path)
    return path


def spawns(**bearings):
    colours = {"red": RED, "blue": BLUE, "green": GREEN, "yellow": GOLD, "cyan": "#20d0e0"}
    return [(colours[hue], one, 75, 6) for hue, own in bearings.items() for one in own]


THIRDS = spawns(red=[0], blue=[120])
PRIZE, LOOT = ("#ff8c10", 0, 0, 6), [("#a040d0", bearing, 40, 4) for bearing in (60, 180, 300)]


@pytest.mark.parametrize(
    ("dots", "further", "doubted"),
    [
        ([*THIRDS, *spawns(green=[240]), PRIZE], ["green"], None),
        ([*THIRDS, *spawns(cyan=[240]), *LOOT], ["cyan"], None),
        (spawns(red=[0, 20], blue=[120, 140], green=[240, 260]), ["green"], None),
        (spawns(red=[30], blue=[150], green=[210], yellow=[330]) + LOOT, ["green", "yellow"], None),
        ([*THIRDS, *spawns(green=[240], yellow=[60])], ["green"], "yellow"),
        ([*THIRDS, (GREEN, 240, 50, 6)], [], "green"),
        ([*THIRDS, (GREEN, 240, 75, 4)], [], "green"),
        (spawns(red=[0], blue=[180], green=[90]), [], "green"),
        ([*spawns(red=[0], blue=[180]), PRIZE, (GREEN, 90, 60, 4)], [], None),
    ],
)
def test_dots_like_reds_and_blues_are_a_team_or_a_doubt(tmp_path, dots, further, doubted):
    said = " ".join(run("init", round_arena(tmp_path / "map.png", *dots)).stdout.split())
    roles = tomllib.loads((tmp_path / "gamespace.toml").read_text())["roles"]
    teams = {name: role["team"] for name, role in roles.items() if "team" in role}
    assert teams == {f"{hue}_dot": hue for hue in ["red", "blue", *further]}
    assert re.findall(r"The ([\w ]+) dots are much like", said) == ([doubted] if doubted else [])
