"""A minimap in several colours is the same map when its edges are smoothed or compressed."""

import io
import math
import tomllib
from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter
from scipy import ndimage

import gamespace
from gamespace.sources.image import ImageTable
from gamespace.sources.image.colours import classify_pixels
from tests.support.maps import ROOT


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return Image.open(file)


def smoothed(picture):
    return picture.resize(np.multiply(picture.size, 2).tolist(), Image.BILINEAR).resize(
        picture.size, Image.BILINEAR
    )


FORMS = {
    "JPEG": lambda picture: saved(picture, "jpeg", quality=85),
    "WebP": lambda picture: saved(picture, "webp"),
    "smoothed": smoothed,
    "smoothed, with a palette": lambda picture: smoothed(picture).quantize(256),
    "blurred JPEG": lambda picture: saved(picture.filter(ImageFilter.GaussianBlur(0.5)), "jpeg"),
}


@cache
def minimap(name):
    return Image.open(ROOT / "maps" / name / "minimap.png").convert("RGB")


@cache
def as_drawn(name, has_colors):
    """A minimap's [source], each pixel's surface, and each pixel's distance from every surface."""
    typed = tomllib.loads((ROOT / "maps" / name / "gamespace.toml").read_text("utf-8"))["source"]
    source = ImageTable(**typed) if has_colors else ImageTable(image="minimap.png")
    names, drawn = classify_pixels(minimap(name).convert("RGBA"), source)
    return source, drawn, [ndimage.distance_transform_edt(drawn != at) for at in range(len(names))]


@pytest.mark.parametrize("has_colors", [True, False])
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", ["summoners_rift", "twin_rivers"])
def test_no_surface_turns_up_where_it_was_not_drawn(name, form, has_colors):
    source, drawn, distances = as_drawn(name, has_colors)
    found = classify_pixels(FORMS[form](minimap(name)).convert("RGBA"), source)[1]
    astray = np.choose(found, distances)
    assert (found != drawn).mean() < 0.001
    # On the Rift brush meets wall and floor at sharp angles, and its tips grow or shrink a little.
    assert astray.max() < (4 if name == "summoners_rift" else 1.5)
    assert (astray > 1.5).sum() < 30


@pytest.mark.parametrize("form", ["JPEG", "smoothed"])
def test_twin_rivers_keeps_its_walks(tmp_path, form):
    folder = ROOT / "maps/twin_rivers"
    FORMS[form](minimap("twin_rivers")).save(tmp_path / "minimap.png")
    (tmp_path / "gamespace.toml").write_bytes((folder / "gamespace.toml").read_bytes())
    exact = gamespace.load(folder).distances()
    assert gamespace.load(tmp_path).distances() == pytest.approx(exact, abs=0.2)  # one pixel


def corridor(gate, width, slant):
    """Drawn large and scaled down, as a paint program smooths. A gate crosses it at x = 30."""
    large = Image.new("RGB", (480, 320))
    pen = ImageDraw.Draw(large)
    pen.line([(240 - slant, -8), (240 + slant, 328)], gate, 8 * width)
    inside = Image.new("L", large.size)
    ImageDraw.Draw(inside).rectangle((0, 84, 480, 243), 255)
    floor = Image.new("RGB", large.size, "white")
    floor.paste(large, mask=large.convert("L").point(lambda shade: 255 * bool(shade)))
    return Image.composite(floor, Image.new("RGB", large.size), inside).reduce(8)


@pytest.mark.parametrize("slant", [0, 50, 160])
@pytest.mark.parametrize("width", [1, 3])
@pytest.mark.parametrize("gate", ["#808080", "#0000ff", "#6aa564"])
def test_a_thin_gate_stays_whole_even_in_the_colour_of_a_blend(maps, gate, width, slant):
    space = maps.load(
        corridor(gate, width, slant),
        source={"colors": {"#ffffff": "floor", "#000000": "wall", gate: "gate"}},
        surfaces={"gate": {"teams": ["blue"]}},
    )
    assert space.distance((5, 20), (55, 20)) == math.inf
    assert space.distance((5, 20), (55, 20), team="blue") == pytest.approx(50)
    assert space.case.map.level.shapes["gate"].bounds[0] > 14  # and none runs along the walls


@pytest.mark.parametrize("slant", [0, 50, 160])
def test_a_thin_smoothed_wall_does_not_turn_into_brush(maps, slant):
    space = maps.load(
        corridor("#010101", 1, slant),
        source={"colors": {"#ffffff": "floor", "#000000": "wall", "#6aa564": "brush"}},
        surfaces={"brush": {"blocks_sight": True}},
    )
    assert space.distance((5, 20), (55, 20)) == math.inf


def test_a_crisp_picture_is_read_pixel_for_pixel():
    greys = np.random.default_rng(0).integers(0, 3, (9, 9)).repeat([1, 4, 1] * 3, axis=1)
    colors = {"#000000": "wall", "#808080": "mud", "#ffffff": "floor"}
    picture = Image.fromarray((10 + 120 * greys).astype(np.uint8)).convert("RGBA")
    assert (classify_pixels(picture, ImageTable(image="a", colors=colors))[1] == greys).all()


@pytest.mark.parametrize("turn", [Image.ROTATE_180, Image.FLIP_LEFT_RIGHT, Image.TRANSPOSE])
def test_a_mirrored_picture_gives_the_mirrored_map(turn):
    colors = {"#e9e2cc": "floor", "#2c3e44": "wall", "#7db8d8": "water", "#6aa564": "brush"}
    source, picture = ImageTable(image="a", colors=colors), FORMS["JPEG"](minimap("twin_rivers"))
    found = Image.fromarray(classify_pixels(picture.convert("RGBA"), source)[1])
    mirrored = classify_pixels(picture.transpose(turn).convert("RGBA"), source)[1]
    assert (mirrored == np.asarray(found.transpose(turn))).all()


@pytest.mark.parametrize("form", ["JPEG", "smoothed"])
def test_a_colour_that_was_forgotten_gets_a_note_and_one_typed_roughly_does_not(maps, form):
    picture = FORMS[form](minimap("twin_rivers"))
    colors = {"#ffffff": "floor", "#669966": "floor", "#66aaff": "wall"}
    (note,) = maps.load(picture, source={"colors": colors}).notes
    assert "lacks the image's \"#2c3" in note and note.endswith('"#669966" = "floor"')
    assert not maps.load(picture, source={"colors": colors | {"#000000": "wall"}}).notes


@pytest.mark.parametrize("quality", [75, 90])
@pytest.mark.parametrize("left", [29, 30])
@pytest.mark.parametrize("width", [1, 2, 3, 4])
@pytest.mark.parametrize(("team", "colour"), [("blue", "#3f83d9"), ("red", "#d9544a")])
def test_a_thin_gate_keeps_the_hue_that_a_jpeg_smears(maps, team, colour, width, left, quality):
    picture = Image.new("RGB", (60, 40), "#e9e2cc")
    picture.paste("#2c3e44", (26, 0, 36, 40))
    picture.paste("#e9e2cc", (26, 10, 36, 30))
    picture.paste(colour, (left, 10, left + width, 30))
    colors = {"#e9e2cc": "floor", "#2c3e44": "wall", "#3f83d9": "blue", "#d9544a": "red"}
    space = maps.load(
        saved(picture, "jpeg", quality=quality),
        source={"colors": colors},
        surfaces={name: {"teams": [name]} for name in ("blue", "red")},
    )
    walks = {name: space.distance((5, 20), (55, 20), team=name) for name in ("blue", "red")}
    assert walks == {"blue": math.inf, "red": math.inf} | {team: pytest.approx(50)}
