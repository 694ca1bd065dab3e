"""What a designer cannot see must not turn a verdict, and what they add must not work backwards."""

import cmath
from dataclasses import replace

import numpy as np
import pytest
import shapely
from PIL import Image, ImageDraw
from pytest import approx

from gamespace.checks.framework.causes import causes_of
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from tests.support.forts import forts
from tests.support.maps import base, box, node, rooms
from tests.support.random_maps import seeds
from tests.support.symmetric import SYMMETRIES, symmetric


def failures(space):
    return [cause.message for cause in causes_of(space.check_all())]


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_symmetric_map_passes_after_each_node_moves_by_a_quarter_of_the_margin(
    maps, symmetry, seed
):
    sketch = symmetric(symmetry, 20 * seed + 4 * list(SYMMETRIES).index(symmetry) + seed)
    space, random = sketch.load(maps), np.random.default_rng(seed)
    step = DEFAULT_SHARE * span(space.case) / 4
    nodes = {
        name: entry | {"at": entry["at"] + step * cmath.exp(2j * cmath.pi * random.random())}
        for name, entry in sketch.nodes.items()
    }
    assert failures(replace(sketch, nodes=nodes).load(maps)) == []


@pytest.mark.parametrize("degrees", [7, 31, 45, 66])
def test_a_mirrored_map_passes_when_it_is_drawn_in_pixels_at_any_angle(maps, degrees):
    def place(x, y):
        point = 150 + 150j + complex(x, y) * cmath.exp(1j * np.radians(degrees))
        return point.real, point.imag

    image = Image.new("L", (300, 300))
    nodes = {"gem": node(*place(0, 10), value=3), "mid": node(*place(0, -30), tags=["front"])}
    boxes = [(255, (-120, -60, 120, 60))]
    for team, way in (("blue", -1), ("red", 1)):
        boxes += [(0, (way * 70, -60, way * 76, -12)), (0, (way * 70, 12, way * 76, 60))]
        boxes += [(0, (way * 25, -25, way * 35, 30))]
        nodes[team] = base(team, *place(way * 100, 0))
        nodes[f"{team}_mine"] = node(*place(way * 55, 40), value=2, respawn=60)
    for shade, corners in boxes:
        outline = shapely.get_coordinates(shapely.box(*corners))
        ImageDraw.Draw(image).polygon([place(*corner) for corner in outline], fill=shade)
    assert failures(maps.load(image, nodes=nodes)) == []


def test_the_pixels_to_a_tile_change_no_gap(maps):
    tiles = rooms(
        (30, 12), (0, 0, 8, 12), (8, 4, 9, 6), (9, 0, 21, 12), (21, 4, 22, 8), (22, 0, 30, 12)
    )
    nodes = {"b": base("blue", 2.5, 6.5), "r": base("red", 27.5, 6.5)}
    nodes |= {"west": node(6.5, 1.5, value=1), "east": node(24.5, 2.5, value=1)}
    source = {"bounds": {"left": 0, "top": 0, "right": 30, "bottom": 12}}
    coarse, fine = (
        {
            one.id: one.gap
            for one in maps.load(floor, nodes=nodes, source=source).check_all()
            if one.gap
        }
        for floor in (tiles, np.kron(tiles, np.ones((8, 8), bool)))
    )
    assert {"base_exits", "expansion_distance"} <= set(coarse)
    assert coarse == approx(fine, abs=1e-6)


@pytest.mark.parametrize("seed", seeds(4))
def test_a_new_wall_never_shortens_a_walk_or_widens_an_exit(maps, seed):
    random, doors = np.random.default_rng(seed), [(10, 20), (35, 50)]
    left, top = random.integers((20, 0), (55, 45)).tolist()
    wall = (left, top, left + 3, top + int(random.integers(5, 15)))
    nodes = {f"at{x}": node(x, 55) for x in (5, 100, 195)}
    before, after = (forts(maps, doors, doors, nodes=nodes, walls=walls) for walls in ([], [wall]))
    assert (after.distances() >= before.distances() - 1e-9).all()
    old, new = (space.check("base_exits", radius=8).values["blue"] for space in (before, after))
    assert new <= old + 1e-6


@pytest.mark.parametrize("seed", seeds(4))
def test_a_new_link_never_lengthens_a_walk(maps, seed):
    random = np.random.default_rng(seed)
    nodes = {f"at{x}": node(x, random.uniform(1, 39)) for x in (5, 25, 45, 75, 95)}
    start, end = random.choice(list(nodes), 2, replace=False).tolist()
    link = {"from": start, "to": end, "length": random.uniform(0, 200), "one_way": bool(seed % 2)}
    walls = [box(30, 0, 34, 32), box(60, 8, 64, 40)]
    before, after = (
        maps.load((100, 40), areas=walls, nodes=nodes, links=links) for links in ([], [link])
    )
    assert (after.distances() <= before.distances() + 1e-9).all()
