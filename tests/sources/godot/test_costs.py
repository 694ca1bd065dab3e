"""Costs, layers and gates, on a corridor of three regions 10 long."""

from math import hypot, inf

import pytest
from pytest import approx

from gamespace.report.export import formats as export
from tests.support.scenes import Scene, patch, refusal

TWO_PROFILES = "[movement.walk]\nspeed = 1\n[movement.swim]\nlayers = [1, 2]"


@pytest.fixture
def scene(tmp_path):
    scene = Scene(tmp_path / "level.tscn", 2)
    scene.region("West", patch(0, 0, 10, 10)).region("East", patch(20, 0, 30, 10))
    return scene.base("blue", (5, 5)).base("red", (25, 5))


def middle(scene, **properties):
    return scene.region("Middle", patch(10, 0, 20, 10), **properties)


@pytest.mark.parametrize("cost", [0.5, 3])
def test_travel_cost_multiplies_the_length(scene, cost):
    assert middle(scene, travel_cost=cost).load().distance("blue", "red") == approx(10 + 10 * cost)


def test_a_variant_can_change_a_regions_cost(scene):
    scene.settings(toml="[variants.dry.surfaces.Middle]\nspeed = 1")
    space = middle(scene, travel_cost=3).load()
    assert space.variant("dry").distance("blue", "red") == approx(20)


def test_enter_cost_is_paid_on_the_way_in_and_not_out(scene):
    space = middle(scene, enter_cost=7).marker("camp", (15, 2)).load()
    assert space.distance("blue", "red") == space.distance("red", "blue") == approx(27)
    assert space.distance("blue", "camp") == approx(hypot(10, 3) + 7)
    assert space.distance("camp", "blue") == approx(hypot(10, 3))
    assert space.distance((11, 1), (19, 1)) == approx(8)


def test_routes_and_cells_count_the_enter_cost(scene):
    space = middle(scene, enter_cost=7).load()
    assert space.route("blue", "red").length == approx(27)
    assert space.route((1, 5), (16, 5)).length == approx(22)
    assert space.node_at((14, 5)).name == "blue"


def test_a_walk_goes_round_a_region_that_costs_more_to_enter(scene):
    middle(scene, enter_cost=7).region("Round", patch(0, 10, 30, 12))
    assert scene.load().distance("blue", "red") == approx(10 + 2 * hypot(5, 5))


def test_each_of_two_regions_side_by_side_takes_its_enter_cost(scene):
    scene.region("A", patch(10, 0, 15, 10), enter_cost=2)
    space = scene.region("B", patch(15, 0, 20, 10), enter_cost=2, travel_cost=2).load()
    assert space.distance("blue", "red") == approx(25 + 2 + 2)


def test_a_link_has_its_own_costs_and_pays_to_enter_where_it_lands(scene):
    scene.region("Isle", patch(0, 20, 10, 30), enter_cost=100)
    space = scene.link("Ferry", (5, 5), (5, 25), travel_cost=0.5, enter_cost=3).load()
    assert space.distance("blue", (5, 25)) == approx(10 + 3 + 100)
    assert space.distance((5, 25), "blue") == approx(10 + 3)


def test_every_check_runs_on_a_fair_scene_with_costs(scene):
    middle(scene, enter_cost=7, travel_cost=2).marker("camp", (15, 5), value=1)
    results = {result.id: result.status for result in scene.load().check_all()}
    assert {results[id] for id in ("connected", "resource_access", "map_control")} == {"pass"}


def test_a_profile_uses_the_regions_of_its_layers(scene):
    space = middle(scene, navigation_layers=2).settings(toml=TWO_PROFILES).load()
    assert space.distance("blue", "red", movement="walk") == inf
    assert space.distance("blue", "red", movement="swim") == approx(20)


def test_a_profile_uses_the_links_of_its_layers(scene):
    scene.link("Dive", (5, 5), (25, 5), navigation_layers=2)
    assert 'no movement profile has the layers of "Dive"' in scene.load().notes
    space = scene.settings(toml=TWO_PROFILES).load()
    assert [space.distance("blue", "red", movement=it) for it in space.movements] == [
        inf,
        approx(20),
    ]


def test_a_link_that_lands_on_another_layer_leads_nowhere(scene):
    scene.region("Pond", patch(19.8, 4, 19.9, 6), navigation_layers=2)
    space = scene.link("Jump", (5, 5), (19.85, 5)).settings(toml=TWO_PROFILES).load()
    assert space.distance("blue", "red", movement="walk") == inf


def test_two_sizes_of_agent_each_stand_on_their_own_mesh(tmp_path):
    scene = Scene(tmp_path / "level.tscn", 2).region("Small", patch(0, 0, 300, 100))
    scene.region("Large", patch(3, 3, 297, 97), navigation_layers=2)
    scene.settings(toml="[movement.small]\n[movement.large]\nlayers = [2]")
    space = scene.marker("a", (1, 50)).marker("b", (200, 50)).load()
    assert [space.distance("a", "b", movement=it) for it in space.movements] == approx([199, 197])


def test_a_scene_with_nothing_on_the_profiles_layers_says_so(tmp_path):
    scene = Scene(tmp_path / "level.tscn", 2).region("Sea", patch(0, 0, 9, 9), navigation_layers=6)
    assert '"Sea" has the navigation layers [2, 3]; list one' in refusal(scene.save())


@pytest.mark.parametrize("teams", ["blue, green", ["blue", "green"]])
@pytest.mark.parametrize("is_link", [False, True])
def test_a_region_or_link_with_teams_is_a_gate(scene, teams, is_link):
    scene.link("Door", (9, 5), (21, 5), gate=teams) if is_link else middle(scene, gate=teams)
    space = scene.load()
    walks = [space.distance("blue", "red", team) for team in ("blue", "red", None)]
    assert walks == [approx(20), inf, inf]


def test_a_gate_that_joins_only_at_its_corners_still_shuts(scene):
    space = scene.region("Gate", patch(10, 10, 20, 20), gate="blue").load()
    assert space.distance("blue", "red", "blue") == approx(10 + 2 * hypot(5, 5), abs=1e-3)
    assert space.distance("blue", "red", "red") == inf


def test_no_radius_comes_off_the_mesh(scene):
    space = scene.region("Neck", patch(10, 4.9, 20, 5.1)).settings(agent_radius=2.0).load()
    assert space.distance("blue", "red") == approx(20)


def test_a_slow_region_is_exported_under_its_name_though_it_has_an_enter_cost(scene):
    space = middle(scene, enter_cost=7, travel_cost=2).load()
    assert "o Middle" in export.navmesh(space.case, "obj").decode().splitlines()
