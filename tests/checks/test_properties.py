"""What must hold for every check there is. A new check joins these tests by being registered."""

import cmath
import json
from dataclasses import replace
from itertools import combinations

import pytest
from pytest import approx

from gamespace.checks.framework.registry import Absolute, all_checks
from gamespace.units import Unit
from tests.support.maps import MapMaker
from tests.support.symmetric import SYMMETRIES, TEAMS, symmetric

NEW_NAMES = dict(zip(TEAMS, ["zebra", "yak", "xerus", "wolf"], strict=True))

# Each run of all the checks is costly, so most of these make several changes at once.
REDRAWINGS = {
    "names, order, an island": lambda sketch: sketch.renamed(NEW_NAMES).shuffled(1).with_island(),
    "mirrored and enlarged": lambda sketch: sketch.moved(137.3, mirrored=True),
    "a quarter turn, and shrunk": lambda sketch: sketch.moved(0.013j),
    "an oblique turn": lambda sketch: sketch.moved(cmath.exp(0.7j)),
}

# The rules that run only when a map asks for them.
ASKED_FOR = ("spawn_trap", "spawn_sight", "resource_overlap", "timings", "symmetry")


def results(sketch, maps):
    """Every check's result, with settings that follow the sketch's scale and names."""
    checks = {
        "spawn_trap": {"players": 12, "reach": 4.1 * sketch.scale, "radius": 5 * sketch.scale},
        "spawn_sight": {"range": 36 * sketch.scale},
        "resource_overlap": {"reach": 17.3 * sketch.scale},
        "symmetry": {},
        "gank_length": {},
        "resource_chains": {"horizon": 12},
    }
    middle = next(name for name, node in sketch.nodes.items() if node.get("value") == 5)
    teams = sorted({node["team"] for node in sketch.nodes.values() if "team" in node})
    ties = [
        {"to": middle, "lead": {"team": one, "over": other, "seconds": [-0.001, 0.001]}}
        for one, other in combinations(teams, 2)
    ]
    sprints = [{"team": team, "to": middle, "seconds": [0, 1]} for team in teams]
    space = sketch.load(maps, checks=checks, timings=ties + sprints)
    found = {result.id: result for result in space.check_all() if result.status != "skipped"}
    assert set(found) == set(all_checks())
    return found


def sizes(result, scale):
    """The sizes of a rule's faults, as they would be on a map of scale 1."""
    powers = {Unit.LENGTH: 1, Unit.AREA: 2}
    return sorted(
        one.size.amount / scale ** powers.get(one.size.unit, 0) for one in result.findings
    )


@pytest.mark.parametrize("radius", [0, 1])
@pytest.mark.parametrize("draw", range(2))
@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_symmetric_map_treats_all_teams_alike_in_every_check(maps, symmetry, draw, radius):
    seed = 4 * list(SYMMETRIES).index(symmetry) + 2 * radius + draw
    found = results(symmetric(symmetry, seed, radius).with_game_mode(), maps)
    comparing = [name for name in found if not issubclass(all_checks()[name].settings, Absolute)]
    assert {name: (found[name].gap, found[name].favours) for name in comparing} == dict.fromkeys(
        comparing, (0, None)
    )
    # A rule may fail on a symmetric map, but only for every team alike.
    assert (found["symmetry"].gap, found["symmetry"].findings) == (0, [])
    for name in ("spawn_trap", "spawn_sight"):
        assert len(set(found[name].values.values())) == 1, name
    assert all(one["ok"] == ("lead" in one["what"]) for one in found["timings"].details["timings"])
    overlaps = [sorted(finding.nodes) for finding in found["resource_overlap"].findings]
    named = [sum(f"{team}_" in name for two in overlaps for name in two) for team in TEAMS]
    assert len(set(named[: len(SYMMETRIES[symmetry])])) == 1


@pytest.mark.parametrize(("symmetry", "seed"), [("half turn", 6), ("mirror", 7)])
def test_chains_of_teleports_that_tie_favour_nobody(maps, symmetry, seed):
    sketch = symmetric(symmetry, seed).with_game_mode()
    stations = [sketch.nodes[name]["at"] for name in ("blue_camp", "red_camp", "middle")]
    links = sketch.links + [{"from": a, "to": b} for a, b in combinations(stations, 2)]
    found = results(replace(sketch, links=[link | {"length": 0} for link in links]), maps)
    assert [found[name].gap for name in ("gank_paths", "gank_objectives", "crossroads")] == [0] * 3
    traffic = dict(found["crossroads"].details["traffic"])
    assert traffic == approx({name: traffic[name.replace("red", "blue")] for name in traffic})


@pytest.fixture(
    scope="module",
    params=[("mirror", 6, 0), ("half turn", 7, 1), ("thirds", 3, 0), ("quarter turn", 4, 1)],
    ids=lambda param: param[0],
)
def unfair(request, tmp_path_factory):
    """A map with real gaps, and its results."""
    sketch = symmetric(*request.param).with_game_mode().lopsided(request.param[1])
    found = results(sketch, MapMaker(tmp_path_factory.mktemp("unfair")))
    assert sum(bool(result.gap) for result in found.values()) >= 3
    assert [name for name in ASKED_FOR if not found[name].findings] == []
    return sketch, found


def assert_same(after, before, scale=1):
    assert list(after) == (names := list(before))
    assert {n: after[n].gap for n in names} == approx({n: before[n].gap for n in names}, abs=1e-6)
    assert {n: after[n].status for n in names} == {n: before[n].status for n in names}
    for name in ASKED_FOR:
        assert sizes(after[name], scale) == approx(sizes(before[name], 1), rel=1e-5), name


@pytest.mark.parametrize("change", REDRAWINGS)
def test_redrawing_a_map_changes_no_gap_or_verdict(maps, unfair, change):
    sketch, before = unfair
    redrawn = REDRAWINGS[change](sketch)
    after = results(redrawn, maps)
    assert_same(after, before, redrawn.scale)
    teams = NEW_NAMES if change.startswith("names") else {}
    assert [r.favours for r in after.values()] == [
        teams.get(r.favours, r.favours) for r in before.values()
    ]


def test_untagged_and_pinned_nodes_change_nothing(maps, unfair):
    sketch, before = unfair
    after = results(sketch.with_untagged(1, 10).with_untagged(10, 10, tags=["pinned"]), maps)
    assert_same(after, before)
    for name in before:
        assert after[name].values == approx(before[name].values), name
        assert after[name].favours == before[name].favours, name


def test_every_checks_details_can_be_written_as_json(unfair):
    details = {name: result.details for name, result in unfair[1].items()}
    read_back = json.loads(json.dumps(details))
    assert read_back["crossroads"]["traffic"] == dict(details["crossroads"]["traffic"])
