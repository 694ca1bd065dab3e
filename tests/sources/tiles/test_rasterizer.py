"""Walls lie where Tiled's own renderer, tmxrasterizer, draws them."""

import os
import shutil
import subprocess

import numpy as np
import pytest
import shapely
from PIL import Image

from tests.support import tiled
from tests.support.tiled import element, layer, objects, polygon, tileset, tmx

pytestmark = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="needs Tiled")

SIZE, CELLS = (64, 48), (7, 6)
DIAMOND = [(32, 0), (64, 24), (32, 48), (0, 24)]
POINTY = [(32, 0), (64, 14), (64, 34), (32, 48), (0, 34), (0, 14)]
FLAT = [(22, 0), (42, 0), (64, 24), (42, 48), (22, 48), (0, 24)]
GRIDS = {
    "orthogonal": ({}, [(0, 0), (64, 0), (64, 48), (0, 48)]),
    "isometric": ({"orientation": "isometric"}, DIAMOND),
} | {
    f"{orientation}-{axis}-{index}": (
        {
            "orientation": orientation,
            "staggeraxis": axis,
            "staggerindex": index,
            "hexsidelength": 20,
        },
        DIAMOND if orientation == "staggered" else FLAT if axis == "x" else POINTY,
    )
    for orientation in ("staggered", "hexagonal")
    for axis in "xy"
    for index in ("odd", "even")
}
SOME = ["orthogonal", "isometric", "staggered-y-odd", "hexagonal-x-even"]
# No flip or turn leaves this as it is.
HOOK = [(4, 4), (36, 4), (36, 18), (20, 18), (20, 52), (4, 40)]


def picture(folder, size, outline):
    rows, columns = np.indices(size[::-1]) + 0.5
    alpha = shapely.intersects_xy(shapely.Polygon(outline), columns, rows) * np.uint8(255)
    Image.fromarray(np.dstack([alpha] * 4)).save(folder / "tile.png")
    return element("image", source="tile.png", width=size[0], height=size[1])


def hooks(folder, **attributes):
    """A tileset whose one tile is not of the grid's size, and shows its own collision shape."""
    tile = element("tile", element("objectgroup", polygon(HOOK, x=0, y=0)), id=0)
    offset = element("tileoffset", x=5, y=-3)
    return tileset(offset, picture(folder, (40, 56), HOOK), tile, size=(40, 56), **attributes)


def drawn(folder):
    command = ["tmxrasterizer", "--no-smoothing", folder / "level.tmx", folder / "drawn.png"]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=60)
    return np.asarray(Image.open(folder / "drawn.png").convert("RGBA"))[..., 3] > 0


def assert_agrees(folder, leeway=1.5, *, is_aligned=True):
    """Every pixel of the map, but those within `leeway` of an outline, is drawn if it is wall."""
    shapes, is_drawn = tiled.surfaces(folder), drawn(folder)
    rows, columns = np.indices(is_drawn.shape) + 0.5
    if not is_aligned:
        columns += shapes["wall"].bounds[0] - np.flatnonzero(is_drawn.any(axis=0))[0]
        rows += shapes["wall"].bounds[1] - np.flatnonzero(is_drawn.any(axis=1))[0]
    wall, floor = (
        shapely.contains_xy(shapes[name].buffer(-leeway), columns, rows)
        for name in ("wall", "floor")
    )
    assert min(wall.sum(), floor.sum()) > 1000
    assert ((wall & ~is_drawn).sum(), (floor & is_drawn).sum()) == (0, 0)
    return shapes


@pytest.mark.parametrize("grid", GRIDS)
def test_cells(tmp_path, grid):
    attributes, outline = GRIDS[grid]
    gids = np.random.default_rng(1).integers(2, size=CELLS[::-1])
    tiles = tileset(picture(tmp_path, SIZE, outline), size=SIZE)
    text = tmx(tiles, layer("walls", gids), cells=CELLS, size=SIZE, **attributes)
    shapes = assert_agrees(tiled.write(tmp_path, text, source={"names": {"walls": "wall"}}))
    cell = shapely.Polygon(outline).area
    assert (shapes["wall"].area, shapes["floor"].area) == pytest.approx(
        (gids.sum() * cell, (1 - gids).sum() * cell), rel=1e-9
    )


@pytest.mark.parametrize("grid", SOME)
def test_chunks_of_an_infinite_map(tmp_path, grid):
    attributes, outline = GRIDS[grid]
    gids = np.zeros((2, 16, 16), int)
    gids[0, 12:, 11:], gids[1, 12:, :4] = (
        np.random.default_rng(2).integers(2, size=(4, n)) for n in (5, 4)
    )
    chunks = [
        element("chunk", tiled.csv(some), x=x, y=-16, width=16, height=16)
        for x, some in zip((-16, 0), gids, strict=True)
    ]
    walls = element(
        "layer", element("data", *chunks, encoding="csv"), name="walls", width=7, height=6
    )
    tiles = tileset(picture(tmp_path, SIZE, outline), size=SIZE)
    text = tmx(tiles, walls, cells=CELLS, size=SIZE, infinite=1, **attributes)
    folder = tiled.write(tmp_path, text, source={"names": {"walls": "wall"}})
    assert_agrees(folder, 2.5, is_aligned=False)


@pytest.mark.parametrize("grid", SOME)
def test_collision_shapes_with_every_flip_in_an_offset_group(tmp_path, grid):
    kinds = 16 if "hexagonal" in grid else 8
    flags = np.arange(42).reshape(CELLS[::-1]) % kinds * (2**32 // kinds)
    group = element("group", layer("props", flags + 1, offsetx=4), name="all", offsetx=3, offsety=9)
    text = tmx(hooks(tmp_path), group, cells=CELLS, size=SIZE, **GRIDS[grid][0])
    assert_agrees(tiled.write(tmp_path, text))


@pytest.mark.parametrize("alignment", ["unspecified", "center", "topright"])
@pytest.mark.parametrize("grid", SOME[:2])
def test_tile_objects_that_are_turned_flipped_and_stretched(tmp_path, grid, alignment):
    things = objects(
        "things",
        element("object", gid=1, x=80, y=90, width=40, height=56),
        element("object", gid=1 | tiled.FLIP_X, x=190, y=120, width=80, height=70, rotation=30),
        element("object", gid=1 | tiled.FLIP_Y, x=140, y=220, width=60, height=90, rotation=-100),
        offsety=6,
    )
    tiles = hooks(tmp_path, objectalignment=alignment)
    text = tmx(tiles, things, cells=CELLS, size=SIZE, **GRIDS[grid][0])
    assert_agrees(tiled.write(tmp_path, text), 2)


@pytest.mark.parametrize("grid", SOME)
def test_shapes_that_are_turned(tmp_path, grid):
    # Tiled 1.8 draws an isometric ellipse outside its own frame.
    oval = [element("ellipse")] * (grid != "isometric")
    walls = objects(
        "walls",
        element("object", x=60, y=30, width=90, height=40, rotation=25),
        element("object", *oval, x=170, y=110, width=100, height=50, rotation=-40),
        polygon(2 * np.roll(HOOK, 3, axis=0), x=130, y=120, rotation=70),
        offsetx=8,
    )
    text = tmx(walls, cells=CELLS, size=SIZE, **GRIDS[grid][0])
    # It draws them with a thick line, a shadow, and a dot on a polygon's first corner,
    # which here is the hook's inner one.
    assert_agrees(tiled.write(tmp_path, text, source={"names": {"walls": "wall"}}), 5)
