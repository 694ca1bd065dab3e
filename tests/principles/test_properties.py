"""What must hold for every check there is. A new check joins these tests by being registered."""

import cmath

import pytest
from pytest import approx

from gamespace.principles.registry import Absolute, all_checks
from tests.support.maps import MapMaker
from tests.support.symmetric import SYMMETRIES, TEAMS, symmetric

FOLLOW_CELLS = {"gank_objectives"}  # by their definition, so any new node may move them
NEW_NAMES = dict(zip(TEAMS, ["zebra", "yak", "xerus", "wolf"], strict=True))

# Defaults are shares of the diagonal of the upright box round the floor, so turns keep that box.
REDRAWINGS = {
    "node order": lambda sketch: sketch.shuffled(1),
    "names": lambda sketch: sketch.renamed(NEW_NAMES),
    "mirroring": lambda sketch: sketch.moved(1, mirrored=True),
    "a turn": lambda sketch: sketch.moved(
        cmath.exp(1j * cmath.pi / 6) if len(sketch.areas[0][1]) == 12 else 1j
    ),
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


def assert_same(after, before, names):
    assert list(after) == list(before)
    assert {n: after[n].gap for n in names} == approx({n: before[n].gap for n in names}, abs=1e-6)
    assert {n: after[n].status for n in names} == {n: before[n].status for n in names}


@pytest.mark.parametrize("change", REDRAWINGS)
def test_redrawing_a_map_changes_no_gap_or_verdict(maps, unfair, change):
    sketch, before = unfair
    after = results(REDRAWINGS[change](sketch), maps)
    assert_same(after, before, list(before))
    teams = NEW_NAMES if change == "names" else {}
    assert [r.favours for r in after.values()] == [
        teams.get(r.favours, r.favours) for r in before.values()
    ]


@pytest.mark.parametrize("count", [1, 10])
def test_untagged_nodes_change_nothing_that_does_not_follow_cells(maps, unfair, count):
    sketch, before = unfair
    after = results(sketch.with_untagged(count, count), maps)
    names = [name for name in before if name not in FOLLOW_CELLS]
    assert_same(after, before, names)
    for name in names:
        assert after[name].values == approx(before[name].values), name
        assert after[name].favours == before[name].favours, name
