"""The arena, baked and as a navmesh: it is fair, and unfair edits fail the right check."""

import copy
import runpy
from math import hypot, inf

import pytest

import gamespace
from gamespace.checks.framework.registry import all_checks
from tests.support.maps import ROOT
from tests.support.storeys import KINDS, SKYBRIDGE, area, at, skybridge_tables, write_map


@pytest.fixture(scope="module", params=KINDS)
def arena(request, tmp_path_factory):
    """Loads the arena, with changes to some nodes and more entries in some lists."""
    folder = tmp_path_factory.mktemp(request.param)
    original = skybridge_tables(folder, request.param)
    first = gamespace.load(write_map(folder, **original))  # whose work the edits share

    def load(nodes=None, **lists):
        tables = copy.deepcopy(original)
        for name, changes in (nodes or {}).items():
            tables["nodes"][name] = tables["nodes"].get(name, {}) | changes
        tables |= {key: tables.get(key, []) + more for key, more in lists.items()}
        return gamespace.load(write_map(folder, **tables), first)

    return load


def test_the_level_is_what_its_script_builds():
    script = runpy.run_path(str(ROOT / "scripts" / "build_skybridge.py"))
    assert (SKYBRIDGE / "level.obj").read_text("utf-8") == script["obj"]()


# Capture the flag, with a second spawn in each spawn room.
FLAGS = {
    "blue_flag": at(-22, 0, 5, team="blue", tags=["objective"]),
    "red_flag": at(22, 0, -5, team="red", tags=["objective"]),
    "blue_spawn_2": at(-32, 0, 1, team="blue", tags=["base"]),
    "red_spawn_2": at(32, 0, -1, team="red", tags=["base"]),
}


def test_every_check_runs_and_passes(arena):
    space, with_flags = arena(), arena(FLAGS)
    results = {result.id: result for result in space.check_all()}
    results |= {name: with_flags.check(name) for name in ("objective_runs", "spawn_balance")}
    expected = {name: "pass" for name, check in all_checks().items() if not check.origin}
    expected |= {"spawn_sight": "skipped"} if space.case.map.file.source.key == "navmesh" else {}
    assert {name: results[name].status for name in expected} == expected
    assert max(results[name].gap or 0 for name in expected) < 0.005


def test_gates_ramps_stairs_and_drops_work(arena):
    space = arena()
    assert space.distance("underpass", "red_spawn", "blue") == inf
    assert space.distance("underpass", "red_spawn", "red") < inf
    assert space.distance((-24, 0, -17), (-11, 4, -17)) == pytest.approx(2 + hypot(11, 4), rel=0.01)
    assert space.distance((23, 0, -17), (11, 4, -17)) == pytest.approx(2 + hypot(10, 4), rel=0.02)
    top, bottom = (-9, 4, -13), (-9, 0, -10.5)
    assert space.distance(top, bottom) == pytest.approx(hypot(4, 2.5), rel=0.01)
    assert space.distance(bottom, top) > 2 * 14  # the ramp's foot is 14 to the west


# Red's ways up: the stairs to the north gallery and the ramp to the south one.
RED_WAYS_UP = [area(16, 17, 2.3, -20, -15), area(17, 18, 2, 15, 20)]
UNFAIR = {
    "connected": ({"areas": [area(-3, 3, 4, z, z + 1) for z in (-6, 5)]}, None),
    "objective_runs": ({"nodes": FLAGS | {"red_flag": FLAGS["red_flag"] | at(8, 0, 0)}}, "blue"),
    "spawn_balance": (
        {"nodes": FLAGS | {"red_spawn_2": FLAGS["red_spawn_2"] | at(8, 0, 0)}},
        "red",
    ),
    "resource_access": ({"nodes": {"north_armour": at(-11, 4, -17)}}, "blue"),
    "resource_priority": ({"nodes": {"south_armour": at(-7, 4, 16)}}, "blue"),
    "expansion_distance": ({"nodes": {"red_health": at(10, 4, -16)}}, "blue"),
    "resource_chains": ({"nodes": {"red_health": at(-10, 4, -16)}}, "blue"),
    "resource_availability": ({"nodes": {"north_armour": {"respawn": 15}}}, "blue"),
    "neutral_distance": ({"areas": RED_WAYS_UP}, None),
    "crossroads": (
        {"nodes": {"post": at(0, 4, 1, team="red"), "post_2": at(0, 4, -1, team="red")}},
        "red",
    ),
    "base_exits": ({"areas": [area(31, 37, 0, 4, 5)]}, "blue"),
    "spawn_trap": ({"areas": [area(31, 37, 0, 4, 5)]}, "blue"),
    "gank_paths": ({"nodes": {"red_turret": at(0, 4, 1)}}, "red"),
    "gank_objectives": ({"nodes": {"red_turret": at(0, 4, 1)}}, "red"),
    "resource_overlap": ({"nodes": {"north_armour": at(0, 4, 2)}}, None),
    "gank_length": ({"links": [{"from": [0, 4, 2], "to": [0, 0, 2], "length": 0}]}, None),
    "map_control": ({"nodes": {"blue_spawn": at(-10, 0, 0)}}, "blue"),
    "timings": ({"areas": RED_WAYS_UP}, None),
    "symmetry": ({"areas": [area(4, 6, 4, -18, -16), area(-6, -4, 0, 16, 18)]}, None),
}


@pytest.mark.parametrize("check_id", UNFAIR)
def test_an_unfair_edit_fails_its_check(arena, check_id):
    edit, favours = UNFAIR[check_id]
    result = arena(**edit).check(check_id, margin=0)
    assert (result.status, result.favours) == ("fail", favours), str(result)


def test_a_turret_under_the_bridge_leaves_the_way_over_it_open(arena):
    lengths = arena({"red_turret": at(0, 0, 8)}).check("gank_paths").details["lengths"]
    assert lengths["blue"]["north_gallery"][0] == pytest.approx(32, rel=1e-3)


def test_a_base_that_moves_into_its_doorway_is_seen(tmp_path):
    tables = skybridge_tables(tmp_path, "mesh")
    tables["nodes"]["red_spawn"] |= at(34, 0, 9)
    result = gamespace.load(write_map(tmp_path, **tables)).check("spawn_sight")
    assert (result.status, result.nodes) == ("fail", ["red_spawn"])
