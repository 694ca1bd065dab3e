from math import dist, hypot

import numpy as np
import pytest
import shapely
import trimesh

import gamespace
from tests.support.maps import base, box, rooms
from tests.support.storeys import HALLS, LOWER, SKYBRIDGE, block, deck, level, write_map

SURFACES = {"brush": {"blocks_sight": True}, "glass": {"walkable": False, "blocks_sight": False}}


@pytest.mark.parametrize(("surface", "sees"), [("wall", False), ("brush", False), ("glass", True)])
def test_on_an_image_the_surface_says_what_hides(maps, surface, sees):
    space = maps.load((40, 20), surfaces=SURFACES, areas=[box(18, 0, 22, 20, surface)])
    assert space.visible((5, 10), (35, 10)) is space.visible((35, 10), (5, 10)) is sees
    assert space.seen_from((5, 10)).area == pytest.approx(18 * 20 * (1 + sees))


def test_brush_hides_who_is_in_it_except_from_others_in_it(maps):
    space = maps.load((40, 20), surfaces=SURFACES, areas=[box(18, 0, 22, 20, "brush")])
    assert not space.visible((5, 10), (19, 10))
    assert space.visible((21, 2), (19, 18))


def test_a_pillar_casts_its_shadow(maps):
    space = maps.load(~rooms((40, 40), (10, 18, 14, 22)))
    # From (0, 20) the shadow is 4 wide at x = 10 and 16 wide at x = 40. It includes the pillar.
    assert space.seen_from((0, 20)).area == pytest.approx(1600 - 30 * (4 + 16) / 2)


@pytest.mark.parametrize("seed", range(4))
def test_sight_on_an_image_agrees_with_testing_every_wall(maps, seed):
    random = np.random.default_rng(seed)
    corners = random.integers(0, 56, (14, 2))
    boxes = np.c_[corners, corners + random.integers(1, 9, (14, 2))]
    space = maps.load(~rooms((60, 60), *boxes))
    walls = shapely.union_all(shapely.box(*boxes.T))
    points = random.uniform(0, 60, (120, 2))
    points = points[~shapely.contains_xy(walls, points)]
    for eye in points[:3]:
        expected = [not walls.intersects(shapely.LineString([eye, other])) for other in points[3:]]
        assert [space.visible(eye, other) for other in points[3:]] == expected
        assert shapely.contains_xy(space.seen_from(eye).shape, points[3:]).tolist() == expected
    for line in space.sight_lines(3):
        assert not walls.buffer(-1e-3).intersects(shapely.LineString([line.start, line.end]))


def test_the_longest_sight_lines_of_a_cross_are_its_arms_diagonals(maps):
    space = maps.load(rooms((100, 60), (0, 28, 100, 32), (48, 0, 52, 60)))
    lines = space.sight_lines(2)
    assert [line.length for line in lines] == pytest.approx([hypot(100, 4), hypot(60, 4)], rel=1e-3)
    assert lines[0].length == pytest.approx(dist(lines[0].start, lines[0].end))


def wall(*heights):
    return [face for span in heights for face in block((14, 15), span, (0, 10))]


@pytest.mark.parametrize(
    ("faces", "eye", "sees"),
    [
        (wall((0, 1.5)), None, True),  # the eyes are at 0.9 * 1.8 = 1.62
        (wall((0, 1.7)), None, False),
        (wall((0, 1.5)), 1.0, False),
        (wall((0, 1.2), (2, 4)), None, True),  # a window
        (wall((0, 2), (3, 4)), None, False),
    ],
)
def test_on_a_level_the_geometry_at_eye_height_hides(tmp_path, faces, eye, sees):
    space = level(tmp_path, "mesh", LOWER + faces, agent={"eye": eye} if eye else None)
    assert space.visible((5, 0, 5), (25, 0, 5)) is sees


@pytest.mark.parametrize(("surface", "sees"), [("glass", True), ("brush", False)])
def test_on_a_level_a_named_object_hides_as_its_surface_says(tmp_path, surface, sees):
    space = level(tmp_path, "mesh", LOWER, {surface: wall((0, 3))}, surfaces=SURFACES)
    assert space.visible((5, 0, 5), (25, 0, 5)) is sees
    assert (space.distance((5, 0, 5), (25, 0, 5)) == np.inf) is sees


def test_a_floor_hides_the_storey_above_as_far_as_it_reaches(tmp_path):
    space = level(tmp_path, "mesh", LOWER + deck(0, 10, 3, 0, 10))
    # From eyes at (5, 4.62), a line over the edge (10, 3) is down at 1.62 by x = 14.26.
    assert [space.visible((5, 3, 5), (x, 0, 5)) for x in (5, 14, 14.5)] == [False, False, True]
    # The agent's centre keeps 0.3 from every edge.
    seen = 9.4 * 9.4 + (29.7 - 14.26) * 9.4
    nodes = {"up": {"at": [5, 3, 5]}, "down": {"at": [5, 0, 5]}}
    space = level(tmp_path, "mesh", LOWER + deck(0, 10, 3, 0, 10), nodes=nodes)
    assert space.seen_from("up").area == pytest.approx(seen, rel=0.03)


def is_clear(corners, start, end):
    """Solves start + t (end - start) = a + u (b - a) + v (c - a) for every face."""
    a, b, c = corners.transpose(1, 0, 2)
    systems = np.stack([b - a, c - a, np.broadcast_to(start - end, a.shape)], axis=2)
    crosses = np.abs(np.linalg.det(systems)) > 1e-9
    u, v, t = np.linalg.solve(systems[crosses], (start - a)[crosses, :, None])[..., 0].T
    return not ((u >= 0) & (v >= 0) & (u + v <= 1) & (t > 0) & (t < 1)).any()


def test_sight_in_the_arena_agrees_with_testing_every_face():
    space, eye = gamespace.load(SKYBRIDGE), np.array([0, 1.62, 0])
    model = space.case.map.level.model
    corners = model.corners[model.surfaces == 0][..., [0, 2, 1]]  # all but the gates
    places = space.case.profile.patches().places
    points = np.random.default_rng(1).permutation(places.positions[:, [0, 2, 1]])[:600]
    points = space.case.map.placement.of_points(points).positions[
        :, [0, 2, 1]
    ]  # the height at which each really stands
    expected = [is_clear(corners, a + eye, b + eye) for a, b in points.reshape(-1, 2, 3)]
    assert [space.visible(a, b) for a, b in points.reshape(-1, 2, 3)] == expected
    assert 30 < sum(expected) < 270
    lines = space.sight_lines()
    assert len(lines) == 5
    assert all(is_clear(corners, line.start + eye, line.end + eye) for line in lines)
    assert all(space.visible(line.start, line.end) for line in lines)


def test_the_sight_lines_of_a_real_level_meet_no_face(corpus, tmp_path):
    source, movement = {"mesh": corpus / "meshes" / "nav_test.obj"}, {"radius": 0.6, "height": 2}
    nodes = {"west": {"at": [20, -2.3, 10]}, "east": {"at": [50, -1, 0]}}
    space = gamespace.load(
        write_map(tmp_path, source=source, movement={"w": movement}, nodes=nodes)
    )
    corners, eye = trimesh.load_mesh(source["mesh"]).triangles, np.array([0, 1.8, 0])
    clear = [is_clear(corners, line.start + eye, line.end + eye) for line in space.sight_lines()]
    assert clear == [True] * 5


def test_a_bare_navmesh_says_that_sight_needs_the_level(tmp_path):
    space = level(tmp_path, "navmesh", HALLS)
    for ask in (
        lambda: space.visible((1, 0, 1), (2, 0, 2)),
        lambda: space.seen_from((1, 0, 1)),
        space.sight_lines,
    ):
        with pytest.raises(gamespace.MapError, match="sight needs the level's walls"):
            ask()


def test_a_map_that_the_agent_fits_nowhere_has_no_sight_lines(maps):
    space = maps.load((4, 4), movement={"giant": {"radius": 9}}, nodes={"b": base("blue", 2, 2)})
    assert space.sight_lines() == []
