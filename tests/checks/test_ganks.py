import math

import pytest
from pytest import approx

from tests.support.maps import base, box, node
from tests.support.results import skip_reason
from tests.support.symmetric import symmetric

FRONT = {"tags": ["front"]}
NODES = {
    "b": base("blue", 2, 30),
    "r": base("red", 98, 30),
    "west": node(10, 30, **FRONT),
    "east": node(90, 30, **FRONT),
}
ROUND = 60 + 2 * math.hypot(10, 20)  # from front to front, by either side of the block: 104.7


def tower(team, x, y, **fields):
    return node(x, y, team=team, tags=["defense"], **{"radius": 8} | fields)


NORTH, SOUTH = {"north": tower("blue", 50, 5)}, {"south": tower("red", 50, 55)}


def ring(maps, nodes, **tables):
    """A road round a block. A tower closes its side to the other teams."""
    return maps.load(
        (100, 60), margin=0, areas=[box(20, 10, 80, 50)], nodes=NODES | nodes, **tables
    )


def test_gank_paths_pass_when_each_team_has_one_side_of_the_ring(maps):
    result = ring(maps, NORTH | SOUTH).check("gank_paths")
    assert (result.status, result.gap, result.favours, result.nodes) == ("pass", 0, None, [])
    assert result.values == approx({"blue": 1 / ROUND, "red": 1 / ROUND})
    assert result.message == "the teams' gank paths are equally good"


def test_gank_paths_fail_when_one_team_has_both_sides(maps):
    result = ring(maps, NORTH).check("gank_paths")
    assert (result.status, result.gap, result.favours) == ("fail", approx(0.5), "blue")
    assert result.values == approx({"blue": 2 / ROUND, "red": 1 / ROUND})
    assert result.nodes == ["east", "west"]
    assert result.message == (
        "blue's gank paths into east are 50% better than red's into east (tolerance 10%)"
    )
    assert result.table[1:3] == [
        ["east", "blue", "2", "104.7, 104.7"],
        ["east", "red", "1", "104.7"],
    ]


def test_a_front_scores_by_its_importance(maps):
    result = ring(maps, NORTH | {"west": node(10, 30, importance=3, **FRONT)}).check("gank_paths")
    assert result.details["scores"]["red"] == approx({"west": 3 / ROUND, "east": 1 / ROUND})


@pytest.mark.parametrize(
    ("settings", "paths"), [({"ways": 1}, 1), ({"apart": 0.38}, 2), ({"apart": 0.39}, 1)]
)
def test_ways_and_apart_limit_the_paths(maps, settings, paths):
    # The two sides are 40 apart at the most, which is 0.382 of their length.
    result = ring(maps, NORTH).check("gank_paths", **settings)
    assert result.details["lengths"]["blue"]["west"] == approx([ROUND] * paths)


@pytest.mark.parametrize(("own", "setting"), [(20, None), (None, 20), (20, 5), (None, None)])
def test_a_path_rounds_a_defence_at_its_radius(maps, own, setting):
    defense = node(50, 30, team="blue", tags=["defense"], **({"radius": own} if own else {}))
    space = maps.load((100, 60), margin=0, nodes=NODES | {"tower": defense})
    lengths = space.check("gank_paths", radius=setting, ways=1).details["lengths"]
    radius = own or setting or 0.04 * math.hypot(100, 60)
    # Two tangents from 40 away, and the arc between them.
    around = 2 * math.sqrt(40**2 - radius**2) + 2 * radius * math.asin(radius / 40)
    assert lengths["red"]["west"] == approx([around], rel=1e-3)
    assert lengths["blue"]["west"] == approx([80])


def test_a_team_without_any_path_is_told_so(maps):
    result = ring(maps, NORTH | {"south": tower("blue", 50, 55)}).check("gank_paths")
    assert (result.status, result.gap, result.favours) == ("fail", 1, "blue")
    assert result.message.startswith("red has no gank path into east, while blue has 2 into east")


def test_no_paths_at_all_are_not_called_equally_good(maps):
    towers = {"one": tower("blue", 10, 25), "other": tower("red", 90, 25)}
    result = ring(maps, towers).check("gank_paths")
    assert skip_reason(result).startswith("needs a gank path, but walls or defences close")


@pytest.mark.parametrize("others", [["green"], ["green", "gold"]])
def test_every_other_teams_defences_count(maps, others):
    homes = {team: base(team, 2, 5 + 50 * at) for at, team in enumerate(others)}
    result = ring(maps, NORTH | SOUTH | homes).check("gank_paths")
    assert result.values == approx({"blue": 1 / ROUND, "red": 1 / ROUND} | dict.fromkeys(others, 0))
    assert (result.status, result.gap, result.favours) == ("fail", 1, None)


def test_a_teams_gate_alone_tells_the_teams_apart(maps):
    space = maps.load(
        (100, 60),
        areas=[box(20, 10, 80, 50), box(49, 0, 51, 10, "gate")],
        surfaces={"gate": {"teams": ["red"]}},
        nodes=NODES,
    )
    assert space.check("gank_paths").values == approx({"blue": 1 / ROUND, "red": 2 / ROUND})


def street(maps, count, *links):
    """Fronts in a row, 20 apart."""
    nodes = {f"f{at}": node(10 + 20 * at, 2, **FRONT) for at in range(count)}
    nodes |= {"b": base("blue", 1, 2), "r": base("red", 20 * count - 1, 2)}
    private = [{"teams": ["blue"], "one_way": True} | link for link in links]
    return maps.load((20 * count, 4), margin=0, nodes=nodes, links=private).check("gank_paths")


def test_one_teams_private_tunnel_fails_though_the_sum_over_fronts_hides_it(maps):
    result = street(maps, 12, {"from": "f0", "to": "f1", "length": 10})
    best = {"blue": 1 / 10 + 1 / 20 + 1 / 40 + 1 / 60, "red": 2 / 20 + 2 / 40}
    assert (result.status, result.favours, result.nodes) == ("fail", "blue", ["f1"])
    assert result.values == approx(best)
    totals = {team: sum(scores.values()) for team, scores in result.details["scores"].items()}
    assert 1 - totals["red"] / totals["blue"] < 0.05


def test_a_path_does_not_walk_through_its_front_to_come_back_by_a_link(maps):
    result = street(maps, 3, {"from": "f0", "to": "f1", "length": 10})
    assert result.details["lengths"]["blue"]["f1"] == approx([10, 20])


def test_the_front_with_the_tunnel_is_blamed_though_the_worst_rank_is_anothers(maps):
    # Fronts score 1, 2 and 3 times 1 / 20 on their own. Blue's tunnel lifts `low` from 1 to 3.2,
    # so the ranks are 3.2 : 3, 3 : 2 and 2 : 1, and `low` is in none of blue's bad ones.
    nodes = {"b": base("blue", 1, 2), "r": base("red", 59, 2)}
    for at, name in enumerate(["low", "mid", "high"]):
        nodes[name] = node(10 + 20 * at, 2, importance=at + 1, **FRONT)
    link = {"from": "mid", "to": "low", "teams": ["blue"], "one_way": True, "length": 6.25}
    result = maps.load((60, 4), margin=0, nodes=nodes, links=[link]).check("gank_paths", ways=1)
    assert (result.gap, result.nodes) == (approx(0.5), ["low"])
    assert "the cause is blue's lead at low" in result.message
    assert result.advice.endswith("close one of blue's into low.")


def test_a_teleport_of_no_length_is_one_path_and_scores_as_a_hundredth_of_the_diagonal(maps):
    result = street(maps, 2, {"from": "f0", "to": "f1", "length": 0})
    assert result.details["lengths"]["blue"] == {
        "f0": [20],
        "f1": approx([math.hypot(40, 4) / 100]),
    }


def test_a_slanting_teleport_of_no_length_is_not_told_apart_by_rounding(maps):
    nodes = NODES | {"west": node(10.1, 7.3, **FRONT), "east": node(90.7, 51.9, **FRONT)}
    link = {"from": "west", "to": "east", "teams": ["blue"], "length": 0}
    result = maps.load((100, 60), margin=0, nodes=nodes, links=[link]).check("gank_paths")
    least = approx([math.hypot(100, 60) / 100])
    assert result.details["lengths"]["blue"] == {"west": least, "east": least}


@pytest.mark.parametrize("seed", range(30))
def test_one_untagged_node_does_not_fail_a_symmetric_map(maps, seed):
    result = symmetric("mirror", 3).with_untagged(seed).load(maps).check("gank_paths")
    assert (result.status, result.gap) == ("pass", 0)
    assert min(result.values.values()) > 0


def camps(north, south):
    """Each is 5 from the path on its side, and over 40 from the other."""
    return {"wolves": node(42, 5, value=north), "frogs": node(42, 55, value=south)}


def test_gank_objectives_pass_with_equal_camps_on_each_side(maps):
    result = ring(maps, NORTH | SOUTH | camps(3, 3)).check("gank_objectives")
    assert (result.status, result.gap, result.favours, result.nodes) == ("pass", 0, None, [])
    assert result.values == approx({"blue": 2 * 3 / ROUND, "red": 2 * 3 / ROUND})
    assert result.message == "the value along the gank paths is the same for both teams"


def test_gank_objectives_fail_with_a_richer_camp_on_one_side(maps):
    result = ring(maps, NORTH | SOUTH | camps(3, 1)).check("gank_objectives")
    assert (result.status, result.gap, result.favours) == ("fail", approx(2 / 3), "blue")
    assert result.values == approx({"blue": 2 * 3 / ROUND, "red": 2 * 1 / ROUND})
    assert (result.nodes, result.table[1]) == (
        ["wolves"],
        ["wolves", "2 paths", "0 paths", "100%"],
    )
    assert result.message == (
        "blue's value along its gank paths is 66.7% better than red's (tolerance 10%)"
    )


def test_untagged_nodes_along_one_side_do_not_fail_equal_camps(maps):
    spots = {"left": node(25, 5), "right": node(75, 5)}
    assert ring(maps, NORTH | SOUTH | camps(3, 3) | spots).check("gank_objectives").gap == 0


def den(maps, more=(), **tables):
    """A camp 15 down a dead end off blue's path, and 25 from red's through the wall."""
    areas = [box(20, 10, 80, 50), box(40, 10, 44, 28, "floor"), *tables.pop("areas", [])]
    nodes = NODES | NORTH | SOUTH | {"den": node(42, 25, value=4)} | dict(more)
    return maps.load((100, 60), margin=0, areas=areas, nodes=nodes, **tables)


@pytest.mark.parametrize(
    ("beside", "share"), [(None, 2 - 15 / (0.1 * math.hypot(100, 60))), (16, 1), (10, 0.5)]
)
def test_a_camp_counts_in_full_within_beside_and_not_at_all_at_twice_that(maps, beside, share):
    values = den(maps).check("gank_objectives", beside=beside).values
    assert values == approx({"blue": 2 * 4 * share / ROUND, "red": 0}, rel=0.005)


def test_each_of_many_camps_counts_by_its_own_walk_from_the_path(maps):
    # They lie evenly from 12 to 18 down the dead end, so on average they count half.
    camps = {f"camp{at}": node(42, 22 + at / 10, value=1) for at in range(61)}
    values = den(maps, camps).check("gank_objectives", beside=10).values
    assert values == approx({"blue": 2 * (4 + 61) * 0.5 / ROUND, "red": 0}, rel=0.005)


@pytest.mark.parametrize(("ends", "share"), [([[42, 11], [42, 20]], 1), ([[42, 20], [42, 11]], 0)])
def test_a_camp_counts_only_if_it_can_be_reached_from_the_path(maps, ends, share):
    drop = {"from": ends[0], "to": ends[1], "one_way": True}
    space = den(maps, areas=[box(40, 14, 44, 16)], links=[drop])
    values = space.check("gank_objectives", beside=16).values
    assert values == (approx({"blue": 2 * 4 / ROUND, "red": 0}) if share else {})


def test_nothing_beside_any_path_is_not_compared(maps):
    assert (
        skip_reason(den(maps).check("gank_objectives", beside=7))
        == "needs a resource beside a gank path"
    )


def test_gank_objectives_follow_the_settings_of_gank_paths_unless_given_their_own(maps):
    nodes = NORTH | {"gem": node(10, 35, value=1)}
    space = ring(maps, nodes, checks={"gank_paths": {"ways": 1}})
    assert space.check("gank_objectives").gap == 0
    assert space.check("gank_objectives", ways=2).gap == approx(0.5)


def test_going_round_an_enemy_turret_in_the_open_gains_no_path(maps):
    # Red walks straight, 50. Blue skirts the turret on one side; the other is no second way.
    nodes = {"blue": base("blue", 10, 30), "red": base("red", 90, 30)}
    nodes |= {"north": node(50, 5, **FRONT), "south": node(50, 55, **FRONT)}
    nodes["turret"] = node(60, 15, team="red", tags=["defense"], radius=12)
    result = maps.load((100, 60), margin=0, nodes=nodes).check("gank_paths")
    assert result.details["lengths"]["red"]["north"] == approx([50])
    assert [len(paths) for paths in result.details["lengths"]["blue"].values()] == [1, 1]
    assert result.favours == "red"
