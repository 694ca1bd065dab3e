"""An edit means the same in memory, in the file and in a variant, and comparing finds it again."""

import copy
import random
import tomllib

import pytest

import gamespace
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import APPEND, Edit, applied, edits_between, value_at
from gamespace.mapfile.variants import changed
from gamespace.model.map import Map
from tests.support.commands import duel
from tests.support.maps import box
from tests.support.scenes import Scene, patch

TEXT = """\
name = "Arena"

# The west
[nodes.a]
at = [1, 2]
value = 3

# The east
[nodes.b]
at = [3, 4]

# Rocks
[[areas]]
surface = "wall"

# Later on
[variants.late.nodes.a]
value = 7
"""


def filled(tables):
    return {key: value for key, value in tables.items() if value}


def random_edit(tables, chance, variant=None):
    name, figure = chance.choice("abc"), chance.randrange(100)
    options = [
        (("nodes", name), {"at": [figure, 0]}),
        (("nodes", name), None),
        (("areas", APPEND), {"surface": f"s{figure % 3}"}),
    ]
    if name in tables.get("nodes", {}):
        options += [(("nodes", name, "value"), figure), (("nodes", name, "value"), None)]
    if variant is None:
        options.append((("name",), f"Arena {figure}"))
        for index in range(len(tables.get("areas", [])))[-2:]:
            options += [(("areas", index), None), (("areas", index, "surface"), "mud")]
    return Edit(*chance.choice(options), variant=variant)


@pytest.mark.parametrize("seed", range(8))
def test_the_file_and_the_tables_take_edits_alike_and_the_comments_stay(tmp_path, seed):
    (tmp_path / "gamespace.toml").write_text(TEXT)
    draft, tables, chance = Draft(tmp_path), tomllib.loads(TEXT), random.Random(seed)
    for _ in range(20):
        edit = random_edit(tables, chance, chance.choice([None, None, "late", "new"]))
        before, untouched = tables, copy.deepcopy(tables)
        draft.apply(edit)
        tables = applied(tables, [edit])
        assert before == untouched
        for variant in ("late", "new"):
            meant, written = (
                changed(one, value_at(one, ("variants", variant)) or {}) | {"variants": None}
                for one in (tables, draft.tables())
            )
            assert filled(written) == filled(meant), draft.text
    comments = [line for line in draft.text.splitlines() if line.startswith("#")]
    assert comments == ["# The west", "# The east", "# Rocks", "# Later on"]


@pytest.mark.parametrize("seed", range(20))
def test_an_edit_of_a_variant_changes_that_variant_and_not_the_map(seed):
    tables, chance = tomllib.loads(TEXT), random.Random(seed)
    expected = changed(tables, tables["variants"]["late"])
    for _ in range(12):
        edit = random_edit(expected, chance, "late")
        tables = applied(tables, [edit])
        expected = applied(expected, [Edit(edit.key, edit.new)])
        got = changed(tables, tables["variants"]["late"])
        assert (got["nodes"], got["areas"]) == (expected["nodes"], expected["areas"])
    assert tables | {"variants": None} == tomllib.loads(TEXT) | {"variants": None}


@pytest.mark.parametrize("seed", range(20))
def test_the_edits_between_two_maps_turn_one_into_the_other(seed):
    chance, pair = random.Random(seed), []
    for _ in range(2):
        tables = tomllib.loads(TEXT)
        for _ in range(12):
            tables = applied(tables, [random_edit(tables, chance)])
        pair.append(tables)
    assert filled(applied(pair[0], edits_between(*pair))) == filled(pair[1])
    assert list(edits_between(pair[0], pair[0])) == []


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (
            Edit(("nodes", "a", "at"), [5, 6.5], [1, 2]),
            "change node a: moved from [1, 2] to [5, 6.5]",
        ),
        (Edit(("nodes", "a", "team"), None), "change node a: team to none"),
        (Edit(("links", 2), None), "remove link 3"),
        (Edit(("areas", APPEND), {"surface": "wall"}), 'add area: surface "wall"'),
        (Edit(("snap",), 2.5, 1), "change setting snap: from 1 to 2.5"),
        (Edit(("snap",), 2, variant="wet", words="snap more"), "snap more (in the variant wet)"),
    ],
)
def test_an_edit_is_put_into_words(edit, words):
    assert str(edit) == words


def test_an_area_added_in_memory_is_the_map_that_saving_it_gives(maps):
    folder = duel(maps, variants={"open": {"areas": [box(20, 0, 24, 60, "floor")]}})
    edit = Edit(("areas", APPEND), box(20, 10, 24, 50))
    preview = gamespace.load(folder).case.map.document.edited([edit])
    draft = Draft(folder)
    draft.apply(edit)
    draft.save()
    saved = gamespace.load(folder).case.map.document
    assert preview.file == saved.file
    assert [area.surface for area in preview.variants["open"].file.areas][-2:] == ["wall", "floor"]


def test_a_scenes_marker_is_moved_in_memory_without_a_new_floor(tmp_path):
    (tmp_path / "project.godot").touch()
    scene = Scene(tmp_path / "level.tscn", 2).region("Floor", patch(0, 0, 100, 60))
    scene.base("blue", (10, 30)).marker("camp", (20, 10), value=2).save()
    before = gamespace.load(tmp_path / "level.tscn").case.map
    after = Map.open(before.document.edited([Edit(("nodes", "camp", "at"), [25, 30])]), before)
    assert (after.nodes["camp"].at, after.nodes["camp"].value) == ((25, 30), 2)
    assert after.mesh is before.mesh
