import numpy as np
import pytest
from pytest import approx

from tests.support.forts import NARROW, WIDE, forts
from tests.support.maps import box, rooms


def found(space, **options):
    return [(*np.round(one.at, 3), round(one.width, 3)) for one in space.bottlenecks(**options)]


def test_each_door_has_its_place_width_ends_and_cell_and_the_narrowest_is_first(maps):
    space = forts(maps, WIDE, NARROW)
    assert found(space) == [(159, 30, 6), (41, 30, 12)]
    first = space.bottlenecks()[0]
    assert (first.node, np.array(sorted(first.ends))) == (
        "r",
        approx(np.array([[159, 27], [159, 33]])),
    )


def test_a_long_corridor_is_one_bottleneck_at_its_middle(maps):
    assert found(forts(maps, NARROW, WIDE, depth=20, thick=55)) == [(47.5, 30, 6), (152.5, 30, 12)]


def test_a_corridor_with_a_bend_is_one_bottleneck(maps):
    floor = rooms(
        (100, 100), (0, 0, 40, 40), (60, 60, 100, 100), (40, 18, 82, 22), (78, 18, 82, 60)
    )
    assert [width for *_, width in found(maps.load(floor))] == [4]


def test_two_funnels_meet_at_their_waist(maps):
    sides = [[0, 0], [100, 0], [50, 28]], [[0, 60], [100, 60], [50, 32]]
    space = maps.load((100, 60), areas=[{"surface": "wall", "polygon": side} for side in sides])
    assert found(space) == [(50, 30, 4)]
    assert space.bottlenecks()[0].node is None


@pytest.mark.parametrize(
    "floor",
    [
        rooms((100, 60), (0, 0, 100, 60)),
        rooms((100, 60), (0, 0, 100, 10), (0, 0, 10, 60)),
        rooms((100, 60), (0, 0, 60, 60), (60, 28, 100, 32)),
        ~rooms((100, 60), (48, 3, 52, 7)),
    ],
    ids=["a hall", "a bend", "a dead end", "a pillar by a wall"],
)
def test_floor_that_leads_to_no_second_room_has_no_bottleneck(maps, floor):
    assert maps.load(floor).bottlenecks() == []


def test_a_pillar_in_a_door_makes_two(maps):
    space = forts(maps, WIDE, [], walls=[(40, 28, 42, 32)])
    assert found(space) == [(41, 26, 4), (41, 34, 4)]


def test_a_wide_agent_sees_the_true_width_of_only_the_doors_that_it_fits(maps):
    space = forts(maps, NARROW, WIDE, movement={"walk": {"radius": 1}, "tank": {"radius": 4}})
    assert found(space) == [(41, 30, 6), (159, 30, 12)]
    assert found(space, movement="tank") == [(159, 30, 12)]


def test_an_agent_that_fits_nowhere_has_no_bottlenecks(maps):
    assert (
        maps.load((20, 20), movement={"walk": {}, "tank": {"radius": 30}}).bottlenecks("tank") == []
    )


def test_gates_are_open(maps):
    gate = {"surfaces": {"gate": {"teams": ["blue"]}}, "areas": [box(40, 27, 42, 33, "gate")]}
    assert found(forts(maps, [], WIDE, **gate)) == [(41, 30, 6), (159, 30, 12)]
