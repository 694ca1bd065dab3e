"""Named objects, [[areas]] and snapping, on baked levels and on navmeshes."""

from math import hypot, inf

import pytest
from pytest import approx

from gamespace import MapError
from tests.support.levels import AGENT, block, joined, obj, quad, tile
from tests.support.maps import box

YARD, WEST, EAST = tile(0, 0, 20, 10), [2, 0, 5], [18, 0, 5]
SIDES, STRIP = joined(tile(0, 0, 8, 10), tile(12, 0, 20, 10)), tile(8, 0, 12, 10)
STOREYS = joined(YARD, tile(0, 0, 20, 10, 4))
KINDS = pytest.mark.parametrize("kind", ["mesh", "navmesh"])


def named(levels, kind, ground, piece, **surface):
    return getattr(levels, kind)(
        obj("o Ground", ground, "o Thing", piece),
        source={"names": {"Thing": "thing"}},
        surfaces={"thing": surface},
    )


@pytest.mark.parametrize(
    ("kind", "ground", "gate"),
    [
        pytest.param("mesh", YARD, block(9.9, 0, 10.1, 10, 0, 3), id="slab"),
        pytest.param("mesh", YARD, block(9.9, 0, 10.1, 10, 0.8, 3), id="hanging slab"),
        pytest.param("mesh", YARD, quad([9, 0, 0], [9, 0, 10], [9, 3, 10], [9, 3, 0]), id="sheet"),
        pytest.param("mesh", SIDES, STRIP, id="tile"),
        pytest.param("mesh", SIDES, block(8, 0, 12, 10, -5, 0), id="thick tile"),
        pytest.param("mesh", YARD, tile(8, 0, 12, 10, 0.02), id="decal"),
        pytest.param("navmesh", SIDES, STRIP, id="navmesh tile"),
    ],
)
def test_a_gate_lets_only_its_team_through(levels, kind, ground, gate):
    space = named(levels, kind, ground, gate, teams=["blue"])
    assert space.distance(WEST, EAST, team="blue") == approx(16, rel=1e-3)
    assert space.distance(WEST, EAST) == inf


@KINDS
def test_lava_is_not_crossed(levels, kind):
    assert named(levels, kind, SIDES, STRIP, walkable=False).distance(WEST, EAST) == inf


@KINDS
def test_mud_counts_as_the_length_that_would_take_as_long(levels, kind):
    space = named(levels, kind, SIDES, STRIP, speed=0.5)
    assert space.distance(WEST, EAST) == approx(12 + 4 / 0.5, rel=1e-3)


def test_lava_under_a_bridge_leaves_the_bridge_open(levels):
    space = named(levels, "mesh", joined(SIDES, tile(0, 0, 20, 10, 3)), STRIP, walkable=False)
    assert space.distance([2, 3, 5], [18, 3, 5]) == approx(16)


@pytest.mark.parametrize(("width", "height"), [(2, 2.5), (8, 2.5), (8, 1.2), (2, 0.8)])
@pytest.mark.parametrize("first", [0, 2], ids=["closed", "open-bottomed"])
def test_a_bush_of_any_shape_is_walked_through(levels, width, height, first):
    bush = block(6, 0, 6 + width, 10, 0, height)[first:]
    space = named(levels, "mesh", YARD, bush, speed=0.5, blocks_sight=True)
    assert space.distance(WEST, EAST) == approx(16 + width, rel=1e-3)


@pytest.mark.parametrize(
    ("foot", "first"), [(0, 0), (0, 2), (-1, 0)], ids=["closed", "open-bottomed", "sunk"]
)
def test_a_tall_piece_paints_the_floor_under_it_however_it_is_planted(levels, foot, first):
    space = named(levels, "mesh", YARD, block(6, 0, 9, 10, foot, 4)[first:], speed=0.5)
    assert space.distance(WEST, EAST) == approx(16 + 3, rel=2e-3)


def test_a_named_block_that_is_wider_than_tall_and_does_not_hide_is_stood_on(levels):
    ground = joined(YARD, block(4, 0, 8, 10, 0, 0, rise=3))
    space = named(levels, "mesh", ground, block(8, 0, 20, 10, 0, 3), speed=0.5)
    assert space.distance(WEST, [18, 3, 5]) == approx(2 + 5 + 10 / 0.5, rel=0.015)


@KINDS
def test_an_area_of_two_numbers_paints_every_floor(levels, kind):
    space = getattr(levels, kind)(STOREYS, areas=[box(9, -1, 11, 11)])
    assert [space.distance([2, y, 5], [18, y, 5]) for y in (0, 4)] == [inf, inf]


@KINDS
@pytest.mark.parametrize(("level", "lengths"), [(0, [inf, 16]), (4.1, [16, inf])])
def test_an_area_of_three_numbers_paints_its_own_floor(levels, kind, level, lengths):
    polygon = [[x, level, z] for x, z in box(9, -1, 11, 11)["polygon"]]
    space = getattr(levels, kind)(STOREYS, areas=[{"polygon": polygon, "surface": "wall"}])
    assert [space.distance([2, y, 5], [18, y, 5]) for y in (0, 4)] == approx(lengths)


def test_a_radius_is_not_taken_off_a_navmesh_again(levels):
    ell = joined(tile(0, 0, 10, 0.2), tile(9.8, 0.2, 10, 10))
    space = levels.navmesh(ell, movement={"walk": AGENT})
    assert space.distance([0, 0, 0], [10, 0, 10]) == approx(2 * hypot(9.8, 0.2))


def landing(space, point):
    return list(
        space.case.map.to_coordinates(space.case.map.placement.of_points([point]).positions)[0]
    )


@KINDS
@pytest.mark.parametrize(("height", "floor"), [(0.9, 0), (-0.9, 0), (3.1, 4), (2.5, 0), (30, 4)])
def test_a_point_goes_to_a_floor_within_half_a_height_or_else_drops(levels, kind, height, floor):
    space = getattr(levels, kind)(STOREYS, movement={"walk": AGENT})
    assert landing(space, [5, height, 5]) == approx([5, floor, 5], abs=1e-6)


@KINDS
def test_a_point_over_a_slope_does_not_slide_along_it(levels, kind):
    space = getattr(levels, kind)(tile(0, 0, 80, 40, 0, 60), movement={"walk": AGENT})
    assert landing(space, [40, 30.9, 20]) == approx([40, 30, 20], abs=0.01)


def test_a_point_just_off_a_balcony_goes_back_onto_it_and_one_further_off_drops(levels):
    space = levels.navmesh(joined(YARD, tile(0, 0, 10, 10, 4)), movement={"walk": AGENT})
    # The snap is 2% of the diagonal of 20 by 10: 0.45.
    assert landing(space, [10.3, 4, 5]) == approx([10, 4, 5])
    assert landing(space, [10.6, 4, 5]) == approx([10.6, 0, 5])


@KINDS
@pytest.mark.parametrize("point", [[5, -3, 5], [25, 0, 5]])
def test_a_point_with_no_floor_near_or_under_it_is_an_error(levels, kind, point):
    with pytest.raises(MapError, match="is not on or above any floor; the nearest floor is at"):
        getattr(levels, kind)(YARD, movement={"walk": AGENT}).distance(WEST, point)
