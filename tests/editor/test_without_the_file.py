"""What a designer can do in the editor without opening the map file."""

import pytest

import gamespace
from gamespace.editor.session import Session
from tests.support.commands import duel
from tests.support.editing import DUEL, do, near, saved

WALL = '[[areas]]\npolygon = [[65, 40], [85, 40], [85, 55], [65, 55]]\nsurface = "wall"\n'
LINK = "[[links]]\nfrom = [5, 10]\nto = [35, 10]\n"


def test_a_known_length_sets_the_scale_and_a_speed_gives_seconds(editing):
    tab = editing(DUEL + WALL + LINK + "[variants.far.nodes]\ngold = { at = [52, 30] }\n")
    tab.keys("s")
    tab.click((10, 30), (90, 30))
    # The new scale is drawn while the speed is half typed.
    tab.page.keyboard.type("20")
    tab.page.keyboard.press("Tab")
    tab.keys("4")
    assert "The image is now 25 by 15 units." in tab.text("#message")
    tab.keys("Tab")
    tab.page.keyboard.type("0,5")
    tab.keys("Enter")
    tables = saved(tab)
    assert tables["source"]["bounds"] == {"left": 0, "top": 0, "right": 25, "bottom": 15}
    assert tables["movement"] == {"walk": {"speed": 4, "radius": 0.5}}
    assert tables["areas"][0]["polygon"][0] == [16.25, 10]
    assert tables["links"] == [{"from": [1.25, 2.5], "to": [8.75, 2.5]}]
    assert tables["variants"]["far"]["nodes"]["gold"]["at"] == [13, 7.5]
    tab.keys("m")
    tab.click((10, 30), (90, 30))  # the same places on the screen
    assert float(tab.text("output b").removesuffix(" s")) == 5


def test_the_scale_is_refused_where_a_spreadsheets_points_would_be_left_behind(maps):
    folder = duel(maps, csv={"nodes": "nodes.csv"})
    (folder / "nodes.csv").write_text("name,x,y\ncamp,20,10\n")
    with pytest.raises(gamespace.MapError, match=r"nodes\.csv would lose their places"):
        do(Session(folder), "set_scale", measured=10, real=1)


def test_a_wall_is_moved_and_reshaped(editing):
    tab = editing(DUEL + WALL)
    tab.click((70, 45))
    tab.drag((85, 55), (95, 55))
    tab.drag((65, 47.5), (62, 47.5))
    tab.double_click((85, 40))
    corners = [[65, 40], near(95, 55), [65, 55], near(62, 47.5)]
    assert saved(tab)["areas"][0]["polygon"] == corners
    tab.drag((78.5, 47.5), (78.5, 12.5))
    assert saved(tab)["areas"][0]["polygon"][::2] == [near(65, 5), near(65, 20)]


def test_a_link_is_moved_tied_to_a_node_and_made_one_teams_teleport(editing):
    tab = editing(DUEL + LINK)
    tab.click((12, 10))
    tab.drag((20, 10), (20, 50))
    tab.drag((35, 50), (90, 30))
    tab.page.get_by_label("Teleport").check()
    tab.type("Teams", "blue")
    link = {"from": near(5, 50), "to": "east", "length": 0, "teams": ["blue"]}
    assert saved(tab)["links"] == [link]


def test_a_cause_is_accepted_with_a_reason_until_it_grows(editing):
    tab = editing(DUEL.replace("[50, 30]", "[35, 30]") + "[variants.rich.nodes.gold]\nvalue = 9\n")
    while tab.count(".cause"):
        tab.page.locator(".cause > button").first.click()
        tab.settle()
        tab.press("Accept…")
        tab.page.get_by_label("Why it is accepted").fill("blue defends")
        tab.press("Accept")
    assert tab.text("#summary b").startswith("Fair, but for")
    [entry] = saved(tab)["checks"]["resource_access"]["accept"]
    assert (entry["reason"], entry["favours"]) == ("blue defends", "blue")
    tab.drag((35, 30), (25, 30))
    assert tab.status("resource_access") == "fail"


def test_a_repair_is_previewed_applied_with_one_click_and_undone(editing):
    tab = editing(unfair := DUEL.replace("[50, 30]", "[35, 30]"))
    tab.press("Repair or accept…")
    key = tab.key()
    tab.press("Find a repair")
    tab.page.locator(".repair").first.wait_for()
    tab.settle()
    assert "Then the map is fair." in tab.page.locator(".repair").first.inner_text()
    assert (tab.key() != key, tab.text("#save")) == (True, "Saved")
    tab.press("Hide preview")
    assert tab.key() == key
    tab.page.get_by_role("button", name="Apply").first.click()
    tab.settle()
    assert tab.text("#summary b") == "Fair"
    assert saved(tab)["nodes"]["gold"]["at"][0] == pytest.approx(50, abs=1)
    tab.keys("Control+z")
    saved(tab)
    assert (tab.file.read_text(), tab.count(".cause.chosen")) == (unfair, 1)
