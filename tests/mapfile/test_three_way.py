"""Two sets of changes to one map file become one."""

import random

import pytest

from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import APPEND, Edit, applied
from gamespace.mapfile.three_way import merge

BASE = {
    "nodes": {f"n{at}": {"at": [at, 0], "value": at} for at in range(6)},
    "links": [{"from": [at, 1], "to": [at, 2], "length": at} for at in range(6)],
}


@pytest.mark.parametrize("seed", range(40))
def test_changes_to_different_entries_are_all_kept(seed):
    chance = random.Random(seed)
    sides, both = ([], []), []
    for at in reversed(range(6)):
        for section, name, key in (("nodes", f"n{at}", "value"), ("links", at, "length")):
            edit = chance.choice([None, Edit((section, name), None), Edit((section, name, key), 9)])
            if edit:
                chance.choice(sides).append(edit)
                both.append(edit)
    ours, theirs = (applied(BASE, edits) for edits in sides)
    found = merge(BASE, ours, theirs)
    assert (applied(theirs, found.edits), found.conflicts) == (applied(BASE, both), [])


def test_an_entry_that_one_side_replaces_is_not_mixed_with_the_others_change():
    new = {"from": "a", "to": "b"}
    ours = applied(BASE, [Edit(("links", 5), None), Edit(("links", APPEND), new)])
    theirs = applied(BASE, [Edit(("links", 5, "one_way"), True)])
    found = merge(BASE, ours, theirs)
    assert applied(theirs, found.edits)["links"][-1] == new
    assert found.conflicts == [("links", 5)]


@pytest.mark.parametrize("key", [("nodes", "n1"), ("links", 1)])
def test_a_deletion_conflicts_with_a_change(key):
    deleted, changed = applied(BASE, [Edit(key, None)]), applied(BASE, [Edit((*key, "x"), 1)])
    for sides in ((deleted, changed), (changed, deleted)):
        found = merge(BASE, *sides)
        assert (found.edits, found.conflicts) == ([], [key])


def test_a_renamed_node_keeps_its_comment_and_their_change(tmp_path):
    before = "[nodes]\na = { at = [1, 2] }  # the mine\nb = { at = [3, 4] }\n"
    (file := tmp_path / "map.toml").write_text(theirs := before.replace("[1, 2]", "[5, 6]"))
    draft = Draft(file)
    assert draft.replay(before, before.replace("a =", "c =")) == []
    assert draft.text == theirs.replace("a =", "c =")
