"""What `check` and `diff` tell once an `accept` entry no longer covers a check."""

import json

import pytest

import gamespace
from gamespace.changes import compare
from gamespace.checks.framework.causes import causes_of
from gamespace.editor.actions.remedies import _bounds
from tests.support.commands import run
from tests.support.maps import base, box, node

RUNS, ACCESS = "objective_runs", "resource_access"
# The bases are 160 apart, so the margin is 3.2, or 0.32 s.
BASES = {"b": base("blue", 20, 50), "r": base("red", 180, 50)}


def write(maps, nodes, check, entry, **tables):
    checks = {check: {"accept": [entry | {"reason": "meant"}]}} if entry else {}
    movement = {"run": {"speed": 10}}
    return maps.write((200, 100), nodes=BASES | nodes, checks=checks, movement=movement, **tables)


def flags(maps, entry, red=175, door=20):
    """Each flag is behind a door. Red attacks over 17 s, and blue over 15.5 s: a gap of 7.3%."""
    nodes = {
        f"{team}_flag": node(x, 50, team=team, tags=["objective"])
        for team, x in (("blue", 10), ("red", red))
    }
    doors = {40: door, 160: 20}
    walls = [box(x - 1, 0, x + 1, 100) for x in doors]
    walls += [box(x - 1, 50 - w / 2, x + 1, 50 + w / 2, "floor") for x, w in doors.items()]
    return write(maps, nodes, RUNS, entry, areas=walls)


def mines(maps, entry, gold=20, ore=40, ore_value=5):
    """Blue's gold and ore are 40 away. Red's gold is nearer."""
    nodes = {
        "blue_gold": node(20, 10, value=6),
        "blue_ore": node(20, 90, value=5),
        "red_gold": node(180, 50 - gold, value=6),
        "red_ore": node(180, 50 + ore, value=ore_value),
    }
    return write(maps, nodes, ACCESS, entry)


def check(folder, check_id):
    return gamespace.load(folder).check(check_id)


@pytest.mark.parametrize("entry", [{"gap": 0.08}, {"seconds": 1.5}])
def test_a_narrowed_door_is_told_and_the_accepted_run_is_not(maps, entry):
    assert check(flags(maps, entry), RUNS).status == "accepted"
    folder = flags(maps, entry, door=9.99)
    said = run("check", folder, "--only", RUNS, "--format", "json").stdout
    [record] = json.loads(said)["maps"]
    door = "the ways in to red_flag are 20 wide in all, and those to blue_flag 9.99"
    assert [cause["message"] for cause in record["causes"]] == [door]
    # Half the width, less the allowance of a fifth.
    message = record["checks"][0]["message"]
    assert (message.startswith(door), message.endswith("0.301")) == (True, True)
    assert check(flags(maps, entry | {"gap": 0.301}, door=9.99), RUNS).status == "accepted"


def test_a_smaller_fault_in_the_other_teams_favour_is_not_covered(maps):
    # Blue's lead is 1.5 s, and a door of 27 against 20 gives red a gap of 5.9%.
    entry = {"gap": 0.08, "favours": "blue"}
    assert check(flags(maps, entry), RUNS).status == "accepted"
    (cause,) = causes_of([check(flags(maps, entry, door=27), RUNS)])
    assert cause.message.startswith("the ways in to blue_flag are 27 wide")
    assert cause.result.objection == "accept allows it only in blue's favour"


def test_a_second_mine_is_told_alone_with_every_limit_that_it_breaks(maps):
    entry = {"gap": 0.3, "nodes": ["red_gold", "blue_gold"]}
    assert check(mines(maps, entry), ACCESS).status == "accepted"
    result = check(mines(maps, entry, ore=25), ACCESS)
    assert [cause.nodes for cause in causes_of([result])] == [["red_ore", "blue_ore"]]
    too_wide, unlisted = result.objection.split("; ")
    assert unlisted == "accept does not list red_ore and blue_ore"
    lifted = {"gap": float(too_wide.split()[-1]), "nodes": [*entry["nodes"], "red_ore", "blue_ore"]}
    assert check(mines(maps, lifted, ore=25), ACCESS).status == "accepted"


def test_where_only_the_sum_is_too_large_every_fault_is_told(maps):
    result = check(mines(maps, {"gap": 0.3}, ore=25), ACCESS)
    assert [cause.nodes[0] for cause in causes_of([result])] == ["red_gold", "red_ore"]


def test_deleting_a_listed_node_is_an_edit_that_the_gate_judges(maps):
    entry = {"gap": 0.3, "nodes": ["red_gold", "blue_gold"]}
    old, ores = mines(maps, entry), {"a": node(20, 90, value=5), "z": node(180, 90, value=5)}
    only_reds = write(maps, ores | {"red_gold": node(180, 30, value=6)}, ACCESS, entry)
    assert run("diff", old, only_reds, "--only", ACCESS).exit_code == 1
    neither = write(maps, ores, ACCESS, entry)
    assert run("diff", old, neither, "--only", ACCESS).exit_code == 0
    [record] = json.loads(run("check", neither, "--only", ACCESS, "--format", "json").stdout)[
        "maps"
    ]
    assert record["notes"] == [
        'checks.resource_access.accept[0].nodes: "red_gold" and "blue_gold" are not nodes; '
        "correct or shorten the list",
        'checks.resource_access.accept[0] ("meant") is no longer needed, and can be deleted',
    ]


def test_a_mistyped_node_excuses_nothing_and_is_pointed_out(maps):
    space = gamespace.load(mines(maps, {"gap": 0.3, "nodes": ["red_glod", "blue_gold"]}))
    assert space.check(ACCESS).objection == "accept does not list red_gold"
    (note,) = space.notes
    assert note.endswith('"red_glod" is not a node; did you mean "red_gold"?')


def test_an_entry_may_list_a_node_that_only_a_variant_has(maps):
    variants = {"rich": {"nodes": {"gem": node(150, 50, value=1)}}}
    folder = write(maps, {}, ACCESS, {"gap": 1, "nodes": ["gem"]}, variants=variants)
    space = gamespace.load(folder)
    assert (space.notes, space.variant("rich").check(ACCESS).status) == ([], "accepted")


def test_a_limit_in_seconds_covers_no_richer_mine(maps):
    (cause,) = causes_of([check(mines(maps, {"seconds": 2}, ore_value=9), ACCESS)])
    assert cause.nodes == ["red_ore"]


@pytest.mark.parametrize(
    ("red", "entry", "how"),
    [
        (174, {"seconds": 1.5}, "unaccepted"),
        (175, {}, "unaccepted"),
        (171, {"seconds": 1.5}, "grown"),
    ],
)
def test_a_fault_that_was_accepted_is_never_new(maps, red, entry, how):
    found = compare(flags(maps, {"seconds": 1.5}), flags(maps, entry, red), only=[RUNS])
    assert [cause.how for cause in found.causes] == [how]


@pytest.mark.parametrize(("gold", "is_fine"), [(17, True), (16, False)])
def test_the_editors_entry_lets_a_fault_grow_by_the_margin(maps, gold, is_fine):
    entry = _bounds(check(mines(maps, {}), ACCESS))
    assert bool(check(mines(maps, entry, gold), ACCESS)) == is_fine
    assert compare(mines(maps, entry), mines(maps, entry, gold), only=[ACCESS]).passed == is_fine
