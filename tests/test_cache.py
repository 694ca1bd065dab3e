"""An edited map that reuses earlier work gives what a fresh load of it gives."""

import tomllib

import numpy as np
import pytest

from tests.support.commands import TWIN_RIVERS
from tests.support.levels import LevelMaker, block, joined, tile
from tests.support.maps import base, box, from_tables, node, rooms
from tests.support.random_maps import seeds
from tests.support.symmetric import SYMMETRIES, symmetric

PATH = TWIN_RIVERS / "gamespace.toml"

EDITS = [
    lambda t: t["nodes"]["west_bridge"].update(at=[52, 41]),
    lambda t: t["nodes"]["red_mine"].update(at=[101, 59]),
    lambda t: t["nodes"]["north"].update(importance=3),
    lambda t: t["nodes"]["red_tower"].update(at=[66, 36], radius=9),
    lambda t: t["nodes"].pop("blue_camp"),
    lambda t: t["nodes"]["blue_base"].update(at=[12, 42]),
    lambda t: t.update(links=[{"from": "red_base", "to": [60, 30], "length": 5, "teams": "red"}]),
    lambda t: t["nodes"]["red_base"].update(at=[110, 37]),
    lambda t: t["checks"].update(base_exits={"radius": 20}, gank_paths={"ways": 1}),
    lambda t: t.update(areas=[box(52, 44, 70, 47)]),
]


def verdicts(space):
    results = space.check_all()
    return [(r.id, r.status, r.favours) for r in results], [r.gap or 0 for r in results]


@pytest.mark.parametrize("hop", [None, {"distance": 9}], ids=["on foot", "with a hop"])
def test_each_of_a_row_of_edits_gives_the_verdicts_of_a_fresh_load(hop):
    tables = tomllib.loads(PATH.read_text("utf-8"))
    tables["source"]["simplify"] = 0.4
    tables["checks"] = {"spawn_trap": {"players": 2, "reach": 4}}
    tables["movement"]["walk"] |= {"hop": hop} if hop else {}
    space = from_tables(PATH, tables)
    seen = {str(verdicts(space))}
    for edit in EDITS:
        edit(tables)
        space, fresh = from_tables(PATH, tables, space), from_tables(PATH, tables)
        (words, gaps), (fresh_words, fresh_gaps) = verdicts(space), verdicts(fresh)
        assert (words, gaps) == (fresh_words, pytest.approx(fresh_gaps, abs=1e-9))
        np.testing.assert_allclose(space.distances("red"), fresh.distances("red"))
        seen.add(str((fresh_words, fresh_gaps)))
    assert len(seen) >= 6  # the edits do change the verdicts


def test_moving_a_resource_keeps_the_floor_and_its_walks():
    tables = tomllib.loads(PATH.read_text("utf-8"))
    before = from_tables(PATH, tables)
    walks = before.case.agent("red").pathfinder
    EDITS[1](tables)
    after = from_tables(PATH, tables, before)
    assert after.case.agent("red").pathfinder is walks


def test_areas_are_drawn_and_erased_without_reading_the_image_again(maps, monkeypatch):
    nodes = {"a": node(10, 2), "b": node(22, 2)}
    space = maps.load((40, 20), nodes=nodes, areas=[box(30, 0, 32, 20)])
    tables = tomllib.loads(space.path.read_text("utf-8"))
    monkeypatch.delattr("gamespace.sources.image.source.read_image")
    walled = from_tables(space.path, tables | {"areas": [box(13, 0, 19, 6)]}, space)
    assert walled.distance("a", "b") == pytest.approx(5 + 6 + 5)
    assert walled.distance("b", [35, 2]) == pytest.approx(13)
    assert from_tables(space.path, tables | {"areas": []}, walled).distance("a", "b") == 12
    assert space.distance("b", [35, 2]) == np.inf


def findings(space):
    results = space.check_all()
    words = [(r.id, r.case, r.status, r.favours, r.nodes) for r in results]
    return words, [figure for r in results for figure in (r.gap or 0, *r.values.values())]


def assert_as_fresh(path, tables, previous):
    space, fresh = from_tables(path, tables, previous), from_tables(path, tables)
    (words, figures), (fresh_words, fresh_figures) = findings(space), findings(fresh)
    assert (words, figures) == (fresh_words, pytest.approx(fresh_figures, rel=1e-9, abs=1e-9))
    return space


def random_edits(tables, spots, random):
    """Makes one edit of each kind, in a random order, and yields after each."""
    nodes, teams = tables["nodes"], ["blue", "red"]

    def pick(options):
        return list(options)[random.integers(len(options))]

    def other():
        return pick([name for name in nodes if not name.endswith("_base")])

    def link(**fields):
        tables["links"].append({"from": pick(teams) + "_base", "to": spots.pop(), **fields})

    edits = [
        lambda: nodes[other()].update(at=spots.pop()),
        lambda: nodes[pick(teams) + "_base"].update(at=spots.pop()),
        lambda: nodes[other()].update(value=pick([0, 2, 7]), claim_time=pick([0, 3])),
        lambda: nodes[other()].update(importance=pick([0, 5]), radius=pick([2, 9])),
        lambda: nodes[other()].update(tags=[pick(["front", "defense", "base"])], team=pick(teams)),
        lambda: nodes.pop(other()),
        lambda: nodes.update(new={"at": spots.pop(), "value": pick([0, 4])}),
        lambda: nodes.update(renamed=nodes.pop(other())),
        lambda: link(one_way=pick([True, False]), length=pick([0, 9])),
        lambda: link(teams=[pick(teams)]),
        lambda: tables["checks"].update(
            pick([{"base_exits": {"radius": 3}}, {"crossroads": {"between": "all"}}])
        ),
    ]
    for edit in random.permutation(edits):
        yield edit()


@pytest.mark.parametrize("seed", seeds(1))
def test_random_edits_of_every_kind_give_the_findings_of_a_fresh_load(maps, seed):
    random = np.random.default_rng(seed)
    sketch = symmetric(list(SYMMETRIES)[seed % len(SYMMETRIES)], seed, radius=seed % 3 / 4)
    space = sketch.load(maps, checks={"spawn_trap": {"players": 2, "reach": 4}})
    tables = tomllib.loads(space.path.read_text("utf-8"))
    if seed % 4 == 3:
        tables["movement"]["walk"]["hop"] = {"distance": 5}
    if len(space.teams) > 2 and seed % 2:
        tables["matchups"] = [["blue", "green"], ["red", "green"]]
    places = list(sketch.with_untagged(seed, 6).nodes.values())[-6:]
    for _ in random_edits(tables, [[p["at"].real, p["at"].imag] for p in places], random):
        space = assert_as_fresh(space.path, tables, space)


@pytest.mark.parametrize("seed", seeds(1))
def test_walls_that_are_drawn_and_erased_give_the_findings_of_a_fresh_load(maps, seed):
    random = np.random.default_rng(seed)
    sketch = symmetric(list(SYMMETRIES)[seed % len(SYMMETRIES)], seed, radius=seed % 3 / 4)
    space = sketch.load(maps)
    tables = tomllib.loads(space.path.read_text("utf-8"))
    tables["movement"]["walk"]["hop"] = {"distance": 5}
    space = from_tables(space.path, tables)
    space.check_all()
    for place in list(sketch.with_untagged(seed, 2).nodes.values())[-2:]:
        x, y, (wide, high) = place["at"].real, place["at"].imag, random.uniform(0.5, 3, 2)
        tables["areas"].append(box(x - wide, y - high, x + wide, y + high))
        space = assert_as_fresh(space.path, tables, space)
    tables["areas"].pop(-2)
    assert_as_fresh(space.path, tables, space)


def test_a_resource_that_moves_to_an_island_moves_the_patches_with_the_floors_centre(maps):
    moat, island = rooms((90, 40), (10, 4, 44, 22)), rooms((90, 40), (12, 6, 42, 20))
    nodes = {"b": base("blue", 4, 30), "r": base("red", 80, 14), "gold": node(50, 30, value=1)}
    space = maps.load(~moat | island, nodes=nodes)
    space.check_all()
    tables = tomllib.loads(space.path.read_text("utf-8"))
    tables["nodes"]["gold"]["at"] = [20, 10]
    assert_as_fresh(space.path, tables, space)


def test_a_variant_keeps_the_top_of_a_post_that_only_it_has_a_node_on(tmp_path):
    # The top has room for the agent, but is smaller than the islands that a bake keeps.
    level = joined(tile(0, 0, 20, 10), block(9, 4, 11, 6, 0, 3))
    perch = {
        "nodes": {"perch": {"at": [10, 3, 5]}},
        "links": [{"from": "west", "to": "perch", "length": 4}],
    }
    moved = {"nodes": {"west": {"at": [3, 0, 5]}}}
    space = LevelMaker(tmp_path).mesh(
        level, nodes={"west": {"at": [2, 0, 5]}}, variants={"perch": perch, "moved": moved}
    )
    assert space.variant("perch").route("west", "perch").points[-1] == pytest.approx((10, 3, 5))
    assert space.variant("moved").case.map.mesh is space.case.map.mesh
