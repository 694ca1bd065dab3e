import numpy as np
import pytest

from gamespace import MapError
from gamespace.navmesh import Places
from tests.support.maps import box, node
from tests.support.random_maps import FRAMES, RandomMap, seeds


def areas(space):
    cut = space.case.profile.cells.cut
    return [cut.mesh.areas[cut.labels == cell].sum() for cell in range(len(space.nodes))]


def neighbours(space):
    return {name: "".join(one.neighbours) for name, one in space.nodes.items()}


def test_a_point_belongs_to_the_node_with_the_shortest_walk_not_the_nearest(maps):
    nodes = {"behind": node(22, 2), "far": node(2, 2)}
    space = maps.load((40, 20), areas=[box(19, 0, 21, 18)], nodes=nodes)
    assert space.node_at((18, 2)).name == "far"


@pytest.mark.parametrize("seed", seeds(10))
def test_node_at_is_a_nearest_node_by_brute_force(maps, seed):
    drawn = RandomMap(seed, gates=True, nodes=5, bounds=list(FRAMES)[seed % len(FRAMES)])
    space, probes = drawn.load(maps), drawn.on_floor(30)
    walks = drawn.distances("anybody", probes)[: len(drawn.points), len(drawn.points) :]
    for point, column in zip(drawn.typed(probes), walks.T, strict=True):
        if column.min() == np.inf:
            with pytest.raises(MapError, match="in no cell"):
                space.node_at(point)
        else:
            assert (
                column[space.node_at(point).index] <= column.min() + 1e-8 * space.case.map.diagonal
            )


@pytest.mark.parametrize("seed", seeds(10))
def test_the_node_by_a_place_is_that_of_its_cell_even_at_a_tie(maps, seed):
    drawn = RandomMap(seed, gates=True, nodes=4, links=seed % 3)
    case = drawn.load(maps).case
    places = case.map.placement.of_points(drawn.typed(drawn.on_floor(15)))
    found = [case.profile.node_by(places[at]) for at in range(len(places))]
    assert [one.index if one else -1 for one in found] == case.profile.cells.at(places).tolist()


@pytest.mark.parametrize("seed", seeds(10))
def test_the_cut_agrees_with_walks_away_from_borders(maps, seed):
    drawn = RandomMap(seed, slants=seed % 4, bounds=list(FRAMES)[seed % len(FRAMES)])
    space = drawn.load(maps)
    agent, cut = space.case.agent(), space.case.profile.cells.cut
    assert cut.mesh.areas.sum() / agent.mesh.areas.sum() == pytest.approx(1)
    assert cut.labels[cut.carry(agent.nodes).triangles].tolist() == list(range(len(space.nodes)))

    some = drawn.random.choice(len(cut.mesh), 300)
    middles = cut.mesh.points[cut.mesh.triangles[some]].mean(axis=1)
    probes = Places(middles, np.zeros(300), cut.parents[some])
    walks = np.vstack([agent.pathfinder.distances(agent.nodes, probes), np.full(300, 1e30)])
    assert (
        walks[cut.labels[some], range(300)] <= walks.min(axis=0) + 2e-3 * space.case.map.diagonal
    ).all()


@pytest.mark.parametrize("seed", [4, 9, 29])
def test_the_cut_turns_no_triangle_over_far_from_the_origin(maps, seed):
    drawn = RandomMap(seed, slants=seed % 3, gates=True, nodes=8, bounds="far_off")
    assert drawn.load(maps).case.profile.cells.cut.mesh.areas.min() > 0


def test_nodes_in_a_row_get_strips(maps):
    space = maps.load((40, 10), nodes={"a": node(5, 5), "b": node(15, 5), "c": node(35, 5)})
    assert areas(space) == pytest.approx([100, 150, 150], rel=1e-6)
    assert neighbours(space) == {"a": "b", "b": "ac", "c": "b"}


@pytest.mark.parametrize("apart", [1, 0.1, 0.01])
def test_a_node_squeezed_between_two_others_keeps_its_strip(maps, apart):
    nodes = {name: node(43.21 + step * apart, 17.3) for step, name in enumerate("abc")}
    space = maps.load((100, 60), nodes=nodes)
    assert areas(space)[1] == pytest.approx(60 * apart, rel=0.01)
    assert neighbours(space) == {"a": "b", "b": "ac", "c": "b"}


def test_a_node_ringed_by_close_ones_keeps_its_square(maps):
    steps = {"m": (0, 0), "a": (1, 0), "b": (0, 1), "c": (-1, 0), "d": (0, -1)}
    nodes = {name: node(43.21 + x / 10, 17.3 + y / 10) for name, (x, y) in steps.items()}
    space = maps.load((100, 60), nodes=nodes)
    assert areas(space)[0] == pytest.approx(0.01, rel=0.01)
    assert neighbours(space)["m"] == "abcd"


@pytest.mark.parametrize("shift", [0, 1.37])
def test_cells_that_meet_at_a_point_are_not_neighbours(maps, shift):
    corners = {"a": (5, 5), "b": (15, 5), "c": (15, 15), "d": (5, 15)}
    nodes = {name: node(x + shift, y) for name, (x, y) in corners.items()}
    assert neighbours(maps.load((20, 20), nodes=nodes)) == {
        "a": "bd", "b": "ac", "c": "bd", "d": "ac"
    }  # fmt: skip


def test_a_wall_parts_neighbours_and_a_link_joins_them(maps):
    tables = {"areas": [box(9, 0, 11, 10)], "nodes": {"a": node(5, 5), "b": node(15, 5)}}
    assert neighbours(maps.load((20, 10), **tables)) == {"a": "", "b": ""}
    link = {"from": [8, 1], "to": [12, 1], "one_way": True}
    assert neighbours(maps.load((20, 10), links=[link], **tables)) == {"a": "b", "b": "a"}


def test_an_island_without_nodes_joins_the_cell_that_a_link_leads_from(maps):
    tables = {"areas": [box(20, 0, 22, 10)], "nodes": {"a": node(2, 5), "b": node(18, 5)}}
    with pytest.raises(MapError, match="in no cell"):
        maps.load((30, 10), **tables).node_at((25, 5))
    space = maps.load((30, 10), links=[{"from": [3, 5], "to": [28, 5]}], **tables)
    assert space.node_at((23, 5)).name == "a"
    assert areas(space) == pytest.approx([180, 100], rel=1e-6)
    assert space.route("b", (23, 5)).nodes == ["b", "a"]
