"""Gestures that could be taken in two ways do what a designer expects."""

import pytest
import shapely

from tests.support.browser import two_storeys
from tests.support.commands import duel
from tests.support.editing import DUEL, near, saved

GATE = """
[surfaces.door]
teams = ["blue"]

[[areas]]
polygon = [[42, 20], [45, 20], [45, 40], [42, 40]]
surface = "door"
"""


def test_delete_takes_the_node_in_the_form_though_a_name_was_being_typed(editing):
    tab = editing(DUEL + "camp = { at = [20, 10] }\n")
    name = tab.page.get_by_label("Name", exact=True)
    tab.click((50, 30))
    name.fill("silver")
    tab.click((20, 10))
    assert name.input_value() == "camp"
    tab.keys("Delete")
    assert tab.nodes() == ["west", "east", "silver"]
    tab.click((50, 30))
    name.fill("bronze")
    tab.press("Delete")
    assert tab.nodes() == ["west", "east"]


def test_the_keys_act_on_what_was_last_touched(editing):
    tab = editing(DUEL + "camp = { at = [20, 10] }\n")
    tab.click((50, 30))
    tab.page.get_by_label("Value", exact=True).press_sequentially("99")
    tab.keys("Escape")
    assert tab.text("#save") == "Saved"
    tab.drag((20, 10), (20, 50))
    tab.keys("Delete")
    assert tab.nodes() == ["west", "east", "gold"]
    tab.click((50, 30))
    tab.type("Value", "7")
    tab.keys("w")
    assert (tab.text("#panel h3"), saved(tab)["nodes"]["gold"]["value"]) == ("Draw walls", 7)


def test_what_the_shown_variant_sets_is_changed_in_that_variant(editing):
    tab = editing(
        DUEL
        + "[variants.night.nodes]\ngold = { at = [30, 30] }\nlamp = { at = [70, 10] }\n"
        + "[[variants.night.links]]\nfrom = [5, 50]\nto = [35, 50]\n"
    )
    tab.choose("Variant", "night")
    tab.drag((30, 30), (30, 10))
    tab.click((30, 10))
    tab.type("Value", "8")
    tab.click((70, 10))
    tab.type("Name", "torch")
    tab.drag((70, 10), (80, 10))
    tab.click((12, 50))
    tab.type("Length", "3")
    tables = saved(tab)
    night = tables["variants"]["night"]
    assert tables["nodes"]["gold"] == {"at": [50, 30], "value": 8}
    assert night["nodes"] == {"gold": {"at": near(30, 10)}, "torch": {"at": near(80, 10)}}
    assert night["links"][0]["length"] == 3
    tab.click((80, 10))
    tab.keys("Delete")
    assert list(saved(tab)["variants"]["night"]["nodes"]) == ["gold"]


def test_a_node_stops_at_a_ledge_and_never_falls_unannounced(opened, tmp_path):
    tab = opened(two_storeys(tmp_path))
    tab.pin((0, 0, 40, 20))
    tab.press("Upper floor")
    tab.drag((35, 15), (19, 15))
    assert saved(tab)["nodes"]["high"]["at"] == near(20, 4, 15)
    assert tab.nodes() == ["high"]
    tab.drag((20, 15), (10, 12))
    assert "now on the lower floor" in tab.text("#message")
    assert saved(tab)["nodes"]["high"]["at"] == near(10, 0, 12)


def test_a_walk_from_a_base_goes_through_its_own_gate_and_no_way_says_why(editing):
    tab = editing(DUEL + GATE)
    tab.keys("m")
    tab.click((10, 30), (50, 30))
    assert tab.text("output").split() == ["40", "units", "for", "blue"]
    tab.click((20, 30), (50, 30))
    assert tab.text("output b") == "No way"
    assert "open only to blue" in tab.text("output")


def test_undo_while_drawing_takes_back_a_corner(editing):
    tab = editing(DUEL)
    tab.drag((50, 30), (30, 30))
    tab.keys("w")
    tab.click((70, 5), (80, 5), (95, 20))
    tab.keys("Control+z")
    tab.click((80, 15))
    tab.keys("Enter")
    tables = saved(tab)
    assert tables["areas"][0]["polygon"] == [near(70, 5), near(80, 5), near(80, 15)]
    assert tables["nodes"]["gold"]["at"] == near(30, 30)


def test_a_window_that_gets_the_focus_during_an_edit_keeps_the_form(editing):
    tab = editing(DUEL + "[[links]]\nfrom = [5, 10]\nto = [35, 10]\n")
    tab.click((12, 10))
    tab.page.get_by_label("One way").evaluate("e => (e.click(), dispatchEvent(new Event('focus')))")
    tab.settle()
    assert tab.count(".handle.selected") == tab.count("#panel:not([hidden])") == 1


def test_a_decimal_comma_is_understood_and_a_doubtful_figure_is_refused(editing):
    tab = editing(DUEL)
    tab.click((50, 30))
    tab.type("Value", "2,5")
    for doubtful in ("1,500", "two", "-1", "1.2.3"):
        tab.type("Value", doubtful)
        assert f'"{doubtful}" is not a plain number' in tab.text("#message")
    assert saved(tab)["nodes"]["gold"]["value"] == pytest.approx(2.5)


def test_a_list_keeps_its_comments(editing):
    tags = 'tags = [\n  "epic",  # since May\n  # The lane\n  "front",  # mid\n  "old",\n]\n'
    tab = editing(f"{DUEL}[nodes.camp]\nat = [20, 10]\n{tags}")
    tab.click((20, 10))
    tab.type("Other tags", "epic")
    tab.type("Other tags", "epic, new")
    saved(tab)
    assert tab.file.read_text().endswith(tags.replace("old", "new"))


def test_deleting_a_node_takes_all_that_names_it_and_says_so(editing):
    rest = """
[[timings]]
from = "west"
to = "gold"
seconds = [0, 99]

[[timings]]
from = "west"
to = "east"
via = "gold"
seconds = [0, 99]

[checks.connected]
accept = [{ gap = 1, reason = "a test", nodes = ["gold", "west"] }]

[variants.rich]
nodes.gold.value = 9
links = [{ from = "gold", to = "east" }]
"""
    tab = editing(DUEL + rest)
    tab.click((50, 30))
    tab.keys("Delete")
    assert "1 timing" in tab.text("#message")
    assert tab.text("#summary b") == "Fair"
    assert [timing["to"] for timing in saved(tab)["timings"]] == ["east"]
    assert "gold" not in tab.file.read_text()


@pytest.mark.parametrize(("width", "height"), [(390, 760), (760, 360)])
def test_on_a_phone_the_panel_covers_neither_the_map_nor_save(opened, maps, width, height):
    tab = opened(duel(maps), viewport={"width": width, "height": height}, has_touch=True)
    tab.tap(tab.page.locator(".mark[aria-label=gold]"))
    edges = "e => (({left, top, right, bottom}) => [left, top, right, bottom])"
    panel, *others = (
        shapely.box(*tab.page.locator(one).evaluate(f"{edges}(e.getBoundingClientRect())"))
        for one in ("#panel", "#map", "#save")
    )
    assert shapely.box(0, 0, width, height).covers(panel) and panel.area > 300 * 200
    assert [(panel & other).area for other in others] == [0, 0]
