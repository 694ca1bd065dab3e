"""Which of two counterparts is moved. Each map is mirrored about x = 30, but for one edit."""

import json
import shutil

import pytest

import gamespace
from gamespace.checks.framework.causes import Cause
from gamespace.editor.repairs import advice_on
from gamespace.editor.session import Session
from gamespace.repair import undoing
from gamespace.repair.search import suggest
from gamespace.repair.task import Task
from gamespace.repair.versions import Changes, Earlier
from gamespace.report.web.cases import cases
from tests.support import history
from tests.support.commands import TWIN_RIVERS, run
from tests.support.editing import do
from tests.support.maps import ROOT, base, box, moved, node, rooms

BASES = {"blue": base("blue", 3, 11), "red": base("red", 57, 11)}
MINES = {"west": node(15, 4, value=1), "east": node(45, 4, value=1)}
FEW = {name: {"enabled": False} for name in ("crossroads", "map_control", "base_exits")}


def field(maps, nodes, floor=(60, 30), **tables):
    return maps.write(floor, nodes=BASES | nodes, **{"checks": FEW} | tables)


def advice(folder, before=None, **options):
    earlier = [Earlier(gamespace.load(before).case, "since noon")] if before else []
    return suggest(gamespace.load(folder).case, earlier=earlier, **options)


def moves(found):
    return [{edit.name: edit.new for edit in repair.edits} for repair in found.repairs]


def test_twins_that_nothing_tells_apart_are_offered_as_equals(maps):
    folder = field(maps, MINES | {"east": node(51, 4, value=1)})
    found = advice(folder)
    assert moves(found)[:2] == [{"east": [45, 4]}, {"west": [9, 4]}]
    assert found.doubts[0].startswith("Nothing shows whether east or west is out of place")
    found = advice(folder, pinned=["east"], tries=1)
    assert (moves(found), found.doubts) == ([{"west": [9, 4]}], [])


@pytest.mark.parametrize(("name", "x"), [("west", 9), ("east", 39)])
def test_the_earlier_version_tells_which_twin_moved(maps, name, x):
    found = advice(field(maps, MINES | {name: node(x, 4, value=1)}), field(maps, MINES), tries=1)
    assert (moves(found), found.doubts) == ([{name: MINES[name]["at"]}], [])
    assert found.repairs[0].reasons == [f"{name} was moved since noon"]


def test_a_mirror_is_restored_if_that_is_a_shorter_move_than_a_half_turn(maps):
    bases = {"blue": base("blue", 3, 15), "red": base("red", 57, 15)}
    folder = field(maps, bases | MINES | {"east": node(54, 4, value=1)})
    assert moves(advice(folder, pinned=["west"], tries=1)) == [{"east": [45, 4]}]


def test_an_edit_is_taken_back_though_the_map_was_only_just_fair_before(maps):
    # Walks of 25.9 and 28.1 differ by 7.8%, which is within a tolerance of 10% but not within half.
    tables = {"asymmetric": True, "margin": 0, "checks": {"resource_access": {"tolerance": 0.1}}}
    before, after = (field(maps, {"gold": node(x, 11, value=1)}, **tables) for x in (28.9, 22))
    assert moves(advice(after, before, tries=2))[0] == {"gold": [28.9, 11]}


def test_a_changed_importance_is_taken_back(maps):
    def fronts(importance):
        west, east = node(25, 5, tags=["front"]), node(35, 25, tags=["front"])
        return field(maps, {"west": west, "east": east | {"importance": importance}})

    before, after = (gamespace.load(fronts(importance)).case for importance in (1, 9))
    task = Task(
        after, Cause(None, None, None, [], ["east"], []), (), [Changes(after, before, "today")]
    )
    ((step,),) = undoing.proposals(task)
    assert (step.edit.key, step.edit.new) == (("nodes", "east", "importance"), 1)


def test_a_deleted_node_comes_back_on_an_asymmetric_map(maps):
    tables = {"asymmetric": True, "checks": {"resource_access": {}}}
    before, after = (field(maps, one, **tables) for one in (MINES, {"west": MINES["west"]}))
    assert moves(advice(after, before, tries=1)) == [{"east": MINES["east"]}]


def test_a_wall_that_was_painted_into_the_image_is_put_back(maps):
    def yards(door):
        doors = (10, 12, 12, 18), (48, 12, 50, door)
        return rooms((60, 30), (0, 0, 10, 30), (12, 0, 48, 30), (50, 0, 60, 30), *doors)

    before, after = (field(maps, {}, yards(door), checks={}) for door in (18, 26))
    (edit,) = advice(after, before, tries=1).repairs[0].edits
    assert edit.words == "build a wall of 8 by 2 units at [49, 22], as it was"


def test_only_the_area_that_was_added_to_one_side_alone_is_deleted(maps):
    rocks = [box(20, 20, 23, 23), box(37, 20, 40, 23)]
    after = field(maps, MINES, areas=[*rocks, box(49, 0, 51, 17)])
    (edit,) = advice(after, field(maps, MINES), tries=1).repairs[0].edits
    assert (edit.key, edit.new) == (("areas", 2), None)


def test_a_mine_that_is_jammed_against_a_wall_is_the_stray():
    found = suggest(moved(gamespace.load(TWIN_RIVERS), "red_mine", [115, 73]).case, tries=1)
    assert moves(found) == [{"red_mine": [108, 67]}]
    assert "red_mine is unusually near a wall" in found.repairs[0].reasons[0]


@pytest.mark.parametrize(("y", "stray_y"), [(1, 9), (9, 1)])
def test_the_other_nodes_show_how_far_from_the_walls_a_node_belongs(maps, y, stray_y):
    xs = {"a": 9, "b": 16, "c": 23, "d": 37, "e": 44, "f": 51}
    row = {name: node(x, y, value=1) for name, x in xs.items()}
    folder = field(maps, row | {"f": node(52, stray_y, value=1)}, checks=FEW | {"symmetry": {}})
    found = advice(folder, tries=1)
    assert (moves(found), found.doubts) == ([{"f": [51, y]}], [])
    assert found.repairs[0].reasons[0].startswith("f is unusually")


def test_a_node_of_a_row_that_lost_its_twin_is_not_moved_to_the_middle(maps):
    xs = {"a": 14, "b": 18, "c": 22, "d": 38, "e": 42, "f": 46, "g": 26}
    row = {name: node(x, 1, value=1) for name, x in xs.items()}
    folder = field(maps, row, areas=[box(28, 0, 32, 4)], checks=FEW | {"symmetry": {}})
    assert moves(advice(folder, tries=1)) == [{"g_2": {"at": [34, 1], "value": 1}}]


def test_a_door_that_was_walled_up_is_opened_as_the_other_side_has_it(maps):
    floor = rooms((60, 30), (0, 0, 10, 30), (12, 0, 48, 30), (50, 0, 60, 30), (10, 22, 12, 26))
    found = advice(field(maps, MINES, floor), tries=1)
    assert found.repairs[0].words.startswith("take out a wall of 4 by 2 units at [49, 24]")
    assert (len(found.repairs[0].steps), found.doubts) == (1, [])


@pytest.mark.parametrize(
    ("odd", "first"), [((48.5, 12, 49.5, 16), "take out"), ((46, 12, 52, 15), "build")]
)
def test_in_a_tie_a_stub_is_taken_out_and_a_tighter_door_is_copied(maps, odd, first):
    floor = rooms((60, 30), (0, 0, 8, 30), (14, 0, 46, 30), (52, 0, 60, 30), (0, 12, 60, 18))
    found = advice(field(maps, {}, floor, areas=[box(*odd)], checks={}), tries=2)
    words = found.repairs[0].words.replace("delete", "take out")
    assert (words.startswith(first), len(found.repairs), len(found.doubts)) == (True, 2, 1)


@pytest.mark.parametrize(
    ("slit", "overlap"), [(0, 0), (0.5, 0), (0, 3)], ids=["shut", "too narrow", "into the walls"]
)
def test_in_a_tie_a_way_is_opened_before_it_is_shut(maps, slit, overlap):
    doors = (10, 2, 12, 4), (48, 2, 50, 4), (10, 10, 12, 18), (48, 10, 50, 18)
    floor = rooms((60, 30), (0, 0, 10, 30), (12, 0, 48, 30), (50, 0, 60, 30), *doors)
    plugs = [box(48, 10 - overlap, 50, 14), box(48, 14 + slit, 50, 18 + overlap)]
    folder = field(maps, MINES, floor, areas=plugs, movement={"walk": {"radius": 0.4}}, checks={})
    found = advice(folder, tries=2)
    assert [repair.words.split()[0] for repair in found.repairs] == ["delete", "build"]
    assert len(found.doubts) == 1


def test_a_wall_that_history_and_symmetry_both_take_out_is_listed_once(maps):
    def yards(*more):
        doors = (10, 2, 12, 4), (48, 2, 50, 4), (10, 10, 12, 18), *more
        return rooms((60, 30), (0, 0, 10, 30), (12, 0, 48, 30), (50, 0, 60, 30), *doors)

    floors = yards((48, 10, 50, 18)), yards()
    before, after = (field(maps, MINES, floor, checks={}) for floor in floors)
    words = [repair.words for repair in advice(after, before).repairs]
    assert sum(one.startswith("take out a wall of 8 by 2 units at [49, 14]") for one in words) == 1


def test_a_base_follows_its_stray_rival_to_the_mirror_position(maps):
    mines = {f"m{x}_{y}": node(x, y, value=1) for x in (20, 40) for y in (4, 13, 26)}
    before, after = field(maps, mines), field(maps, mines | {"red": base("red", 49, 11)})
    assert moves(advice(after, before)) == [{"red": [57, 11]}, {"blue": [11, 11]}]


def test_a_node_that_is_off_the_others_grid_is_the_stray(maps):
    found = advice(field(maps, MINES | {"east": node(38.73, 4.18, value=1)}), tries=1)
    assert moves(found) == [{"east": [45, 4]}]
    assert "off the grid" in found.repairs[0].reasons[0]


def test_three_teams_outvote_the_fourth(maps):
    corners = {"a": (4, 4), "b": (36, 4), "c": (36, 36), "d": (4, 36)}
    mines = {"a": (14, 4), "b": (36, 14), "c": (31, 36), "d": (4, 26)}
    nodes = {team: base(team, *at) for team, at in corners.items()}
    nodes |= {f"{team}_mine": node(*at, value=1) for team, at in mines.items()}
    found = advice(maps.write((40, 40), nodes=nodes, checks=FEW), tries=2)
    assert (moves(found), found.doubts) == ([{"c_mine": [26, 36]}], [])


def test_a_stray_goes_back_to_its_room_and_its_twin_stays_in_its_own(maps):
    vaults = [(11, 0, 19, 8), (14, 8, 16, 9), (41, 0, 49, 8), (44, 8, 46, 9)]
    floor = rooms((60, 30), (0, 9, 60, 30), *vaults)
    found = advice(field(maps, MINES | {"east": node(51, 11, value=1)}, floor))
    assert moves(found)[0] == {"east": [45, 4]}
    assert "in another room" in found.repairs[0].words
    assert found.repairs[0].reasons == ["east is off the middle of its clearing, and west is not"]
    assert all(move["west"][1] <= 9 for move in moves(found) if "west" in move)


def test_a_guess_takes_no_node_out_of_its_room_first(maps):
    screens = [box(14, 0, 15, 20), box(45, 0, 46, 20)]
    mines = {"west": node(13, 15, value=1), "east": node(44, 15, value=1)}
    found = advice(field(maps, mines, areas=screens))
    first, *others = found.repairs
    assert len(found.doubts) == 1
    assert "another room" not in first.words
    assert [repair.edits[0].new for repair in others] == [[16, 15], [47, 15]]


@pytest.mark.parametrize("x", [3, 17])
def test_a_stray_flag_moves_and_uneven_spawns_do_not(maps, x):
    def flag(team, x):
        return node(x, 26, team=team, tags=["objective"])

    spawns = {"blue_2": base("blue", 3, 5), "red_2": base("red", 55, 5)}
    found = advice(field(maps, spawns | {"ours": flag("blue", x), "theirs": flag("red", 50)}))
    assert {"ours": [10, 26]} in moves(found)
    assert all(move.keys() <= {"ours", "theirs", ""} for move in moves(found))


def test_a_ridge_between_the_teams_is_moved_to_the_middle_and_not_doubled():
    folder = ROOT / "maps" / "principles" / "crossroads"
    (repair,) = advice(folder / "unfair.toml").repairs
    assert repair.case.map.file.areas == gamespace.load(folder).case.map.file.areas
    assert repair.case.node("the_pass").at == (30, 20)


def test_git_tells_which_twin_moved_before_and_after_the_commit(maps):
    def why(*options):
        result = run("suggest", folder, "--tries", 1, "--format", "json", *options)
        return json.loads(result.stdout)["repairs"][0]["why"]

    history.commit(folder := field(maps, MINES))
    shutil.copy(field(maps, MINES | {"east": node(39, 4, value=1)}) / "gamespace.toml", folder)
    assert why() == ["east was moved since the last commit"]
    history.commit(folder)
    assert why() == ["east was moved in the last commit"]
    history.commit(folder)
    assert (why(), why("--since", "HEAD~2")) == ([], ["east was moved since HEAD~2"])
    result = run("suggest", folder, "--since", "mian")
    assert (result.exit_code, "is no commit" in result.stderr) == (2, True)


def test_the_editor_knows_which_twin_was_dragged_even_after_a_save(maps):
    def why():
        case = session.worker.ask(session.revision, cases(session.document)[0], lambda case: case)
        return advice_on(case, ["resource_access"], session).repairs[0].reasons

    session = Session(field(maps, MINES))
    do(session, "move_node", name="west", to={"x": 21, "y": 4})
    assert why() == ["west was moved since the last save"]
    session.save()
    do(session, "move_node", name="west", to={"x": 22, "y": 4})
    assert why() == ["west was moved since the editor was opened"]


def test_a_deleted_node_is_not_offered_again_under_another_name(maps):
    before = field(maps, MINES | {"middle": node(30, 20, value=1)})
    found = advice(field(maps, {"west": MINES["west"], "middle": node(30, 20, value=1)}), before)
    assert [one.words for one in found.repairs if "add " in one.words] == [
        "add east at [45, 4], as it was"
    ]


def corners(maps, without=(), **changes):
    """Four teams, each with a mine at its base and another, turned about (30, 30)."""
    nodes, spots = {}, {"base": -22 - 22j, "main": -22 - 22j, "far": -4 - 18j}
    for step, team in enumerate("abcd"):
        for name, spot in spots.items():
            at = 30 + 30j + spot * 1j**step
            is_base = name == "base"
            entry = base(team, at.real, at.imag) if is_base else node(at.real, at.imag, value=1)
            nodes[f"{team}_{name}"] = entry
    nodes = {name: entry for name, entry in (nodes | changes).items() if name not in without}
    return maps.load((60, 60), nodes=nodes, checks=FEW).case


def test_a_mine_that_one_of_four_teams_lacks_is_added(maps):
    (repair, *_) = suggest(corners(maps, without=["a_far"])).repairs
    assert [(edit.name, edit.new["at"]) for edit in repair.edits] == [("a_far", [26, 12])]


def test_a_base_and_the_mine_that_it_took_along_go_back_together(maps):
    case = corners(maps, a_base=base("a", 14, 12), a_main=node(14, 12, value=1))
    (repair, *_) = suggest(case).repairs
    assert {edit.name: edit.new for edit in repair.edits} == {"a_base": [8, 8], "a_main": [8, 8]}
