"""The editor beside a text editor, other programs that write its files, and a crash."""

import tomllib

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from gamespace.editor.session import Session
from tests.support.commands import TWO_ROOMS
from tests.support.editing import DUEL, do, follow, near, saved

RICHER = DUEL.replace("value = 6", "value = 7") + "# A note\n"


def test_a_drag_and_a_text_edit_are_both_saved_and_undo_takes_back_only_the_drag(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (30, 30))
    tab.file.write_text(RICHER)
    at = saved(tab)["nodes"]["gold"]["at"]
    assert at == near(30, 30)
    assert tab.file.read_text() == RICHER.replace("[50, 30]", str(at))
    tab.keys("Control+z")
    saved(tab)
    assert tab.file.read_text() == RICHER
    assert {path.name for path in tab.file.parent.iterdir()} == {"floor.png", "gamespace.toml"}


def test_in_a_conflict_the_file_stands_and_the_draft_is_kept_in_a_copy(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (30, 30))
    tab.drag((10, 30), (10, 10))
    tab.file.write_text(DUEL.replace("[50, 30]", "[70, 30]"))
    nodes = saved(tab)["nodes"]
    assert (nodes["gold"]["at"], nodes["west"]["at"]) == ([70, 30], near(10, 10))
    assert "nodes.gold.at" in tab.text("#message")
    assert "gamespace.conflict.toml" in tab.text("#message")
    copy = tomllib.loads(tab.file.with_name("gamespace.conflict.toml").read_text())
    assert copy["nodes"]["gold"]["at"] == near(30, 30)


def test_work_that_was_never_saved_is_offered_and_merged_with_later_edits(opened, maps):
    file = maps.write(TWO_ROOMS) / "gamespace.toml"
    file.write_text(DUEL)
    do(Session(file), "move_node", name="gold", to={"x": 30, "y": 30})  # and no orderly end
    file.write_text(RICHER)
    tab = opened(file.parent)
    assert "gamespace.unsaved.toml" in tab.text("#message")
    tab.press("Restore them")
    assert saved(tab)["nodes"]["gold"] == {"at": [30, 30], "value": 7}
    assert {path.name for path in file.parent.iterdir()} == {"floor.png", "gamespace.toml"}


def test_work_that_was_left_stays_until_it_is_discarded(maps):
    file = maps.write(TWO_ROOMS) / "gamespace.toml"
    file.write_text(DUEL)
    do(Session(file), "move_node", name="gold", to={"x": 30, "y": 30})
    other = Session(file)
    do(other, "move_node", name="west", to={"x": 20, "y": 30})
    do(other, "save")
    last = Session(file)
    assert last.state()["left"] == ["gamespace.unsaved.toml"]
    assert do(last, "discard")["left"] == Session(file).state()["left"] == []


def test_a_broken_file_is_shown_and_not_overwritten_and_the_draft_outlasts_it(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (30, 30))
    for broken, words in [(DUEL + "oops\n", "is not valid TOML"), ("", "is empty")]:
        tab.file.write_text(broken)
        follow(tab)
        assert tab.text("#summary") == "The map cannot be checked"
        assert words in tab.text("#problems")
        tab.keys("Control+s")
        assert ("Not saved" in tab.text("#message"), tab.file.read_text()) == (True, broken)
    tab.file.write_text(RICHER)
    assert saved(tab)["nodes"]["gold"] == {"at": near(30, 30), "value": 7}


def test_the_page_follows_the_image_and_the_spreadsheet_by_itself(editing):
    tab = editing(DUEL)
    sheet, image = (tab.file.with_name(name) for name in ("nodes.csv", "floor.png"))
    sheet.write_text("name,x,y,value\ncamp,50,28,2\n")
    tab.file.write_text(DUEL + '[csv]\nnodes = "nodes.csv"\n')
    follow(tab)
    assert "camp" in tab.nodes()
    assert tab.text("#summary b") == "Fair"
    sheet.write_text("name,x,y,value\ncamp,20,28,9\n")
    expect(tab.page.locator("#summary")).to_contain_text("Not fair")
    image.unlink()
    follow(tab)
    assert "does not exist" in tab.text("#problems")
    cut = TWO_ROOMS.copy()
    cut[:, 55:58] = False
    Image.fromarray(cut.astype(np.uint8) * 255).save(image)
    follow(tab)
    assert (tab.status("connected"), tab.text("#save")) == ("fail", "Saved")


def test_a_spreadsheet_is_watched_from_the_moment_that_the_file_names_it(maps):
    file = maps.write(TWO_ROOMS) / "gamespace.toml"
    file.write_text(DUEL)
    session, sheet = Session(file), file.with_name("nodes.csv")
    sheet.write_text("name,x,y\ncamp,50,28\n")
    file.write_text(DUEL + '[csv]\nnodes = "nodes.csv"\n')
    do(session, "follow")
    sheet.write_text("name,x,y\nfort,5,28\n")
    assert session.is_behind()


def test_the_view_and_the_colour_picker_follow_new_bounds(editing):
    tab = editing('[source]\nimage = "floor.png"\n')
    tab.press("Pick colours")
    bounds = "bounds = { left = 1000, top = 600, right = 2000, bottom = 0 }\n"
    tab.file.write_text(tab.file.read_text() + bounds)
    follow(tab)
    expect(tab.page.locator(".leaflet-image-layer[src$='revision=2']")).to_be_visible()
    box = "e => ['x', 'y', 'width'].map(side => e.getBoundingClientRect()[side])"
    image, floor = (tab.page.locator(one).evaluate(box) for one in ("img", "path.floor"))
    assert np.allclose(image, floor, atol=2)
    assert 400 < floor[2] < 1000
    tab.pin((0, 0, 100, 60))
    tab.click((50, 8))
    assert saved(tab)["source"]["colors"]["#000000"] == "floor"
