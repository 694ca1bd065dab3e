"""Files that an earlier release wrote still open, with nothing lost.

Commit 1eeb935 wrote those in saved_by_earlier_release, by `init`, the editor's Save,
`suggest --write`, and its addon in Godot 4.6. Never edit them or write them again.
"""

from math import hypot
from pathlib import Path

import pytest
from pytest import approx

import gamespace

SAVED = Path(__file__).with_name("saved_by_earlier_release")


def test_what_init_wrote_for_an_image():
    space = gamespace.load(SAVED / "init_image.toml")
    assert space.distance("west_room", "east_room") == approx(79.9 - 20.1)


def test_what_init_wrote_for_a_mesh():
    space = gamespace.load(SAVED / "init_mesh.toml")
    walk = space.case.profile.movement
    assert (walk.height, walk.radius, walk.climb, walk.slope) == (1.8, 0.4, 0.45, 45)
    assert space.distance([2, 0, 5], [10, 0, 5]) == approx(8)


@pytest.mark.parametrize(("file", "red_y"), [("editor.toml", 30), ("suggest.toml", 44.8)])
def test_what_the_editor_and_suggest_saved(file, red_y):
    space = gamespace.load(SAVED / file)
    assert (space.teams, space.notes) == (["blue", "red"], [])
    assert (space.nodes["gold"].value, space.nodes["gold"].respawn) == (6, 30)
    assert space.distance("red_base", "gold") == approx(hypot(38, red_y - 30))
    assert space.distance([10, 5], "red_base") == approx(70)  # by the link
    assert space.distance("red_base", [10, 5]) > 80  # which is one-way
    assert space.distance([15, 58], [35, 58]) == approx(2 * hypot(5, 8) + 10)  # round the area


def test_a_marked_scene_and_its_navigation_export():
    """The floor is a U of tiles 16 wide, with a one-way link between its tips."""
    space = gamespace.load(SAVED / "level.tscn")
    assert space.teams == ["blue", "red"]
    assert space.notes == ["the navigation is read from level.tscn.gamespace_nav.json"]
    gold = space.nodes["Gold"]
    assert (gold.at, gold.value, gold.importance) == ((24, 40), 5, 2)
    assert (gold.radius, gold.respawn, gold.claim_time) == (3, 30, 1.5)
    assert space.case.profile.movement.speed == 20
    assert space.case.map.document.settings["resource_access"].tolerance == 0.1
    assert space.distance("Blue", "Red") == approx(6 + 32 + 6)
    assert space.distance("Red", "Blue") == approx(2 * hypot(8, 24) + 16)
