"""Where a team trails because it has fewer spawns, the cause says so, and where they belong."""

import pytest

from gamespace.checks.framework.causes import causes_of
from gamespace.repair.search import suggest
from tests.support.maps import base, box, node

SPAWNS = {"top": (10, 10), "front": (45, 50), "low": (10, 90)}
PICKUPS = {"gun": (70, 50), "kit": (80, 35), "ammo": (85, 62)}


def yard(*, without=(), pickups=PICKUPS):
    """Red's spawns and pickups, and blue's mirrored about x = 100."""
    nodes = {}
    for team, side in (("red", lambda x: x), ("blue", lambda x: 200 - x)):
        nodes |= {f"{team}_{name}": base(team, side(x), y) for name, (x, y) in SPAWNS.items()}
        nodes |= {f"{team}_{n}": node(side(x), y, value=1) for n, (x, y) in pickups.items()}
    return {name: one for name, one in nodes.items() if name not in without}


def causes(maps, nodes, check=None, **tables):
    space = maps.load((200, 100), nodes=nodes, **tables)
    return causes_of([space.check(check)] if check else space.check_all())


@pytest.mark.parametrize("check", [None, "resource_access", "spawn_balance", "objective_runs"])
def test_a_deleted_spawn_is_named_with_its_place(maps, check):
    hill = {"hill": node(100, 50, tags=["objective"])}
    (cause,) = causes(maps, yard(without=["red_front"]) | hill, check)
    assert cause.message.startswith("red has 2 spawns and blue 3: ")
    assert cause.advice == "Give red a spawn at [45, 50] to match blue_front, or delete that."


def test_suggest_puts_a_deleted_spawn_back(maps):
    case = maps.load((200, 100), nodes=yard(without=["red_front"])).case
    (edit,) = suggest(case, tries=1).repairs[0].edits
    assert (edit.name, edit.new) == ("red_front", base("red", 45, 50))


def test_every_missing_spawn_is_listed(maps):
    (cause,) = causes(maps, yard(without=["red_front", "red_low"]), "resource_access")
    assert cause.message.startswith("red has 1 spawn and blue 3: ")
    assert cause.finding.missing_at == ((45, 50), (10, 90))


def test_spawns_that_break_the_symmetry_are_only_counted(maps):
    nodes = yard(without=["red_front"]) | {"red_top": base("red", 8, 28)}
    (cause,) = causes(maps, nodes, "resource_access")
    assert cause.message.startswith("red has 2 spawns and blue 3: ")
    assert cause.advice == "Give red a spawn to match blue_front, or delete that."


@pytest.mark.parametrize(
    ("moved", "walls"),
    [({"red_front": base("red", 15, 50)}, []), ({}, [box(55, 15, 58, 85)])],
    ids=["a moved spawn", "a wall"],
)
def test_a_missing_spawn_that_shortens_no_walk_is_not_blamed(maps, moved, walls):
    found = causes(maps, yard(without=["red_low"]) | moved, "resource_access", areas=walls)
    assert found
    assert not any("spawns and" in cause.message for cause in found)
