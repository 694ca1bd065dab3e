"""A designer's slips, and what the command line says to each."""

import pytest

from tests.support.commands import TWO_ROOMS, refusal

SOURCE = '[source]\nimage = "floor.png"\n'
BLUE = '[nodes]\nwest = { at = [10, 30], team = "blue", tags = ["base"] }\n'
MAP = SOURCE + BLUE + 'east = { at = [90, 30], team = "red", tags = ["base"] }\n'


@pytest.fixture
def complaints(maps):
    """The lines of the refusal of a map file, less the file's name, which each must start with."""

    def of(text, encoding="utf-8"):
        path = maps.write(TWO_ROOMS) / "gamespace.toml"
        path.write_text(text, encoding=encoding)
        lines = refusal("check", path.parent).splitlines()
        assert all(line.startswith(f"{path}: ") for line in lines)
        return [line.removeprefix(f"{path}: ") for line in lines]

    return of


@pytest.mark.parametrize(
    ("entry", "words"),
    [
        ("{ at = [5, 5], valeu = 1 }", '.valeu is not a known key; did you mean "value"?'),
        ("{ at = [5, 5], value = -1 }", ".value = -1 must be at least 0"),
        ("{ at = [5, 5], value = inf }", ".value = inf must be a finite number"),
        ('{ at = [5, 5], value = "3" }', '.value = "3" must be a number'),
        ("{ at = [5, 5], value = true }", ".value = true must be a number"),
        ("{ at = [5, 5], team = 1 }", ".team = 1 must be text in quotes"),
        ('{ at = [5, 5], team = "rde" }', '.team: "rde" is not a team with a base; did you mean'),
        ('{ at = [5, 5], team = "Red" }', '.team: "Red" is spelled "red" elsewhere'),
        ('{ at = [5, 5], tags = ["base"] }', " is a base without a team; add one"),
        ('{ at = [5, 5], tags = "a, b" }', '.tags = "a, b" must be a list, such as ["a", "b"]'),
        ("{ value = 1 }", ".at is missing; write, for example, at = [120, 45]"),
        ("{ at = [5] }", ".at = [5] must be a point such as [120, 45]"),
        ("{ at = [5, 5, 0] }", ".at = [5, 5, 0] must be 2 finite numbers on this map"),
        ("{ at = { x = 5, y = 5 } }", ".at must be a list in [square brackets]; write, for"),
        ("[5, 5]", " = [5, 5] must be a table; write, for example, [nodes.drake]"),
        ("{ at = [48, 5] }", ".at = [48, 5] is inside a wall; the nearest floor is at [40, 5]"),
        ("{ at = [500, 5] }", ".at = [500, 5] is outside the image, which spans [0, 0] to [100,"),
    ],
)
def test_a_slip_in_a_node_names_its_key(complaints, entry, words):
    (line,) = complaints(f'{MAP}"north camp" = {entry}')
    assert line.startswith(f'nodes."north camp"{words}')


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", 'source is missing; write, for example, [source] and, under it, image = "'),
        ("format = 2\nnew = 1", "format = 2 is not one that this version reads; upgrade gamespace"),
        (
            SOURCE + 'mesh = "a.obj"',
            "source needs exactly one of image, mesh, navmesh, godot, tiled and ldtk",
        ),
        (SOURCE + "margin = 0", "(the map's own margin goes above the first [table])"),
        (SOURCE + 'name = "x"', "(the map's own name goes above the first [table])"),
        (
            SOURCE + "gold = { at = [1, 2] }",
            "source.gold looks like a node; put it under a [nodes]",
        ),
        (SOURCE + "colours = {}", 'source.colours is not a known key; did you mean "colors"?'),
        (SOURCE + "bounds = [0, 0, 9, 9]", "must be a table; write, for example, bounds = { left"),
        (SOURCE + "bounds = { left = 0, top = 0, right = 0, bottom = 1 }", "bounds has no area"),
        (SOURCE + 'colors = { white = "floor" }', 'colors.white is not a colour such as "#ff8000"'),
        (SOURCE + 'colors = { "#fff" = "flor" }', '"flor" is not in [surfaces]; did you mean "fl'),
        (SOURCE + '[source.colors]\n#ffffff = "floor"', "source.colors is empty; write, for"),
        (SOURCE, "nodes: nothing can be checked, since no team has a base; add two teams"),
        (SOURCE + BLUE, "nodes: nothing can be checked, since only blue has a base"),
        (MAP + "[movement]\nspeed = 5", "must be a table; write, for example, [movement.walk]"),
        (MAP + "[movement.walk]\nspeed = 0", "movement.walk.speed = 0 must be more than 0"),
        (MAP + "[links]\nfrom = [1, 1]\nto = [2, 2]", "links must be written [[links]]"),
        (MAP + '[[links]]\nfrom = "wset"\nto = [2, 2]', 'links[0].from: "wset" is not a node'),
        (MAP + "[[links]]\nfrom = [50, 5]\nto = [2, 2]", "links[0].from = [50, 5] is inside a"),
        (MAP + '[surfaces.gate]\nteams = ["bleu"]', 'surfaces.gate.teams: "bleu" is not a team'),
        (MAP + "[checks.crosroads]", 'is not a check; did you mean "crossroads"?'),
        (MAP + "[checks.crossroads]\ntolerance = 5", "= 5 must be at most 1; write 5% as 0.05"),
        (MAP + "[checks.crossroads]\naccept = { gap = 1 }", "for example, accept = [{ gap = 0.05"),
        (MAP + "[checks.gank_paths]", "checks.gank_paths cannot run: needs 2 nodes"),
    ],
)
def test_a_slip_elsewhere_says_the_way_out(complaints, text, words):
    (line,) = complaints(text)
    assert words in line


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("team = red", 'put text in "quotes"'),
        ("team = \u201cred\u201d", 'use straight quotes, "like these"'),
        ('colors = { #ffffff = "floor" }', 'put a colour in quotes: "#ff8000"'),
        ("one_way = True", "write true and false in small letters"),
        ("value = 1,5", "write a decimal with a point, and a list in [square brackets]"),
        ("tolerance = 5%", "write 5% as 0.05"),
        ('image = "C:\\Users\\map.png"', "write paths with / for \\"),
        ("[nodes.north camp]", 'put such a name in quotes: "north camp"'),
        ("[nodes.höhle]", 'put such a name in quotes: "north camp"'),
        ("west = { at = [5, 5] }", "a name may be used only once"),
        ("[source]", "a name may be used only once"),
        ("```toml", "delete this line"),
        ("<<<<<<< HEAD", "finish the merge that left this mark"),
    ],
)
def test_a_line_that_is_not_toml_is_quoted_with_the_likely_slip(complaints, typed, advice):
    (line,) = complaints(f"{MAP}{typed}\n# The end.\n")
    assert "line 6" in line
    assert line.endswith(f"in `{typed}`; {advice}")


def test_a_pasted_no_break_space_is_pointed_out(complaints):
    (line,) = complaints('name =\u00a0"x"\n' + MAP)
    assert line.endswith('in `name =?"x"`; retype its spaces, since one is not a plain space')


def test_a_mesh_source_is_not_also_blamed_for_having_no_image(complaints):
    lines = complaints('[source]\nmesh = "level.obj"')
    assert lines
    assert all("is missing; baking the floor needs each profile's radius" in line for line in lines)


def test_unknown_keys_wrong_values_and_wrong_names_are_listed_at_once(complaints):
    lines = complaints(
        MAP
        + """a = { at = [5, 5], valeu = 1 }
        b = { at = "here", value = -1 }
        [[areas]]
        polygon = [[0, 0], [1, 1], [0, 1]]
        surface = "lava"
        [[links]]
        from = "b"
        to = "nowhere"
        one_way = "yes"
        [checks.crossroads]
        tolerance = -1"""
    )
    # links[0].from is not among them: b is a node, if a faulty one.
    assert sorted(line.split()[0].rstrip(":") for line in lines) == [
        *("areas[0].surface", "checks.crossroads.tolerance", "links[0].one_way", "links[0].to"),
        *("nodes.a.valeu", "nodes.b.at", "nodes.b.value"),
    ]


def test_all_misplaced_nodes_are_listed_at_once(complaints):
    lines = complaints(MAP + "a.at = [50, 5]\nb.at = [-20, 5]\nc.at = [500, 30]")
    assert [line.split()[0] for line in lines] == ["nodes.a.at", "nodes.b.at", "nodes.c.at"]


def test_a_file_in_another_encoding_says_how_to_save_it(complaints):
    assert complaints(MAP, "utf-16") == ["is not UTF-8 text; save it with the encoding UTF-8"]
