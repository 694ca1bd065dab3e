import math
import re

import numpy as np
import pytest
from pytest import approx

from gamespace.checks.measures import traffic
from gamespace.graph import sampling
from tests.support.maps import base, box, node, rooms
from tests.support.random_maps import RandomMap, seeds
from tests.support.results import skip_reason
from tests.support.symmetric import symmetric

BASES = {"b": base("blue", 10, 10), "r": base("red", 290, 10)}

# A spot of radius 5 in a hall 20 wide holds pi * 25 of the 2 * 5 * 20 of floor that it spans.
IN_THE_HALL = math.pi * 25 / 200


def hall(maps, *necks, nodes=BASES, **tables):
    """A hall that narrows to 2 for 30 from each x in `necks`. Safe areas end at 101 and 199."""
    areas = [box(x, top, x + 30, top + 9) for x in necks for top in (0, 11)]
    return maps.load((300, 20), areas=areas, nodes=nodes, **tables)


def test_a_neck_on_neutral_ground_passes(maps):
    result = hall(maps, 135).check("crossroads", width=5)
    assert (result.status, result.gap, result.favours) == ("pass", 0, None)
    assert result.details["neutral"] == approx(1, rel=0.05)
    assert result.values == approx({"blue": IN_THE_HALL, "red": IN_THE_HALL}, rel=0.1)
    assert re.fullmatch(r"the busiest spot, at \[1[3-6]\d.*\] by [br], is neutral", result.message)


def test_a_neck_in_one_teams_safe_area_fails(maps):
    result = hall(maps, 50, nodes=BASES | {"pass": node(65, 10)}).check("crossroads", width=5)
    assert (result.status, result.favours, result.nodes) == ("fail", "blue", ["pass"])
    assert result.values == approx({"blue": 1, "red": IN_THE_HALL}, rel=0.1)
    assert result.gap == approx(1 - IN_THE_HALL, abs=0.04)
    assert re.fullmatch(
        r"the busiest spot, at \[[5-7]\d.*\] by pass, is in blue's territory, "
        r"and red's busiest has \d\d(\.\d)?% less traffic \(tolerance 10%\)",
        result.message,
    )


@pytest.mark.parametrize("necks", [(50, 220), (50, 135)])
def test_an_equal_neck_for_the_other_team_or_on_neutral_ground_makes_it_fair(maps, necks):
    result = hall(maps, *necks).check("crossroads", width=5)
    assert (result.status, result.gap, result.favours) == ("pass", 0, None)


def test_a_teams_nodes_replace_its_safe_area(maps):
    nodes = BASES | {"keep": node(150, 10, team="red")}
    result = hall(maps, 135, nodes=nodes).check("crossroads", width=5)
    assert (result.status, result.favours, result.nodes) == ("fail", "red", ["keep"])


def test_routes_weigh_the_product_of_their_ends_importance(maps):
    nodes = BASES | {"shrine": node(250, 10, importance=3)}
    result = hall(maps, 135, nodes=nodes).check("crossroads", width=5)
    assert result.details["neutral"] == approx(1 + 3, rel=0.05)


def test_between_all_takes_untagged_nodes_as_ends(maps):
    space = hall(maps, 135, nodes=BASES | {"west": node(50, 10), "east": node(250, 10)})
    assert space.check("crossroads", width=5).details["neutral"] == approx(1, rel=0.05)
    assert space.check("crossroads", width=5, between="all").details["neutral"] == approx(4, 0.05)


def test_a_neck_carries_every_route_between_many_ends(maps, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROUTES", 3000)  # of 7,381
    camps = {f"camp{at}": node(20 + 260 * (at % 2), 1 + at / 7, value=1) for at in range(120)}
    result = hall(maps, 135, nodes=BASES | camps).check("crossroads", width=5)
    assert result.drawing.shading.amounts.max() == approx(61 * 61, rel=0.05)


@pytest.mark.parametrize(("symmetry", "seed"), [("mirror", 6), ("thirds", 1), ("quarter turn", 2)])
def test_a_sample_of_routes_is_even_on_a_symmetric_map_however_it_is_drawn(
    maps, monkeypatch, symmetry, seed
):
    monkeypatch.setattr(sampling, "MOST_ROUTES", 15)
    sketch = symmetric(symmetry, seed)
    redrawn = sketch.shuffled(seed).moved(7j, mirrored=True)
    one, other = (drawn.load(maps).check("crossroads").values for drawn in (sketch, redrawn))
    assert one["blue"] > 0
    assert [*one.values(), *other.values()] == approx([one["blue"]] * 2 * len(one))


@pytest.mark.parametrize("seed", seeds(6))
def test_traffic_is_the_same_from_a_table_of_walks_as_from_fields(maps, monkeypatch, seed):
    drawn, found = RandomMap(seed, gates=True, links=seed % 3, slants=seed % 2), []
    for many in (0, math.inf):
        monkeypatch.setattr(traffic, "_MANY_ENDS", many)
        case = drawn.load(maps).case
        found.append(traffic.floor_traffic(case, traffic.route_ends(case, "all"), 2.0)[1])
    assert found[0].any()
    np.testing.assert_allclose(*found, atol=1e-7)


def test_the_count_for_each_node_leaves_out_ends_and_shares_equal_routes(maps):
    nodes = {"b": base("blue", 10, 30), "r": base("red", 90, 30)}
    nodes |= {"north": node(50, 5), "south": node(50, 55)}
    result = maps.load((100, 60), areas=[box(20, 10, 80, 50)], nodes=nodes).check("crossroads")
    assert result.details["traffic"] == {"b": 0, "r": 0, "north": 0.5, "south": 0.5}


@pytest.mark.parametrize("teams", [3, 4])
def test_the_team_that_holds_the_hub_is_favoured(maps, teams):
    # Each base has a hall, joined to the hub by a neck. Its routes to the others pass the neck.
    halls = [(0, 45, 30, 75), (90, 45, 120, 75), (45, 0, 75, 30), (45, 90, 75, 120)]
    floor = rooms((120, 120), *halls, (30, 59, 90, 61), (59, 30, 61, 90))
    homes = {"blue": (5, 60), "red": (115, 60), "green": (60, 5), "gold": (60, 115)}
    nodes = {team: base(team, *at) for team, at in list(homes.items())[:teams]}
    assert maps.load(floor, nodes=nodes).check("crossroads").gap == 0
    result = maps.load(floor, nodes=nodes | {"hub": node(60, 60, team="green")}).check("crossroads")
    assert (result.status, result.favours, result.nodes) == ("fail", "green", ["hub"])
    # Busier than a neck, though not by every route in full: those that turn cut the corner.
    assert teams - 1 < result.values["green"] < math.comb(teams, 2)


def test_a_map_without_any_route_does_not_claim_a_busiest_spot(maps):
    result = maps.load((300, 20), areas=[box(140, 0, 160, 20)], nodes=BASES).check("crossroads")
    assert skip_reason(result).startswith("needs traffic, but all routes are blocked")


def river(maps, seed, owner):
    """Two fields with rocks and resources. The only bridge has a node of `owner`'s on it."""
    random = np.random.default_rng(seed)
    x, y, wide = (int(random.integers(*span)) for span in ((55, 85), (10, 65), (3, 8)))
    floor = rooms((150, 80), (0, 0, x, 80), (x + 10, 0, 150, 80), (x, y, x + 10, y + wide))
    nodes = {"b": base("blue", 4, random.uniform(5, 75)), "r": base("red", 146, 40)}
    nodes |= {"blue_keep": node(8, 2, team="blue"), "red_keep": node(142, 2, team="red")}
    for side, span in enumerate(((8, x - 20), (x + 30, 142))):
        for at in range(random.integers(1, 5)):
            nodes[f"camp{side}{at}"] = node(random.uniform(*span), random.uniform(5, 75), value=1)
        for left, top in random.integers((span[0], 5), (span[1], 70), (3, 2)):
            floor[top : top + 4, left : left + 4] = False
    nodes["bridge"] = node(x + 5, y + wide / 2, team=owner, tags=["bridge"])
    return maps.load(floor, nodes=nodes, snap=8)


@pytest.mark.parametrize("seed", range(20))
def test_the_only_bridge_fails_in_a_teams_territory_and_passes_on_neutral_ground(maps, seed):
    owner = ("blue", "red")[seed % 2]
    held, neutral = (river(maps, seed, team).check("crossroads") for team in (owner, "neutral"))
    assert (held.status, held.favours, held.nodes) == ("fail", owner, ["bridge"])
    assert (neutral.status, neutral.gap) == ("pass", 0)


@pytest.mark.parametrize("seed", range(12))
def test_a_symmetric_map_passes_under_any_layout_of_untagged_nodes(maps, seed):
    result = symmetric("half turn", 1).with_untagged(seed, 15).load(maps).check("crossroads")
    assert (result.status, result.gap) == ("pass", 0)


def test_node_order_changes_nothing_when_two_pairs_of_bases_are_equally_far_apart(maps):
    nodes = {"b": base("blue", 10, 50), "r": base("red", 90, 50), "g": base("green", 50, 20)}
    nodes |= {"keep": node(30, 35, team="blue")}
    one, other = (
        maps.load((110, 60), areas=[box(28, 0, 32, 33)], nodes=dict(order)).check("crossroads")
        for order in (nodes.items(), reversed(nodes.items()))
    )
    assert one.values == approx(other.values)


def test_a_team_with_one_spawn_more_has_no_more_players(maps):
    # Each half of the corridor carries the routes between the teams, and one team's to the gold.
    floor = rooms((100, 40), (0, 0, 20, 40), (20, 18, 80, 22), (80, 0, 100, 40))
    nodes = {"b": base("blue", 5, 20), "gold": node(50, 20, value=1)}
    nodes |= {"r": base("red", 95, 18), "r2": base("red", 95, 22)}
    values = maps.load(floor, nodes=nodes).check("crossroads").values
    assert values["red"] == approx(values["blue"], rel=0.02)
