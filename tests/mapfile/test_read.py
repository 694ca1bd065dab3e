import pytest

import gamespace
from tests.support.commands import duel, refusal
from tests.support.maps import node


def test_only_the_source_is_required(maps):
    space = maps.load((40, 50))
    assert (space.nodes, space.teams) == ({}, [])
    assert space.route((0, 0), (30, 40)).seconds == pytest.approx(50)  # speed 1, radius 0


def test_a_map_is_named_by_its_key_or_else_its_file_or_folder(maps):
    folder = duel(maps)
    assert gamespace.load(folder).name == folder.name
    assert gamespace.load((folder / "gamespace.toml").rename(folder / "v2.toml")).name == "v2"
    assert gamespace.load(duel(maps, name="Arena")).name == "Arena"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_byte_order_marks_and_line_ends_change_nothing(maps, encoding, newline):
    path = duel(maps, name="Café") / "gamespace.toml"
    path.write_text(path.read_text("utf-8"), encoding, newline=newline)
    space = gamespace.load(path)
    assert (space.name, space.distance("west", "east")) == ("Café", pytest.approx(80))


def test_known_tags_are_known_in_any_spelling(maps):
    entry = node(1, 1, team="blue ", tags=["Base", "defence", "Mine"])
    found = maps.load((9, 9), nodes={"a": entry}).nodes["a"]
    assert (found.team, found.tags) == ("blue", ["base", "defense", "Mine"])


def test_what_is_not_a_map_file_says_what_to_give(maps, tmp_path):
    assert "gamespace.toml: does not exist; give a .toml map file" in refusal("check", tmp_path)
    image = duel(maps) / "floor.png"
    assert f"{image}: is not a map file; name it under [source]" in refusal("check", image)


def test_a_tag_that_nearly_has_meaning_gets_a_note(maps):
    nodes = {"a": {"at": [1, 1], "tags": ["fronts", "camp", "front", "blue_base"]}}
    notes = maps.load((9, 9), nodes=nodes).notes
    assert notes == ['the tag "fronts" means nothing to the checks; did you mean "front"?']
