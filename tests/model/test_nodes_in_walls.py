"""A node inside a wall is reached from each side that is as near, and is no way through."""

from math import hypot

import numpy as np
import pytest
from pytest import approx

from tests.support.maps import base, box, node
from tests.support.storeys import at, block, deck, home, level

BASES = {"blue_base": base("blue", 20, 20), "red_base": base("red", 180, 20)}
ROUND_THE_WALL = 2 * hypot(78, 70) + 4


def divided(maps, x=100, half=2, more=None, **tables):
    """A room of 200 by 100. A wall down its middle is open from y = 90 on, and holds the gold."""
    nodes = BASES | {"gold": node(x, 20, value=5)} | (more or {})
    return maps.load((200, 100), areas=[box(100 - half, 0, 100 + half, 90)], nodes=nodes, **tables)


@pytest.mark.parametrize("radius", [0, 1.5])
@pytest.mark.parametrize("x", [99, 100, 100.9])
def test_both_teams_walk_to_their_own_face(maps, x, radius):
    space = divided(maps, x, movement={"walk": {"radius": radius}})
    for start in BASES:
        assert space.distance(start, "gold") == approx(78 - radius, abs=1e-4)
        assert space.distance("gold", start) == approx(78 - radius, abs=1e-4)
        assert space.route(start, "gold").length == approx(78 - radius, abs=1e-4)
    assert space.distance((150, 20), (x, 20)) == approx(48 - radius, abs=1e-4)


def test_gold_in_the_middle_of_the_wall_is_fair(maps):
    space = divided(maps)
    assert [result.id for result in space.check_all() if result.gap] == []
    assert space.node_at((97, 20)).name == space.node_at((103, 20)).name == "gold"


def test_a_node_just_inside_a_thick_wall_belongs_to_that_face(maps):
    space = divided(maps, x=91, half=10)
    assert space.distance("blue_base", "gold") == approx(70)
    assert space.distance("red_base", "gold") == approx(hypot(70, 70) + 20 + 70)


def test_the_far_side_fades_out_without_a_step(maps):
    walks = [divided(maps, x).distance("red_base", "gold") for x in (98.9, 98.8, 98.7, 98.6, 98.1)]
    # At depth d the leeway is 5d, and the far face is 4 - 2d farther off than the near one.
    assert walks[:4] == approx([78, 78 + 1, 78 + 3.5 * 0.85 / 0.9, 78 + 3 * 1.3 / 0.2])
    assert walks[4] == approx(hypot(78, 70) + 4 + 70)


def test_no_walk_passes_through_the_wall(maps):
    timing = {"from": "blue_base", "via": ["gold"], "to": "red_base", "seconds": [0, 1]}
    link = {"from": "gold", "to": [20, 80], "length": 30}
    space = divided(maps, timings=[timing], movement={"walk": {"speed": 1}})
    assert space.distance(*BASES) == space.route(*BASES).length == approx(ROUND_THE_WALL)
    (measured,) = space.check("timings").details["timings"]
    assert measured["seconds"] == approx(78 + 70 + 4 + hypot(78, 70))
    assert divided(maps, links=[link | {"length": 100}]).distance(*BASES) == approx(ROUND_THE_WALL)


def test_a_round_leaves_by_the_side_that_it_came_to(maps):
    more = {"west": node(90, 20, value=1), "east": node(110, 20, value=1)}
    space = divided(maps, more=more, checks={"resource_chains": {"horizon": 100}})
    # 1 after 70 s and 5 more after 78 s. Through the wall there would be another after 86 s.
    assert space.check("resource_chains").values == approx({"blue": 1.4, "red": 1.4})


def test_a_base_in_its_town_hall_sets_out_from_every_face(maps):
    nodes = {"hall": base("blue", 50, 50), "red_base": base("red", 180, 50)}
    nodes |= {"n": node(50, 30), "s": node(50, 70), "w": node(30, 50), "e": node(70, 50)}
    space = maps.load((200, 100), areas=[box(47, 47, 53, 53)], nodes=nodes)
    assert space.distances(sources=["hall"], targets=list("nswe")) == approx(np.full((1, 4), 17))
    assert space.route("hall", "w", avoid=["n"]).length == approx(17)
    assert space.traffic(["hall"], ["red_base"])["e"] == 1


def test_the_outside_of_the_outer_wall_is_no_side(maps):
    nodes = BASES | {"gold": node(100, 53, value=1)}
    space = maps.load((200, 100), areas=[box(0, 50, 200, 55)], nodes=nodes)
    assert space.distance("blue_base", "gold") == approx(hypot(80, 30))
    assert space.case.map.diagonal == approx(hypot(200, 50))


def test_fronts_in_walls_give_both_teams_the_same_ganks(maps):
    fronts = {"north": node(100, 10, tags=["front"]), "south": node(100, 60, tags=["front"])}
    towers = {"a": ("blue", 60), "b": ("red", 140)}
    towers = {n: node(x, 35, team=team, tags=["defense"]) for n, (team, x) in towers.items()}
    space = divided(maps, more=fronts | towers)
    assert space.check("neutral_distance").gap == space.check("gank_paths").gap == 0


@pytest.mark.parametrize(("x", "is_in_wall"), [(20, True), (19.45, False)])
def test_a_baked_wall_has_two_sides_but_a_node_against_it_has_one(tmp_path, x, is_in_wall):
    faces = deck(0, 40, 0, 0, 20) + block((19.5, 20.5), (0, 4), (0, 16))
    nodes = {"b": home("blue", 5, 0, 3), "r": home("red", 35, 0, 3), "gold": at(x, 0, 3, value=1)}
    space = level(tmp_path, "mesh", faces, nodes=nodes)
    assert space.distance("b", "gold") == approx(14.5, abs=0.6)
    far = 14.5 if is_in_wall else hypot(14.5, 13) + 1 + 13
    assert space.distance("r", "gold") == approx(far, rel=0.05)
