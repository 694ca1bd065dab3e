"""The tutorial's two maps."""

import runpy
import tomllib

import numpy as np
import pytest
from PIL import Image

import gamespace
from tests.support.commands import TWIN_RIVERS, run
from tests.support.maps import ROOT

FAIR, UNFAIR = TWIN_RIVERS / "gamespace.toml", TWIN_RIVERS / "unfair.toml"


def test_twin_rivers_passes_with_nothing_accepted():
    statuses = {result.id: result.status for result in gamespace.load(FAIR).check_all()}
    ganks, resources = ("gank_paths", "gank_objectives"), ("resource_access", "resource_priority")
    assert {statuses[check] for check in ("connected", "crossroads", *ganks, *resources)} == {
        "pass"
    }
    assert set(statuses.values()) <= {"pass", "skipped"}


def test_the_unfair_edit_favours_red_and_blames_the_mine():
    result = gamespace.load(UNFAIR).check("resource_access")
    assert (result.status, result.favours) == ("fail", "red")
    assert "red_mine" in result.nodes[:2]
    assert run("check", UNFAIR).exit_code == 1


def test_the_two_maps_differ_in_one_node():
    fair, unfair = (tomllib.loads(path.read_text("utf-8")) for path in (FAIR, UNFAIR))
    assert unfair["nodes"]["red_mine"]["at"] != pytest.approx(fair["nodes"]["red_mine"]["at"])
    unfair["nodes"]["red_mine"]["at"], unfair["name"] = (
        fair["nodes"]["red_mine"]["at"],
        fair["name"],
    )
    assert unfair == fair


def test_the_minimap_is_what_its_script_draws_and_the_same_from_both_sides():
    drawn = np.array(runpy.run_path(ROOT / "scripts/draw_twin_rivers.py")["draw"]().convert("RGB"))
    with Image.open(TWIN_RIVERS / "minimap.png") as stored:
        assert np.array_equal(drawn, stored.convert("RGB"))
    assert np.array_equal(drawn, drawn[::-1, ::-1])
