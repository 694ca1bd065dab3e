"""Small levels whose walks can be worked out by hand. The agent is 1 wide, 2 high, climbs 0.5."""

from math import hypot, inf, radians, tan

import numpy as np
import pytest
from pytest import approx

from tests.support.levels import block, flipped, joined, quad, stairs, tile, turned

YARD = tile(0, 0, 20, 10)
WEST, EAST = [2, 0, 5], [18, 0, 5]
TURNS = pytest.mark.parametrize("turn", [0, 17, 45])


def walk(levels, faces, start, end, turn=0, **tables):
    space = levels.mesh(turned(faces, turn), **tables)
    return space.distance(turned(start, turn), turned(end, turn))


def heights_of_islands(space):
    mesh = space.case.agent().mesh
    tops = mesh.heights[mesh.triangles].max(axis=1)
    return sorted(round(tops[mesh.islands == one].max(), 1) for one in np.unique(mesh.islands))


@TURNS
def test_the_floor_keeps_a_radius_from_its_ledges(levels, turn):
    area = levels.mesh(turned(YARD, turn)).case.agent().mesh.areas.sum()
    assert area == approx(19 * 9, rel=0.01)


@TURNS
@pytest.mark.parametrize(("riser", "is_open"), [(0.2, True), (0.5, True), (0.51, False)])
def test_stairs_are_climbed_up_to_the_agents_climb(levels, riser, is_open, turn):
    top = 4 * riser
    level = joined(YARD, stairs(8, 0, 10, 4, 1, riser), block(12, 0, 20, 10, 0, top))
    length = walk(levels, level, WEST, [18, top, 5], turn)
    # No shorter than the straight line, and no longer than every tread and riser.
    assert hypot(16, top) <= length <= 16 + top if is_open else length == inf


@TURNS
def test_ordinary_stairs_with_treads_narrower_than_the_agent_are_climbed(levels, turn):
    level = joined(YARD, stairs(8, 0, 10, 16, 0.25, 0.18), block(12, 0, 20, 10, 0, 2.88))
    assert walk(levels, level, WEST, [18, 2.88, 5], turn) == approx(12 + hypot(4, 2.88), rel=0.01)


@TURNS
@pytest.mark.parametrize(("slope", "angle"), [(45, 20), (45, 45), (45, 46), (30, 30), (30, 31)])
def test_a_ramp_is_climbed_up_to_the_agents_slope(levels, slope, angle, turn):
    top = 4 * tan(radians(angle))
    level = joined(tile(0, 0, 8, 10), tile(8, 0, 12, 10, 0, top), tile(12, 0, 20, 10, top))
    length = walk(levels, level, WEST, [18, top, 5], turn, agent={"slope": slope})
    # The smoothing that turns stairs into ramps also rounds each crease, by up to half a cell.
    assert length == approx(12 + hypot(4, top) if angle <= slope else inf, abs=1 / 6)


@TURNS
def test_an_agent_that_climbs_no_step_still_walks_up_a_ramp(levels, turn):
    level = joined(tile(0, 0, 8, 10), tile(8, 0, 12, 10, 0, 3), tile(12, 0, 20, 10, 3))
    length = walk(levels, level, WEST, [18, 3, 5], turn, agent={"climb": 0})
    assert length == approx(17, abs=1 / 6)  # the creases are rounded, as above


@TURNS
@pytest.mark.parametrize(("ceiling", "length"), [(1.98, inf), (2, 16), (2.1, 16)])
def test_a_ceiling_must_be_as_high_as_the_agent(levels, ceiling, length, turn):
    level = joined(YARD, block(9, 0, 11, 10, ceiling, 4))
    assert walk(levels, level, WEST, EAST, turn) == approx(length)


@TURNS
@pytest.mark.parametrize("thickness", [0.1, 2])
@pytest.mark.parametrize("middle", [5, 5.04, 5.0833])
@pytest.mark.parametrize(("width", "length"), [(0.97, inf), (1, 16), (1.2, 16)])
def test_a_door_must_be_as_wide_as_the_agent(levels, width, length, middle, thickness, turn):
    posts = [(0, middle - width / 2), (middle + width / 2, 10)]
    level = joined(YARD, *(block(9, near, 9 + thickness, far, 0, 3) for near, far in posts))
    found = walk(levels, level, [2, 0, middle], [18, 0, middle], turn)
    assert found == approx(length, rel=0.005)


@pytest.mark.parametrize("cell_size", [0.25, 1 / 6])
@pytest.mark.parametrize("seed", range(12))
def test_a_tight_passage_is_open_or_shut_however_it_lies_on_the_grid(levels, cell_size, seed):
    random = np.random.default_rng(seed)
    middle, turn, depth = random.uniform(4, 6), random.uniform(0, 90), random.choice([0.05, 1, 6])
    # At two cells to the radius, a slanting passage may need a tenth to spare.
    least = 1.1 if cell_size == 0.25 else 1
    for width, length in [(0.97, inf), (least, 16), (least + 0.05, 16), (least + 0.15, 16)]:
        posts = [(0, middle - width / 2), (middle + width / 2, 10)]
        level = joined(YARD, *(block(7, near, 7 + depth, far, 0, 3) for near, far in posts))
        ends = [2, 0, middle], [18, 0, middle]
        found = walk(levels, level, *ends, turn, source={"cell_size": cell_size})
        assert found == approx(length, rel=0.002)


@TURNS
def test_a_wall_with_no_thickness_is_walked_round(levels, turn):
    # Two tangents to a circle of 0.5 round the wall's end, and the arc between them.
    away = hypot(8, 3)
    arc = 0.5 * 2 * (np.arctan2(3, 8) + np.arcsin(0.5 / away))
    wall = np.array([[[10, 0, 0], [10, 0, 8], [10, 3, 8]], [[10, 0, 0], [10, 3, 8], [10, 3, 0]]])
    found = walk(levels, joined(YARD, wall), WEST, EAST, turn)
    assert found == approx(2 * np.sqrt(away**2 - 0.25) + arc, rel=0.003)


def test_a_bridge_and_the_road_under_it_are_separate_ways(levels):
    deck = [tile(2, 8, 6, 12, 0, 3), block(6, 8, 14, 12, 2.7, 3), tile(14, 8, 18, 12, 3, -3)]
    space = levels.mesh(joined(tile(0, 0, 20, 20), *deck))
    assert space.distance([10, 0, 1], [10, 0, 19]) == approx(18)
    assert space.distance([1, 0, 10], [10, 3, 10]) == approx(1 + 5 + 4, rel=0.01)
    # The ramp is low enough to step off only 7.3 to the side, and then there is the way back.
    assert space.distance([10, 3, 10], [10, 0, 10]) > 2 * 7.3


SOLID = block(7, 2, 13, 8, 0, 4)
SUNK = block(7, 2, 13, 8, -1, 4)
ROOM = flipped(block(0, 0, 20, 10, 0, 8))


@pytest.mark.parametrize(
    "pieces",
    [
        pytest.param([YARD, SOLID], id="closed"),
        pytest.param([YARD, SUNK], id="sunk"),
        pytest.param([YARD, SOLID[2:]], id="open-bottomed"),
        pytest.param([YARD, flipped(SOLID)], id="inside-out"),
        pytest.param([YARD, flipped(SUNK[2:])], id="inside-out and open-bottomed"),
        pytest.param([YARD, SUNK, SUNK], id="doubled"),
        pytest.param([YARD, SUNK, flipped(SUNK)], id="two-sided"),
        pytest.param([YARD, SUNK[:6], flipped(SUNK[6:8]), SUNK[8:]], id="one side flipped"),
        pytest.param([YARD, SUNK[:2], flipped(SUNK[2:4]), SUNK[4:]], id="top flipped"),
        pytest.param([YARD, SUNK, block(8, 3, 12, 7, -2, 3)], id="one in another"),
        pytest.param([block(0, 0, 20, 10, -1, 0), SOLID[2:]], id="on a slab"),
        pytest.param([ROOM, SOLID], id="in a closed room"),
        pytest.param([ROOM, SOLID[2:]], id="open-bottomed in a closed room"),
        pytest.param([ROOM, flipped(SOLID)], id="inside-out in a closed room"),
    ],
)
def test_a_solid_block_has_floor_on_top_and_none_inside(levels, pieces):
    assert heights_of_islands(levels.mesh(joined(*pieces))) == [0, 4]


@pytest.mark.parametrize("bottom", [0, 2])
def test_a_block_that_shares_corners_with_the_floors_tiles_has_no_floor_inside(levels, bottom):
    tiles = [tile(x, z, x + 5, z + 5) for x in range(0, 20, 5) for z in range(0, 15, 5)]
    level = joined(*tiles, block(5, 5, 10, 10, 0, 4)[bottom:])
    assert heights_of_islands(levels.mesh(level)) == [0, 4]


def pierced(left, right, y):
    """The yard's width of floor from x = 0 to 20, with a hole from z = 4 to 6."""
    sides = [tile(left, 0, right, 4, y), tile(left, 6, right, 10, y)]
    return joined(tile(0, 0, left, 10, y), *sides, tile(right, 0, 20, 10, y))


HIPPED_ROOF = joined(
    quad([0, 3, 10], [20, 3, 10], [17, 9, 5], [3, 9, 5]),
    quad([20, 3, 0], [0, 3, 0], [3, 9, 5], [17, 9, 5]),
    np.array([[[0, 3, 0], [0, 3, 10], [3, 9, 5]], [[20, 3, 10], [20, 3, 0], [17, 9, 5]]]),
)
CAP = block(-0.1, -0.1, 20.1, 10.1, 3, 6)[2:]
GROUND = tile(-10, -5, 40, 15)


@pytest.mark.parametrize("roof", [HIPPED_ROOF, CAP], ids=["welded to its floor", "apart"])
@TURNS
def test_an_attic_is_entered_by_a_ramp_through_its_floor(levels, roof, turn):
    level = joined(GROUND, pierced(4, 12, 3), tile(4, 4, 12, 6, 0, 3), roof)
    found = walk(levels, level, [-5, 0, 5], [15, 3, 5], turn)
    assert found == approx(9 + hypot(8, 3) + 3, abs=0.1)


def test_a_crate_in_an_attic_still_holds_no_floor(levels):
    crate = block(14, 1, 18, 5, 3, 5.5)[2:]
    level = joined(GROUND, pierced(4, 12, 3), tile(4, 4, 12, 6, 0, 3), CAP, crate)
    assert heights_of_islands(levels.mesh(level)) == [3, 6]


def test_an_attic_is_entered_by_a_ladder_through_a_hatch(levels):
    ladder = {"from": [5, 0, 5], "to": [7, 3, 5], "length": 4}
    level = joined(GROUND, pierced(4, 6, 3), CAP)
    assert walk(levels, level, [-5, 0, 5], [15, 3, 5], links=[ladder]) == approx(10 + 4 + 8)


@pytest.mark.parametrize(("places", "floors"), [([9], [0, 4]), ([9, 11], [0, 0, 4])])
def test_a_sealed_shell_is_a_room_only_if_it_holds_two_nodes(levels, places, floors):
    nodes = {f"at_{x}": {"at": [x, 0, 5]} for x in places}
    assert heights_of_islands(levels.mesh(joined(YARD, SOLID[2:]), nodes=nodes, snap=5)) == floors


def test_a_house_keeps_the_floor_inside_it(levels):
    walls = [block(6, 1, 6.3, 4, 0, 3), block(6, 6, 6.3, 9, 0, 3), block(14, 1, 14.3, 9, 0, 3)]
    walls += [block(6, 1, 14.3, 1.3, 0, 3), block(6, 8.7, 14.3, 9, 0, 3)]
    level = joined(YARD, *walls, block(6, 1, 14.3, 9, 3, 3.3))
    assert walk(levels, level, WEST, [10, 0, 5]) == approx(8)


@pytest.mark.parametrize(
    "floor",
    [
        pytest.param([flipped(YARD)], id="all flipped"),
        pytest.param([YARD[:1], flipped(YARD[1:])], id="half flipped"),
        pytest.param(
            [tile(0, 0, 9, 10), flipped(tile(9, 0, 11, 10)), tile(11, 0, 20, 10)], id="one flipped"
        ),
        pytest.param([YARD, flipped(YARD)], id="two-sided"),
        pytest.param([YARD, YARD, np.full((1, 3, 3), 3.0)], id="doubled and zero-area"),
        pytest.param([tile(0, 0, 10, 10), tile(10.005, 0, 20, 10)], id="cracked"),
        pytest.param([tile(0, 0, 11, 10), tile(9, 0, 20, 10, 0.001)], id="overlapping"),
        pytest.param([flipped(block(0, 0, 20, 10, -1, 0))], id="inside-out"),
    ],
)
def test_an_untidy_floor_is_still_one_floor(levels, floor):
    assert walk(levels, joined(*floor), WEST, EAST) == approx(16, rel=1e-3)


def test_each_profile_is_baked_for_its_own_height(levels):
    movement = {"tall": {"radius": 0.5, "height": 2}, "small": {"radius": 0.3, "height": 1}}
    space = levels.mesh(joined(YARD, block(9, 0, 11, 10, 1.5, 4)), movement=movement)
    assert space.distance(WEST, EAST, movement="tall") == inf
    assert space.distance(WEST, EAST, movement="small") == approx(16)


def test_a_level_far_from_the_origin_and_in_centimetres_bakes_alike(levels):
    level = joined(YARD, block(9, 0, 11, 4.4, 0, 3), block(9, 5.6, 11, 10, 0, 3))
    offset = np.array([5e5, -3e4, 7e5])
    start, end = np.array([WEST, EAST]) * 100 + offset
    found = walk(levels, level * 100 + offset, start, end, agent={"radius": 50, "height": 200})
    assert found == approx(1600)
