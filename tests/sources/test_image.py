import math
import struct
import zlib

import numpy as np
import pytest
import shapely
from PIL import Image

import gamespace
from tests.support.maps import box, node, rooms

# A wall from x = 40 to 56 hangs from the top down to y = 48. Nothing about it is symmetric.
FLOOR = ~rooms((104, 64), (40, 0, 56, 48))
A, B = (10, 8), (86, 8)
ROUND_THE_WALL = 50 + 16 + 50  # two 30-40-50 triangles, and the wall's end
STRAIGHT = 76


def painted(floor, wall, dtype=np.uint8):
    return Image.fromarray(np.array([wall, floor], dtype=dtype)[FLOOR.astype(int)])


GREY = painted(230, 40)
COLOURED = painted((233, 226, 204), (44, 62, 68))


def anti_aliased():
    shades = np.array(GREY)
    shades[:48, [39, 56]] = shades[48, 40:56] = 170  # a third wall
    shades[:47, [40, 55]] = shades[47, 40:56] = 100  # a third floor
    return Image.fromarray(shades)


def exif(orientation):
    tags = Image.Exif()
    tags[0x0112] = orientation
    return {"exif": tags, "quality": 95}


# An orientation of 6, and a resolution that is text.
ODD_TAGS = b"Exif\0\0II*\0" + struct.pack("<IHHHIIHHI8s", 8, 2, 0x112, 3, 1, 6, 0x11A, 2, 3, b"72")

SAVED = {
    "one_bit.png": (Image.fromarray(FLOOR), {}),
    "palette.png": (COLOURED.quantize(2), {}),
    "palette.gif": (COLOURED.quantize(2), {}),
    "sixteen_bit.png": (painted(59000, 10000, np.uint16), {}),
    "sixteen_bit.tif": (painted(59000, 10000, np.uint16), {}),
    "float.tif": (painted(0.9, 0.15, np.float32), {}),
    "alpha.png": (painted((230, 230, 230, 255), (255, 255, 255, 0)), {}),
    "grey_alpha.png": (painted((230, 255), (255, 0)), {}),
    "colour_key.png": (painted(230, 255), {"transparency": 255}),
    "sixteen_bit_key.png": (painted(59000, 65535, np.uint16), {"transparency": 65535}),
    "cmyk.jpg": (COLOURED.convert("CMYK"), {}),
    "cmyk.tif": (COLOURED.convert("CMYK"), {}),
    "poor.jpg": (COLOURED, {"quality": 30}),
    "plain.tga": (COLOURED, {}),
    "packed.tga": (COLOURED.convert("RGBA"), {"compression": "tga_rle", "orientation": 1}),
    "unused_alpha.tga": (painted((233, 226, 204, 0), (44, 62, 68, 0)), {}),
    "one_bit.bmp": (Image.fromarray(FLOOR), {}),
    "plain.bmp": (COLOURED, {}),
    "lossy.webp": (COLOURED, {}),
    "lossless.webp": (COLOURED, {"lossless": True}),
    "anti_aliased.png": (anti_aliased(), {}),
    "turned.jpg": (COLOURED.transpose(Image.Transpose.ROTATE_90), exif(6)),
    "odd_tag.jpg": (COLOURED.transpose(Image.Transpose.ROTATE_90), {"exif": ODD_TAGS}),
    "upside_down.jpg": (COLOURED.transpose(Image.Transpose.ROTATE_180), exif(3)),
    "mirrored.png": (COLOURED.transpose(Image.Transpose.FLIP_LEFT_RIGHT), exif(2)),
}


@pytest.mark.parametrize("source", [{}, {"colors": {"#e9e2cc": "floor", "#2c3e44": "wall"}}])
@pytest.mark.parametrize("name", SAVED)
def test_one_picture_gives_one_answer_however_it_is_saved(maps, tmp_path, name, source):
    picture, options = SAVED[name]
    picture.save(tmp_path / name, **options)
    space = maps.load(tmp_path / name, source=source)
    assert space.distance(A, B) == pytest.approx(ROUND_THE_WALL)


@pytest.mark.parametrize(
    ("bits", "channels", "floor", "wall"), [(2, 1, 2, 3), (4, 1, 12, 15), (16, 3, 59000, 61456)]
)
def test_a_transparent_colour_is_wall_at_any_depth(maps, tmp_path, bits, channels, floor, wall):
    # Pillow cannot write these.
    samples = np.where(FLOOR, floor, wall).repeat(channels, axis=1)
    digits = (samples[..., None] >> np.arange(bits)[::-1] & 1).reshape(len(samples), -1)
    chunks = [
        b"IHDR" + struct.pack(">IIBB3x", 104, 64, bits, channels - 1),
        b"tRNS" + struct.pack(">H", wall) * channels,
        b"IDAT" + zlib.compress(np.pad(np.packbits(digits, axis=1), ((0, 0), (1, 0))).tobytes()),
        b"IEND",
    ]
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    (tmp_path / "a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))
    assert maps.load(tmp_path / "a.png").distance(A, B) == pytest.approx(ROUND_THE_WALL)


def test_without_bounds_a_unit_is_a_pixel_and_y_points_down(maps):
    route = maps.load(FLOOR, nodes={"a": node(*A), "b": node(*B)}).route("a", "b")
    assert np.array(route.points) == pytest.approx(np.array([A, (40, 48), (56, 48), B]))


@pytest.mark.parametrize(
    ("edges", "a", "b", "length"),
    [
        ((0, 640, 1040, 0), (100, 560), (860, 560), 1160),  # y up, 10 units a pixel
        ((-52, -32, 52, 32), (-42, -24), (34, -24), 116),
        ((104, 0, 0, 64), (94, 8), (18, 8), 116),  # x to the left
        ((0, 0, 208, 64), (50, 8), (142, 8), 50 + 32 + 50),  # pixels twice as wide as tall
    ],
)
def test_bounds_are_the_images_outer_edges(maps, edges, a, b, length):
    bounds = dict(zip(("left", "top", "right", "bottom"), edges, strict=True))
    assert maps.load(FLOOR, source={"bounds": bounds}).distance(a, b) == pytest.approx(length)


@pytest.mark.parametrize(
    ("edges", "area"),
    [
        ((0, 0, 104, 64), (30, 20, 32, 21)),
        ((0, 0, 208, 64), (60, 20, 64, 21)),  # pixels twice as wide as tall
        ((104, 192, 0, 0), (72, 129, 74, 132)),  # three times as tall, and both axes reversed
    ],
)
def test_an_area_is_traced_back_to_its_pixels_whatever_their_shape(maps, edges, area):
    bounds = dict(zip(("left", "top", "right", "bottom"), edges, strict=True))
    level = maps.load(FLOOR, source={"bounds": bounds}).case.map.level
    assert level.pixels_in(shapely.box(*area)) == [(30, 20), (31, 20)]


def test_the_nearest_colour_wins_even_if_floor_is_dark(maps):
    colors = {"#000": "floor", "FFFFFF": "wall", "#0000ff": "gate"}
    space = maps.load(
        painted((30, 10, 20), (40, 60, 200)),
        source={"colors": colors},
        surfaces={"gate": {"teams": ["blue"]}},
    )
    assert space.distance(A, B) == pytest.approx(ROUND_THE_WALL)
    assert space.distance(A, B, team="blue") == pytest.approx(STRAIGHT)


@pytest.mark.parametrize(("floor", "wall"), [(90, 20), (250, 180)])
def test_otsu_splits_a_picture_that_is_all_dark_or_all_light(maps, floor, wall):
    noise = np.random.default_rng(1).integers(-5, 6, FLOOR.shape)
    picture = Image.fromarray((np.array(painted(floor, wall)) + noise).astype(np.uint8))
    assert maps.load(picture).distance(A, B) == pytest.approx(ROUND_THE_WALL)


@pytest.mark.parametrize(("threshold", "length"), [(39, STRAIGHT), (40, 116), (229, 116)])
def test_floor_is_what_is_lighter_than_the_threshold(maps, threshold, length):
    space = maps.load(GREY, source={"threshold": threshold})
    assert space.distance(A, B) == pytest.approx(length)


@pytest.mark.parametrize("shades", [(255, 255), (140, 140), (250, 245)])
def test_one_light_shade_is_all_floor(maps, shades):
    assert maps.load(painted(*shades)).distance(A, B) == pytest.approx(STRAIGHT)


def test_one_dark_shade_has_no_floor(maps):
    with pytest.raises(gamespace.MapError, match="has no floor; light pixels are floor"):
        maps.load(painted(60, 60))


def test_walls_that_touch_at_a_corner_are_closed(maps):
    assert maps.load(".# #.").distance((0.5, 0.5), (1.5, 1.5)) == math.inf


def test_there_is_no_way_round_the_outside_of_the_image(maps):
    assert maps.load(".#. .#.").distance((0, 0), (3, 0)) == math.inf


def test_outlines_follow_pixel_edges_unless_simplified(maps):
    stairs = np.tri(40, dtype=bool)  # 40 * 41 / 2 = 820 pixels; the plain triangle has 800
    exact = maps.load(stairs).case.map.level.shapes["floor"]
    smooth = maps.load(stairs, source={"simplify": 1.5}).case.map.level.shapes["floor"]
    assert exact.area == 820
    assert len(smooth.geoms[0].exterior.coords) < 10
    assert smooth.hausdorff_distance(exact) <= 1.5


def test_simplify_is_in_game_units(maps):
    bounds = {"left": 0, "top": 0, "right": 4000, "bottom": 4000}
    space = maps.load(np.tri(40, dtype=bool), source={"bounds": bounds, "simplify": 1.5})
    assert space.case.map.level.shapes["floor"].area == pytest.approx(820 * 100**2)


def test_areas_are_painted_in_order(maps):
    wall, door = box(40, -5, 56, 70), box(40, 48, 56, 60, "floor")
    assert maps.load((104, 64), areas=[wall, door]).distance(A, B) == pytest.approx(ROUND_THE_WALL)
    assert maps.load((104, 64), areas=[door, wall]).distance(A, B) == math.inf


def test_a_point_snaps_to_floor_within_two_percent_of_the_diagonal(maps):
    space = maps.load(FLOOR)  # 2% of hypot(104, 64) is 2.44
    assert space.distance(A, (42.4, 8)) == pytest.approx(30)
    with pytest.raises(gamespace.MapError, match=r"\[42.5, 8\] is inside a wall"):
        space.distance(A, (42.5, 8))


def test_snap_can_be_set(maps):
    assert maps.load(FLOOR, snap=7).distance(A, (46, 8)) == pytest.approx(30)
    with pytest.raises(gamespace.MapError, match="snap is 0"):
        maps.load(FLOOR, snap=0, nodes={"a": node(40.1, 8)})


def test_a_links_ends_snap(maps):
    space = maps.load(FLOOR, links=[{"from": [42, 8], "to": [54, 8], "length": 0}])
    assert space.distance(A, B) == pytest.approx(60)


def test_only_nodes_that_moved_noticeably_get_a_note(maps):
    space = maps.load(FLOOR, nodes={"far": node(42, 8), "near": node(40.1, 20), "on": node(*A)})
    assert space.notes == ["moved onto the floor: far by 2"]


@pytest.mark.parametrize("typed", ["my art/mini map.png", "art\\new\\map.png", "地图/карта.png"])
def test_an_images_path_is_relative_to_the_map_file(tmp_path, typed):
    folder = tmp_path / "Niveau é 1"
    image = folder / typed.replace("\\", "/")
    image.parent.mkdir(parents=True)
    GREY.save(image)
    (folder / "gamespace.toml").write_text(f"[source]\nimage = '{typed}'", encoding="utf-8")
    space = gamespace.load(folder)
    assert (space.name, space.distance(A, B)) == ("Niveau é 1", pytest.approx(ROUND_THE_WALL))
