import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from gamespace.report import palette
from gamespace.report.picture.canvas import Canvas
from tests.support.commands import TWIN_RIVERS, TWO_ROOMS, duel, refusal, run
from tests.support.maps import ROOT, base, box, node, rooms


def drawn(folder, name, *options):
    result = run("report", folder, "-o", folder / name, *options)
    assert (result.exit_code, result.stdout) == (0, ""), result.stderr
    return folder / name


def words_in(svg):
    return [text.text for text in ElementTree.parse(svg).findall(".//{*}text")]


def where(png, colour):
    """The rows and columns of the pixels that have a colour."""
    with Image.open(png) as picture:
        return np.nonzero((np.array(picture.convert("RGB")) == ImageColor.getrgb(colour)).all(2))


def test_a_report_shows_cells_traffic_nodes_and_verdicts_and_exits_0_if_unfair(tmp_path):
    assert run("report", TWIN_RIVERS / "unfair.toml", "-o", tmp_path / "a.svg").exit_code == 0
    panels = {"Cells, and routes from the bases", "Traffic, and the longest sight lines"}
    assert {*panels, "red_mine", "west_bridge", "FAIL", "PASS"} <= set(words_in(tmp_path / "a.svg"))


@pytest.mark.parametrize(("left", "top"), [(0, 0), (0, 60), (60, 0)])
def test_a_picture_is_the_same_way_round_as_the_minimap(maps, left, top):
    bounds = {"left": left, "top": top, "right": 60 - left, "bottom": 60 - top}
    folder = maps.write(~rooms((60, 60), (0, 0, 30, 30)), source={"bounds": bounds})
    rows, columns = where(drawn(folder, "a.png"), palette.FLOOR)
    # The wall is top left, so the floor's weight lies low and to the right.
    assert rows.mean() > (rows.min() + rows.max()) / 2 + 20
    assert columns.mean() > (columns.min() + columns.max()) / 2 + 20


def test_a_map_without_nodes_or_teams_is_drawn(maps):
    bare = drawn(maps.write(TWO_ROOMS), "a.svg")
    assert "The floor. Add nodes to see their cells" in words_in(bare)
    assert "node" not in words_in(bare)
    assert "a" in words_in(drawn(maps.write(TWO_ROOMS, nodes={"a": node(5, 5)}), "a.svg"))
    teamless = maps.write(TWO_ROOMS, nodes={"a": node(5, 5), "b": node(95, 5)})
    assert {"a", "b", "Traffic, and the longest sight lines"} <= set(
        words_in(drawn(teamless, "a.svg"))
    )


@pytest.mark.parametrize("size", [(600, 12), (12, 600), (2, 2)])
def test_wide_tall_and_tiny_maps_fit_the_page_with_their_bases_named(maps, size):
    x, y = size
    nodes = {"west_base": base("blue", 0.2 * x, 0.2 * y), "b": base("red", 0.8 * x, 0.8 * y)}
    folder = maps.write(size, nodes=nodes)
    with Image.open(drawn(folder, "a.png")) as picture:
        assert 300 < min(picture.size) <= max(picture.size) < 2000
    assert "west_base" in words_in(drawn(folder, "a.svg", "--show", "cells"))


def test_gates_and_water_have_their_own_colours_and_unused_surfaces_do_no_harm(maps):
    surfaces = {
        "water": {"walkable": False, "blocks_sight": False},
        "lava": {"walkable": False},
        "gate": {"teams": ["blue"]},
        "sealed": {"teams": []},
    }
    colors = {"#fff": "floor", "#000": "wall", "#f00": "lava", "#00f": "gate"}
    areas = [box(0, 0, 20, 10, "water"), box(0, 50, 20, 60, "sealed")]
    folder = duel(maps, source={"colors": colors}, surfaces=surfaces, areas=areas)
    assert len(where(drawn(folder, "a.png", "--show", "cells"), palette.WATER)[0]) > 1000


def test_show_draws_one_check(maps):
    folder = duel(maps, gold=60)
    words = words_in(drawn(folder, "a.svg", "--show", "resource_access"))
    assert "resource_access: fail" in words
    assert not any(word.startswith("Traffic") for word in words)
    options = "-o", folder / "b.svg", "--show", "trafic"
    assert 'did you mean "traffic"?' in refusal("report", folder, *options)


@pytest.mark.parametrize("name", ["a.png", "new folder/A.SVG"])
def test_a_report_replaces_its_own_earlier_picture_with_the_same_bytes(maps, name):
    folder = maps.write(TWO_ROOMS)
    first = drawn(folder, name).read_bytes()
    assert drawn(folder, name).read_bytes() == first
    assert not list(folder.rglob("*.tmp"))


def test_a_report_replaces_another_file_only_by_force(maps):
    folder = maps.write(TWO_ROOMS)
    minimap = (folder / "floor.png").read_bytes()
    assert "gamespace did not make it" in refusal("report", folder, "-o", folder / "floor.png")
    assert (folder / "floor.png").read_bytes() == minimap
    (folder / "art.png").write_bytes(minimap)
    assert drawn(folder, "art.png", "--force").read_bytes() != minimap


@pytest.mark.parametrize(
    ("name", "words"), [("a.gif", ".png or .svg"), ("floor.png/a.png", "cannot be written")]
)
def test_an_output_that_cannot_be_made_is_refused(maps, name, words):
    folder = maps.write(TWO_ROOMS)
    assert words in refusal("report", folder, "-o", folder / name)


def test_a_picture_takes_every_layer_that_the_manual_lists(maps):
    table = re.findall(r"^\| [\w ]+ \| (`.*`) \|", (ROOT / "docs/editor.md").read_text(), re.M)
    names = re.findall(r"`(\w\S*)`", " ".join(table).replace("TEAM", "red"))
    assert {"control", "travel:red", "ganks", "sight"} <= set(names)
    words = words_in(drawn(duel(maps), "a.svg", *(f"--show={name}" for name in names)))
    assert {"units from red's base", "Which team is there first", "Routes from the bases"} <= set(
        words
    )
    assert any(word.startswith("Gank paths: needs") for word in words)


def test_the_key_names_the_surfaces_and_stays_inside_the_picture(maps):
    names = [f"rather_long_surface_{at}" for at in range(6)]
    folder = maps.write(
        (60, 60),
        surfaces={name: {"speed": 0.5} for name in names},
        areas=[box(9 * at, 0, 9 * at + 5, 5, name) for at, name in enumerate(names)],
    )
    assert set(names) <= set(words_in(drawn(folder, "a.svg")))
    with Image.open(drawn(folder, "a.png")) as picture:
        pixels = np.array(picture.convert("L"))
    assert pixels[:, -3:].min() == pixels[-3:].min() == 255


def test_a_picture_leads_with_the_causes_of_every_case(maps):
    moved = {"late": {"nodes": {"gold": {"at": [30, 30]}}}}
    folder = duel(maps, name="Duel", movement={"walk": {"speed": 4}}, variants=moved)
    words = words_in(drawn(folder, "a.svg"))
    [heading] = [at for at, text in enumerate(words) if text == "Duel is not fair: 1 cause"]
    assert "10.0 s nearer to gold" in words[heading + 1]  # walks of 20 and 60
    assert any(text.startswith("resource_access (walk, late)") for text in words)


def test_the_key_names_what_a_check_draws(tmp_path):
    path = ROOT / "maps" / "principles" / "base_exits" / "unfair.toml"
    assert run("report", path, "--show=base_exits", "-o", tmp_path / "a.svg").exit_code == 0
    assert {"exit (the fault)", "blue: base"} <= set(words_in(tmp_path / "a.svg"))


def test_either_base_may_have_moved_so_both_get_a_halo(maps, monkeypatch):
    nodes = {"blue": base("blue", 30, 30), "red": base("red", 90, 30)}
    nodes |= {f"gold{y}": node(50, y, value=1) for y in (10, 30, 50)}
    asked, draw = [], Canvas.nodes
    monkeypatch.setattr(
        Canvas, "nodes", lambda self, halos=(), **k: asked.extend(halos) or draw(self, halos, **k)
    )
    drawn(maps.write((100, 60), nodes=nodes), "a.svg")
    assert set(asked) == {"blue", "red"}


def test_the_overview_marks_a_narrow_exit_and_where_a_missing_pickup_belongs(maps):
    nodes = {"a": base("a", 10, 30), "b": base("b", 150, 30)}
    for name, (x, y) in {"gun": (45, 10), "kit": (55, 50), "ammo": (65, 22)}.items():
        nodes |= {f"a_{name}": node(x, y, value=1), f"b_{name}": node(160 - x, y, value=1)}
    del nodes["b_gun"]
    walls = [box(25, 0, 28, 24), box(25, 36, 28, 60), box(132, 0, 135, 28), box(132, 32, 135, 60)]
    words = words_in(drawn(maps.write((160, 60), nodes=nodes, areas=walls), "a.svg"))
    assert {"missing", "missing node (the fault)", "exit (the fault)"} <= set(words)
