"""A new layer is one file in gamespace/report/layers and one line, and nothing else."""

import sys

import pytest

from gamespace.report import layers
from tests.support.browser import serving
from tests.support.commands import duel, run, strict_json

TRIAL = '''\
"""The straight line between the first two bases."""

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer, LineStyle, require_teams


def draw(case: Case) -> Drawing:
    require_teams(case, 2)
    bases = [node.at for node in case.nodes.values() if node.is_base]
    return Drawing([Line(case.map.to_positions(bases[:2]))])


LAYER = Layer(
    button="Beeline",
    title="As the crow flies",
    about="From base to base, through any wall.",
    draw=draw,
    style=LineStyle("straight line", "#123456"),
)
'''


@pytest.fixture
def folder(maps, tmp_path, monkeypatch):
    """A map, with the layer in a second folder of the package so that the checkout is untouched."""
    (tmp_path / "beeline.py").write_text(TRIAL)
    monkeypatch.setattr(layers, "__path__", [*layers.__path__, str(tmp_path)])
    monkeypatch.setattr(layers, "NAMES", [*layers.NAMES, "beeline"])
    yield duel(maps)
    sys.modules.pop("gamespace.report.layers.beeline", None)


def assert_offered_and_drawn(tab):
    tab.settle()
    assert tab.count("path[stroke='#123456'].line") == 0
    tab.press("Beeline")
    assert tab.count("path[stroke='#123456'].line") == 1
    assert "straight line" in tab.text("#key")


def test_the_picture_has_its_title_its_line_and_its_key(folder):
    assert run("report", folder, "--show", "beeline", "-o", folder / "a.svg").exit_code == 0
    picture = (folder / "a.svg").read_text("utf-8")
    assert ">As the crow flies<" in picture
    assert ">straight line<" in picture
    assert picture.count("stroke: #123456") == 2  # on the map, and in the key


def test_the_page_and_the_editor_have_its_button_its_line_and_its_key(folder, visit):
    run("report", folder, "-o", folder / "map.html")
    with serving(folder) as server:
        assert_offered_and_drawn(visit((folder / "map.html").as_uri(), offline=True))
        assert_offered_and_drawn(visit(server.address))


def test_the_godot_dock_is_given_its_switch_and_its_line(folder):
    layer = strict_json(run("godot", "analyse", folder).stdout)["layers"]["beeline"]
    assert (layer["button"], layer["about"]) == ("Beeline", "From base to base, through any wall.")
    [stroke] = layer["strokes"]
    assert (stroke["ends"], stroke["colour"]) == ([10, 30, 90, 30], "#123456")
