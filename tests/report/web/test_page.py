"""The HTML report, opened from disk in a browser."""

import shapely

import gamespace
from gamespace.report.web import layers
from tests.support.browser import two_storeys
from tests.support.commands import BASES, ODD_NAMES, TWIN_RIVERS, TWO_ROOMS, duel, refusal, run
from tests.support.maps import base, box, node

LAYERS = {
    "Cells": "path.cell",
    "Control": "path.owned",
    "Travel time": "path.band",
    "Traffic": "path.band",
    "Routes": "path.line",
    "Gank paths": "path.line",
    "Chokepoints": "path.line",
    "Sight": "path.line",
}


def test_it_opens_on_the_largest_cause_with_the_checks_folded(report, maps):
    tab = report(duel(maps, gold=30, movement={"walk": {"speed": 4}}))
    first = tab.page.locator("article:visible")
    assert (first.count(), tab.text(".cause .size")) == (1, "10.0 s")
    assert "fails resource_access" in first.inner_text()
    assert tab.text("#summary b") == "Not fair: 1 cause"
    # Walks of 20 and 60 at a speed of 4.
    assert {"5.0 s", "15.0 s", "gold", "missing"} <= set(tab.labels())
    assert tab.page.locator(".stressed").get_attribute("aria-label") == "gold"
    dashes = {
        line.get_attribute("stroke-dasharray") for line in tab.page.locator("path.line").all()
    }
    assert len(dashes) == 2, "the teams differ by more than colour"
    first.get_by_role("button").click()
    tab.settle()
    assert (tab.count(".stressed"), tab.count("path.cell")) == (0, 3)


def test_every_layer_and_cause_draws_with_no_request_but_for_the_file(report):
    tab = report(TWIN_RIVERS / "unfair.toml", "--show", "cells")
    tab.press("Cells")
    for name, shape in LAYERS.items():
        assert tab.count(shape) == 0
        tab.press(name)
        assert tab.count(shape) > 1, name
        tab.press(name)
    tab.page.locator("[data-fold=checks] summary").click()
    for check in tab.page.locator("[data-check] > button").all():
        check.click()
        tab.settle()
        assert tab.text("#key").startswith(check.locator("b").inner_text())
    assert set(tab.requests) <= {tab.page.url}


def test_profiles_variants_and_matchups_each_have_their_verdicts(report, maps):
    folder = maps.write(
        TWO_ROOMS,
        nodes=BASES | {"gold": node(50, 30, value=1), "near": base("green", 35, 30)},
        matchups=[["blue", "red"], ["green", "red"]],
        movement={"walk": {}, "wide": {"radius": 6}},
        variants={"shut": {"areas": [box(54, 20, 58, 40)]}},
    )
    tab = report(folder)
    assert tab.status("connected") == "fail", "it opens on a case that fails"
    tab.choose("Movement", "walk")
    tab.choose("Variant", "as it is")
    assert [tab.status("connected"), tab.status("resource_access")] == ["pass", "pass"]
    assert "Not fair" in tab.text("#summary")
    tab.choose("Matchup", "green v red")
    assert [tab.status("connected"), tab.status("resource_access")] == ["pass", "fail"]
    tab.choose("Variant", "shut")
    assert tab.status("connected") == "fail"
    tab.choose("Variant", "as it is")
    tab.choose("Movement", "wide")  # 12 wide, in a corridor of 10
    assert tab.status("connected") == "fail"


def test_a_map_without_nodes_shows_its_floor_and_what_each_layer_needs(report, maps):
    tab = report(maps.write(TWO_ROOMS))
    assert (tab.text("#summary"), tab.count("path.floor")) == ("Nothing to check yet", 1)
    for name in ("Control", "Travel time", "Traffic", "Gank paths"):
        tab.press(name)
        assert f"{name}: needs" in tab.text("#key")
    tab.press("Chokepoints")
    assert tab.labels() == ["10"]


def test_it_opens_on_the_sight_lines(report, maps):
    tab = report(maps.write((40, 30)), "--show", "sight")
    assert "sight 50" in tab.labels()
    assert "sight line, and its length" in tab.text("#key")


def test_each_storey_shows_its_own_nodes(report, tmp_path):
    tab = report(two_storeys(tmp_path), "--show", "travel")
    assert tab.nodes() == ["low"]
    tab.press("Upper floor")
    assert tab.nodes() == ["high"]
    floor, others = (
        tab.page.locator(f"path.{name}").bounding_box() for name in ("floor", "others")
    )
    assert floor["x"] + floor["width"] > others["x"] + others["width"] + 100, "the deck is on top"
    assert tab.count("path.band") > 0


def test_names_stay_text(report, maps):
    odd = [*ODD_NAMES, "<!--<script>", "<img src=x>", "__proto__"]
    nodes = {name: node(5 + at % 2 * 60, 4 + 4.5 * at, value=1) for at, name in enumerate(odd)}
    teams = {"a": base("</script>", 30, 30), "b": base("constructor", 95, 30)}
    title = "</title><b>$name"
    tab = report(maps.write(TWO_ROOMS, name=title, nodes=nodes | teams), "--show", "cells")
    assert tab.page.title() == tab.text("h1") == title
    assert set(odd) <= set(tab.labels())
    assert "</script>" in tab.page.locator("#verdicts").text_content()
    tab.page.get_by_label("<img src=x>").hover()
    assert tab.text(".leaflet-tooltip b") == "<img src=x>"
    assert (tab.count("img"), tab.count("script")) == (0, 2)


def test_it_replaces_only_its_own_file(maps, tmp_path):
    folder, file = maps.write(TWO_ROOMS), tmp_path / "report.html"
    assert [run("report", folder, "-o", file).exit_code for _ in "12"] == [0, 0]
    assert 'did you mean "traffic"' in refusal("report", folder, "-o", file, "--show", "trafic")
    file.write_text("<p>Mine</p>")
    assert "did not make it" in refusal("report", folder, "-o", file)


def holds(part, x, y):
    return sum(shapely.contains_xy(shapely.Polygon(loop), x, y) for loop in part["loops"]) % 2


def test_travel_time_and_control_are_where_the_walks_put_them(maps):
    space = gamespace.load(duel(maps, movement={"walk": {"speed": 2}}))
    travel = layers.layer(space.case, "travel:blue")
    steps = [float(step) for step in travel["scale"]["steps"]]
    # From (10, 30): straight for 15, straight for 65, and 50.2 + 15.1 round the corner (60, 25).
    for point, seconds in [((25, 30), 7.5), ((75, 30), 32.5), ((62, 10), (50.2 + 15.1) / 2)]:
        [step] = [band["step"] for band in travel["bands"] if holds(band, *point)]
        assert steps[step] < seconds < steps[step + 1]
    owners = layers.layer(space.case, "control")["owners"]
    assert [[o["team"] for o in owners if holds(o, x, 30)] for x in (48, 52)] == [["blue"], ["red"]]
