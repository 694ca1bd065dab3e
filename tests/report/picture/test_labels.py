"""Labels in pictures: which mark each belongs to, and its letters."""

import io

import numpy as np
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.text import Text
from PIL import Image

from gamespace.report.picture.figure import rendered
from gamespace.report.picture.labels import Labels


def labelled(points):
    """Each label that finds room, with its box's distance to each point, in pixels."""
    axes = Figure((4, 4)).add_axes((0, 0, 1, 1), xlim=(0, 400), ylim=(0, 400))
    labels = Labels(axes)
    for at, point in enumerate(points):
        labels.marks.append(point)
        labels.add(point, f"node {at}", rank=1)
    labels.place(Path(np.zeros((0, 2))))
    axes.figure.draw_without_rendering()
    for text in axes.texts:
        box = shapely.box(*Text.get_window_extent(text).extents)
        yield text, int(text.get_text().split()[1]), shapely.distance(box, shapely.points(points))


@pytest.mark.parametrize("seed", range(3))
def test_a_label_is_clearly_nearer_its_own_mark_or_has_a_line_to_it(seed):
    found = list(labelled(np.random.default_rng(seed).uniform(40, 360, (30, 2))))
    plain = [(own, away) for text, own, away in found if text.arrow_patch is None]
    assert len(plain) >= 15
    assert all(np.delete(away, own).min() > 1.5 * away[own] for own, away in plain)


def test_a_label_with_marks_all_round_it_gets_a_line():
    ring = 200 + 45 * np.array([[0, 0], [1.45, 0], [-1.45, 0], [0, 0.75], [0, -0.75]])
    ring = np.vstack([ring, 200 + np.array([[x, y] for x in (-40, 40) for y in (-34, 34)])])
    text, own, _ = next(labelled(ring))
    assert own == 0 and text.arrow_patch is not None


def solid_font(file, letters):
    """A font in which each of some letters is a black square."""
    pen, blank = TTGlyphPen(None), TTGlyphPen(None).glyph()
    pen.moveTo((0, 0))
    for corner in [(0, 1000), (1000, 1000), (1000, 0)]:
        pen.lineTo(corner)
    pen.closePath()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "square"])
    font.setupCharacterMap(dict.fromkeys(map(ord, letters), "square"))
    font.setupGlyf({".notdef": blank, "square": pen.glyph()})
    font.setupHorizontalMetrics({".notdef": (1000, 0), "square": (1000, 0)})
    font.setupHorizontalHeader(ascent=1000, descent=0)
    font.setupNameTable({"familyName": file.stem, "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    font.save(file)
    return str(file)


@pytest.mark.parametrize("weight", ["normal", "bold"])
def test_names_in_other_scripts_take_the_systems_fonts(tmp_path, monkeypatch, caplog, weight):
    (tmp_path / "broken.ttf").write_text("no font")
    files = [solid_font(tmp_path / "Han.ttf", "龍り"), solid_font(tmp_path / "Hangul.ttf", "용")]
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [tmp_path / "broken.ttf", *files])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", [*font_manager.fontManager.ttflist])

    def draw():
        figure = Figure((5, 2), dpi=72)
        figure.text(0.1, 0.3, "龍り용", size=50, weight=weight)
        return figure

    dark = np.array(Image.open(io.BytesIO(rendered(draw, "png"))).convert("L")) < 128
    assert dark.sum() == pytest.approx(3 * 50 * 50, rel=0.05)
    assert caplog.text == ""
