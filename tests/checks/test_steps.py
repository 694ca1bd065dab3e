"""No gap jumps as a node slides. A step is told from a steep slope by halving the stretch."""

import math
import zlib

import numpy as np
import pytest
from pytest import approx

import gamespace
from scripts import gank_steps, steps
from tests.support.forts import NARROW, WIDE, forts
from tests.support.maps import base, box, moved, node
from tests.support.symmetric import symmetric


def assert_no_step(space, check, name, start, end, **settings):
    def gap_at(tenths):
        at = start + (end - start) * tenths / 10
        return moved(space, name, [at.real, at.imag]).check(check, **settings).gap or 0

    assert abs(gap_at(0) - gap_at(10)) > 0.05  # the move does matter
    assert steps.largest_step(gap_at, range(11))[0] <= steps.STEP


def test_a_base_walks_out_of_its_door(maps):
    assert_no_step(forts(maps, WIDE, WIDE), "base_exits", "b", 36 + 30j, 46 + 30j)


def test_a_door_leaves_the_safe_area(maps):
    space = forts(maps, NARROW, NARROW, depth=60)
    assert_no_step(space, "base_exits", "r", 190 + 30j, 145 + 30j)


def test_a_door_passes_a_given_radius(maps):
    space = forts(maps, NARROW, NARROW)
    assert_no_step(space, "base_exits", "b", 18 + 30j, 28 + 30j, radius=18)


@pytest.mark.parametrize("x", [38, 39, 39.5, 40, 41.5])
def test_a_narrow_door_ceases_to_count_little_by_little_as_the_base_steps_into_it(maps, x):
    # The door ends at 42, less half of 6 / 16 between probes. It counts from 0.5 margins to 1.
    margins = (42 - x - 3 / 16) / (0.02 * (190 - x))
    result = forts(maps, NARROW, WIDE, nodes={"b": base("blue", x, 30)}).check("base_exits")
    expected = 0.5 * min(max(2 * margins - 1, 0), 1)
    assert (result.gap if result.favours == "red" else 0) == approx(expected, abs=1e-3)


@pytest.mark.parametrize("x", [39, 40, 40.5, 41, 41.5, 42])
def test_bases_in_their_doorways_may_each_move_a_quarter_of_the_margin(maps, x):
    shift = 0.02 * (200 - 2 * x) / 4  # one goes inwards and the other outwards
    nodes = {"b": base("blue", x + shift, 30), "r": base("red", 200 - x + shift, 30)}
    assert forts(maps, NARROW, NARROW, nodes=nodes).check("base_exits")


def test_a_base_enters_a_nook_no_faster_than_a_door_comes_to_count(maps):
    nook = [(0, 20, 18, 22), (0, 38, 18, 40), (16, 22, 18, 29), (16, 31, 18, 38)]
    space = forts(maps, WIDE, WIDE, walls=nook)
    xs = np.arange(19, 13, -0.25)
    gaps = [moved(space, "b", [x, 30]).check("base_exits").gap for x in xs]
    assert (gaps[0], gaps[-1]) == (0, approx(1 - 2 / 12))
    assert np.abs(np.diff(gaps)).max() <= 0.25 / (0.5 * 0.02 * 171)


def test_a_busy_spot_comes_into_the_other_teams_territory(maps):
    # A hall narrows to 2 in blue's safe area, and to 10 at the edge of red's.
    necks = [box(50, 0, 80, 9), box(50, 11, 80, 20), box(170, 0, 195, 5), box(170, 15, 195, 20)]
    nodes = {"b": base("blue", 10, 10), "r": base("red", 295, 10)}
    space = maps.load((300, 20), areas=necks, nodes=nodes)
    assert_no_step(space, "crossroads", "r", 299 + 10j, 269 + 10j, width=5)


def ring(maps, **nodes):
    """A road round a block, with a front at each end. Red's tower shuts no way yet."""
    nodes = {
        "b": base("blue", 2, 30),
        "r": base("red", 98, 30),
        "west": node(10, 30, tags=["front"]),
        "east": node(90, 30, tags=["front"]),
        "tower": node(50, 12, team="red", tags=["defense"], radius=1),
    } | nodes
    return maps.load((100, 60), areas=[box(20, 10, 80, 50)], nodes=nodes, snap=20)


SHUTS_NORTH = {"tower": node(50, 8, team="red", tags=["defense"], radius=12)}


@pytest.mark.parametrize("check", ["gank_paths", "gank_objectives", "gank_length"])
def test_a_tower_shuts_a_way(maps, check):
    tower = node(50, 10, team="red", tags=["defense"], radius=10)
    space = ring(maps, tower=tower, camp=node(50, 3, value=1), west=node(10, 12, tags=["front"]))
    # Blue needs 109 from its base to the east front. The north side is 93 long, and the south 122.
    settings = {"ratio": 1.1} if check == "gank_length" else {}
    assert_no_step(space, check, "tower", 50 + 13j, 50 + 7j, **settings)


def test_two_paths_that_tie_share_the_last_place(maps):
    space = ring(maps, camp=node(50, 3, value=3), **SHUTS_NORTH)
    length = 60 + 2 * math.hypot(10, 20)
    # Red goes by the camp half of the time, into each of the two fronts. Blue never does.
    result = space.check("gank_objectives", ways=1)
    assert result.values == approx({"blue": 0, "red": 3 / length})
    assert_no_step(space, "gank_objectives", "west", 10 + 30j, 10 + 40j, ways=1)


def test_a_tower_shuts_a_poor_way_and_a_rich_one_takes_its_place(maps):
    tower = node(50, 10, team="red", tags=["defense"], radius=10)
    space = ring(maps, tower=tower, camp=node(50, 57, value=1), west=node(10, 12, tags=["front"]))
    assert_no_step(space, "gank_objectives", "tower", 50 + 13j, 50 + 7j, ways=1)


def test_a_tower_pushes_a_path_just_far_enough_from_another_to_count(maps):
    space = gank_steps.yard(maps, seed=0)
    before, after = (moved(space, "red_tower", [15, y]) for y in (25.4066, 25.4068))
    one, other = before.check("gank_objectives"), after.check("gank_objectives")
    assert one.values["blue"] > 1.1 * other.values["blue"]
    assert one.gap == approx(other.gap, abs=steps.STEP)


@pytest.mark.parametrize(("seed", "place"), [(117, 1.00366), (217, 0.35167)])
def test_a_tie_past_a_pillar_lets_another_path_count(maps, seed, place):
    gap_at = gank_steps.slide(gank_steps.yard(maps, seed), seed)
    before, after = (gap_at("gank_objectives", place + off) for off in (-1e-4, 1e-4))
    assert before == approx(after, abs=steps.STEP)


@pytest.mark.parametrize(
    ("symmetry", "seed", "mover", "host"),
    [
        ("half turn", 4, "blue_camp", "blue_base"),
        ("half turn", 4, "blue_lane", "blue_base"),
        ("half turn", 4, "blue_lane", "red_lane"),
        ("half turn", 4, "blue_buff", "blue_tower"),
        ("thirds", 7, "blue_tower", "red_tower"),
    ],
)
def test_a_node_comes_to_share_the_spot_of_another(maps, symmetry, seed, mover, host):
    space = symmetric(symmetry, seed).load(maps, checks={"gank_length": {}})
    x, y = space.case.node(host).at
    on, beside = (
        {result.id: result.gap for result in moved(space, mover, [x + off, y]).check_all()}
        for off in (0, 0.001)
    )
    assert on == approx(beside, abs=steps.STEP)


def field(maps, camp_y):
    """Blue skirts red's tower on either side. Those are 10 apart, and two paths must be 12."""
    nodes = {"b": base("blue", 2, 30), "r": base("red", 98, 30), "camp": node(50, camp_y, value=1)}
    nodes |= {"west": node(10, 30, tags=["front"]), "east": node(90, 30, tags=["front"])}
    nodes["tower"] = node(50, 30, team="red", tags=["defense"], radius=5)
    return maps.load((100, 60), nodes=nodes)


@pytest.mark.parametrize("camp_y", [16, 44])
def test_of_twin_paths_the_one_by_the_camp_counts(maps, camp_y):
    around = 2 * math.sqrt(40**2 - 5**2) + 10 * math.asin(5 / 40)
    # The camp is 9 from the nearer twin, and 14 from red's straight path.
    result = field(maps, camp_y).check("gank_objectives", beside=10)
    assert result.values == approx({"blue": 2 / around, "red": 2 * 0.6 / 80}, rel=0.005)


def test_the_gap_stays_as_twin_paths_swap(maps):
    space = field(maps, 16)
    south, north = (moved(space, "tower", [50, y]) for y in (29.999, 30.001))
    gap = north.check("gank_objectives", beside=10).gap
    assert gap > 0.1
    assert south.check("gank_objectives", beside=10).gap == approx(gap, abs=steps.STEP)


def test_twins_swap_on_a_stretch_that_two_paths_share(maps):
    # Both ways round the block come to the west front through one door, and past one pillar.
    areas = [box(20, 24, 24, 36), box(60, 0, 62, 29), box(60, 31, 62, 60), box(80, 5, 140, 45)]
    nodes = {"b": base("blue", 2, 2), "r": base("red", 158, 2), "camp": node(22, 20, value=1)}
    nodes |= {"west": node(5, 30, tags=["front"]), "east": node(155, 30, tags=["front"])}
    nodes["tower"] = node(40, 58, team="red", tags=["defense"], radius=1)
    space = maps.load((160, 60), areas=areas, nodes=nodes)

    def camps_passed(y):
        there = moved(space, "west", [5, y])
        lengths = there.check("gank_paths").details["lengths"]["red"]["west"]
        assert len(lengths) == 2
        value = there.check("gank_objectives", beside=5).values.get("red", 0)
        return value / sum(2 / length for length in lengths)

    assert [camps_passed(y) for y in (29.7, 30.3, 36)] == approx([1, 1, 0], abs=0.25)


def test_a_resource_that_comes_within_reach_of_a_path_counts_little_at_first(maps):
    space = ring(maps, camp=node(50, 3, value=1), **SHUTS_NORTH)
    # The path runs along y = 10, so the camp is out of reach from twice `beside` north of that.
    assert_no_step(space, "gank_objectives", "camp", 50 + 1j, 50 + 8j, beside=3)


@pytest.mark.parametrize(
    ("name", "checks"),
    [("teeworlds_ctf3", ["resource_availability"]), ("openra_dual-cold-front", ["base_exits"])],
)
def test_played_maps_have_no_steps(corpus, name, checks):
    case = gamespace.load(corpus / "ladder" / name).case
    heights = [slide.step for slide in steps.steps(case, checks, zlib.crc32(name.encode()))]
    assert 0 < max(heights) <= steps.STEP
