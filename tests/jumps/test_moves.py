"""Small levels that sit just inside and just outside each limit of a drop and a jump.

The agent has a radius of 0.5 and a height of 2. Its jump is 1 high and 4 long, so after a time t,
in which it would run t, a drop has fallen t² / 4.
"""

import math

import pytest

from gamespace import MapError
from tests.support.levels import LevelMaker, block, joined, obj, tile

JUMP = {"jump": {"height": 1, "distance": 4}}
BOTH = JUMP | {"drop": 5}
LAVA = {"source": {"names": {"lava": "lava"}}, "surfaces": {"lava": {"deadly": True}}}


@pytest.fixture
def make(tmp_path):
    return LevelMaker(tmp_path)


def platforms(gap, rise=0.0):
    return joined(block(-8, -3, 0, 3, -9, 0), block(gap, -3, gap + 8, 3, -9, rise))


def across(space, gap, rise=0.0):
    return space.distance([-6, 0, 0], [gap + 6, rise, 0])


def straight(gap):
    return pytest.approx(gap + 12, rel=0.005)


# The body stands until its rim leaves the ledge, which adds its width of 1 to the arc's length.
@pytest.mark.parametrize(
    ("agent", "gap", "rise", "can"),
    [
        (BOTH, 4.85, 0, True),
        (BOTH, 5.1, 0, False),
        (BOTH, 6.8, -3, True),  # 2 + sqrt(4 + 4 * 3) = 6
        (BOTH, 7.1, -3, False),
        (BOTH, 3.85, 0.75, True),  # 2 + sqrt(4 - 4 * 0.75) = 3
        (BOTH, 4.1, 0.75, False),
        (BOTH, 0, 0.97, True),
        (BOTH, 0, 1.03, False),
        (BOTH, 0, -4.97, True),
        (BOTH, 0, -5.03, False),
        (JUMP, 0, -0.97, True),
        (JUMP, 0, -1.03, False),
        ({"drop": 5, "speed": 3}, 0, -4.97, True),
        ({"drop": 5}, 0, 0.6, False),
        ({"drop": 5}, 1.2, 0, False),
        ({}, 0, -1, False),
    ],
)
def test_a_gap_or_ledge_is_crossed_only_within_the_limits(make, agent, gap, rise, can):
    space = make.mesh(platforms(gap, rise), agent=agent)
    assert across(space, gap, rise) == (straight(gap) if can else math.inf)


def test_a_drop_leads_one_way(make):
    space = make.mesh(platforms(0, -3), agent=BOTH)
    assert space.distance([6, -3, 0], [-6, 0, 0]) == math.inf


def test_a_slanting_drop_is_as_short_as_the_straight_line(make):
    space = make.mesh(
        joined(block(-9, -9, 0, 9, -9, 0), block(0, -9, 9, 9, -9, -2)), agent={"drop": 5}
    )
    assert space.distance([-7, 0, -6], [7, -2, 5]) == pytest.approx(math.hypot(14, 11), rel=0.005)


@pytest.mark.parametrize(
    ("agent", "in_air"),
    [
        (JUMP, math.sqrt(4 * 16)),
        ({"speed": 3}, 3 * math.sqrt(2 * 16 / (9.81 * 2 / 1.8))),
    ],
)
def test_a_fall_down_a_shaft_costs_its_time_in_the_air(make, agent, in_air):
    shaft = [block(-6, -1.5, 0, 1.5, -17, 0), block(0, -1.5, 2.4, 1.5, -17, -16)]
    shaft += [block(2.4, -2, 3, 2, -17, 4), block(-6, -2, 2.4, -1.5, -17, 4)]
    space = make.mesh(joined(*shaft, block(-6, 1.5, 2.4, 2, -17, 4)), agent=agent | {"drop": 17})
    # It runs 4.5 until it is clear of the ledge, and lands within a step or two of the goal.
    assert 4.4 + in_air < space.distance([-4, 0, 0], [1.2, -16, 0]) < 5.5 + in_air


@pytest.mark.parametrize(
    ("thing", "can"),
    [
        (block(1.49, -9, 1.51, 9, -9, 9), False),  # glass
        (block(1.49, -9, 1.51, 9, -9, 0.8), True),  # a railing
        (block(1.49, -9, 1.51, 9, -9, 1.1), False),
        (block(-8, -9, 11, 9, 3.05, 4), True),  # a ceiling
        (block(-8, -9, 11, 9, 2.85, 4), False),
        (block(1.45, -9, 1.55, 9, 1.9, 2), False),  # a bar at the height of the chest
        (joined(block(1, -9, 2, -0.6, -9, 9), block(1, 0.6, 2, 9, -9, 9)), True),  # a slot
        (joined(block(1, -9, 2, -0.4, -9, 9), block(1, 0.4, 2, 9, -9, 9)), False),
    ],
)
def test_the_whole_body_must_clear_the_level(make, thing, can):
    space = make.mesh(joined(platforms(3), thing), agent=BOTH)
    assert across(space, 3) == (straight(3) if can else math.inf)


def test_a_fence_on_level_ground_is_jumped_without_loss(make):
    space = make.mesh(joined(platforms(0), block(0, -3, 0.05, 3, 0, 0.8)), agent=JUMP)
    assert across(space, 0) == straight(0)


@pytest.mark.parametrize(("hole", "can"), [(1.3, True), (0.9, False)])
def test_a_drop_goes_through_a_hole_only_if_the_body_fits(make, hole, can):
    slab = [block(-6, -6, 0, 6, -1, 0), block(hole, -6, 6, 6, -1, 0)]
    slab += [block(0, -6, hole, 0, -1, 0), block(0, hole, hole, 6, -1, 0)]
    space = make.mesh(joined(*slab, tile(-4, -4, 4, 4, -4)), agent={"drop": 5, "speed": 1})
    assert (space.distance([-3, 0, 0], [3, -4, 3]) < math.inf) == can


def test_posts_that_erosion_removes_are_stepping_stones(make):
    posts = [block(x, -0.1, x + 0.2, 0.1, -9, 0) for x in (4, 8.2)]
    assert across(make.mesh(joined(platforms(12.4), *posts), agent=BOTH), 12.4) == pytest.approx(
        24.4, rel=0.02
    )
    assert across(make.mesh(joined(platforms(12.4), posts[0]), agent=BOTH), 12.4) == math.inf


def test_a_beam_that_erosion_removes_is_walked_along(make):
    level = joined(platforms(12), block(0, -0.1, 12, 0.1, -0.2, 0))
    assert across(make.mesh(level, agent={"drop": 1}), 12) == straight(12)
    assert across(make.mesh(level), 12) == math.inf


@pytest.mark.parametrize(("width", "can"), [(2.5, True), (5.5, False)])
@pytest.mark.parametrize("is_painted", [False, True])
def test_a_deadly_floor_is_jumped_over_and_never_stood_on(make, width, can, is_painted):
    if is_painted:
        area = {"surface": "lava", "polygon": [[0, -4], [width, -4], [width, 4], [0, 4]]}
        level, tables = tile(-8, -3, width + 8, 3), {"surfaces": LAVA["surfaces"], "areas": [area]}
    else:
        level, tables = obj(platforms(width), "o lava", tile(0, -3, width, 3)), LAVA
    space = make.mesh(level, agent=BOTH, **tables)
    assert across(space, width) == (straight(width) if can else math.inf)


def test_a_deadly_volume_stops_a_fall_and_hides_nothing(make):
    level = obj(platforms(0, -4), "o lava", block(0, -3, 8, 3, -1.5, -1))
    space = make.mesh(level, agent=BOTH, **LAVA)
    assert across(space, 0, -4) == math.inf
    assert space.visible([-0.6, 0, 0], [6, -4, 0])


def test_a_deadly_volume_takes_the_floor_in_it_but_not_a_walkway_just_above(make):
    floor = joined(block(-8, -3, 8, 3, -9, -3), block(-8, -1, 8, 1, -0.1, 0))
    space = make.mesh(obj(floor, "o lava", block(-9, -4, 9, 4, -5, -0.3)), **LAVA)
    assert across(space, 0) == straight(0)
    assert space.case.map.mesh.heights.min() > -0.3


@pytest.mark.parametrize("is_painted", [False, True])
def test_nobody_jumps_through_a_shut_gate(make, is_painted):
    nodes = {
        team: {"at": [-6, 0, z], "team": team, "tags": ["base"]}
        for team, z in (("a", 1), ("b", -1))
    }
    tables = {"surfaces": {"gate": {"teams": ["a"]}}, "nodes": nodes}
    level = joined(platforms(0), block(-8, -4, 8, -3, -9, 9), block(-8, 3, 8, 4, -9, 9))
    if is_painted:
        corners = [[0, 0, -4], [0.1, 0, -4], [0.1, 0, 4], [0, 0, 4]]
        tables["areas"] = [{"surface": "gate", "polygon": corners}]
    else:
        level = obj(level, "o gate", block(0, -3, 0.1, 3, 0, 3))
        tables["source"] = {"names": {"gate": "gate"}}
    space = make.mesh(level, agent=BOTH, **tables)
    assert [space.distance([-6, 0, 0], [6, 0, 0], team=team) for team in "ab"] == [
        straight(0),
        math.inf,
    ]


def test_what_cannot_be_done_is_refused_with_its_key(make):
    with pytest.raises(MapError, match=r"movement\.walk\.drop needs the level's solid geometry"):
        make.navmesh(tile(0, 0, 9, 9), movement={"walk": {"drop": 3}})
    with pytest.raises(MapError, match=r"movement\.walk has a jump of more than 20 times"):
        make.mesh(platforms(0), agent={"jump": {"height": 45, "distance": 216}})
    with pytest.raises(MapError, match=r"surfaces\.lava cannot be both deadly and walkable"):
        make.mesh(platforms(0), surfaces={"lava": {"deadly": True, "walkable": True}})


@pytest.mark.parametrize("kind", ["mesh", "navmesh"])
def test_a_hop_goes_up_a_cliff_but_not_through_a_ceiling(make, kind):
    def hop_up(level):
        agent = {"hop": {"distance": 4}}
        tables = {"agent": agent} if kind == "mesh" else {"movement": {"walk": agent}}
        return getattr(make, kind)(level, **tables).distance([-6, 0, 0], [2, 3, 0])

    assert hop_up(joined(tile(-8, -3, 0, 3), tile(0.2, -3, 8, 3, 3))) < 12
    # Both storeys have a hole, but not in the same place, so their edges face each other.
    lower = [tile(-8, -3, -1, 3), tile(0, -3, 8, 3)]
    upper = [tile(-8, -3, -3, 3, 3), tile(-2.8, -3, 8, 3, 3)]
    assert hop_up(joined(*lower, *upper)) == math.inf
