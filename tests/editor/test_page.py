"""The editor, used with mouse and keyboard in a browser."""

import numpy as np
import pytest
import shapely
from PIL import Image
from playwright.sync_api import expect

import gamespace
from tests.support.browser import DECK, DECK_MAP, two_storeys
from tests.support.commands import TWO_ROOMS
from tests.support.editing import BARE, DUEL, near, saved


def test_from_a_bare_image_to_a_fair_map_without_typing_a_coordinate(editing):
    tab = editing(BARE)
    assert tab.text("#summary") == "Nothing to check yet"
    tab.press("Add nodes")
    tab.click((10, 30), (90, 30))
    tab.press("Resource")
    tab.click((30, 30))
    assert tab.nodes() == ["blue_base", "red_base", "resource"]
    # Blue walks 20 and red 60.
    assert tab.status("resource_access") == "fail"
    assert tab.count("path.cell") == 3

    tab.drag((30, 30), (50, 30))
    assert tab.status("resource_access") == "pass"
    assert tab.file.read_text() == BARE

    assert saved(tab)["nodes"] == {
        "blue_base": {"at": near(10, 30), "team": "blue", "tags": ["base"]},
        "red_base": {"at": near(90, 30), "team": "red", "tags": ["base"]},
        "resource": {"at": near(50, 30), "value": 1},
    }
    assert tab.file.read_text().startswith(BARE)
    assert gamespace.load(tab.file).check("resource_access")
    assert all(url.startswith(tab.page.url.split("?")[0]) for url in tab.requests)


def test_a_third_base_is_a_third_teams_and_a_defense_is_not(editing):
    tab = editing(DUEL)
    tab.press("Add nodes")
    tab.click((20, 10))
    tab.press("Defense")
    tab.click((20, 50))
    nodes = saved(tab)["nodes"]
    assert [nodes[name]["team"] for name in list(nodes)[-2:]] == ["green", "green"]


def test_undo_and_redo_step_through_edits_and_their_verdicts(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (30, 30))
    tab.click((30, 30))
    tab.keys("Delete")
    assert tab.nodes() == ["west", "east"]
    tab.press("Undo (Ctrl+Z)")
    assert tab.status("resource_access") == "fail"
    tab.keys("Control+z")
    assert (tab.status("resource_access"), tab.text("#save")) == ("pass", "Saved")
    assert tab.page.locator("#undo").is_disabled()
    tab.keys("Control+Shift+z")
    at = saved(tab)["nodes"]["gold"]["at"]
    assert at == near(30, 30)
    assert tab.file.read_text() == DUEL.replace("[50, 30]", str(at))


def test_a_node_is_tagged_and_renamed_and_any_name_stays_text(editing):
    tab = editing(DUEL)
    tab.click((50, 30))
    tab.type("Value", "2.5")
    tab.page.get_by_label("Front", exact=True).check()
    tab.type("Other tags", "epic, <b>")
    for name in ["__proto__", "</script><img src=x> a|b [red] =1+1"]:
        tab.type("Name", name)
        assert name in tab.page.locator(".label").all_text_contents()
    tab.type("Name", "west")
    assert 'The name "west" is taken' in tab.text("#message")
    assert saved(tab)["nodes"][name] == {
        "at": [50, 30],
        "value": 2.5,
        "tags": ["front", "epic", "<b>"],
    }
    assert "# in the corridor" in tab.file.read_text()
    tab.page.reload()
    tab.settle()
    assert tab.nodes() == ["west", "east", name]


def test_a_wall_cuts_the_map_and_a_link_joins_it_again(editing):
    tab = editing(DUEL)
    tab.keys("w")
    tab.click((54, 20), (58, 20), (58, 40), (54, 40), (54, 20))
    assert tab.status("connected") == "fail"
    tab.keys("l")
    tab.click((50, 30), (70, 10))
    assert (tab.status("connected"), tab.count("path.link")) == ("pass", 1)

    tab.keys("v")
    tab.click((65, 15))
    tab.type("Length", "0")
    tables = saved(tab)
    corners = [near(54, 20), near(58, 20), near(58, 40), near(54, 40)]
    assert tables["areas"] == [{"polygon": corners, "surface": "wall"}]
    assert tables["links"] == [{"from": "gold", "to": near(70, 10), "length": 0}]

    tab.click((56, 37))
    tab.press("Delete")
    assert "areas" not in saved(tab)


def test_a_measured_walk_goes_round_walls_and_follows_edits(editing):
    tab = editing(BARE)

    def measured():
        return float(tab.text("output b").removesuffix(" units"))

    tab.keys("l")
    tab.click((10, 10), (90, 10))
    tab.keys("m")
    tab.click((10, 10), (90, 10))
    assert measured() == pytest.approx(80, abs=0.7)
    tab.keys("Control+z")
    # To the corridor's corner at (40, 25), along it for 20, and out again.
    assert measured() == pytest.approx(2 * np.hypot(30, 15) + 20, abs=0.9)
    assert tab.count("path.line") == 1


def test_an_invalid_edit_is_explained_and_can_be_mended_or_undone(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (50, 8))
    assert "nodes.gold.at" in tab.text("#problems")
    assert "is inside a wall" in tab.text("#problems")
    tab.drag((50, 8), (30, 8))
    assert tab.status("resource_access") == "fail"
    tab.keys("Control+z")
    tab.press("Undo the last change")
    assert (tab.status("resource_access"), tab.text("#save")) == ("pass", "Saved")


def test_a_map_that_is_invalid_on_disk_opens_so_that_it_can_be_mended(editing):
    tab = editing(DUEL.replace("[50, 30]", "[50, 8]"))
    assert "is inside a wall" in tab.text("#problems")
    tab.drag((50, 8), (50, 30))
    assert tab.status("resource_access") == "pass"


def test_quick_edits_end_in_the_verdict_of_the_last(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (30, 30))
    for keys in ["Control+z", "Control+y"] * 8 + ["Control+z"]:
        tab.page.keyboard.press(keys)
    tab.settle()
    assert (tab.status("resource_access"), tab.text("#save")) == ("pass", "Saved")


def test_leaving_asks_first_only_if_work_is_unsaved(editing):
    tab, asked = editing(DUEL), []
    tab.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    tab.drag((50, 30), (30, 30))
    tab.page.reload()
    tab.settle()
    assert (asked, tab.status("resource_access")) == (["beforeunload"], "fail")
    tab.press("Save")
    tab.page.reload()
    assert asked == ["beforeunload"]


def test_the_chosen_storey_gives_a_new_node_its_height(opened, tmp_path):
    tab = opened(two_storeys(tmp_path))
    tab.pin((0, 0, 40, 20))
    assert tab.nodes() == ["low"]
    tab.press("Add nodes")
    tab.press("Front")
    tab.click((30, 10))
    tab.press("Upper floor")
    assert tab.nodes() == ["high"]
    tab.click((30, 10))
    assert tab.nodes() == ["high", "front_2"]
    nodes = saved(tab)["nodes"]
    assert [nodes["front"]["at"], nodes["front_2"]["at"]] == [near(30, 0, 10), near(30, 4, 10)]
    assert tab.page.get_by_label("Pick colours").count() == 0


def test_in_a_narrow_window_the_map_has_the_room(opened, maps):
    tab = opened(maps.write(TWO_ROOMS), viewport={"width": 390, "height": 760})
    assert tab.page.locator("path.floor").bounding_box()["width"] > 300


def test_a_link_can_bring_a_roof_into_play(opened, tmp_path):
    folder = two_storeys(tmp_path)
    (folder / "deck.obj").write_text(DECK.replace("f 2 3 10 9\n", ""))  # no ramp
    (folder / "gamespace.toml").write_text(DECK_MAP.split("high")[0])
    tab = opened(folder)
    tab.pin((0, 0, 40, 20))
    tab.press("Draw links")
    tab.click((15, 10))
    tab.press("Out of reach")
    tab.click((25, 10))
    assert saved(tab)["links"] == [{"from": near(15, 0, 10), "to": near(25, 4, 10)}]
    assert tab.text("#storeys").split("\n") == ["Upper floor", "Lower floor"]


def test_picking_a_dark_colour_as_floor_opens_it(opened, maps):
    pixels = np.where(TWO_ROOMS[..., None], 255, 0).repeat(3, axis=2).astype(np.uint8)
    pixels[25:35, 40:60] = (0, 0, 150)
    tab = opened(maps.write(Image.fromarray(pixels), source={"threshold": 100}))
    tab.pin((0, 0, 100, 60))
    tab.press("Pick colours")
    tab.click((50, 30))
    colours = {"#000000": "wall", "#ffffff": "floor", "#000096": "floor"}
    assert saved(tab)["source"] == {"image": "floor.png", "colors": colours}
    assert gamespace.load(tab.file).distance((10, 30), (90, 30)) == pytest.approx(80)
    tab.click((50, 30))
    assert "That colour is floor already" in tab.text("#message")
    tab.press("Remove #000096")
    assert len(saved(tab)["source"]["colors"]) == 2


def test_a_few_picks_turn_a_painted_minimap_into_its_floor(opened, maps, corpus):
    folder = maps.write(Image.open(corpus / "rift/minimap_painted.png"))
    shade_alone = gamespace.load(folder).case.map.level.shapes["floor"]
    assert not shapely.contains_xy(shade_alone, 97, 105), "deep water is as dark as a wall"
    tab = opened(folder)
    tab.press("Pick colours")
    expect(tab.page.locator(".leaflet-image-layer")).to_have_js_property("naturalWidth", 512)
    tab.pin((0, 0, 512, 512), ".leaflet-image-layer")
    # The river twice, and each base.
    tab.click((97, 105), (405, 395), (60, 400), (450, 110))
    tab.choose("The colour is", "wall")
    tab.click((140, 135))  # the moss round the baron's pit
    saved(tab)
    # The river runs nearly straight from end to end.
    river = gamespace.load(folder).distance((97, 105), (405, 395))
    assert river == pytest.approx(np.hypot(308, 290), rel=0.05)
