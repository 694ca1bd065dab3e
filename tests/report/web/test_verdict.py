"""The page's headline, causes and tables, against what `gamespace check` says."""

import pytest

from tests.support.commands import duel, refusal, run, strict_json
from tests.support.maps import base, box, node

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True}
CORNERS = {"north": (50, 8), "west": (8, 50), "east": (92, 50), "south": (50, 92)}


def four_teams(maps, suffix="", **tables):
    """A fair cross of four bases, each with a mine halfway to the middle."""
    nodes = {}
    for side, (x, y) in CORNERS.items():
        nodes[f"{side}_base"] = base(side + suffix, x, y)
        nodes[f"{side}_mine{suffix}"] = node((x + 50) / 2, (y + 50) / 2, value=3)
    return maps.write((100, 100), nodes=nodes, movement={"walk": {"speed": 2}}, **tables)


def test_the_headline_covers_the_cases_that_are_not_on_screen(report, maps):
    variants = {"dusk": {"nodes": {"west_mine": {"at": [10, 50]}}}}
    matchups = [["north", "south"], ["west", "east"], list(CORNERS)]
    folder = four_teams(maps, matchups=matchups, variants=variants)
    [told] = strict_json(run("check", folder, "--format", "json").stdout)["maps"]
    failed = [check for check in told["checks"] if check["status"] == "fail"]
    tab = report(folder)
    assert tab.text("#summary b").startswith("Not fair")
    assert tab.text("#summary small").startswith(f"{len(failed)} of ")
    assert tab.count("[data-status=fail]") > 0, "it opens on a case that fails"

    tab.page.get_by_text("Cases that fail").click()
    cases = tab.page.locator(".case-list button")
    assert cases.count() == 2, "the variant, in the two matchups that have west"
    cases.last.click()
    tab.settle()
    shown = [tab.page.get_by_label(part).input_value() for part in ("Variant", "Matchup")]
    assert shown == ["dusk", "north v west v east v south"]
    tab.choose("Variant", "as it is")
    assert tab.count("[data-status=fail]") == 0
    assert tab.text("#summary b").startswith("Not fair")


def test_a_check_that_was_asked_for_and_cannot_run_is_no_pass(report, maps):
    folder = duel(maps, checks={"neutral_distance": {}})
    assert "cannot run" in refusal("check", folder)
    tab = report(folder)
    assert (tab.text("#summary b"), tab.count("#summary .fail")) == ("Cannot be checked", 1)
    assert "checks.neutral_distance" in tab.text(".problem")
    assert tab.status("resource_access") == "pass"


def test_an_accept_entry_that_is_not_needed_is_named(report, maps):
    accept = [{"reason": "by design", "gap": 0.2}]
    tab = report(duel(maps, checks={"resource_access": {"accept": accept}}))
    assert tab.text("#summary b") == "Fair"
    assert '("by design") is no longer needed' in tab.text("#verdicts")


def test_tables_of_four_teams_with_long_names_stay_legible(report, maps):
    folder = four_teams(maps, "_alliance_of_the_lowlands", areas=[box(20, 20, 22, 80)])
    tab = report(folder)
    assert "west" in tab.page.locator("[data-fold^=Teams] .figures").inner_text()
    is_legible = """table => {
      table.parentNode.scrollLeft = 1000;
      const frame = table.parentNode.getBoundingClientRect();
      const cells = [...table.rows[1].cells].map((cell) => cell.getBoundingClientRect());
      const [first, last] = [cells[0], cells.at(-1)];
      const isWhole = (cell) => cell.scrollWidth <= cell.clientWidth + 1;
      return first.left >= frame.left - 1 && first.right <= last.left
        && last.right <= frame.right + 1 && [...table.querySelectorAll("td, th")].every(isWhole);
    }"""
    tables = tab.page.locator("table:visible").all()
    assert len(tables) == 2
    assert all(table.evaluate(is_legible) for table in tables)


def test_on_a_phone_the_map_is_in_view_after_a_tap_on_the_last_check(report, maps):
    tab = report(duel(maps, gold=30), **PHONE)
    tab.tap(tab.page.locator("[data-fold=checks] summary"))
    tab.tap(tab.page.locator("[data-check] > button").last)
    assert tab.page.evaluate("scrollY") > 100
    stage = tab.page.locator("#map").bounding_box()
    assert 0 <= stage["y"] < stage["y"] + stage["height"] < 760
    assert tab.page.evaluate("document.documentElement.scrollWidth") <= 390
    assert tab.page.get_by_role("button", name="Routes", exact=True).bounding_box()["x"] < 300


def test_every_name_given_to_show_can_be_seen(report, maps):
    names = ["traffic", "sight", "travel:red", "connected", "symmetry"]
    tab = report(duel(maps), *(f"--show={name}" for name in names))
    assert {"routes passing", "sight line, and its length"} <= set(tab.key())
    tab.press("travel:red")
    assert "units from red's base" in tab.key()
    tab.press("symmetry")
    assert tab.text("#key").startswith("Symmetry")
    assert "symmetry is off in the map file" in tab.text("#verdicts")
    tab.press("connected")
    assert tab.text("#key").startswith("Connected")


@pytest.mark.parametrize("kind", ["html", "svg"])
def test_showing_a_check_that_cannot_run_is_refused_with_the_reason(maps, tmp_path, kind):
    options = "--show", "neutral_distance", "-o", tmp_path / f"a.{kind}"
    assert "cannot run: needs" in refusal("report", duel(maps), *options)


def test_it_keeps_to_the_profile_that_was_named(report, maps):
    folder = duel(maps, movement={"walk": {}, "wide": {"radius": 6}})  # in a corridor of 10
    tabs = report(folder), report(folder, "--movement", "walk")
    assert [tab.page.get_by_label("Movement").input_value() for tab in tabs] == ["wide", "walk"]
