"""What joins and what does not. The rules are those of Godot 4.6.3."""

from math import hypot, inf

import numpy as np
import pytest
from pytest import approx

from tests.support.scenes import Scene, patch, slab

WEST, EAST = (1, 0, 2), (7, 0, 2)


@pytest.fixture
def scene(tmp_path):
    return Scene(tmp_path / "level.tscn")


def set_up(scene, *lines):
    (scene.path.parent / "project.godot").write_text("\n".join(["[navigation]", *lines]))


def test_a_t_junction_inside_a_region_does_not_join(scene):
    space = scene.region("A", slab(0, 0, 4, 4), slab(4, 1, 8, 3)).load()
    assert space.distance(WEST, EAST) == inf
    assert 'polygons of "A" touch at [4, 0, 2] but share no whole edge' in space.notes


def test_a_t_junction_between_regions_joins(scene):
    space = scene.region("A", slab(0, 0, 4, 4)).region("B", slab(4, 1, 8, 3)).load()
    assert space.distance(WEST, EAST) == approx(6)
    assert space.distance((3, 0, 0), (7, 0, 1)) == approx(hypot(1, 1) + 3)  # round (4, 1)
    assert space.notes == []


@pytest.mark.parametrize(
    ("gap", "walk"), [(0, 6), (0.2, 6), (0.25, 6), (0.3, inf), (-0.2, 6), (-1, inf)]
)
def test_regions_join_across_a_gap_or_overlap_within_the_margin(scene, gap, walk):
    space = scene.region("A", slab(0, 0, 4, 4)).region("B", slab(4 + gap, 0, 8, 4)).load()
    assert space.distance(WEST, EAST) == space.distance(EAST, WEST) == approx(walk)
    assert space.distance((1, 0, 0.5), (7, 0, 3)) == approx(hypot(walk, 2.5))


@pytest.mark.parametrize(("gap", "walk"), [(0.9, 60), (1.1, inf)])
def test_the_margin_in_2d_is_a_pixel(tmp_path, gap, walk):
    scene = Scene(tmp_path / "level.tscn", 2).region("A", patch(0, 0, 40, 40))
    space = scene.region("B", patch(40 + gap, 0, 80, 40)).load()
    assert space.distance((10, 20), (70, 20)) == approx(walk)
    assert space.case.map.level.y_points_down


@pytest.mark.parametrize(("rise", "joins"), [(0.2, True), (0.3, False)])
def test_the_margin_counts_height(scene, rise, joins):
    space = scene.region("A", slab(0, 0, 4, 4)).region("B", slab(4, 0, 8, 4, rise)).load()
    assert (space.distance(WEST, (7, rise, 2)) < 6.1) == joins


@pytest.mark.parametrize(("gap", "walk"), [(0.02, 6), (0.03, inf)])
def test_corners_in_one_tenth_of_a_cell_are_the_same(scene, gap, walk):
    space = scene.region("A", slab(0, 0, 4.001, 4), slab(4.001 + gap, 0, 8, 4)).load()
    assert space.distance(WEST, EAST) == approx(walk)


def test_a_filled_gap_has_no_wall_where_two_of_its_edges_meet(scene):
    scene.region("A", slab(0, 0, 4, 2), slab(0, 2, 4, 4)).region("B", slab(4.2, 0, 8, 4))
    mesh = scene.load().case.map.mesh
    assert np.abs(mesh.vectors[mesh.walls]).sum() == approx(2 * (8 + 4))


def test_a_seam_that_goes_from_an_overlap_to_a_gap_is_open_all_along(scene):
    scene.region("A", slab(0, 0, 4, 2), slab(0, 2, 4, 4))
    space = scene.region("B", [(3.85, 0, 0), (8, 0, 0), (8, 0, 4), (4.2, 0, 4)]).load()
    for z in (0.5, 1.5, 2.5, 3.5):
        assert space.distance((1, 0, z), (7, 0, z)) == approx(6)


def test_regions_that_touch_at_a_corner_join_there(scene):
    space = scene.region("A", slab(0, 0, 4, 4)).region("B", slab(4, 4, 8, 8)).load()
    assert space.distance((1, 0, 4), (4, 0, 7)) == approx(6, abs=1e-4)


def test_a_region_wound_the_other_way_joins_one_way_only(scene):
    space = scene.region("A", slab(0, 0, 4, 4)).region("B", slab(4, 1, 8, 3)[::-1]).load()
    assert (space.distance(WEST, EAST), space.distance(EAST, WEST)) == (approx(6, abs=1e-3), inf)


def test_the_project_can_change_the_margin_and_the_link_radius(scene):
    set_up(scene, "3d/default_edge_connection_margin=2.0", "3d/default_link_connection_radius=3")
    scene.region("A", slab(0, 0, 4, 4)).region("B", slab(5.5, 0, 8, 4), slab(20, 0, 24, 4))
    space = scene.link("L", (7, 2.5, 2), (21, 0, 2)).load()
    assert space.distance(WEST, (21, 0, 2)) == approx(20)


@pytest.mark.parametrize("in_project", [True, False])
def test_without_edge_connections_only_shared_edges_join(scene, in_project):
    set_up(scene, *["3d/use_edge_connections=false"] * in_project)
    scene.region("A", slab(0, 0, 4, 4), use_edge_connections=in_project)
    space = scene.region("B", slab(4.1, 0, 8, 4)).region("C", slab(-4, 0, 0, 4)).load()
    assert (space.distance(WEST, EAST), space.distance(WEST, (-3, 0, 2))) == (inf, approx(4))
    assert "use_edge_connections is off" in space.notes[0]


@pytest.mark.parametrize(("above", "walk"), [(0.9, 6), (1.1, inf)])
def test_a_links_end_must_be_within_the_radius(scene, above, walk):
    scene.region("A", slab(0, 0, 3, 4), slab(5, 0, 8, 4))
    assert scene.link("L", (2, above, 2), (6, 0, 2)).load().distance(WEST, EAST) == approx(walk)


def test_a_step_between_regions_does_not_move_the_floor_out_of_a_links_reach(scene):
    scene.region("A", slab(0, 0, 4, 4), slab(20, 0, 24, 4)).region("B", slab(4, 0, 8, 4, 0.2))
    assert len(scene.link("L", (3.5, -0.97, 2), (21, 0, 2)).load().case.map.file.links) == 1


def test_the_radius_is_measured_square_to_a_slope(scene):
    # 1.3 above a slope of 45 degrees is 0.92 from it.
    scene.region("A", [(0, 0, 0), (4, 4, 0), (4, 4, 4), (0, 0, 4)], slab(6, 0, 8, 4))
    (link,) = scene.link("L", (2, 3.3, 2), EAST).load().case.map.file.links
    assert link.start == approx([2.65, 2.65, 2])


def test_disabled_regions_and_links_are_not_there(scene):
    scene.region("A", slab(0, 0, 3, 4), slab(5, 0, 8, 4))
    scene.region("B", slab(3, 0, 5, 4), enabled=False).link("L", WEST, EAST, enabled=False)
    assert scene.load().distance(WEST, EAST) == inf


def test_a_one_way_link_leads_one_way(scene):
    scene.region("A", slab(0, 0, 3, 4), slab(5, 0, 8, 4))
    space = scene.link("L", WEST, EAST, bidirectional=False).load()
    assert (space.distance(WEST, EAST), space.distance(EAST, WEST)) == (approx(6), inf)


@pytest.mark.parametrize("tip", [4, 3.9])
def test_a_flat_or_folded_polygon_still_joins_its_neighbours(scene, tip):
    top, middle, bottom = (4, 0, 0), (tip, 0, 2), (4, 0, 4)
    east = [top, (8, 0, 0), (8, 0, 2), middle], [middle, (8, 0, 2), (8, 0, 4), bottom]
    space = scene.region("A", slab(0, 0, 4, 4), [top, middle, bottom], *east).load()
    assert space.distance((1, 0, 1), (7, 0, 3.5)) == approx(hypot(6, 2.5))


def test_an_upright_polygon_joins_two_storeys(scene):
    ladder = [(4, 0, 0), (4, 3, 0), (4, 3, 4), (4, 0, 4)]
    space = scene.region("A", slab(0, 0, 4, 4), ladder, slab(4, 0, 8, 4, 3)).load()
    assert space.distance(WEST, (7, 3, 2)) == approx(3 + 3 + 3)
    # It is crossed at points 0.25 apart, so up to 0.125 aside.
    assert 9 <= space.distance((1, 0, 1), (7, 3, 1)) <= 3 + 2 * hypot(3, 0.125)


def test_tiles_with_random_gaps_within_the_margin_are_one_open_floor(tmp_path):
    random = np.random.default_rng(1)
    for case in range(10):
        scene = Scene(tmp_path / f"{case}.tscn", rotation=(0, random.uniform(0, 6), 0))
        for tile in range(5):
            left, right = 4 * tile + random.uniform(-0.1, 0.1, 2) + [0, 4]
            split = random.uniform(1, 3)
            scene.region(f"R{tile}", slab(left, 0, right, split), slab(left, split, right, 4))
        scene.marker("a", (1, 0, 0.5)).marker("b", (19, 0, 3.5))
        assert scene.load().distance("a", "b") == approx(hypot(18, 3))
