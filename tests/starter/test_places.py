import numpy as np
import pytest
import shapely
import trimesh
from scipy import ndimage

import gamespace
from gamespace.report.shapes import middles
from gamespace.report.storeys import OUT_OF_PLAY, Storeys
from gamespace.starter.names import named
from gamespace.starter.places import MOST, rooms_and_junctions
from tests.support.levels import LevelMaker, block, joined
from tests.support.maps import node, rooms


def placed(space):
    spots = named(space.case, rooms_and_junctions(space.case))
    return {name: space.case.map.to_coordinates(row[None])[0] for name, row in spots.items()}


def near(points):
    return {name: pytest.approx(point, abs=1) for name, point in points.items()}


def cave(seed, size=80):
    return ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(size, size)), 3)


def navmesh(folder, *quads, links=""):
    corners = "".join(f"v {x} {y} {z}\n" for quad in quads for x, y, z in quad)
    faces = "".join(f"f {n + 1} {n + 2} {n + 3} {n + 4}\n" for n in range(0, 4 * len(quads), 4))
    (folder / "a.obj").write_text(corners + faces)
    (folder / "gamespace.toml").write_text(f'links = [{links}]\n[source]\nnavmesh = "a.obj"')
    return gamespace.load(folder)


@pytest.mark.parametrize("size", [(50, 50), (120, 30), (200, 3), (1, 1)])
def test_one_open_room_gets_one_node_in_its_middle(maps, size):
    assert placed(maps.load(size)) == near({"centre_room": (size[0] / 2, size[1] / 2)})


@pytest.mark.parametrize(("left", "x"), [(0, 15), (90, 75)])
def test_west_is_the_left_of_the_picture_whichever_way_x_points(maps, left, x):
    floor = rooms((90, 30), (0, 0, 30, 30), (60, 0, 90, 30), (30, 13, 60, 17))
    bounds = {"left": left, "top": 0, "right": 90 - left, "bottom": 30}
    assert placed(maps.load(floor, source={"bounds": bounds}))["west_room"][0] == pytest.approx(
        x, abs=1
    )


def test_rooms_and_the_junction_between_them_are_found_and_named(maps):
    halls = [(0, 0, 30, 30), (90, 0, 120, 30), (40, 70, 80, 100)]
    floor = rooms((120, 100), *halls, (30, 11, 90, 19), (56, 11, 64, 70))
    # The widest circle in a T of width 8 has radius 5, so its centre is 5 below the wall at 11.
    assert placed(maps.load(floor)) == near(
        {
            "north_west_room": (15, 15),
            "north_east_room": (105, 15),
            "north_junction": (60, 16),
            "south_room": (60, 85),
        }
    )


def test_north_is_the_top_of_the_picture_whatever_the_bounds(maps):
    floor = rooms((30, 100), (0, 0, 30, 30), (12, 0, 18, 100), (5, 80, 25, 100))
    space = maps.load(floor, source={"bounds": {"left": 0, "top": 100, "right": 30, "bottom": 0}})
    assert placed(space) == near({"north_room": (15, 85), "south_room": (15, 10)})


def test_a_ragged_outline_adds_no_nodes(maps):
    floor = np.random.default_rng(0).random((100, 100)) < 0.65
    floor[6:-6, 6:-6] = True
    assert list(placed(maps.load(floor))) == ["centre_room"]


def test_a_warren_gets_a_limited_number(maps):
    lanes = np.arange(93) % 10 < 3
    assert 10 < len(placed(maps.load(lanes[:, None] | lanes))) <= MOST


def test_a_small_island_gets_none_unless_a_link_leads_there(maps):
    floor = rooms((100, 60), (0, 0, 60, 60), (80, 0, 100, 20))
    assert list(placed(maps.load(floor)).values()) == [pytest.approx((30, 30), abs=1)]
    assert len(placed(maps.load(floor, links=[{"from": [5, 5], "to": [85, 5]}]))) == 2


def test_a_room_that_has_a_node_gets_no_other_and_its_name_is_kept(maps):
    floor = rooms((100, 30), (0, 0, 30, 30), (70, 0, 100, 30), (0, 12, 100, 18))
    space = maps.load(floor, nodes={"east_room": node(12, 15)})
    assert placed(space) == near({"east_room_1": (85, 15)})


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("move", "image"),
    [
        (np.fliplr, lambda x, y: (80 - x, y)),
        (np.flip, lambda x, y: (80 - x, 80 - y)),
        (np.transpose, lambda x, y: (y, x)),
    ],
    ids=["mirror", "half turn", "diagonal"],
)
def test_a_symmetric_map_gets_symmetric_nodes_on_its_floor(maps, seed, move, image):
    floor = cave(seed) + move(cave(seed)) > -0.05
    points = list(placed(maps.load(floor)).values())
    assert len(points) > 3
    for x, y in points:
        assert floor[int(y), int(x)]
        assert min(np.hypot(*(np.array(points) - image(x, y)).T)) < 1e-6


def test_three_arms_get_the_same_nodes(maps):
    hub = shapely.Point(0, 0)
    tips = [shapely.Point(40 * np.sin(a), 40 * np.cos(a)) for a in np.radians([0, 120, 240])]
    arms = [tip.buffer(14) | shapely.LineString([hub, tip]).buffer(4) for tip in tips]
    floor = shapely.contains_xy(shapely.union_all(arms), *np.mgrid[-59.5:60, -59.5:60][::-1])
    found = placed(maps.load(floor))
    assert sorted(name.rpartition("_")[2] for name in found) == ["junction", *["room"] * 3]
    away = sorted(np.hypot(x - 60, y - 60) for x, y in found.values())
    assert away == pytest.approx([0, 40, 40, 40], abs=1)


def test_an_upper_floor_is_a_roof_until_a_ladder_leads_there(tmp_path):
    lower, upper = ([(0, y, 0), (0, y, 20), (20, y, 20), (20, y, 0)] for y in (0, 3))
    assert placed(navmesh(tmp_path, lower, upper)) == near({"centre_room": (10, 0, 10)})
    ladder = "{ from = [1, 0, 1], to = [1, 3, 1] }"
    assert placed(navmesh(tmp_path, lower, upper, links=ladder)) == near(
        {"lower_centre_room": (10, 0, 10), "upper_centre_room": (10, 3, 10)}
    )


def test_a_balcony_no_wider_than_its_ramp_gets_a_node(tmp_path):
    hall = [(0, 0, 0), (0, 0, 20), (20, 0, 20), (20, 0, 0)]
    ramp = [(20, 0, 0), (20, 0, 3), (30, 2, 3), (30, 2, 0)]
    landing = [(30, 2, 0), (30, 2, 6), (33, 2, 6), (33, 2, 0)]
    back = [(20, 4, 3), (20, 4, 6), (30, 2, 6), (30, 2, 3)]
    balcony = [(0, 4, 3), (0, 4, 6), (20, 4, 6), (20, 4, 3)]
    found = placed(navmesh(tmp_path, hall, ramp, landing, back, balcony))
    assert [at for name, at in found.items() if "upper" in name] == [
        pytest.approx((10, 4, 4.5), abs=1)
    ]


def test_the_roof_of_a_baked_hall_gets_none(tmp_path):
    floor = trimesh.creation.box(bounds=[[0, -0.2, 0], [8, 0, 8]])
    (floor + trimesh.creation.box(bounds=[[-1, 3, -1], [9, 3.2, 9]])).export(tmp_path / "a.obj")
    text = '[source]\nmesh = "a.obj"\n[movement.walk]\nradius = 0.4\nheight = 1.8'
    (tmp_path / "gamespace.toml").write_text(text)
    assert placed(gamespace.load(tmp_path)) == near({"centre_room": (4, 0, 4)})


GROUND = block(0, 0, 30, 30, -0.3, 0)
# Solid rock round corridors 4 wide, which meet in a T.
ROCK = joined(
    *(block(*plan, 0, 3) for plan in [(0, 0, 30, 13), (0, 17, 13, 30), (17, 17, 30, 30)]),
    *(block(*plan, 0, 3) for plan in [(0, 13, 2, 17), (28, 13, 30, 17), (13, 28, 17, 30)]),
)
ROOFED = {
    "a slab over corridors": joined(GROUND, ROCK, block(0, 0, 30, 30, 3, 3.3)),
    "the tops of thick walls": joined(GROUND, ROCK),
    "wide eaves": joined(block(9, 9, 21, 21, -0.3, 0), block(5, 5, 25, 25, 3, 3.3)),
    "a building amid streets": joined(GROUND, block(4, 4, 26, 26, 0, 4)),
    "no roof, but a cellar": joined(GROUND, block(2, 2, 12, 12, -3.3, -3)),
}


@pytest.mark.parametrize("name", ROOFED)
def test_the_floor_is_told_from_a_larger_roof(tmp_path, name):
    space = LevelMaker(tmp_path).mesh(ROOFED[name])
    assert {round(y, 1) for _, y, _ in placed(space).values()} == {0}
    shown = Storeys(space.case)
    assert np.abs(middles(shown.mesh)[shown.numbers != OUT_OF_PLAY, 2]).max() < 0.1


def test_each_start_of_a_starcraft_map_is_in_a_room_with_a_node(maps, corpus):
    space = maps.load(corpus / "maps" / "sc2_cactus_valley" / "walkable.png")
    found = [at for name, at in placed(space).items() if "room" in name]
    starts = [(x, y) for x in (33.5, 158.5) for y in (33.5, 158.5)]
    # A main base is about 35 across.
    assert space.distances(sources=starts, targets=found).min(axis=1).max() < 10
