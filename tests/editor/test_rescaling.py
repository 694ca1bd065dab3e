"""A new scale beside changes to the file. Every node must keep its place on the image."""

import pytest

from gamespace.editor.session import Session
from tests.support.commands import TWO_ROOMS
from tests.support.editing import DUEL, do

EDITED = DUEL.replace("[50, 30]", "[70, 30]") + "camp = { at = [20, 10] }  # new\n"
PIXELS = {"west": [10, 10], "east": [90, 30], "gold": [70, 30], "camp": [20, 10]}


@pytest.fixture
def file(maps):
    file = maps.write(TWO_ROOMS) / "gamespace.toml"
    file.write_text(DUEL)
    return file


def rescaled(file, factor):
    """A session that has set a scale, and then dragged west to the pixel (10, 10)."""
    session = Session(file)
    do(session, "set_scale", measured=1, real=factor)
    do(session, "move_node", name="west", to={"x": 10 * factor, "y": 10 * factor})
    return session


def pixels(session):
    """Where each node lies on the image, which is 100 wide."""
    tables = session.draft.tables()
    width = tables["source"].get("bounds", {"right": 100})["right"]
    nodes = tables["nodes"].items()
    return {name: [round(one * 100 / width, 6) for one in node["at"]] for name, node in nodes}


def test_points_typed_in_the_file_follow_an_unsaved_scale_and_its_undoing(file):
    session = rescaled(file, 0.3)
    file.write_text(EDITED)
    assert "said" not in do(session, "follow")
    assert pixels(session) == PIXELS
    assert "camp = { at = [6, 3] }  # new" in session.draft.text
    for step in ("undo", "undo"):
        assert "said" not in do(session, step)
    assert session.draft.text == EDITED
    for step in ("redo", "redo"):
        do(session, step)
    assert pixels(session) == PIXELS


def test_a_scale_that_was_never_saved_is_restored_over_later_edits(file):
    rescaled(file, 0.3)
    file.write_text(EDITED)
    do(session := Session(file), "restore")
    assert pixels(session) == PIXELS


@pytest.mark.parametrize("own_factor", [1, 0.3, 2])
def test_a_drag_follows_a_scale_that_somebody_else_saved(file, own_factor):
    session = rescaled(file, own_factor)
    file.write_text(EDITED)
    do(other := Session(file), "set_scale", measured=1, real=2)
    do(other, "save")
    said = do(session, "follow").get("said", "")
    assert (pixels(session), session.draft.tables()["nodes"]["west"]["at"]) == (PIXELS, [20, 20])
    assert ("source.bounds changed both" in said) == (own_factor == 0.3)


@pytest.mark.parametrize(
    "line",
    [
        "source.bounds = { left = 0, top = 0, right = 110, bottom = 66 }",
        "source.bounds = { left = -5, top = 0, right = 95, bottom = 60 }",
        'csv.nodes = "nodes.csv"',
    ],
)
def test_the_files_units_stand_if_it_gains_bounds_or_a_spreadsheet(file, line):
    session = rescaled(file, 0.3)
    file.with_name("nodes.csv").write_text("name,x,y\npost,20,20\n")
    file.write_text(EDITED.replace("[source]\n", f"{line}\nsource."))
    assert "gamespace.conflict.toml" in do(session, "follow")["said"]
    assert {name: node["at"] for name, node in session.draft.tables()["nodes"].items()} == PIXELS
