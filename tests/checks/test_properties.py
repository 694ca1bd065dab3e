"""What must hold for every check there is. A new check joins these tests by being registered."""

import cmath
from dataclasses import replace
from itertools import combinations

import pytest
from pytest import approx

from gamespace.checks.framework.registry import Absolute, all_checks
from tests.support.maps import MapMaker
from tests.support.symmetric import SYMMETRIES, TEAMS, symmetric

NEW_NAMES = dict(zip(TEAMS, ["zebra", "yak", "xerus", "wolf"], strict=True))

REDRAWINGS = {
    "node order": lambda sketch: sketch.shuffled(1),
    "names": lambda sketch: sketch.renamed(NEW_NAMES),
    "mirroring": lambda sketch: sketch.moved(1, mirrored=True),
    "a quarter turn": lambda sketch: sketch.moved(1j),
    "an oblique turn": lambda sketch: sketch.moved(cmath.exp(0.7j)),
    "an island that nobody reaches": lambda sketch: sketch.with_island(),
    "enlarging": lambda sketch: sketch.moved(137.3),
    "shrinking": lambda sketch: sketch.moved(0.013),
}


def results(sketch, maps):
    found = {r.id: r for r in sketch.load(maps).check_all() if r.status != "skipped"}
    assert {"connected", "resource_access", "crossroads", "gank_objectives"} <= set(found)
    return found


@pytest.mark.parametrize("radius", [0, 1])
@pytest.mark.parametrize("draw", range(2))
@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_symmetric_map_has_no_gap_in_any_comparing_check(maps, symmetry, draw, radius):
    seed = 4 * list(SYMMETRIES).index(symmetry) + 2 * radius + draw
    found = results(symmetric(symmetry, seed, radius), maps)
    comparing = [name for name in found if not issubclass(all_checks()[name].settings, Absolute)]
    assert {name: (found[name].gap, found[name].favours) for name in comparing} == dict.fromkeys(
        comparing, (0, None)
    )


@pytest.mark.parametrize(("symmetry", "seed"), [("half turn", 6), ("mirror", 7)])
def test_chains_of_teleports_that_tie_favour_nobody(maps, symmetry, seed):
    sketch = symmetric(symmetry, seed)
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
    sketch = symmetric(*request.param).lopsided(request.param[1])
    found = results(sketch, MapMaker(tmp_path_factory.mktemp("unfair")))
    assert sum(bool(result.gap) for result in found.values()) >= 3
    return sketch, found


def assert_same(after, before):
    assert list(after) == (names := list(before))
    assert {n: after[n].gap for n in names} == approx({n: before[n].gap for n in names}, abs=1e-6)
    assert {n: after[n].status for n in names} == {n: before[n].status for n in names}


@pytest.mark.parametrize("change", REDRAWINGS)
def test_redrawing_a_map_changes_no_gap_or_verdict(maps, unfair, change):
    sketch, before = unfair
    after = results(REDRAWINGS[change](sketch), maps)
    assert_same(after, before)
    teams = NEW_NAMES if change == "names" else {}
    assert [r.favours for r in after.values()] == [
        teams.get(r.favours, r.favours) for r in before.values()
    ]


@pytest.mark.parametrize(("count", "fields"), [(1, {}), (10, {}), (10, {"tags": ["pinned"]})])
def test_untagged_nodes_change_nothing(maps, unfair, count, fields):
    sketch, before = unfair
    after = results(sketch.with_untagged(count, count, **fields), maps)
    assert_same(after, before)
    for name in before:
        assert after[name].values == approx(before[name].values), name
        assert after[name].favours == before[name].favours, name
